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
    dice = []
    for sides in sorted({natural.sides for natural in naturals}, reverse=True):
        faces = [natural.face for natural in naturals if natural.sides == sides]
        mean = sum(faces) / len(faces)
        dice.append(DieLuck(sides, len(faces), mean, ones=faces.count(1), tops=faces.count(sides)))
    # Each roll is scaled by its die's standard deviation, so d25 and d100 rolls can be summed.
    standard_deviation = {d.sides: sqrt((d.sides**2 - 1) / 12) for d in dice}
    excess = sum(d.rolls * (d.mean - d.fair_mean) / standard_deviation[d.sides] for d in dice)
    z_score = excess / sqrt(len(naturals))
    p_value = erfc(abs(z_score) / sqrt(2))  # two-sided
    rolled_low = z_score < 0
    return Luck(dice, len(naturals), lucky=rolled_low, as_extreme=p_value)
