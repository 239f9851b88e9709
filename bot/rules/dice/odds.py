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
    def is_truncated(self) -> bool:
        """Returns whether the highest totals are left out, as exploding dice have no maximum."""
        return any(dice.explode and dice.count for dice in self.spec.dice)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.totals.mean())

    def chance_of(self, comparison: Comparison) -> Fraction:
        passing_ways = sum(ways for total, ways in self.totals.items() if comparison.holds(total))
        return Fraction(passing_ways, self.totals.denominator())


def odds_of(spec: RollSpec) -> Odds:
    totals = worked_out(spec.expression, _totals_of, _check_divisor)
    if max(-totals.min_outcome(), totals.max_outcome()) > MAX_TOTAL:
        raise Refusal(f"That total can be too large: the limit is {MAX_TOTAL:,}.")
    return Odds(spec, totals)


def weighted(chances: dict[int, Fraction]) -> Totals:
    """Returns a die with these chances, as whole weights: 1/3 and 2/3 become 1 and 2."""
    scale = lcm(*(chance.denominator for chance in chances.values()))
    return icepool.Die({outcome: int(chance * scale) for outcome, chance in chances.items()})


def _check_divisor(divisor: Totals | int) -> None:
    if icepool.Die([divisor]).quantity(0):  # how many ways it has of being 0
        raise Refusal("That can divide by zero, so it has no odds.")


def _totals_of(term: Dice) -> Totals:
    """Returns the distribution of a term such as `3d6!`.

    A die that explodes is followed by another, until one stops. So `3d6!` always has three dice
    that stopped, which show 1 to 5, and a random number that exploded, which show 6.
    """
    stopping: Counter[int] = Counter()  # maps a face's worth to how likely it is
    exploding: Counter[int] = Counter()
    for face, weight in _weights_of_faces(term).items():
        if face in term.explode:
            exploding[term.worth(face)] += weight
        else:
            stopping[term.worth(face)] += weight
    stopped_die: Totals = icepool.Die(stopping).simplify()
    stopped_dice = [stopped_die] * term.count
    if not exploding or not term.count:
        return _sum_of_kept(term, stopped_dice)
    exploded_die: Totals = icepool.Die(exploding).simplify()
    chance_to_explode = Fraction(exploding.total(), exploding.total() + stopping.total())
    number_exploded = _explosions(term.count, chance_to_explode)
    if term.keeps:  # as in `3d6!kh2`, so each possible number of explosions is worked out apart
        return number_exploded.map(lambda n: _sum_of_kept(term, stopped_dice + [exploded_die] * n))
    # In icepool, `n @ die` is the sum of `n` such dice.
    totals: Totals = term.count @ stopped_die + number_exploded @ exploded_die
    return totals


def _weights_of_faces(term: Dice) -> dict[int, int]:
    """Returns how likely a die is to end on each face, after any reroll, as whole weights.

    Think of every pair of a first and a second roll. For a d6 that rerolls a 1 once, there are 36.
    One pair ends on a 1. Seven end on a 2: the six that start with it, and a 1 rerolled into it.
    """
    final_faces = [face for face in range(1, term.sides + 1) if face not in term.reroll]
    never_rerolled = [face for face in final_faces if face not in term.reroll_once]
    ways_by_a_reroll = term.sides - len(never_rerolled)
    weights = dict.fromkeys(final_faces, ways_by_a_reroll)
    for face in never_rerolled:
        weights[face] += len(final_faces)  # the pairs that start with this face
    return weights


def _explosions(count: int, chance: Fraction) -> Totals:
    """Returns the distribution of how many extra dice `count` exploding dice add.

    `chance` is the chance that one die explodes. The distribution is a negative binomial, cut off
    where the chance of still more dice falls below `TAIL`.
    """
    chances: dict[int, Fraction] = {}
    chance_of_more = Fraction(1)
    for extra in range(MAX_DICE - count + 1):
        chances[extra] = comb(count + extra - 1, extra) * chance**extra * (1 - chance) ** count
        chance_of_more -= chances[extra]
        if chance_of_more < TAIL:
            return weighted(chances)
    raise Refusal(f"That can explode past the limit of {MAX_DICE:,} dice, so it has no odds.")


def _sum_of_kept(term: Dice, pool: list[Totals]) -> Totals:
    """Returns the distribution of the sum of the dice in `pool` that the term keeps."""
    kept_ranks = term.kept(len(pool))  # for `4d6kh3`, 1 to 3, where 0 is the lowest die
    if not kept_ranks:
        return icepool.Die([0])
    if not term.keeps:  # it has nothing like `kh3`, so every die counts
        return len(pool) @ pool[0]  # the sum of that many such dice
    return cast(Totals, icepool.Pool(pool)[kept_ranks.start : kept_ranks.stop].sum())
