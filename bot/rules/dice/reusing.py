"""Rolling again on dice that have been rolled before."""

from typing import TypeAlias

from bot.rules.dice.notation import Roll

Faces: TypeAlias = tuple[tuple[int, int], ...]
"""Dice as they fell: each one's sides and face."""


class Reusing:
    """A `Roll` that reuses faces in order, for dice of the same sides, and rolls any others."""

    def __init__(self, faces: Faces, roll: Roll) -> None:
        self._left, self._roll = list(faces), roll
        self.reused: list[tuple[int, int]] = []

    def __call__(self, sides: int) -> int:
        for die in self._left:
            if die[0] == sides:
                self._left.remove(die)
                self.reused.append(die)
                return die[1]
        return self._roll(sides)
