"""`/attack`, and the buttons that finish one."""

from dataclasses import replace

from bot.actions import clock
from bot.actions.actors import who_acts
from bot.actions.finding import find
from bot.actions.health import harm, numbers
from bot.actions.table import Table
from bot.cards.attacks import Strike, attack_card, landings_card
from bot.cards.card import Card
from bot.cards.health import takes
from bot.records.characters import NOBODY, Character
from bot.records.offers import PendingHarm, PendingHits
from bot.rules.entries import Gear
from bot.rules.extacy.combat import roll_rounds_lost
from bot.rules.games import GAMES
from bot.rules.names import fold, listed
from bot.rules.outcomes import Modifier, read_modifier
from bot.rules.refusal import Ask, Refusal, at_most

MAX_SAY = 300


def target_named(table: Table, typed: str) -> Character | None:
    return None if fold(typed) == NOBODY else find(table, typed, "target", in_play=True)


def require_same_game(attacker: Character, target: Character | None) -> None:
    if target and target.sheet.game != attacker.sheet.game:
        raise Refusal(
            f"{attacker.name} is from {attacker.sheet.words.game} and {target.name} from "
            f"{target.sheet.words.game}. Choose a target from the same game, or `nobody`."
        )


def attack(
    table: Table,
    target: str,
    weapon: str | None = None,
    mod: str | None = None,
    who: str | None = None,
    say: str | None = None,
) -> Card:
    at_most("What you say", say or "", MAX_SAY)
    victim, modifier = target_named(table, target), read_modifier(mod)
    attackers = who_acts(table, who, victim.sheet.game if victim else None)
    require_same_game(attackers[0], victim)
    if victim in attackers:
        raise Refusal("Nobody attacks themselves on purpose. Choose another target, or use `/hp`.")
    armed, notes = _armed(table, attackers, weapon)

    strikes: list[Strike] = []
    was_down = bool(victim and victim.sheet.down)
    for attacker, arms in armed:
        if victim and victim.sheet.down and not was_down:
            held = listed([waiting.name for waiting, _ in armed[len(strikes) :]], most=4)
            notes.append(f"{victim.name} is down, so {held} did not attack.")
            break
        strikes.append(_strike(table, attacker, arms, modifier, victim))
        victim = strikes[-1].target
        _log(table, strikes[-1])
    name = f"{attackers[0].copy_of} ×{len(strikes)}" if len(attackers) > 1 else attackers[0].name
    if victim is None or all(strike.applied for strike in strikes):
        return attack_card(name, strikes, say, notes)

    if hits := tuple(s.attack.hit for s in strikes if s.attack.hit and not s.landing):
        notes.append(f"{victim.name}'s player, or a GM, chooses whether to evade.")
        buttons = table.pending(PendingHits(target=victim.id, hits=hits))
    else:
        notes.append(f"It counts once {victim.name}'s player or a GM presses Apply.")
        buttons = table.pending(PendingHarm(target=victim.id, amount=strikes[0].taken))
    return attack_card(name, strikes, say, notes).with_buttons(*buttons)


def _armed(
    table: Table, attackers: list[Character], typed: str | None
) -> tuple[list[tuple[Character, Gear]], list[str]]:
    """Those with the weapon in hand, and a note of those who have lost it."""
    wielding = [(attacker, attacker.sheet.weapon(typed)) for attacker in attackers]
    armed = [(c, weapon) for c, weapon in wielding if fold(_called(weapon)) not in _lost(table, c)]
    if not armed:
        raise _weapon_is_lost(table, *wielding[0])
    unarmed = [attacker.name for attacker, weapon in wielding if (attacker, weapon) not in armed]
    return armed, [f"Without the weapon: {listed(unarmed, most=4)}."] if unarmed else []


def _lost(table: Table, attacker: Character) -> dict[str, int | None]:
    """The round in which each lost weapon comes back, by its folded name."""
    combatant = table.fight and table.fight.get(attacker.id)
    return {fold(name): until for name, until in combatant.lost} if combatant else {}


def _weapon_is_lost(table: Table, attacker: Character, weapon: Gear) -> Refusal:
    lost = _lost(table, attacker)
    gone = f"{attacker.name}'s {_called(weapon)} is lost until round {lost[fold(_called(weapon))]}."
    if others := [other.name for other in attacker.sheet.weapons if fold(other.name) not in lost]:
        return Ask(f"{gone} Use another?", "weapon", others)
    return Refusal(f"{gone} Meanwhile, give other dice (`with:1d2`) or pass.")


def _called(weapon: Gear) -> str:
    return weapon.name or f"{weapon.dice} weapon"


def _strike(
    table: Table, attacker: Character, weapon: Gear, modifier: Modifier, target: Character | None
) -> Strike:
    swing = attacker.sheet.attack(weapon, modifier, table.roll)
    table.count_for_luck(attacker, swing.check)
    strike = Strike(attacker, swing, target, clock.take_turn(table, attacker))
    if swing.fumbled:
        rounds = roll_rounds_lost(table.roll)
        if (fight := table.fight) and (combatant := fight.get(attacker.id)):
            table.store.fights.put(fight.with_weapon_lost(combatant, _called(weapon), rounds))
        return replace(strike, rounds_lost=rounds)
    if swing.self_hit:
        landing = attacker.sheet.take(swing.self_hit, table.roll, table.switches)
        return replace(strike, attacker=harm(table, attacker, landing.taken), landing=landing)
    if swing.hit is None:
        return strike
    if target and target.asks_to_evade and target.sheet.may_evade(swing.hit, table.switches):
        return replace(strike, applied=False)
    defender = target.sheet if target else GAMES[attacker.sheet.game].blank
    strike = replace(strike, landing=defender.take(swing.hit, table.roll, table.switches))
    if target is None or not strike.taken:
        return strike
    if target.sheet.health and not (target.npc or table.controls(target)):
        return replace(strike, applied=False)
    return replace(strike, target=harm(table, target, strike.taken))


def _log(table: Table, strike: Strike) -> None:
    check, target = strike.attack.check, strike.target
    outcome = f"d100 {check.natural}, {strike.attack.verdict}"
    if strike.landing:
        outcome += (
            ", evaded" if strike.landing.evasion.evaded else f", {strike.landing.taken} damage"
        )
    outcome += "" if strike.applied else ", waiting for an answer"
    hurt = strike.attacker if strike.attack.self_hit else target
    table.log(
        f"{strike.attacker.name} attacked {target.name if target else NOBODY}: {outcome}",
        ", ".join(filter(None, [f"needed {check.target}", numbers(hurt) if hurt else ""])),
    )


def apply_harm(table: Table, offer: str) -> Card:
    pending = table.claim(offer, PendingHarm)
    target = table.character(pending.target)
    table.require_control(target)
    target = harm(table, target, pending.amount)
    table.log(f"applied {pending.amount} damage to {target.name}", numbers(target))
    return Card("Applied", takes(target, pending.amount))


def answer_hits(table: Table, offer: str, choice: str) -> Card:
    pending = table.claim(offer, PendingHits)
    target = table.character(pending.target)
    table.require_control(target)
    landings = []
    for hit in pending.hits:
        landing = target.sheet.take(hit.but(evadable=choice == "evade"), table.roll, table.switches)
        target = harm(table, target, landing.taken)
        landings.append((target, landing))
    deed = "tries to evade" if choice == "evade" else "takes it"
    taken = sum(landing.taken for _, landing in landings)
    table.log(f"{target.name} {deed}: {taken} damage", numbers(target))
    return landings_card(f"{target.name} {deed}", landings)
