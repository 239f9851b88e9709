"""The private panel that Attack, Cast and Use open. Picking a target there performs the action."""

from collections.abc import Callable, Sequence

from bot.actions.base.action import Answer, action
from bot.actions.base.battles import battle_of, callers_combatants_up
from bot.actions.base.presence import ask_if_down, require_living
from bot.actions.base.table import Table
from bot.actions.fight import attacks
from bot.actions.fight.actors import plays_a_latecomer, who_acts
from bot.actions.fight.turns import fight_of_the_button, require_action_left
from bot.actions.lejendary import casting
from bot.actions.lejendary.powers import avatar_of
from bot.actions.things import using
from bot.cards.card import Card
from bot.cards.panel import USUAL, panel_card
from bot.records.characters import Character
from bot.records.offers import PanelSetup
from bot.records.redaction import all_seen
from bot.rules.battle.attacks import usable_weapons
from bot.rules.battle.fight import Fight
from bot.rules.lejendary.avatar import Avatar
from bot.rules.refusal import Doubt, Refusal
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet


def _sides_whose_turn_it_is(table: Table, fight: Fight) -> list[list[Character]]:
    """Returns the characters that the caller could act for now, in a list for each side."""
    if plays_a_latecomer(table, fight):  # their character has not joined, and so has no side
        return []
    waiting = callers_combatants_up(table, fight)
    if table.is_gm and not waiting:  # a GM may also act for the players' characters
        waiting = list(battle_of(table, fight).up)
    sides: dict[str, list[Character]] = {}
    for combatant in waiting:
        sides.setdefault(combatant.side, []).append(table.character(combatant.id))
    return list(sides.values())


def _actors(table: Table, fight: Fight, who: str | None) -> list[Character]:
    """Returns who acts, and refuses any that the caller does not control or that have acted.

    Without `who`, a GM acts for a whole side whose turn it is, and a player for one character.
    """
    sides = [] if who else _sides_whose_turn_it_is(table, fight)
    actors = sides[0] if sides and table.is_gm else who_acts(table, who, fight.game)
    _require_may_act(table, fight, actors)
    return actors


def _require_may_act(table: Table, fight: Fight, actors: Sequence[Character]) -> None:
    for actor in actors:
        table.require_control(actor)
        if fight.get(actor.id):  # anyone else joins the fight by acting
            require_action_left(fight, actor)


def _weapons_to_offer(character: Character, fight: Fight) -> list[Gear]:
    """Returns the weapons to offer: all but those that are empty, or were fumbled in this fight."""
    # One fumbled before the fight is still offered, since picking it asks whether it is back.
    without_earlier_fumbles = character.sheet.but(lost=())
    return usable_weapons(without_earlier_fumbles, fight.get(character.id))


def _armed(fight: Fight, actors: Sequence[Character]) -> list[Character]:
    """Returns those who have a weapon that is neither lost nor empty, or who need none."""
    return [c for c in actors if not c.sheet.weapons or _weapons_to_offer(c, fight)]


def _set_up_attack(fight: Fight, setup: PanelSetup, actors: Sequence[Character]) -> PanelSetup:
    """Returns the panel for these attackers, with a usable weapon if the usual ones are not."""
    armed = _armed(fight, actors)
    if not armed:
        unarmed = f"Each of {actors[0].name}'s weapons is lost or empty."
        raise Refusal(f"{unarmed} Pass, or `/attack` and give dice, as in `with:1d2`.")
    usable = _weapons_to_offer(armed[0], fight)
    # What they attack with when no weapon is named.
    usual = armed[0].sheet.weapon_per_attack(typed=None)
    weapon = None  # stands for the usual weapons
    if usable and not any(each in usable for each in usual):
        weapon = usable[0].name
    return setup.but(actors=tuple(actor.id for actor in armed), weapon=weapon)


def _one_who_can(
    table: Table, fight: Fight, who: str | None, can: Callable[[Sheet], object]
) -> Character:
    """Returns the character named `who`, or else the one that the caller acts for now.

    If it is the turn of several characters, a GM gets the first whose sheet passes the test `can`.
    """
    if table.is_gm and not who:
        for side in _sides_whose_turn_it_is(table, fight):
            for character in side:
                if can(character.sheet):
                    return character
    return _actors(table, fight, who)[0]


@action("turns.attack_pressed")
def attack_pressed(table: Table, turn: str, who: str | None = None) -> Card:
    """Opens the attack panel. `turn` identifies the turn whose tracker was pressed."""
    fight = fight_of_the_button(table, turn)
    armed_sides = []
    if table.is_gm and not who:
        armed_sides = [
            side for side in _sides_whose_turn_it_is(table, fight) if _armed(fight, side)
        ]
    actors = armed_sides[0] if armed_sides else _actors(table, fight, who)
    setup = _set_up_attack(fight, PanelSetup(turn=turn, actors=()), actors)
    return _draw_panel(table, fight, setup, table.save_offer(setup))


@action("panel.cast_pressed")
def cast_pressed(table: Table, turn: str, who: str | None = None) -> Card:
    """Opens the casting panel. `turn` identifies the turn whose tracker was pressed."""
    fight = fight_of_the_button(table, turn)
    caster = _one_who_can(table, fight, who, lambda s: isinstance(s, Avatar) and s.ready_powers())
    powers = avatar_of(caster).ready_powers()
    if not powers:
        raise Refusal(
            f"{caster.name} has no inscribed Power that their AEPs can pay for. See `/powers`."
        )
    setup = PanelSetup(turn=turn, actors=(caster.id,), power=powers[0].name)
    return _draw_panel(table, fight, setup, table.save_offer(setup))


@action("panel.use_pressed")
def use_pressed(table: Table, turn: str, who: str | None = None) -> Card:
    """Opens the panel for using a thing. `turn` identifies the turn whose tracker was pressed."""
    fight = fight_of_the_button(table, turn)
    actor = _one_who_can(table, fight, who, lambda sheet: sheet.things_to_use)
    things = actor.sheet.things_to_use
    if not things:
        raise Refusal(f"{actor.name} has nothing to use, such as `Potion x2 2d10 heals`.")
    setup = PanelSetup(turn=turn, actors=(actor.id,), thing=things[0].name)
    return _draw_panel(table, fight, setup, table.save_offer(setup))


def _heals(setup: PanelSetup, actor: Character) -> bool:
    """Returns whether the thing or the Power that is chosen on the panel heals."""
    if setup.thing:
        return using.thing_named(actor, setup.thing).does == "heals"
    return avatar_of(actor).power(setup.power or "", "power").does == "heals"


def _targets(
    table: Table, fight: Fight, setup: PanelSetup, actors: Sequence[Character]
) -> list[Character]:
    """Returns those whom the panel offers as targets, with the likeliest first."""
    combatant = fight.get(actors[0].id)
    on_the_foes_side = combatant.foe if combatant else actors[0].is_foe
    everyone = [(table.character(each.id), each.foe) for each in fight.combatants]
    present = [(c, is_foe) for c, is_foe in everyone if not (c.away or c.sheet.dead)]
    friends = [c for c, is_foe in present if is_foe == on_the_foes_side]
    enemies = [c for c, is_foe in present if is_foe != on_the_foes_side and not c.sheet.down]

    if setup.power or setup.thing:
        return [*friends, *enemies] if _heals(setup, actors[0]) else [*enemies, *friends]
    targets = enemies or [c for c in friends if c not in actors and not c.sheet.down]
    if not targets:
        raise Refusal("Nobody in this fight is left to attack. Try `/attack` or `/fight add`.")
    return targets


def _draw_panel(table: Table, fight: Fight, setup: PanelSetup, offer: str) -> Card:
    """Returns the panel's card. `offer` is the id of `setup`."""
    actors = [table.character(who) for who in setup.actors]
    targets = _targets(table, fight, setup, actors)
    attacking = not (setup.power or setup.thing)
    sides_to_pick = _sides_whose_turn_it_is(table, fight) if table.is_gm and attacking else []
    return panel_card(
        setup,
        offer,
        [table.as_caller_may_see(actor) for actor in actors],
        all_seen(targets),
        [all_seen(side) for side in sides_to_pick],
        _weapons_to_offer(actors[0], fight),
    )


@action("panel.adjust")
def adjust(table: Table, offer: str, what: str, chosen: str) -> Card:
    """Saves a pick in one of the panel's selects, and redraws the panel.

    `what` names the select: `who`, `weapon`, `power`, `thing`, or else the modifier. `chosen` is
    the pick.
    """
    stored, setup = table.read_offer(offer, PanelSetup)
    fight = fight_of_the_button(table, setup.turn)
    chosen_or_none = None if chosen == USUAL else chosen  # None is the usual weapon, or no modifier
    if what == "who":
        if actors := _actors_picked(_sides_whose_turn_it_is(table, fight), chosen):
            setup = _set_up_attack(fight, setup, actors)
    elif what == "weapon":
        setup = setup.but(weapon=chosen_or_none)
    elif what == "power":
        setup = setup.but(power=chosen)
    elif what == "thing":
        setup = setup.but(thing=chosen)
    else:
        setup = setup.but(mod=chosen_or_none)
    table.store.offers.put(stored.but(terms=setup))
    return _draw_panel(table, fight, setup, offer).in_place_of(table.caller.pressed_message_id)


def _actors_picked(sides: Sequence[list[Character]], chosen: str) -> list[Character]:
    """Returns those meant by `chosen`: a character's id, or `all <first id>` for a whole side."""
    for side in sides:
        if chosen == f"all {side[0].id}":
            return side
    return [character for side in sides for character in side if character.id == chosen]


@action("panel.go")
def go(
    table: Table,
    offer: str,
    chosen: str = "",
    score: str | None = None,
    weapon: str | None = None,
    instead: str | None = None,
) -> Answer:
    """Attacks, casts or uses a thing as the panel is set up, on the target ids in `chosen`.

    The other options are None until they answer a question: which `score` to cast with, which
    `weapon` to use, and what to use `instead` of a lost weapon.
    """
    setup = table.use_up_offer(offer, PanelSetup)
    fight = fight_of_the_button(table, setup.turn)
    actors = _confirmed_actors(table, fight, setup)
    targets = [table.character(who) for who in chosen.split()]
    _require_still_there(fight, setup, actors, targets)
    actor = actors[0]
    if setup.thing:
        return using.use_on(table, actor, using.thing_named(actor, setup.thing), targets)
    if setup.power:
        power = avatar_of(actor).power(setup.power, option="power")
        return casting.cast_on(table, actor, power, targets, setup.mod, score)
    if all(target.sheet.down for target in targets):
        raise Refusal(f"{targets[0].name} has gone down meanwhile. Choose another target.")
    weapon = weapon or setup.weapon
    return attacks.strike(table, actors, targets, weapon, setup.mod, instead=instead)


def _require_still_there(
    fight: Fight, setup: PanelSetup, actors: Sequence[Character], targets: Sequence[Character]
) -> None:
    """Refuses if what was chosen on the panel has gone, so that nothing like it is used instead."""
    chosen = setup.thing or setup.power or setup.weapon
    on_their_sheets = (entry.name for actor in actors for entry in actor.sheet.entries())
    if chosen and chosen not in on_their_sheets:
        raise Refusal(f"{chosen} is no longer on the sheet. Choose again.")
    for target in targets:
        if target.away or not fight.get(target.id):
            raise Refusal(f"{target.name} has left meanwhile. Choose another target.")


def _confirmed_actors(table: Table, fight: Fight, setup: PanelSetup) -> list[Character]:
    """Returns those who act. If they are down or it is not their turn, it asks first."""
    chosen = [table.character(who) for who in setup.actors]
    still_able = [actor for actor in chosen if actor.can_act]  # some may have fallen since
    actors = still_able or chosen
    _require_may_act(table, fight, actors)

    first = actors[0]
    up = {combatant.id for combatant in battle_of(table, fight).up}
    if first.sheet.down:
        require_living(actors)
        ask_if_down(table, first, "Act anyway")
    elif fight.get(first.id) and first.id not in up:
        question = f"It is not {first.name}'s turn. To wait, press the target again when it is."
        table.confirm(Doubt.OUT_OF_TURN, question, "Act now")
    return actors
