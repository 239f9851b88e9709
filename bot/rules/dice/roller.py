"""Rolls the dice of roll specs."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from bot.rules.dice.notation import (
    MAX_DICE,
    MAX_TOTAL,
    Dice,
    Roll,
    RollSpec,
    worked_out,
)
from bot.rules.refusal import Refusal


@dataclass
class Die:
    """One rolled die of a term that has modifiers."""

    face: int
    worth: int
    exploded: bool = False
    counts: bool = True


RolledDice: TypeAlias = list[int] | list[Die]


@dataclass
class RollResult:
    spec: RollSpec
    dice_by_term: list[RolledDice]  # one for each of `spec.dice`
    total: int


def roll_all(specs: Sequence[RollSpec], roll: Roll) -> list[RollResult]:
    roller = _Roller(roll)
    return [roller.result(spec) for spec in specs for _ in range(spec.repeats)]


def _check_divisor(divisor: int) -> None:
    if divisor == 0:
        raise Refusal("That divides by zero. Divide by something else, as in `1d6/2`.")


def _mark_kept(term: Dice, dice: Sequence[Die]) -> None:
    """Leaves `counts` set only on the dice that the term keeps, as `4d6kh3` keeps the top three."""
    kept_ranks = term.kept(len(dice))
    for rank, die in enumerate(sorted(dice, key=attrgetter("worth"))):
        die.counts = rank in kept_ranks


class _Roller:
    """Draws one line's dice, and stops rerolls and explosions at the limit."""

    def __init__(self, roll: Roll) -> None:
        self.roll = roll
        self.drawn = 0

    def result(self, spec: RollSpec) -> RollResult:
        self.dice_by_term: list[RolledDice] = []  # filled by `_roll_term`
        total = worked_out(spec.expression, self._roll_term, _check_divisor)
        if abs(total) > MAX_TOTAL:
            raise Refusal(f"That total is too large: the limit is {MAX_TOTAL:,}.")
        return RollResult(spec, self.dice_by_term, total)

    def _roll_term(self, dice: Dice) -> int:
        return self._roll_plain(dice) if dice.plain else self._roll_with_modifiers(dice)

    def _roll_plain(self, dice: Dice) -> int:
        self._count_toward_dice_limit(dice.count)
        faces = [self.roll(dice.sides) for _ in range(dice.count)]
        self.dice_by_term.append(faces)
        return sum(faces)

    def _roll_with_modifiers(self, dice: Dice) -> int:
        """Rolls a term with rerolls, explosions or keeps. Records each die, and returns the sum."""
        rolled_dice: list[Die] = []
        standing: list[Die] = []  # those that were not rerolled
        dice_to_roll = dice.count
        is_a_reroll = False
        while dice_to_roll:
            self._count_toward_dice_limit(1)
            face = self.roll(dice.sides)
            if face in dice.reroll or (face in dice.reroll_once and not is_a_reroll):
                rolled_dice.append(Die(face, worth=face, counts=False))
                is_a_reroll = True
                continue
            die = Die(face, dice.worth(face), exploded=face in dice.explode)
            rolled_dice.append(die)
            standing.append(die)
            is_a_reroll = False
            if not die.exploded:  # one that explodes is followed by another
                dice_to_roll -= 1
        if dice.keeps:
            _mark_kept(dice, standing)
        self.dice_by_term.append(rolled_dice)
        return sum([die.worth for die in standing if die.counts])

    def _count_toward_dice_limit(self, dice: int) -> None:
        """Counts that many more dice as drawn, and refuses to pass the limit."""
        self.drawn += dice
        if self.drawn > MAX_DICE:
            raise Refusal(
                f"With rerolls and explosions that passed the limit of {MAX_DICE:,} dice."
            )
