"""What a line of dice notation means, as a tree."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from bot.rules.text.normalize import normalized

Roll: TypeAlias = Callable[[int], int]
"""A function that takes a die's sides and returns its face. It is the only source of chance."""

MAX_LENGTH = 500
MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_ROLLS = 20
MAX_NESTING = 32
MAX_TOTAL = 10**18

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
}


def die_of_range(low: int, high: int) -> tuple[int, int]:
    """Returns the sides of the die to roll, and what to add to its face.

    `21-30` is a d10 plus 20. But a range that ends in 20 is a plain d20, as Lejendary's harm is,
    and whoever rolls it counts a face under `low` as `low`.
    """
    return (20, 0) if high == 20 else (high - low + 1, low - 1)


def with_even_odds(typed: str) -> str:
    """Rewrites a range that ends in 20 so that its values are equally likely: `4-20` as `(d17+3)`.

    Otherwise `4-20` is rolled as Lejendary's harm is: on a d20, where 1 to 3 count as 4.
    """
    up_to_20 = re.fullmatch(
        r"\s*(?P<sign>[-+=]?)\s*(?P<low>1?[0-9])\s*-\s*20\s*", normalized(typed)
    )
    if not up_to_20:
        return typed
    offset = int(up_to_20["low"]) - 1
    return f"{up_to_20['sign']}(d{20 - offset}{offset:+})"


class Keep(NamedTuple):
    """Keep or drop so many of the highest or lowest dice."""

    how: str  # kh, kl, dh or dl
    number: int

    def of(self, ranks: range) -> range:
        """Returns which dice are kept. `ranks` are their positions, sorted from low to high."""
        if self.how == "kl":  # keep the lowest
            return ranks[: self.number]
        if self.how == "dl":  # drop the lowest
            return ranks[self.number :]
        others = max(len(ranks) - self.number, 0)  # how many are not among the highest
        if self.how == "kh":  # keep the highest
            return ranks[others:]
        return ranks[:others]  # drop the highest


@dataclass(frozen=True, slots=True)
class Dice:
    """A dice term. Each die is rerolled, may explode, and is clamped to `least` and `most`."""

    count: int
    sides: int
    notation: str
    reroll_once: range = range(0)
    reroll: range = range(0)
    explode: range = range(0)
    least: int = 1
    most: int = MAX_SIDES
    keeps: tuple[Keep, ...] = ()
    plain: bool = True
    is_range: bool = False  # such as `4-20` or `21-30`
    offset: int = 0  # added to each face

    def worth(self, face: int) -> int:
        """Returns what a rolled face adds to the total. In `1d20mi4`, a 2 is worth 4."""
        return min(max(face + self.offset, self.least), self.most)

    def kept(self, rolled: int) -> range:
        """Returns the ranks of the dice that count, out of `rolled` dice. Rank 0 is the lowest die.

        `4d6kh3` keeps ranks 1, 2 and 3.
        """
        ranks = range(rolled)
        for keep in self.keeps:
            ranks = keep.of(ranks)
        return ranks


@dataclass(frozen=True, slots=True)
class Negative:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Brackets:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Labelled:
    inner: "Node"
    label: str


@dataclass(frozen=True, slots=True)
class Chain:
    """Operations of one precedence, worked from left to right."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


Node: TypeAlias = int | Dice | Negative | Brackets | Labelled | Chain


def worked_out(
    node: Node, value_of: Callable[[Dice], Any], check_divisor: Callable[[Any], None]
) -> Any:
    """Returns the value of an expression such as `2d6 + 1`.

    `value_of` gives each dice term's value: a rolled number, or a distribution when finding odds.
    `check_divisor` is called before each division, so that it can refuse a zero.
    """
    if isinstance(node, Dice):
        return value_of(node)
    if isinstance(node, int):
        return node
    if isinstance(node, Chain):
        total = worked_out(node.first, value_of, check_divisor)
        for sign, operand in node.rest:
            value = worked_out(operand, value_of, check_divisor)
            if sign == "/":
                check_divisor(value)
            total = OPERATORS[sign](total, value)
        return total
    inner = worked_out(node.inner, value_of, check_divisor)
    return -inner if isinstance(node, Negative) else inner


class Label(NamedTuple):
    text: str


Part: TypeAlias = str | Dice | Label


class Comparison(NamedTuple):
    sign: str
    target: int
    is_check: bool = False  # written Extacy's way, so that a modifier moves the target
    working: str = ""  # as in `40 - 15`

    def holds(self, total: int) -> bool:
        """Returns whether the total passes, as 30 passes `<= 45`."""
        return COMPARISONS[self.sign](total, self.target)


class RollSpec(NamedTuple):
    """One of a line's rolls, perhaps repeated."""

    expression: Node
    parts: tuple[Part, ...]  # in reading order, which is the order that the dice are drawn in
    dice: tuple[Dice, ...]
    repeats: int
    comparison: Comparison | None
    comment: str

    @classmethod
    def of(
        cls, node: Node, repeats: int, comparison: Comparison | None, comment: str
    ) -> "RollSpec":
        parts = tuple(parts_in(node))
        dice = tuple([part for part in parts if isinstance(part, Dice)])
        return cls(node, parts, dice, repeats, comparison, comment)

    @property
    def notation(self) -> str:
        """Returns the expression as notation that parses back to the same thing."""
        return as_notation(self.parts)


def as_notation(parts: Iterable[Part]) -> str:
    """Returns the parts as notation that reads back as the same roll.

    Beside dice such as `1d6`, `4-20` would read as a subtraction, so that range becomes `1d20mi4`.
    Without such dice, `2 - 5` would read as a range, so that subtraction becomes `2 - (5)`.
    """
    parts = tuple(parts)
    has_d_dice = any(isinstance(part, Dice) and not part.is_range for part in parts)
    if has_d_dice:
        return with_ranges_as_dice(parts)
    texts: list[str] = []
    for text in map(_text, parts):
        is_subtracted = texts[-1:] == [" - "]
        if is_subtracted and _would_make_a_range(texts[-2], text):
            texts.append(f"({text})")
        else:
            texts.append(text)
    return "".join(texts)


def _text(part: Part) -> str:
    if isinstance(part, Dice):
        return part.notation
    return part if isinstance(part, str) else f"[{part.text}]"


def with_ranges_as_dice(parts: Iterable[Part]) -> str:
    """Writes a roll with `21-30` as `(1d10 + 20)`, and `4-20` as `1d20mi4` (minimum 4)."""
    texts = []
    for part in parts:
        if isinstance(part, Dice) and part.is_range:
            die = f"1d{part.sides}"
            texts.append(f"({die} + {part.offset})" if part.offset else f"{die}mi{part.least}")
        else:
            texts.append(_text(part))
    return "".join(texts)


def _would_make_a_range(left: str, right: str) -> bool:
    """Returns whether `left - right` looks like a range, as `2 - 5` and `2 - 5-8` do."""
    high, _, _ = right.partition("-")
    return left.isdigit() and high.isdigit() and int(left) < int(high)


def parts_in(node: Node) -> Iterator[Part]:
    """Yields the tree's text, dice and labels, in the order that they are written."""
    match node:
        case int():
            yield str(node)
        case Dice():
            yield node
        case Negative(inner):
            yield from ("-", *parts_in(inner))
        case Brackets(inner):
            yield from ("(", *parts_in(inner), ")")
        case Labelled(inner, label):
            yield from (*parts_in(inner), Label(label))
        case Chain(first, rest):
            yield from parts_in(first)
            for sign, operand in rest:
                yield from (f" {sign} ", *parts_in(operand))
