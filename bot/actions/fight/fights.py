"""`/fight`: starting, showing, reordering and ending a fight, and removing combatants."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from bot.actions.base.action import Done, action
from bot.actions.base.battles import SavedStep, battle_of, save_step
from bot.actions.base.finding import roll_and_save_sheet_dice
from bot.actions.base.groups import find_several
from bot.actions.base.party import companions, game_or_ask, party_listings
from bot.actions.base.presence import (
    fights_elsewhere,
    leave_out_away_and_dead,
    require_game,
    require_living,
)
from bot.actions.base.table import Table
from bot.actions.fight import loot
from bot.actions.fight.encounters import Entrant, ask_about_unfit_npcs, read_encounter, read_party
from bot.actions.fight.joining import bring_into_fight, fight_under_way, joined_events
from bot.actions.fight.scenes import ask_before_moving
from bot.actions.fight.tracker import fight_view, oldest_dice_buttons, unanswered
from bot.cards.card import Button, Card
from bot.cards.fights import summary_card
from bot.cards.text import escaped, lines, receipt_card
from bot.records import logged
from bot.records.characters import NOT_A_COPY, Character
from bot.records.offers import PowerDice, RunOut
from bot.rules.battle import clock
from bot.rules.battle.battle import Battle
from bot.rules.battle.fight import MAX_COMBATANTS, Combatant, Fight
from bot.rules.games import GAMES
from bot.rules.refusal import Refusal
from bot.rules.text.wording import listed

Team: TypeAlias = Literal["party", "foes"]


def new_fight(table: Table, game: str, *, any_order: bool = False) -> Fight:
    caller = table.caller
    unordered = any_order or not GAMES[game].initiative
    return Fight(
        id=table.new_id(), channel=caller.channel, room=caller.room, game=game, any_order=unordered
    )


@action("fights.start")
def start(
    table: Table,
    foe: str | None,
    number: int | None,
    any_order: bool,
    surprised: Team | None = None,
    game: str | None = None,
    bring_as: str | None = None,
    who: str | None = None,
) -> Done:
    """Runs `/fight start`: a fight of `who`, or else the party, against the list `foe`.

    `number` is how many copies of a single foe, and `any_order` does without initiative. `bring_as`
    answers whether NPCs who are down or in another fight come as they are, or as fresh copies.
    """
    table.require_gm("start a fight")
    _require_no_fight(table)
    foes: list[Entrant] = []
    if foe:
        foes = ask_about_unfit_npcs(table, read_encounter(table, foe, number), bring_as)
    elif number is not None:
        raise Refusal("Say which foe to bring that many of, as in `foe:Goblin count:4`.")

    foes_game = foes[0].character.game if foes else None
    friends = _named_friends(table, who, foes) if who else _usual_friends(table, game, foes_game)
    party = _party_against(table, friends.party, foes)
    fight = new_fight(table, friends.game, any_order=any_order)
    return begin(table, fight, party, foes, surprised, friends.allied_copies)


class _Friends(NamedTuple):
    """Those who begin a fight on the party's side."""

    game: str
    party: list[Character]
    allied_copies: Sequence[Entrant] = ()


def _named_friends(table: Table, who: str, foes: Sequence[Entrant]) -> _Friends:
    """Reads a list such as `Aria, Bran, Guard x3`."""
    party, allied_copies = read_party(table, who, foes)
    everyone = [*(foe.character for foe in foes), *party, *(a.character for a in allied_copies)]
    game = everyone[0].game
    require_game(game, party)
    party = leave_out_away_and_dead(table, party)
    require_living(party)
    return _Friends(game, party, allied_copies)


def _party_against(
    table: Table, party: Sequence[Character], foe_groups: Sequence[Entrant]
) -> list[Character]:
    """Returns the party without any companion whom the GM named as a foe.

    It asks first if any of the party, or a player's character named as a foe, is in another fight.
    """
    foes = [group.character for group in foe_groups if group.comes_in_person]  # not the copies
    npc_foes = [foe for foe in foes if foe.npc]
    player_foes = [foe for foe in foes if not foe.npc]
    staying = [member for member in party if member not in npc_foes]
    ask_before_moving(table, staying + player_foes)
    # The card lists `left_out` as taking no part, which is not true of one who comes as a foe.
    table.left_out = [character for character in table.left_out if character not in foes]
    return staying


def _game_against(table: Table, foes_game: str | None) -> str | None:
    """Guesses the game for a fight, or returns None if it is unclear.

    It is the foes' game, if any of the party play that or there is no party. Failing that, it is
    the party's game, if they all play the same one.
    """
    games = {listing.game for listing in party_listings(table, None)}
    if foes_game and (not games or foes_game in games):
        return foes_game
    return games.pop() if len(games) == 1 else None


def _usual_friends(table: Table, chosen_game: str | None, foes_game: str | None) -> _Friends:
    """Returns the party and its companions, leaving out those who are in another fight."""
    game = game_or_ask(table, chosen_game or _game_against(table, foes_game))
    ids = [c.id for c in party_listings(table, game) if c.game == game]
    # Loading one past the limit is enough for the fight to refuse a party that is too large.
    members = table.store.characters.with_ids(ids[: MAX_COMBATANTS + 1])
    members += companions(table, members)
    # The card names those in `left_out`.
    table.left_out += [member for member in members if fights_elsewhere(table, member)]
    return _Friends(game, [member for member in members if member not in table.left_out])


def _require_no_fight(table: Table) -> None:
    if table.fight:
        raise Refusal(
            "A fight is under way here. See it with `/fight show`, or `/fight end` it first."
        )


def begin(
    table: Table,
    fight: Fight,
    party: Sequence[Character],
    foes: Sequence[Entrant],
    surprised: Team | None = None,
    allies: Sequence[Entrant] = (),
) -> Done:
    """Saves a new fight with everyone in it. `allies` are copies that fight for the party.

    `surprised` is the team, if any, that loses its first turn.
    """
    _require_no_fight(table)
    living = [roll_and_save_sheet_dice(table, member) for member in party if not member.sheet.dead]
    combatants = [Combatant(id=c.id, side=c.id) for c in living]  # each rolls their own initiative
    table.store.fights.put(fight.joined_by(combatants))

    newcomers: list[Character] = []
    for ally in allies:
        newcomers += bring_into_fight(table, ally, foe=False)
    for foe in foes:
        is_in_already = foe.comes_in_person and foe.character in party
        if not is_in_already:
            # A player's character who was named among the foes still fights for the party.
            newcomers += bring_into_fight(table, foe, foe=foe.character.npc)

    if surprised:
        fight = fight_under_way(table)
        if surprised == "foes":
            caught = fight.foe_ids
        else:
            caught = [c.id for c in fight.combatants if not c.foe]
        table.store.fights.put(fight.with_surprised(caught))
    return Done(card=None, log_events=[logged.FightStarted(), *joined_events(table, newcomers)])


@action("fights.show")
def show(table: Table) -> Done:
    fight_under_way(table)  # refuses if there is none
    return Done(card=None)  # an action with no card is answered by the tracker


def _leave(
    table: Table, fight: Fight, leaving: Sequence[str], *, fight_ends: bool
) -> tuple[SavedStep, list[Button]]:
    """Takes the ids in `leaving` out of the fight. Returns the step and any Loot button.

    Copies are deleted, except any that a GM has renamed, which stay as NPCs. `fight_ends` is
    whether the whole fight is ending.
    """
    outcome = save_step(
        table, clock.leave(battle_of(table, fight), leaving, table.roll, fight_ends=fight_ends)
    )
    characters = [
        _keep_as_an_npc(table, character) if character.is_a_named_copy else character
        for character in table.store.characters.with_ids(leaving)
    ]
    buttons = loot.offer_loot(table, fight, characters)  # while the copies still exist
    for character in characters:
        if character.is_a_copy:
            table.store.characters.remove(character)
    return outcome, buttons


def _keep_as_an_npc(table: Table, copy: Character) -> Character:
    """Saves a copy as an NPC in its own right, which outlasts the fight and can be copied."""
    if table.store.listings(folded=copy.folded, fight=NOT_A_COPY):  # a namesake that is no copy
        raise Refusal(f"Another character is called {copy.name} too. Rename one of them first.")
    return table.store.characters.put(copy.as_an_npc_of_its_own())


@action("fights.remove")
def remove(table: Table, who: str) -> Done:
    table.require_gm("remove someone from a fight")
    fight = fight_under_way(table)
    named = find_several(table, who, game=fight.game)
    leaving = [character for character in named if fight.get(character.id)]
    if not leaving:
        raise Refusal(f"{named[0].name} is not in this fight. `/fight show` lists who is.")

    outcome, loot_buttons = _leave(table, fight, [c.id for c in leaving], fight_ends=False)
    sentence = f"Out of the fight: {listed([character.name for character in leaving])}."
    text = lines(escaped(sentence), *outcome.news[:5])
    log_events = [*(logged.Left(who=c.id) for c in leaving), *outcome.log_events]
    return Done(Card("", text, buttons=loot_buttons), log_events)


@action("fights.order")
def order(table: Table, any_order: bool) -> Done:
    table.require_gm("change a fight's order")
    fight = fight_under_way(table)
    if not GAMES[fight.game].initiative:
        raise Refusal(f"{GAMES[fight.game].title} has no initiative: it is always in any order.")
    how = "in any order, one action each per Count" if any_order else "in initiative order"
    if any_order == fight.any_order:
        raise Refusal(f"The fight is already {how}.")
    table.store.fights.put(fight.with_turn_order(any_order=any_order))
    card = receipt_card(f"The fight is now {how}.")
    return Done(card, [logged.OrderChanged(any_order=any_order)])


@action("fights.end")
def end(table: Table) -> Done:
    """Ends the fight, with a summary and buttons for what is left over, such as loot."""
    table.require_gm("end a fight")
    _drop_dice_with_no_target(table, fight_under_way(table))
    view = fight_view(table, battle_of(table, fight_under_way(table)))  # before anyone leaves
    fight = view.fight
    outcome, loot_buttons = _leave(table, fight, [c.id for c in fight.combatants], fight_ends=True)
    table.store.fights.remove(fight)

    view = view._replace(characters=outcome.characters)  # their sheets as the end has left them
    card = summary_card(view, outcome.events).with_buttons(
        *_lingering_effects_button(table, fight),
        *oldest_dice_buttons(table, view.unanswered),  # for a Power that a GM has yet to apply
        *loot_buttons,
    )
    ended = logged.FightEnded(
        length=fight.length, unit=GAMES[fight.game].tick, result=_result(fight, view.battle)
    )
    return Done(card, [ended, *outcome.log_events])


def _drop_dice_with_no_target(table: Table, fight: Fight) -> None:
    """Deletes the Powers' dice that wait for a new target, so they reach no other fight."""
    for offer, dice in unanswered(table, fight).dice.items():
        if dice.needs_a_target:
            table.use_up_offer(offer, PowerDice)


def _lingering_effects_button(table: Table, fight: Fight) -> list[Button]:
    """Offers to make the remaining rolls of timed effects, such as poison, that outlast a fight."""
    characters = table.store.characters.with_ids(c.id for c in fight.combatants)
    bearers = tuple(c.id for c in characters if any(e.has_rolls_left for e in c.sheet.effects))
    return table.offer_buttons(RunOut(bearers=bearers)) if bearers else []


def _result(fight: Fight, battle: Battle) -> Literal["won", "lost", "broken off"]:
    """Returns how the fight ended. It is lost only if the party's last members in it are down."""
    if battle.foes_are_down or (fight.foes_left_beaten and not fight.foe_ids):
        return "won"
    party = [battle.sheets[c.id] for c in fight.combatants if not c.foe and c.id not in battle.away]
    return "lost" if party and all(sheet.down for sheet in party) else "broken off"
