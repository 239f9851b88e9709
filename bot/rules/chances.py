"""Exact chances, found by giving the rules that play uses every face of every die."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeVar

import icepool

from bot.rules.damage import Damage
from bot.rules.dice.notation import Roll
from bot.rules.dice.odds import weighted
from bot.rules.entries import Gear
from bot.rules.outcomes import Hit, Modifier, Score
from bot.rules.sheet import Sheet
from bot.rules.switches import Switches

T = TypeVar("T")


class _Undecided(Exception):
    """The rule wants one more die than has been decided."""


def every_way(
    rule: Callable[[Roll], T], faces: tuple[int, ...] = ()
) -> Iterator[tuple[T, Fraction]]:
    """Each result that `rule` can have, with its chance."""
    left = list(reversed(faces))

    def roll(sides: int) -> int:
        if not left:
            raise _Undecided(sides)
        return left.pop()

    try:
        yield rule(roll), Fraction(1)
    except _Undecided as undecided:
        (sides,) = undecided.args
        for face in range(1, sides + 1):
            for result, chance in every_way(rule, (*faces, face)):
                yield result, chance / sides


def _tally(rule: Callable[[Roll], T]) -> dict[T, Fraction]:
    chances: dict[T, Fraction] = defaultdict(Fraction)
    for result, chance in every_way(rule):
        chances[result] += chance
    return chances


def chance_of_success(
    sheet: Sheet, score: Score, modifier: Modifier, switches: Switches
) -> Fraction:
    return _tally(lambda roll: sheet.check(score, modifier, roll, switches).success)[True]


class Chances(NamedTuple):
    """A miss, an evaded hit and a hit that lands add up to 1. The rest overlap them."""

    miss: Fraction
    evaded: Fraction
    hit: Fraction
    critical: Fraction
    fumble: Fraction
    self_hit: Fraction
    mean_damage: Fraction
    drop: Fraction | None  # None if the target has no health to lose


def chances_of_attack(
    attacker: Sheet, weapon: Gear, modifier: Modifier, target: Sheet, switches: Switches
) -> Chances:
    attacks = _tally(lambda roll: attacker.attack(weapon, modifier, roll))
    hits: dict[Hit, Fraction] = defaultdict(Fraction)
    for attack, chance in attacks.items():
        if attack.hit:
            hits[attack.hit] += chance
    taken: dict[int, Fraction] = defaultdict(Fraction)
    for hit, chance in hits.items():
        for damage, share in _damage_taken(hit, target, switches).items():
            taken[damage] += chance * share

    swings, lands = sum(hits.values(), Fraction()), sum(taken.values(), Fraction())
    health = target.health.current if target.health and not target.down else None
    return Chances(
        miss=1 - swings,
        evaded=swings - lands,
        hit=lands,
        critical=sum((p for attack, p in attacks.items() if attack.critical), Fraction()),
        fumble=sum((p for attack, p in attacks.items() if attack.fumbled), Fraction()),
        self_hit=sum((p for attack, p in attacks.items() if attack.self_hit), Fraction()),
        mean_damage=sum((damage * p for damage, p in taken.items()), Fraction()),
        drop=None
        if health is None
        else sum((p for d, p in taken.items() if d >= health), Fraction()),
    )


def _damage_taken(hit: Hit, target: Sheet, switches: Switches) -> dict[int, Fraction]:
    """The chances fall short of 1 by the chance to evade."""
    extras: dict[int, Fraction] = defaultdict(Fraction)
    for evasion, chance in every_way(lambda roll: target.evade(hit, roll, switches)):
        if not evasion.evaded:
            extras[evasion.extra_damage] += chance
    rolled = _damage_rolled(hit, target)
    taken: dict[int, Fraction] = defaultdict(Fraction)
    for extra, chance in extras.items():
        ways: Counter[int] = Counter()
        for total, quantity in rolled.items():
            ways[target.wound(hit, total, extra).taken] += quantity
        for damage, quantity in ways.items():
            taken[damage] += chance * Fraction(quantity, rolled.denominator())
    return taken


def _damage_rolled(hit: Hit, target: Sheet) -> icepool.Die[int]:
    """Each die counts alone, so one of each kind is enumerated and icepool adds them up."""

    def one_die(damage: Damage) -> icepool.Die[int]:
        return weighted(_tally(lambda roll: target.roll_damage(hit.but(damage=damage), roll).total))

    total: icepool.Die[int] = icepool.Die([hit.damage.bonus])
    for term in hit.damage.terms:
        total += term.dice @ one_die(Damage((term._replace(dice=1),)))
    return total
