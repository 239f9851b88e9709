"""Computes exact chances by running the rules of play on every face of every die."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeVar

import icepool

from bot.rules.battle.attacks import weapon_name
from bot.rules.battle.fight import Casting
from bot.rules.battle.marked_dice import hit_of
from bot.rules.damage import Damage, read_damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.odds import weighted
from bot.rules.outcomes import Blow, Hit, Modifier, Score, Special
from bot.rules.sheets.entries import Gear
from bot.rules.sheets.sheet import Sheet
from bot.rules.switches import Switches

T = TypeVar("T")


class _NeedsAnotherDie(Exception):
    """Raised when a rule asks for one more die than has been given a face."""


def every_way(
    rule: Callable[[Roll], T], faces: tuple[int, ...] = ()
) -> Iterator[tuple[T, Fraction]]:
    """Yields each result that `rule` can have, with its chance.

    It runs `rule` again for each face of each die that it asks for. `faces` are those fixed so far.
    """
    fixed_faces = deque(faces)

    def roll(sides: int) -> int:
        """Returns the next fixed face. With none left, it stops the rule, to try every face."""
        if not fixed_faces:
            raise _NeedsAnotherDie(sides)
        return fixed_faces.popleft()

    try:
        yield rule(roll), Fraction(1)
    except _NeedsAnotherDie as needed:
        (sides,) = needed.args
        for face in range(1, sides + 1):
            for result, chance in every_way(rule, (*faces, face)):
                yield result, chance / sides


def _chance_of_each_result(rule: Callable[[Roll], T]) -> dict[T, Fraction]:
    chances: dict[T, Fraction] = defaultdict(Fraction)
    for result, chance in every_way(rule):
        chances[result] += chance
    return chances


def chance_of_success(
    sheet: Sheet, score: Score, modifier: Modifier, switches: Switches
) -> Fraction:
    checks = every_way(lambda roll: sheet.check(score, modifier, roll, switches))
    return sum((chance for check, chance in checks if check.success), Fraction())


class Chances(NamedTuple):
    """One attack's chances. `miss`, `evaded` and `hit` add up to 1; the rest overlap them."""

    miss: Fraction
    evaded: Fraction
    hit: Fraction
    critical: Fraction
    fumble: Fraction
    self_hit: Fraction


class ActionChances(NamedTuple):
    attacks: dict[Gear, Chances]
    mean_damage: Fraction
    chance_to_drop: Fraction | None  # None if the target has no health to lose


class _Ending(NamedTuple):
    """The results of one attack that can affect the next."""

    dealt: int = 0
    suffered: int = 0
    fumbled: bool = False


class _ActionState(NamedTuple):
    """What an action's attacks have come to so far."""

    dealt: int = 0
    suffered: int = 0
    lost: frozenset[str] = frozenset()  # the weapons fumbled
    spent: tuple[str, ...] = ()  # a supply's name, once for each one used

    def after(self, ending: _Ending, weapon: Gear, used_up: tuple[str, ...]) -> "_ActionState":
        """Returns an action's totals so far, after one more attack with that ending."""
        return _ActionState(
            dealt=self.dealt + ending.dealt,
            suffered=self.suffered + ending.suffered,
            lost=(self.lost | {weapon_name(weapon)}) if ending.fumbled else self.lost,
            spent=self.spent + used_up,
        )


def chances_of_action(
    attacker: Sheet,
    weapons: Sequence[Gear],
    modifier: Modifier,
    target: Sheet,
    switches: Switches,
) -> ActionChances:
    """Returns the chances of attacking with each weapon in turn, until either side is down."""
    chances_by_weapon, endings_by_weapon = {}, {}
    for weapon in dict.fromkeys(weapons):  # `claw, claw` is worked out once
        chances_by_weapon[weapon], endings_by_weapon[weapon] = _chances_of_one_attack(
            attacker, weapon, modifier, target, switches
        )
    # The chance of each state that the action can be in, updated one attack at a time.
    states = {_ActionState(): Fraction(1)}
    for weapon in weapons:
        states = _after_attack(states, attacker, weapon, target, endings_by_weapon[weapon])

    dealt = [(state.dealt, chance) for state, chance in states.items()]
    mean, chance_to_drop = _mean_and_chance_to_drop(dealt, _damage_to_drop(target))
    return ActionChances(chances_by_weapon, mean, chance_to_drop)


def _after_attack(
    states: dict[_ActionState, Fraction],
    attacker: Sheet,
    weapon: Gear,
    target: Sheet,
    endings: dict[_Ending, Fraction],
) -> dict[_ActionState, Fraction]:
    """Returns the chance of each state after one more attack, which ends in one of `endings`."""
    supply = attacker.item(weapon.uses) if weapon.uses else None
    # A weapon that spends two arrows gives ("arrows", "arrows").
    used_up = (supply.name,) * weapon.ammunition_per_attack if supply else ()
    after: dict[_ActionState, Fraction] = defaultdict(Fraction)
    for state, chance in states.items():
        if _anyone_is_down(state, attacker, target) or not _can_use(weapon, supply, state):
            after[state] += chance  # the attack is not made
            continue
        for ending, share in endings.items():
            after[state.after(ending, weapon, used_up)] += chance * share
    return after


def _anyone_is_down(state: _ActionState, attacker: Sheet, target: Sheet) -> bool:
    return state.dealt >= _damage_to_drop(target) or state.suffered >= _damage_to_drop(attacker)


def _can_use(weapon: Gear, supply: Gear | None, state: _ActionState) -> bool:
    """Returns whether the weapon has not been fumbled, and has any ammunition that it needs.

    `supply` is the item that `weapon.uses` names, such as arrows, or None if the sheet has none.
    """
    if weapon_name(weapon) in state.lost:
        return False
    if supply is None:
        return not weapon.uses  # fine only if it needs none
    already_spent = state.spent.count(supply.name)
    return already_spent + weapon.ammunition_per_attack <= supply.count


def _damage_to_drop(sheet: Sheet) -> float:
    """Returns the damage that puts it down, or `inf` if its sheet gives no health or it is down."""
    return sheet.health.current if sheet.health and not sheet.down else inf


def _mean_and_chance_to_drop(
    amounts: Collection[tuple[int, Fraction]], health: float
) -> tuple[Fraction, Fraction | None]:
    """Returns the mean amount, and the chance that it drops a target who has `health` left.

    `amounts` holds (amount, chance) pairs. The chance to drop is None if `health` is `inf`.
    """
    mean = sum((amount * chance for amount, chance in amounts), Fraction())
    chance_to_drop = sum((chance for amount, chance in amounts if amount >= health), Fraction())
    return mean, (chance_to_drop if health < inf else None)


class PowerChances(NamedTuple):
    success: Fraction
    mean: Fraction  # of the harm after armor, or of the healing, counting a failure as 0
    chance_to_drop: Fraction | None  # None if it heals, or the target has no health to lose


def chances_of_casting(
    caster: Sheet, casting: Casting, target: Sheet, switches: Switches
) -> PowerChances:
    """Returns a casting's chance of success, mean harm or healing, and chance to drop `target`."""
    chance_by_total = _chance_of_each_successful_total(caster, casting, target, switches)
    amounts = []  # (harm after armor, or healing; its chance)
    for total, chance in chance_by_total.items():
        if casting.does and casting.harms:
            amount = target.wound(hit_of(casting.does, total), total, extra=0).taken
        else:
            amount = max(total, 0)
        amounts.append((amount, chance))
    damage_to_drop = _damage_to_drop(target) if casting.harms else inf  # only harm drops anyone
    mean, chance_to_drop = _mean_and_chance_to_drop(amounts, damage_to_drop)
    success = sum(chance_by_total.values(), Fraction())
    return PowerChances(success, mean, chance_to_drop)


def _chance_of_each_successful_total(
    caster: Sheet, casting: Casting, target: Sheet, switches: Switches
) -> dict[int, Fraction]:
    """Returns, for each total of a Power's dice, the chance that it is cast and rolls that."""
    harmed = target if casting.harms else None  # cover counts only against harm
    checks = _chance_of_each_result(
        lambda roll: caster.check(casting.score, casting.modifier, roll, switches, harmed)
    )
    dice = read_damage(casting.dice or "0")
    distribution = _damage_distribution(Hit(damage=dice), target)
    totals: dict[int, Fraction] = defaultdict(Fraction)
    for check, chance in checks.items():
        if check.special is Special.PERFECT:  # it gives the most, with no roll
            totals[dice.maximum] += chance
        elif check.success:
            for total, ways in distribution.items():
                totals[total] += chance * Fraction(ways, distribution.denominator())
    return totals


def _chances_of_one_attack(
    attacker: Sheet, weapon: Gear, modifier: Modifier, target: Sheet, switches: Switches
) -> tuple[Chances, dict[_Ending, Fraction]]:
    """Returns one attack's chances, and the chance of each way in which it can end."""
    # The chance of each kind of blow, and of each hit on the target or on the attacker itself.
    blows: dict[Blow, Fraction] = defaultdict(Fraction)
    hits: dict[Hit, Fraction] = defaultdict(Fraction)
    self_hits: dict[Hit, Fraction] = defaultdict(Fraction)
    for attack, chance in every_way(lambda roll: attacker.attack(weapon, modifier, roll, target)):
        blows[attack.blow] += chance
        if attack.hit:
            hits[attack.hit] += chance
        elif attack.self_hit:
            self_hits[attack.self_hit] += chance

    endings: dict[_Ending, Fraction] = defaultdict(Fraction)
    for hit, chance in hits.items():
        for damage, share in _damage_if_not_evaded(hit, target, switches).items():
            endings[_Ending(dealt=damage)] += chance * share
    hit_before_evading = sum(hits.values(), Fraction())
    hit_after_evading = sum(endings.values(), Fraction())

    # Harm to an attacker who cannot drop is counted as 0, since it cannot end the action.
    can_fall = _damage_to_drop(attacker) < inf
    for hit, chance in self_hits.items():
        for damage, share in _damage_if_not_evaded(hit, attacker, switches).items():
            endings[_Ending(suffered=damage if can_fall else 0)] += chance * share
    endings[_Ending(fumbled=True)] += blows[Blow.FUMBLE]
    endings[_Ending()] += 1 - sum(endings.values())  # a miss or an evade

    chances = Chances(
        miss=1 - hit_before_evading,
        evaded=hit_before_evading - hit_after_evading,
        hit=hit_after_evading,
        critical=blows[Blow.CRITICAL] + blows[Blow.PERFECT],
        fumble=blows[Blow.FUMBLE],
        self_hit=blows[Blow.SELF_HIT],
    )
    return chances, {ending: chance for ending, chance in endings.items() if chance}


def _damage_if_not_evaded(hit: Hit, target: Sheet, switches: Switches) -> dict[int, Fraction]:
    """Returns the chance of each amount of damage. An evaded hit is left out, not counted as 0."""
    # A failed evade may add damage, as when the target is impaled.
    chance_by_extra_damage: dict[int, Fraction] = defaultdict(Fraction)
    for evasion, chance in every_way(lambda roll: target.evade(hit, roll, switches)):
        if not evasion.evaded:
            chance_by_extra_damage[evasion.extra_damage] += chance

    ways_by_total = _damage_distribution(hit, target)  # how many ways the dice can make each total
    chance_by_damage: dict[int, Fraction] = defaultdict(Fraction)
    for extra, chance in chance_by_extra_damage.items():
        ways_by_damage: Counter[int] = Counter()  # whole numbers add faster than fractions
        for total, ways in ways_by_total.items():
            ways_by_damage[target.wound(hit, total, extra).taken] += ways
        for damage, ways in ways_by_damage.items():
            chance_by_damage[damage] += chance * Fraction(ways, ways_by_total.denominator())
    return chance_by_damage


def _damage_distribution(hit: Hit, target: Sheet) -> icepool.Die[int]:
    """Returns the number of ways to roll each total of the hit's damage, before armor.

    For `3d6` it works out one d6 and adds up three of those, which spares trying all 216 rolls.
    """
    total: icepool.Die[int] = icepool.Die([hit.damage.bonus])
    for term in hit.damage.terms:
        one_die = Damage((term._replace(times=1),))
        chances = _chance_of_each_total(hit.but(damage=one_die), target)
        total += term.times @ weighted(chances)  # in icepool, `3 @ die` sums three dice
    return total


def _chance_of_each_total(hit: Hit, target: Sheet) -> dict[int, Fraction]:
    return _chance_of_each_result(lambda roll: target.roll_damage(hit, roll).total)
