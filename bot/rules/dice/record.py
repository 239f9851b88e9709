"""The record of an action's dice, each with its roller and purpose, for making it again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.rules.dice.notation import Roll


class RolledDie(NamedTuple):
    purpose: str  # the roller's id comes first, as in `<id> attack 2 damage`
    sides: int
    face: int


@dataclass(frozen=True)
class DiceRecord:
    """A `Roll` that records each die. One in `earlier` is reused for the same purpose and sides."""

    roll: Roll
    earlier: list[RolledDie] = field(default_factory=list)  # those not reused so far
    rolled: list[RolledDie] = field(default_factory=list)
    reused: list[RolledDie] = field(default_factory=list)  # these are in `rolled` too
    purpose: str = ""

    def __call__(self, sides: int) -> int:
        """Returns the face of a matching die from an undone try, or else rolls a new one."""
        matches = (d for d in self.earlier if d.purpose == self.purpose and d.sides == sides)
        if die := next(matches, None):
            self.earlier.remove(die)
            self.reused.append(die)
        else:
            die = RolledDie(self.purpose, sides, self.roll(sides))
        self.rolled.append(die)
        return die.face

    def reuse(self, dice: Iterable[RolledDie]) -> None:
        """Stores the dice of an undone action, so that a correction gets the same faces."""
        self.earlier.extend(dice)

    @property
    def dice(self) -> tuple[RolledDie, ...]:
        """Returns the dice of this try, then those of undone tries that it has not reused."""
        return (*self.rolled, *self.earlier)


def labelled_roller(roll: Roll, *words: object) -> Roll:
    """Returns a roller that labels each die with `words`, such as a character's id and `check`.

    They are added to any label that `roll` has. A `Roll` that keeps no record comes back as it is.
    """
    if not isinstance(roll, DiceRecord):
        return roll
    return replace(roll, purpose=" ".join([roll.purpose, *map(str, words)]).strip())


def reuse_dice(roll: Roll, dice: Iterable[RolledDie]) -> None:
    """Has these dice come up again for the same purposes, if `roll` keeps a record."""
    if isinstance(roll, DiceRecord):
        roll.reuse(dice)


def merged_dice(older: Iterable[RolledDie], newer: Sequence[RolledDie]) -> tuple[RolledDie, ...]:
    """Joins two records. Where both have dice for one purpose, the newer's are kept."""
    purposes = {die.purpose for die in newer}
    return (*(die for die in older if die.purpose not in purposes), *newer)
