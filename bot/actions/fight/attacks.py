"""`/attack`."""

from collections.abc import Iterator, Sequence

from bot.actions.base.action import Done, action
from bot.actions.base.battles import SavedStep, battle_of, save_step
from bot.actions.base.finding import id_list, ids_by_name
from bot.actions.base.groups import find_several
from bot.actions.base.presence import (
    ask_if_all_down,
    is_fighting,
    leave_out_away_and_dead,
    require_game,
    require_living,
)
from bot.actions.base.table import Table
from bot.actions.fight.actors import who_acts
from bot.actions.fight.consent import needs_apply, with_waiting_hits
from bot.actions.fight.scenes import fight_to_act_in
from bot.cards.attacks import IT_IS_BACK, MAX_NAME_IN_A_BUTTON, attack_card
from bot.cards.card import Card
from bot.cards.text import lines
from bot.records.characters import NOBODY, Character
from bot.records.logged import LogEvent
from bot.records.offers import Options, SameDice
from bot.rules.battle import attacks
from bot.rules.battle.events import Consent, Struck, Unarmed
from bot.rules.battle.fight import Fight
from bot.rules.outcomes import Modifier, read_modifier
from bot.rules.refusal import Ask, Refusal, require_short
from bot.rules.sheets.entries import Gear
from bot.rules.text.names import fold
from bot.rules.text.wording import listed

MAX_SAY = 300
MAX_ATTACKS = 120  # in one command
# Answers about a lost weapon. No weapon can have either as its name.
_RECOVERED, _GO_WITHOUT = "", ","


def targets_named(table: Table, typed: str | None, game: str | None = None) -> list[Character]:
    """Returns the targets named in `typed`, leaving out any who take no part."""
    if typed is None or fold(typed) == NOBODY:
        return []
    return leave_out_away_and_dead(table, find_several(table, typed, "target", game))


@action("attacks.attack")
def attack(
    table: Table,
    target: str,
    weapon: str | None = None,
    mod: str | None = None,
    who: str | None = None,
    say: str | None = None,
    instead: str | None = None,
) -> Done:
    """Runs `/attack`. `say` is words for the card.

    If the weapon is lost, it asks what to attack with, and `instead` is the answer.
    """
    require_short("What you say", say or "", MAX_SAY)
    targets = targets_named(table, target)
    attackers = who_acts(table, who, targets[0].game if targets else None)
    ask_if_all_down(table, targets, "Attack anyway")
    return strike(table, attackers, targets, weapon, mod, say, instead)


def strike(
    table: Table,
    attackers: Sequence[Character],
    targets: Sequence[Character],
    weapon: str | None,
    mod: str | None,
    say: str | None = None,
    instead: str | None = None,
) -> Done:
    """Makes the attacks. `weapon` is None for the usual weapons; `say` is words for the card.

    `instead` answers the question about a weapon lost outside a fight: another weapon's name,
    `_RECOVERED` or `_GO_WITHOUT`. It is None until that is asked.
    """
    require_game(attackers[0].game, [*attackers, *targets])
    require_living(attackers)

    chose_another_weapon = instead not in (None, _RECOVERED, _GO_WITHOUT)
    if chose_another_weapon:  # start over as if that one had been typed
        weapon, instead = instead, None
    modifier = read_modifier(mod)
    weapons = {attacker.id: attacker.sheet.weapon_per_attack(weapon) for attacker in attackers}
    targets = _without_the_attackers(attackers, targets)
    _require_attacks_fit_targets(weapons, targets)
    recoveries: list[LogEvent] = []
    for attacker in attackers:
        _require_none_lost_elsewhere(table, attacker, weapons[attacker.id])
        recoveries += _ask_about_lost_weapons(table, attacker, weapons[attacker.id], instead)

    outcome = _roll_and_save(table, weapons, targets, modifier)
    card = attack_card(outcome.events, outcome.characters, outcome.fight, say)
    # A hit that waits for Evade or Apply is stored, so it needs its numbers unredacted.
    card, *cards_for_targets = with_waiting_hits(table, card, events=outcome.unredacted_events)
    # Same dice runs `attack` again with these options.
    rerun_options: Options = {
        "target": id_list(targets) or None,
        "weapon": weapon,
        "mod": mod,
        "say": say,
        "who": id_list(attackers),
        "instead": instead,
    }
    correction = SameDice(action=attack.name, options=rerun_options)
    return Done(
        card, [*recoveries, *outcome.log_events], notices=cards_for_targets, same_dice=correction
    )


def _without_the_attackers(
    attackers: Sequence[Character], targets: Sequence[Character]
) -> list[Character]:
    """Returns the targets who are not attacking too, and refuses if that leaves none of them."""
    attacking = {attacker.id for attacker in attackers}
    others = [target for target in targets if target.id not in attacking]
    if targets and not others:
        raise Refusal("Nobody attacks themselves on purpose. Choose another target, or use `/hp`.")
    return others


def _roll_and_save(
    table: Table, weapons: dict[str, list[Gear]], targets: Sequence[Character], modifier: Modifier
) -> SavedStep:
    """Rolls and saves an attack with each of `weapons`, which are listed by attacker's id.

    It refuses if none of them could be used.
    """
    attackers = [table.character(who) for who in weapons]  # with any weapon just recovered
    orders = attacks.Orders(
        weapons,
        [target.id for target in targets],
        modifier,
        consent={target.id: list(_answers_to_wait_for(table, target)) for target in targets},
        as_foes=attackers[0].is_foe,
    )
    battle = battle_of(table, fight_to_act_in(table, *attackers), [*attackers, *targets])
    outcome = save_step(table, attacks.strike(battle, orders, table.roll))
    if not any(isinstance(event, Struck) for event in outcome.events):
        unarmed = next(event for event in outcome.events if isinstance(event, Unarmed))
        raise _unusable_weapon_refusal(table, outcome.fight, unarmed)
    return outcome


def _require_none_lost_elsewhere(
    table: Table, attacker: Character, weapons: Sequence[Gear]
) -> None:
    """Refuses a weapon that the attacker has fumbled in another scene's fight."""
    if is_fighting(table, attacker):  # the attacker's fight is this one, which the rules check
        return
    for fight in table.store.fights.containing(attacker.id):
        combatant = fight.get(attacker.id)
        for weapon in weapons:
            reason = attacks.why_unusable(attacker.id, attacker.sheet, combatant, weapon)
            if reason and reason.is_a_fumble_in_a_fight:
                raise _unusable_weapon_refusal(table, fight, reason)


def _ask_about_lost_weapons(
    table: Table, attacker: Character, weapons: Sequence[Gear], instead: str | None
) -> list[LogEvent]:
    """Asks what to do if any of `weapons` was lost outside a fight. `instead` is the answer.

    If the answer is that they are back, it recovers them and returns the log events for that.
    """
    wanted = [attacks.weapon_name(weapon) for weapon in weapons]
    lost = [name for name in attacker.sheet.lost if name in wanted]
    if not lost:
        return []
    if instead is None:
        answers = {IT_IS_BACK: _RECOVERED}  # {button's label: value for `instead`}
        if any(name not in lost for name in wanted):
            answers["Go on without it"] = _GO_WITHOUT
        for weapon in attacks.usable_weapons(attacker.sheet, combatant=None):
            answers[weapon.name] = weapon.name
        raise Ask(f"{attacker.name}'s {listed(lost)} is lost.", "instead", answers)
    return _give_back_fumbled(table, attacker, lost).log_events if instead == _RECOVERED else []


def _give_back_fumbled(table: Table, bearer: Character, weapons: Sequence[str]) -> SavedStep:
    """Gives back weapons that their bearer lost in a fumble outside any fight."""
    battle = battle_of(table, fight=None, others=[bearer])
    return save_step(table, attacks.recover(battle, bearer.id, weapons, table.roll))


@action("attacks.recover")
def recover(table: Table, character: str, weapon: str) -> Done:
    """Handles **It is back**. `weapon` is as much of the name as the button had room for."""
    bearer = table.character(character)
    table.require_control(bearer)
    lost = [name for name in bearer.sheet.lost if name[:MAX_NAME_IN_A_BUTTON] == weapon]
    if not lost:
        raise Refusal("It is back already. Nothing changed.")
    if any(gone.weapon.name in lost for gone in bearer.sheet.absent):
        raise Refusal(f"{bearer.name} no longer has the {lost[0]}. Nothing changed.")
    outcome = _give_back_fumbled(table, bearer, lost)
    card = Card("", lines(*outcome.news))
    return Done(card, outcome.log_events, table.own_change_undoer)


def _require_attacks_fit_targets(
    weapons: dict[str, list[Gear]], targets: Sequence[Character]
) -> None:
    """Refuses too many attacks, and asks which target a single attack is for, if that is unclear.

    `weapons` maps each attacker's id to its weapons, each of which is one attack.
    """
    count = sum(map(len, weapons.values()))
    if count > MAX_ATTACKS:
        raise Refusal(f"One command makes at most {MAX_ATTACKS} attacks, and that is {count}.")
    if count == 1 and len(targets) > 1:
        standing = [target for target in targets if not target.sheet.down]
        if len(standing) != 1:  # if only one stands, the attack goes to that one
            answers = ids_by_name(standing or targets)
            names = listed(list(answers), "or")
            raise Ask(f"One attack has one target: {names}. Which?", "target", answers)


def _answers_to_wait_for(table: Table, target: Character) -> Iterator[Consent]:
    """Yields each answer that a hit on `target` has to wait for."""
    if target.asks_to_evade:
        yield Consent.EVADE
    if needs_apply(table, target):
        yield Consent.APPLY


def _unusable_weapon_refusal(table: Table, fight: Fight | None, unarmed: Unarmed) -> Refusal:
    """Returns the refusal for a weapon that is lost or out of ammunition, offering any others."""
    attacker = table.character(unarmed.who)
    sheet = attacker.sheet
    combatant = fight.get(attacker.id) if fight else None
    if unarmed.lost:
        until = f" until round {unarmed.until}" if unarmed.until else ""
        problem = f"{attacker.name}'s {unarmed.weapon} is lost{until}."
    else:
        weapon = sheet.item(unarmed.weapon)
        ammunition = weapon.uses if weapon else None
        too_few_or_no = "too few" if sheet.inventory.count_of(ammunition or "") else "no"
        problem = f"{attacker.name} has {too_few_or_no} {ammunition} left."
    usable = [weapon.name for weapon in attacks.usable_weapons(sheet, combatant)]
    if usable:
        return Ask(f"{problem} Use another weapon?", "weapon", usable)
    return Refusal(f"{problem} Meanwhile, give other dice (`with:1d2`) or pass.")
