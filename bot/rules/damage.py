"""What a weapon or Power rolls: dice and ranges added up, and a flat bonus."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.rules.dice.notation import Roll
from bot.rules.refusal import Refusal, quote, within

MAX_DAMAGE_DICE = 100
MAX_DAMAGE_SIDES = 1_000
MAX_BONUS = 9_999

_TERM = r"(?:[0-9]*d[0-9]+|[0-9]+-[0-9]+)"
DAMAGE = rf"{_TERM}(?:\s*\+\s*{_TERM}|\s*[-+]\s*[0-9]+)*"
_PIECE = re.compile(r"([0-9]*)d([0-9]+)|(?<![^+])([0-9]+)-([0-9]+)|([-+]?[0-9]+)")


class Term(NamedTuple):
    """So many dice, each counting as at least `least`: the range `4-20` is a d20 with least 4."""

    dice: int
    sides: int
    least: int | None = None

    def __str__(self) -> str:
        if self.least is not None:
            return f"{self.least}-{self.sides}"
        return f"{self.dice if self.dice > 1 else ''}d{self.sides}"

    def worth(self, face: int) -> int:
        return max(face, self.least or 0)


class Damage(NamedTuple):
    terms: tuple[Term, ...]
    bonus: int = 0

    def __str__(self) -> str:
        return "+".join(map(str, self.terms)) + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def maximum(self) -> int:
        return sum(term.dice * term.sides for term in self.terms) + self.bonus

    def roll(self, roll: Roll) -> "Rolled":
        faces = [(term, tuple(roll(term.sides) for _ in range(term.dice))) for term in self.terms]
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
    written = "".join(text.lower().split())
    if len(written) > 60 or not re.fullmatch(DAMAGE, written):
        raise Refusal(f"{quote(text)} is not damage. Write dice such as `d20`, `3d4+2` or `4-20`.")
    terms, bonus = [], 0
    for dice, sides, low, high, flat in _PIECE.findall(written):
        if flat:
            bonus += int(flat)
            continue
        top = within("The sides of a damage die", int(sides or high), 1, MAX_DAMAGE_SIDES)
        least = within("The low end of that range", int(low), 1, top) if low else None
        terms.append(
            Term(within("The number of dice", int(dice or 1), 1, MAX_DAMAGE_DICE), top, least)
        )
    within("The number of dice", sum(term.dice for term in terms), 1, MAX_DAMAGE_DICE)
    return Damage(tuple(terms), within("A damage bonus", bonus, -MAX_BONUS, MAX_BONUS))
