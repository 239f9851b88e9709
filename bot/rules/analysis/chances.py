"""Computes exact chances by running the rules of play on every face of every die."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial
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


class _Undecided(Exception):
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
            raise _Undecided(sides)
        return fixed_faces.popleft()

    try:
        yield rule(roll), Fraction(1)
    except _Undecided as undecided:
        (sides,) = undecided.args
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
    return _chance_of_each_result(
        lambda roll: sheet.check(score, modifier, roll, switches).success
    )[True]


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
    fells: Fraction | None  # None if the target has no health to lose


class _Ending(NamedTuple):
    """The results of one attack that can affect the next."""

    dealt: int = 0
    suffered: int = 0
    fumbled: bool = False


class _SoFar(NamedTuple):
    """What an action's attacks have come to so far."""

    dealt: int = 0
    suffered: int = 0
    lost: frozenset[str] = frozenset()  # the weapons fumbled
    spent: tuple[str, ...] = ()  # a supply's name, once for each one used

    def after(self, ending: _Ending, weapon: Gear, used_up: tuple[str, ...]) -> "_SoFar":
        """Returns an action's totals so far, after one more attack with that ending."""
        return _SoFar(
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
    """Returns an action's chances. Its attacks stop when either side is down."""
    by_weapon = {
        weapon: _one_attack(attacker, weapon, modifier, target, switches)
        for weapon in dict.fromkeys(weapons)
    }
    # The chance of each state that the action can be in, updated one attack at a time.
    states = {_SoFar(): Fraction(1)}
    for weapon in weapons:
        _, endings = by_weapon[weapon]
        states = _after_attack(states, attacker, weapon, target, endings)

    dealt = [(state.dealt, chance) for state, chance in states.items()]
    mean, drop = _mean_and_chance_to_fell(dealt, _health_to_lose(target))
    return ActionChances(
        {weapon: chances for weapon, (chances, _) in by_weapon.items()}, mean, drop
    )


def _after_attack(
    states: dict[_SoFar, Fraction],
    attacker: Sheet,
    weapon: Gear,
    target: Sheet,
    endings: dict[_Ending, Fraction],
) -> dict[_SoFar, Fraction]:
    """Returns the chance of each state after one more attack, which ends in one of `endings`."""
    supply = attacker.item(weapon.uses) if weapon.uses else None
    used_up = (supply.name,) * weapon.spends if supply else ()
    after: dict[_SoFar, Fraction] = defaultdict(Fraction)
    for state, chance in states.items():
        if _anyone_is_down(state, attacker, target) or not _can_use(weapon, supply, state):
            after[state] += chance  # the attack is not made
            continue
        for ending, share in endings.items():
            after[state.after(ending, weapon, used_up)] += chance * share
    return after


def _anyone_is_down(state: _SoFar, attacker: Sheet, target: Sheet) -> bool:
    return state.dealt >= _health_to_lose(target) or state.suffered >= _health_to_lose(attacker)


def _can_use(weapon: Gear, supply: Gear | None, state: _SoFar) -> bool:
    """Returns whether the weapon has not been fumbled, and has any ammunition that it needs.

    `supply` is the item that `weapon.uses` names, such as arrows, or None if the sheet has none.
    """
    if weapon_name(weapon) in state.lost:
        return False
    if supply is None:
        needs_a_supply = bool(weapon.uses)
        return not needs_a_supply
    already_spent = state.spent.count(supply.name)
    return already_spent + weapon.spends <= supply.count


def _health_to_lose(sheet: Sheet) -> float:
    """Returns the damage that drops it: `inf` if it has no health, or is down already."""
    return sheet.health.current if sheet.health and not sheet.down else inf


def _mean_and_chance_to_fell(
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
    fells: Fraction | None  # None if it heals, or the target has no health to lose


def chances_of_casting(
    caster: Sheet, casting: Casting, target: Sheet, switches: Switches
) -> PowerChances:
    """Returns a casting's chances. Armor counts only if its dice are marked `harms`."""
    harm_mark = casting.does if casting.harms else None  # None if the dice heal or have no mark
    chance_by_amount: dict[int, Fraction] = defaultdict(Fraction)
    for total, chance in _totals_cast(caster, casting, target, switches).items():
        if harm_mark:
            amount = target.wound(hit_of(harm_mark, total), total, extra=0).taken
        else:
            amount = max(total, 0)
        chance_by_amount[amount] += chance
    health_at_stake = _health_to_lose(target) if harm_mark else inf
    mean, drop = _mean_and_chance_to_fell(chance_by_amount.items(), health_at_stake)
    success = sum(chance_by_amount.values(), Fraction())  # `_totals_cast` leaves failures out
    return PowerChances(success, mean, drop)


def _totals_cast(
    caster: Sheet, casting: Casting, target: Sheet, switches: Switches
) -> dict[int, Fraction]:
    """Returns the chance that the casting succeeds with each total of its dice."""
    dice = read_damage(casting.dice or "0")
    rolled = _damage_rolled(Hit(damage=dice), target)
    totals: dict[int, Fraction] = defaultdict(Fraction)
    check_of = partial(caster.check, casting.score, casting.modifier)
    checks = _chance_of_each_result(
        lambda roll: check_of(roll, switches, target if casting.harms else None)
    )
    for check, chance in checks.items():
        if check.special is Special.PERFECT:
            totals[dice.maximum] += chance
        elif check.success:
            for total, ways in rolled.items():
                totals[total] += chance * Fraction(ways, rolled.denominator())
    return totals


def _one_attack(
    attacker: Sheet, weapon: Gear, modifier: Modifier, target: Sheet, switches: Switches
) -> tuple[Chances, dict[_Ending, Fraction]]:
    """Returns one attack's chances, and the chance of each way in which it can end."""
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
    can_fall = _health_to_lose(attacker) < inf  # if not, hitting itself changes nothing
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
    chance_by_extra_damage: dict[int, Fraction] = defaultdict(Fraction)
    for evasion, chance in every_way(lambda roll: target.evade(hit, roll, switches)):
        if not evasion.evaded:
            chance_by_extra_damage[evasion.extra_damage] += chance
    rolled = _damage_rolled(hit, target)
    taken: dict[int, Fraction] = defaultdict(Fraction)
    for extra, chance in chance_by_extra_damage.items():
        ways_by_damage: Counter[int] = Counter()
        for total, ways in rolled.items():
            ways_by_damage[target.wound(hit, total, extra).taken] += ways
        for damage, ways in ways_by_damage.items():
            taken[damage] += chance * Fraction(ways, rolled.denominator())
    return taken


def _damage_rolled(hit: Hit, target: Sheet) -> icepool.Die[int]:
    """Returns the damage's distribution. For `3d6` it tries 6 faces, not 216 combinations."""
    total: icepool.Die[int] = icepool.Die([hit.damage.bonus])
    for term in hit.damage.terms:
        hit_with_one_die = hit.but(damage=Damage((term._replace(times=1),)))
        chance_by_total = _chance_of_each_result(partial(_damage_total, hit_with_one_die, target))
        total += term.times @ weighted(chance_by_total)  # in icepool, `3 @ die` sums three dice
    return total


def _damage_total(hit: Hit, target: Sheet, roll: Roll) -> int:
    return target.roll_damage(hit, roll).total
