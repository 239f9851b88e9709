"""Bringing characters into a fight, and moving them from one side to the other."""

from collections.abc import Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import battle_of
from bot.actions.base.finding import acting_character, roll_and_save_sheet_dice
from bot.actions.base.groups import group_of_copies
from bot.actions.base.presence import combatants, require_game, require_living
from bot.actions.base.table import Table
from bot.actions.fight.encounters import Entrant, ask_about_unfit_npcs, new_copies, read_encounter
from bot.actions.fight.scenes import ask_before_moving
from bot.cards.fights import joined_card
from bot.records import logged
from bot.records.characters import Character
from bot.records.redaction import all_seen, seen
from bot.rules.battle.fight import Combatant, Fight
from bot.rules.refusal import Ask, Refusal


def fight_under_way(table: Table) -> Fight:
    if table.fight is None:
        raise Refusal("There is no fight here. A GM starts one with `/fight start`.")
    return table.fight


@action("fights.add")
def add(
    table: Table,
    foe: str,
    number: int | None,
    ally: bool | None = None,
    surprised: bool = False,
    bring_as: str | None = None,
) -> Done:
    """Runs `/fight add`. `foe` lists who comes, even if they are allies: `Goblin x3, Troll`.

    `number` is how many copies to make, if `foe` is one name. `ally`, if given, is whether they
    fight for the party, and can move those who are already fighting to the other side. `bring_as`
    answers whether NPCs who are down or in another fight come as they are, or as fresh copies.
    """
    table.require_gm("add to a fight")
    fight = fight_under_way(table)
    entrants = read_encounter(table, foe, number)
    if ally is not None and number is None:
        _ask_if_a_group_is_meant(table, foe, entrants[0].character, ally)
    ask_before_moving(table, [each.character for each in entrants if not each.character.npc])

    arrivals: list[list[Character]] = []  # a list for each entrant, such as its three goblins
    turncoats: list[Character] = []  # already fighting, but to change sides
    for entrant in ask_about_unfit_npcs(table, entrants, bring_as):
        original = entrant.character
        if (
            ally is not None
            and entrant.comes_in_person
            and _would_change_sides(fight, original, ally)
        ):
            turncoats.append(original)
        else:
            is_hostile = entrant.is_a_foe_by_default if ally is None else not ally
            arrivals.append(bring_into_fight(table, entrant, foe=is_hostile))
    _change_sides(table, turncoats)

    newcomers = [character for arrival in arrivals for character in arrival]
    if surprised:
        table.store.fights.put(fight_under_way(table).with_surprised([c.id for c in newcomers]))
    card = joined_card(list(map(all_seen, arrivals)), all_seen(turncoats), fight_under_way(table))
    side_changes = [event.but(changed_sides=True) for event in joined_events(table, turncoats)]
    return Done(card, [*joined_events(table, newcomers), *side_changes])


def _would_change_sides(fight: Fight, character: Character, to_be_an_ally: bool) -> bool:
    """Returns whether the character is fighting as a foe and is to be an ally, or the reverse."""
    combatant = fight.get(character.id)
    if combatant is None:
        return False
    return combatant.foe if to_be_an_ally else not combatant.foe


def _ask_if_a_group_is_meant(table: Table, typed: str, named: Character, ally: bool) -> None:
    """Asks whether `typed`, such as `Goblin`, means the NPC `named` or its copies in the fight.

    It asks only if some of those would change sides: to the party's if `ally`, or else the foes'.
    """
    fight = fight_under_way(table)
    movers = [c.id for c in group_of_copies(table, typed) if _would_change_sides(fight, c, ally)]
    if movers:
        answers = {"Those in the fight": ", ".join(movers), f"{named.name} itself": named.id}
        raise Ask(
            f"Who goes to that side: those in the fight, or {named.name} itself?", "foe", answers
        )


@action("fights.join")
def join(table: Table, who: str | None) -> Done:
    character = acting_character(table, who, fight_under_way(table).game)
    require_living([character])
    ask_before_moving(table, [character])
    bring_into_fight(table, Entrant(character, number=None), foe=character.is_foe)
    card = joined_card(arrivals=[[seen(character)]], movers=[], fight=fight_under_way(table))
    return Done(card, joined_events(table, [character]))


def joined_events(table: Table, newcomers: Sequence[Character]) -> list[logged.Joined]:
    """Returns a log event for each newcomer. An `ally` is an NPC who fights for the party."""
    allies = {c.id for c in fight_under_way(table).combatants if not c.foe}
    return [
        logged.Joined(who=c.id, copy_of=c.copy_of, ally=c.npc and c.id in allies) for c in newcomers
    ]


def bring_into_fight(table: Table, entrant: Entrant, *, foe: bool) -> list[Character]:
    """Puts the character itself, or its copies, into the fight here, and returns them.

    `foe` is whether they fight against the party.
    """
    fight = fight_under_way(table)
    original = entrant.character
    require_game(fight.game, [original])
    if not original.npc:
        require_living([original])
    if not entrant.comes_in_person:
        newcomers = _saved_copies(table, entrant)
    elif original.away:  # comes back from `/character away`, and may be in the fight already
        newcomers = [table.store.characters.put(original.but(away=False))]
    elif fight.get(original.id):
        why = f"{original.name} is already in this fight."
        if original.npc:
            why += (
                f" Write `{original.original_name} x1` for a copy, or give `ally` to change sides."
            )
        raise Refusal(why)
    else:
        newcomers = [original]

    # A sheet may give some of its numbers as dice, which are rolled on joining.
    newcomers = [roll_and_save_sheet_dice(table, newcomer) for newcomer in newcomers]
    side = _side_of(table, fight, newcomers[0], foe=foe)
    joining = [Combatant(id=c.id, side=side, foe=foe) for c in newcomers if not fight.get(c.id)]
    # From who is able to act, `joined_by` works out whose turn it is, and lets them keep it.
    able_to_act = battle_of(table, fight).able
    table.store.fights.put(fight.joined_by(joining, able_to_act))
    return newcomers


def _saved_copies(table: Table, entrant: Entrant) -> list[Character]:
    """Saves the entrant's copies, and returns them.

    For `Goblin x1d4`, it prepares four, the most possible, and saves as many as the die shows.
    """
    original, characters = entrant.character, table.store.characters
    possible_copies = new_copies(table, entrant)
    how_many = entrant.dice_for_how_many.roll(table.roll).total
    saved = [characters.put(copy) for copy in possible_copies[:how_many]]
    if original.seat == table.caller.room and not original.appeared:
        characters.put(original.but(appeared=True))  # meeting a copy counts as meeting it
    return saved


def _side_of(table: Table, fight: Fight, newcomer: Character, *, foe: bool) -> str:
    """Returns the newcomer's initiative group, shared by NPCs of one kind on the same team."""
    if not newcomer.npc:
        return newcomer.id
    alike = {c.id for c in combatants(table) if c.npc and c.original_name == newcomer.original_name}
    sides = (c.side for c in fight.combatants if c.id in alike and c.foe == foe)
    return next(sides, table.new_id())


def _change_sides(table: Table, movers: Sequence[Character]) -> None:
    """Turns foes into allies, or back. Movers who shared an initiative roll share a new `side`."""
    fight = fight_under_way(table)
    mover_ids = {mover.id for mover in movers}
    by_side: dict[str, list[str]] = {}
    for combatant in fight.combatants:
        if combatant.id in mover_ids:
            by_side.setdefault(combatant.side, []).append(combatant.id)
    for ids in by_side.values():
        fight = fight.with_sides_changed(ids, new_side=table.new_id())
        table.store.fights.put(fight)
