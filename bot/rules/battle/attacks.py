"""Attacks: one action each for one attacker or a group, on one target or several."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.rules.battle.battle import Battle, BattleDraft, Step
from bot.rules.battle.events import (
    Consent,
    HeldBack,
    Irregular,
    Irregularity,
    Landed,
    Struck,
    Unarmed,
)
from bot.rules.battle.fight import Combatant, Lost
from bot.rules.dice.notation import Roll
from bot.rules.outcomes import Hit, Modifier
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import fold


class Orders(NamedTuple):
    weapons: Mapping[str, Sequence[Gear]]  # by attacker: a weapon for each attack
    targets: Sequence[str]  # empty to roll without a target
    modifier: Modifier = Modifier()
    consent: Mapping[str, Collection[Consent]] = {}  # by target
    as_foes: bool = False  # whether attackers who are new to the fight join as foes
    rolls: Mapping[str, Roll] = {}  # by attacker, for those who reuse earlier dice


def called(weapon: Gear) -> str:
    return weapon.name or f"{weapon.dice} weapon"


def unusable(who: str, sheet: Sheet, combatant: Combatant | None, weapon: Gear) -> Unarmed | None:
    for lost in combatant.lost if combatant else ():
        if fold(lost.name) == fold(called(weapon)):
            return Unarmed(who, called(weapon), lost.until)
    if weapon.uses and not ((supply := sheet.item(weapon.uses)) and supply.count >= weapon.spends):
        return Unarmed(who, weapon.name, None)
    return None


def usable_weapons(sheet: Sheet, combatant: Combatant | None) -> list[Gear]:
    return [weapon for weapon in sheet.weapons if not unusable("", sheet, combatant, weapon)]


def strike(battle: Battle, orders: Orders, roll: Roll) -> Step:
    """Makes the attacks, taking the standing targets in turn and stopping when none is left."""
    draft = BattleDraft(battle, roll)
    standing = [target for target in orders.targets if not draft.sheets[target].down]
    targets = deque(standing or orders.targets)  # if all are down already, that is on purpose
    for who, weapons in orders.weapons.items():
        if orders.targets and not targets:
            draft.events.append(HeldBack(who))
            continue
        begun, draft.roll = False, orders.rolls.get(who, roll)
        for weapon in weapons:
            sheet = draft.sheets[who]
            if unarmed := unusable(who, sheet, draft.combatant(who), weapon):
                draft.events.append(unarmed)
                continue
            if not begun:
                begun = True
                _begin(draft, who, len(weapons), orders)
            _attack(draft, who, weapon, targets[0] if targets else None, orders)
            if standing and draft.sheets[targets[0]].down:
                targets.popleft()
            else:
                targets.rotate(-1)
            fell = draft.sheets[who].down and not sheet.down
            if fell or (orders.targets and not targets):
                break
    return draft.step()


def _begin(draft: BattleDraft, who: str, attacks: int, orders: Orders) -> None:
    draft.take_turn(who, foe=orders.as_foes)
    if attacks > (len(draft.sheets[who].routine) or 1):
        draft.events.append(Irregular(who, Irregularity.MORE_ATTACKS))


def _attack(draft: BattleDraft, who: str, weapon: Gear, target: str | None, orders: Orders) -> None:
    sheet = draft.sheets[who]
    attack = sheet.attack(weapon, orders.modifier, draft.roll, draft.sheets.get(target or ""))
    at, struck = len(draft.events), Struck(who, target, attack)
    if supply := weapon.uses and sheet.item(weapon.uses):
        draft.spend(who, supply, weapon.spends)
    if attack.lost_for and draft.fight and (combatant := draft.combatant(who)):
        # The weapon is lost for the rest of this round and `lost_for` more.
        lost = Lost(called(weapon), draft.fight.tick + attack.lost_for + 1)
        draft.update(combatant.but(lost=(*combatant.lost, lost)))
    elif attack.self_hit:
        landing = sheet.take(attack.self_hit, draft.roll, draft.switches)
        struck = Struck(who, target, attack, landing, draft.add_health(who, -landing.taken))
    elif attack.hit and target is None:
        struck = Struck(
            who, None, attack, sheet.blank().take(attack.hit, draft.roll, draft.switches)
        )
    elif attack.hit and target:
        struck = _hit(draft, struck, attack.hit, target, orders.consent.get(target, ()))
    draft.events.insert(at, struck)


def _hit(
    draft: BattleDraft, struck: Struck, hit: Hit, target: str, needs: Collection[Consent]
) -> Struck:
    sheet = draft.sheets[target]
    if Consent.EVADE in needs and sheet.may_evade(hit, draft.switches):
        return struck._replace(waits=Consent.EVADE)
    landing = sheet.take(hit, draft.roll, draft.switches)
    if Consent.APPLY in needs and landing.taken and sheet.health:
        return struck._replace(landing=landing, waits=Consent.APPLY)
    return Struck(
        struck.who, target, struck.attack, landing, draft.add_health(target, -landing.taken)
    )


def land(battle: Battle, hits: Iterable[tuple[str, Hit]], roll: Roll) -> Step:
    """Applies hits that waited for an answer, or that come from a trap."""
    draft = BattleDraft(battle, roll)
    for who, hit in hits:
        at, landing = len(draft.events), draft.sheets[who].take(hit, roll, draft.switches)
        draft.events.insert(at, Landed(who, landing, draft.add_health(who, -landing.taken)))
    return draft.step()


def add_health(battle: Battle, amounts: Mapping[str, int], roll: Roll) -> Step:
    """Adds each amount to that character's health. Armor does not reduce a negative one."""
    draft = BattleDraft(battle, roll)
    for who, amount in amounts.items():
        draft.add_health(who, amount)
    return draft.step()
