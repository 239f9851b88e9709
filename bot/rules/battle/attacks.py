"""Attacks: one action each for one attacker or a group, on one target or several."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.rules.battle.battle import Battle, BattleDraft, Step
from bot.rules.battle.events import (
    Consent,
    HeldBack,
    HitWaits,
    Irregular,
    Irregularity,
    Obstacle,
    Struck,
    Unarmed,
    Unreached,
    WaitingHit,
)
from bot.rules.battle.fight import Combatant, Lost
from bot.rules.dice.notation import Roll
from bot.rules.outcomes import Modifier
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import fold


class Orders(NamedTuple):
    weapons_by_attacker: Mapping[str, Sequence[Gear]]  # a weapon for each attack
    targets: Sequence[str]  # empty to roll without a target
    modifier: Modifier = Modifier()
    consent: Mapping[str, Collection[Consent]] = {}  # by target
    as_foes: bool = False  # whether attackers who are new to the fight join as foes


def weapon_name(weapon: Gear) -> str:
    """Returns the weapon's name. One that was typed as bare dice has none, and is `2d6 weapon`."""
    return weapon.name or f"{weapon.dice} weapon"


def why_unusable(
    who: str, sheet: Sheet, combatant: Combatant | None, weapon: Gear
) -> Unarmed | None:
    """Returns why the weapon cannot be used (lost, or out of ammunition), or None if it can.

    `who` is the wielder's id, which only labels the result. `combatant` is None outside a fight.
    """
    name = weapon_name(weapon)
    fumbled_in_this_fight = combatant.lost if combatant else ()
    for fumbled in fumbled_in_this_fight:
        if fold(fumbled.name) == fold(name):
            return Unarmed(who, name, lost=True, until=fumbled.until)
    if name in sheet.lost:  # fumbled outside a fight
        return Unarmed(who, name, lost=True)
    if weapon.uses:
        ammunition = sheet.item(weapon.uses)
        if not ammunition or ammunition.count < weapon.ammunition_per_attack:
            return Unarmed(who, weapon.name, lost=False)
    return None


def usable_weapons(sheet: Sheet, combatant: Combatant | None) -> list[Gear]:
    """Returns the weapons that are neither lost nor out of ammunition."""
    # No id is given, since the reason that it would label is thrown away.
    return [weapon for weapon in sheet.weapons if not why_unusable("", sheet, combatant, weapon)]


def strike(battle: Battle, orders: Orders, roll: Roll) -> Step:
    """Makes the attacks, taking the standing targets in turn and stopping when none is left."""
    draft = BattleDraft(battle, roll)
    rotation = _Rotation(orders.targets, draft.sheets)
    for who in orders.weapons_by_attacker:
        if rotation.is_empty:
            draft.events.append(HeldBack(who))
        else:
            _make_attacks(draft, who, orders, rotation)
    return draft.result()


class _Rotation:
    """The targets of an action, who are attacked in turn. One who falls drops out."""

    def __init__(self, targets: Sequence[str], sheets: Mapping[str, Sheet]) -> None:
        self._standing_at_the_start = [target for target in targets if not sheets[target].down]
        # If all are down already, the attacker has chosen to strike the fallen.
        self._queue: deque[str | None] = deque(self._standing_at_the_start or targets)
        if not targets:
            self._queue.append(None)  # the attacks are rolled at nobody

    @property
    def is_empty(self) -> bool:
        return not self._queue

    @property
    def target(self) -> str | None:
        """Returns the id of whoever is attacked next, or None for attacks at nobody."""
        return self._queue[0]

    def move_on(self, sheets: Mapping[str, Sheet]) -> None:
        """Sends the target to the back of the queue, or drops it if these attacks felled it."""
        target = self._queue.popleft()
        has_fallen = target in self._standing_at_the_start and sheets[target].down
        if not has_fallen:
            self._queue.append(target)


def _make_attacks(draft: BattleDraft, who: str, orders: Orders, rotation: _Rotation) -> None:
    """Makes one attacker's attacks, until the attacker or every target has fallen."""
    weapons = orders.weapons_by_attacker[who]
    turn_taken = False  # only a usable weapon takes the turn, so an attacker with none keeps it
    for number, weapon in enumerate(weapons):
        sheet_before = draft.sheets[who]
        if unarmed := why_unusable(who, sheet_before, draft.combatant(who), weapon):
            draft.events.append(unarmed)
            continue
        if not turn_taken:
            turn_taken = True
            _take_turn(draft, who, len(weapons), orders)

        _attack(draft, who, number, weapon, rotation.target, orders)
        rotation.move_on(draft.sheets)
        attacker_fell = draft.sheets[who].down and not sheet_before.down  # by hitting themselves
        if attacker_fell or rotation.is_empty:
            return


def _take_turn(draft: BattleDraft, who: str, attack_count: int, orders: Orders) -> None:
    """Uses up the attacker's turn, and notes it if they attack more often than their routine."""
    draft.take_turn(who, foe=orders.as_foes)
    usual_count = max(len(draft.sheets[who].routine), 1)
    if attack_count > usual_count:
        draft.events.append(Irregular(who, Irregularity.MORE_ATTACKS))


def _attack(
    draft: BattleDraft, who: str, number: int, weapon: Gear, target: str | None, orders: Orders
) -> None:
    """Rolls one attack and applies its result. `number` is its place in the action, from 0."""
    position = len(draft.events)  # the attack is told before the events that it causes
    sheet = draft.sheets[who]
    roll = draft.roller_for_attack(who, number)
    target_sheet = draft.sheets.get(target or "")  # None if there is no target
    attack = sheet.attack(weapon, orders.modifier, roll, target_sheet)
    if weapon.uses and (ammunition := sheet.item(weapon.uses)):
        draft.spend(who, ammunition, weapon.ammunition_per_attack)

    event = Struck(who, target, attack)
    if attack.weapon_lost_for_rounds:  # a fumble, which loses the weapon for that many rounds
        _lose_weapon(draft, who, weapon_name(weapon), rounds=attack.weapon_lost_for_rounds)
    elif attack.self_hit:  # the attacker hurts themselves
        landed = draft.land(who, WaitingHit(hit=attack.self_hit, attacker=who, number=number))
        event = event._replace(landing=landed.landing, health=landed.health)
    elif attack.hit and target:
        hit = WaitingHit(hit=attack.hit, attacker=who, cause=weapon.name, number=number)
        event = _land_or_hold(draft, event, hit, target, orders.consent.get(target, ()))
    elif attack.hit:  # with no target, the damage is rolled against a blank sheet
        event = event._replace(
            landing=sheet.blank().roll_hit_taken(attack.hit, roll, draft.switches)
        )
    draft.events.insert(position, event)


def _lose_weapon(draft: BattleDraft, who: str, weapon: str, rounds: int) -> None:
    """Takes a fumbled weapon away: for `rounds` in a fight, or else until it is recovered."""
    if draft.fight and (combatant := draft.combatant(who)):
        # The weapon is lost for the rest of this round and `rounds` more.
        lost = Lost(weapon, draft.fight.tick + rounds + 1)
        draft.set_combatant(combatant.but(lost=(*combatant.lost, lost)))
    else:
        draft.set_sheet(who, draft.sheets[who].but(lost=(*draft.sheets[who].lost, weapon)))


def _land_or_hold(
    draft: BattleDraft, event: Struck, pending: WaitingHit, target: str, needs: Collection[Consent]
) -> Struck:
    """Lands the `pending` hit or leaves it waiting. Returns the attack's event with the outcome.

    `needs` holds anything that the hit must wait for: a choice of whether to evade, or an Apply.
    """
    if Consent.EVADE in needs and draft.sheets[target].may_evade(pending.hit, draft.switches):
        draft.events.append(HitWaits(target, pending, Consent.EVADE))
        return event._replace(waits=Consent.EVADE)
    landed = draft.land(target, pending, needs_apply=Consent.APPLY in needs)
    waits_for = Consent.APPLY if landed.waits else None
    return event._replace(landing=landed.landing, health=landed.health, waits=waits_for)


def land(
    battle: Battle, hits: Iterable[tuple[str, WaitingHit]], roll: Roll, *, even_if_down: bool
) -> Step:
    """Lands hits that waited for an answer, or that come from a trap, one by one.

    Each comes with its target's id. A target who is down is spared, unless `even_if_down`.
    """
    draft = BattleDraft(battle, roll)
    for who, hit in hits:
        sheet = draft.sheets[who]
        if sheet.down and not even_if_down:
            draft.events.append(Unreached(who, Obstacle.DEAD if sheet.dead else Obstacle.DOWN))
        else:
            position = len(draft.events)  # the hit is told before the events that it causes
            landed = draft.land(who, hit)
            draft.events.insert(position, landed)
    return draft.result()


def recover(battle: Battle, who: str, weapons: Collection[str], roll: Roll) -> Step:
    """Gives the character back these weapons, which they fumbled outside a fight."""
    draft = BattleDraft(battle, roll)
    draft.recover_weapons(who, weapons)
    return draft.result()


def add_health(battle: Battle, amounts: Mapping[str, int], roll: Roll) -> Step:
    """Adds each amount to that character's health. Armor does not reduce a negative one."""
    draft = BattleDraft(battle, roll)
    for who, amount in amounts.items():
        draft.add_health(who, amount)
    return draft.result()
