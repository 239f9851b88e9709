"""The interface between a fight and its game's initiative rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bot.rules.dice.notation import Roll


class Place(NamedTuple):
    """The initiative of one combatant, or of a group of identical foes."""

    side: str
    die: int  # 0, as `speed` is, where it is hidden
    speed: float

    @property
    def total(self) -> float:
        return self.die + self.speed


class Initiative(NamedTuple):
    roll_all: Callable[[Mapping[str, float], Roll], tuple[Place, ...]]
    roll_in: Callable[[Sequence[Place], str, float, Roll], tuple[Place, ...]]
