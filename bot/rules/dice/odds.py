"""Computes the exact distribution of a roll spec."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import comb, lcm
from typing import TypeAlias, cast

import icepool

from bot.rules.dice.notation import (
    MAX_DICE,
    MAX_TOTAL,
    Comparison,
    Dice,
    RollSpec,
    worked_out,
)
from bot.rules.refusal import Refusal

Totals: TypeAlias = icepool.Die[int]

TAIL = Fraction(1, 10**9)
"""Runs of explosions that are together less likely than this are left out."""


@dataclass(frozen=True)
class Odds:
    spec: RollSpec
    totals: Totals

    @property
    def tail_cut(self) -> bool:
        return any(dice.explode and dice.count for dice in self.spec.dice)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.totals.mean())

    def chance_of(self, comparison: Comparison) -> Fraction:
        ways = sum(ways for total, ways in self.totals.items() if comparison.holds(total))
        return Fraction(ways, self.totals.denominator())


def odds_of(spec: RollSpec) -> Odds:
    totals = worked_out(spec.expression, _dice, _check_divisor)
    if max(-totals.min_outcome(), totals.max_outcome()) > MAX_TOTAL:
        raise Refusal(f"That total can be too large: the limit is {MAX_TOTAL:,}.")
    return Odds(spec, totals)


def weighted(chances: dict[int, Fraction]) -> Totals:
    scale = lcm(*(chance.denominator for chance in chances.values()))
    return icepool.Die({outcome: int(chance * scale) for outcome, chance in chances.items()})


def _check_divisor(divisor: Totals | int) -> None:
    if icepool.Die([divisor]).quantity(0):
        raise Refusal("That can divide by zero, so it has no odds.")


def _dice(dice: Dice) -> Totals:
    """Returns a term's distribution: `count` dice that did not explode, plus any that did."""
    stopping: Counter[int] = Counter()
    exploding: Counter[int] = Counter()
    for face, ways in _faces(dice).items():
        if face in dice.explode:
            exploding[dice.worth(face)] += ways
        else:
            stopping[dice.worth(face)] += ways
    stopped_die: Totals = icepool.Die(stopping).simplify()
    if not exploding or not dice.count:
        return _kept(dice, [stopped_die] * dice.count)
    exploded_die: Totals = icepool.Die(exploding).simplify()
    chance = Fraction(exploding.total(), exploding.total() + stopping.total())
    explosions = _explosions(dice.count, chance)
    if dice.keeps:
        stopped = [stopped_die] * dice.count
        return explosions.map(lambda number: _kept(dice, stopped + [exploded_die] * number))
    # In icepool, `n @ die` is the sum of `n` such dice.
    totals: Totals = dice.count @ stopped_die + explosions @ exploded_die
    return totals


def _faces(dice: Dice) -> dict[int, int]:
    """Returns each face's weight after rerolls.

    A weight counts the pairs of a first roll and a reroll, needed or not, that end on that face.
    """
    allowed = [face for face in range(1, dice.sides + 1) if face not in dice.reroll]
    never_rerolled = sum(face not in dice.reroll_once for face in allowed)
    ways_by_reroll = dice.sides - never_rerolled  # any rerolled first roll, and then this face
    ways_by_first_roll = len(allowed)  # this face first, and then any reroll, which goes unused
    return {
        face: ways_by_reroll if face in dice.reroll_once else ways_by_reroll + ways_by_first_roll
        for face in allowed
    }


def _explosions(count: int, chance: Fraction) -> Totals:
    """Returns the distribution of how many extra dice `count` exploding dice add.

    `chance` is that of one die exploding. It is a negative binomial, without its far tail.
    """
    chances: dict[int, Fraction] = {}
    left = Fraction(1)
    for extra in range(MAX_DICE - count + 1):
        chances[extra] = comb(count + extra - 1, extra) * chance**extra * (1 - chance) ** count
        left -= chances[extra]
        if left < TAIL:
            return weighted(chances)
    raise Refusal(f"That can explode past the limit of {MAX_DICE:,} dice, so it has no odds.")


def _kept(dice: Dice, pool: list[Totals]) -> Totals:
    """Returns the distribution of the sum of the dice in `pool` that the term keeps."""
    kept_ranks = dice.kept(len(pool))  # a slice of the dice, sorted from low to high
    if not kept_ranks:
        return icepool.Die([0])
    if not dice.keeps:  # the term has no keep or drop, so all count
        return len(pool) @ pool[0]  # the sum of that many such dice
    return cast(Totals, icepool.Pool(pool)[kept_ranks.start : kept_ranks.stop].sum())
