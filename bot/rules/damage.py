"""What a weapon or Power rolls: dice and ranges added up, and a flat bonus."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bot.rules.dice.grammar import NotOneAmount, parse_amount
from bot.rules.dice.notation import Brackets, Chain, Dice, Negative, Node, Roll, die_of_range
from bot.rules.refusal import Misspelled, Refusal, require_within
from bot.rules.text.dice import AMOUNT, DIE
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

MAX_DAMAGE_DICE = 100
MAX_DAMAGE_SIDES = 1_000
MAX_BONUS = 9_999


class Term(NamedTuple):
    """One part of a damage roll: dice such as `3d6`, or a range such as `4-20`."""

    times: int
    top: int  # the most that one roll gives
    least: int | None = None  # the low end, which only a range has

    def __str__(self) -> str:
        """Returns text such as `4-20`, `3d6` or `d6`."""
        if self.least is not None:
            return f"{self.least}-{self.top}"
        return f"{self.times if self.times > 1 else ''}d{self.top}"

    @property
    def die(self) -> int:
        """Returns the sides of the die that is rolled: 6 for `3d6`, and 10 for `21-30`."""
        if not self.least:
            return self.top
        sides, _offset = die_of_range(self.least, self.top)
        return sides

    def worth(self, face: int) -> int:
        """Returns the damage that a face of this term's die gives.

        `21-30` is a d10 plus 20, so a 3 gives 23. `4-20` is a d20 whose low faces count as 4.
        """
        offset = self.top - self.die
        return max(face + offset, self.least or 0)


class Damage(NamedTuple):
    terms: tuple[Term, ...]
    bonus: int = 0

    def __str__(self) -> str:
        if not self.terms:
            return str(self.bonus)
        return "+".join(map(str, self.terms)) + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def maximum(self) -> int:
        return sum(term.times * term.top for term in self.terms) + self.bonus

    def at_most(self) -> "Rolled":
        """Returns the most that the dice can give, without rolling them."""
        return Rolled((), self.maximum, f"the most for {self}")

    def roll(self, roll: Roll) -> "Rolled":
        faces = [(term, tuple(roll(term.die) for _ in range(term.times))) for term in self.terms]
        return Rolled(tuple(faces), self.bonus)


class Rolled(NamedTuple):
    faces: tuple[tuple[Term, tuple[int, ...]], ...]
    bonus: int
    note: str = ""

    @property
    def total(self) -> int:
        return sum(term.worth(face) for term, faces in self.faces for face in faces) + self.bonus


@lru_cache(maxsize=512)
def read_damage(text: str) -> Damage:
    """Parses a sum of dice, ranges and numbers. A number alone is fixed damage."""
    tidied = re.sub(r"^([0-9]+)-\1\b", r"\1", text)  # a range of one value, `3-3`, becomes `3`
    try:
        spec = parse_amount(tidied, ranges=True)
    except (Misspelled, NotOneAmount):
        raise _not_damage(text) from None

    terms, bonus = [], 0
    for sign, operand in _signed_operands(spec.expression, sign=1):
        if isinstance(operand, int):
            bonus += sign * operand
        elif isinstance(operand, Dice) and sign > 0 and (operand.plain or operand.is_range):
            terms.append(_term(operand))
        else:  # such as `-1d6`, `4d6kh3` or `2d6*2`
            raise _not_damage(text)

    if spec.comment:  # words after the dice
        raise _not_damage(text)
    is_a_backwards_range = not terms and " - " in spec.parts  # `20-4` parses as a subtraction
    if is_a_backwards_range:
        raise Refusal(f"{quote(text)} is not a range. Put its low end first, as in `4-20`.")
    require_within("The number of dice", sum(term.times for term in terms), 0, MAX_DAMAGE_DICE)
    return Damage(tuple(terms), require_within("A damage bonus", bonus, -MAX_BONUS, MAX_BONUS))


def _term(dice: Dice) -> Term:
    top = dice.sides + dice.offset  # the range `21-30` is parsed as a d10 with an offset of 20
    require_within("The sides of a damage die", top, 1, MAX_DAMAGE_SIDES)
    require_within("The number of dice", dice.count, 1, MAX_DAMAGE_DICE)
    return Term(dice.count, top, dice.least if dice.is_range else None)


def _not_damage(text: str) -> Refusal:
    return Refusal(
        f"{quote(text)} is not damage. Add up plain dice, ranges and a bonus, as in `d20`, "
        "`3d4+2` or `4-20`."
    )


def looks_like_damage(text: str) -> bool:
    """Returns whether the text starts like damage, such as `2d6`, `(d8)`, `4-20` or `3+d4`."""
    return bool(re.match(rf"[\s(]*(?:{DIE}|[0-9]+\s*[-+]\s*{AMOUNT})", normalized(text)))


def _signed_operands(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    """Flattens a sum: `d6 - (2 - d4)` yields `(1, d6)`, `(-1, 2)` and `(1, d4)`.

    `sign` is 1 if the whole node is added, and -1 if it is taken away.
    """
    match node:
        case Negative(inner):
            yield from _signed_operands(inner, -sign)
        case Brackets(inner):
            yield from _signed_operands(inner, sign)
        # `rest` is (operator, operand) pairs of one precedence, so the first tells if it is a sum.
        case Chain(first, rest) if rest[0][0] in "+-":
            for operator, operand in [("+", first), *rest]:
                yield from _signed_operands(operand, sign if operator == "+" else -sign)
        case _:
            yield sign, node
