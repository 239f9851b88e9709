"""Compares natural rolls with what fair dice would give."""

from collections.abc import Sequence
from math import erfc, sqrt
from typing import NamedTuple

ENOUGH_ROLLS = 30
UNUSUAL = 0.05


class Natural(NamedTuple):
    sides: int
    face: int


class DieLuck(NamedTuple):
    sides: int
    rolls: int
    mean: float
    ones: int
    tops: int

    @property
    def fair_mean(self) -> float:
        return (self.sides + 1) / 2


class Luck(NamedTuple):
    dice: list[DieLuck]
    rolls: int
    lucky: bool  # low rolls are good in both games
    as_extreme: float  # how often fair dice stray at least this far, either way


def luck_of(naturals: Sequence[Natural]) -> Luck:
    """Sums up the rolls by kind of die, and says how often fair dice would stray as far."""
    dice = []
    for sides in sorted({natural.sides for natural in naturals}, reverse=True):
        faces = [natural.face for natural in naturals if natural.sides == sides]
        mean = sum(faces) / len(faces)
        dice.append(DieLuck(sides, len(faces), mean, ones=faces.count(1), tops=faces.count(sides)))
    z_score = sum(map(_deviations_above_fair, dice)) / sqrt(len(naturals))
    p_value = erfc(abs(z_score) / sqrt(2))  # the chance of a z-score this far from 0, either way
    rolled_low = z_score < 0
    return Luck(dice, len(naturals), lucky=rolled_low, as_extreme=p_value)


def _deviations_above_fair(die: DieLuck) -> float:
    """Returns how far a die's rolls, added up, are above a fair die's, in standard deviations.

    In that unit, rolls of a d25 and a d100 can be added together.
    """
    standard_deviation = sqrt((die.sides**2 - 1) / 12)  # of one roll of a fair die
    return die.rolls * (die.mean - die.fair_mean) / standard_deviation
