"""One entry taken apart: its name, its facts as typed, and whatever is left over."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bot.rules.outcomes import Does
from bot.rules.refusal import Refusal
from bot.rules.text.names import fold

MAX_ENTRY = 1_000  # characters, past which a line can only be a note


class WeaponFacts(NamedTuple):
    """What an entry gives, besides dice, that only a weapon has. Each is as typed."""

    hit: str = ""
    hit_bonus: str = ""  # with its sign
    uses: str = ""  # the name of its ammunition
    uses_each: str = ""
    ammunition_count: str = ""  # how much comes with it


class PowerFacts(NamedTuple):
    ability: str = ""
    grade: int = 0  # 0 if the entry is no Power
    marks: tuple[str, ...] = ()


class ParsedEntry(NamedTuple):
    text: str  # as typed
    name: str
    number: str = ""  # as in `35`, `10,5`, `55+5` or `48/60`
    unit: str = ""  # `%` or `pts`
    label: str = ""  # `armor`, `soak`, `damage` or `power`, if its own words say so
    dice: str = ""
    typed_mark: str = ""  # `heals` or `harms`, as typed
    quantity: str = ""
    spare: str = ""
    weapon: WeaponFacts = WeaponFacts()
    power: PowerFacts = PowerFacts()
    leftover: str = ""
    number_came_first: bool = False  # as in `12 arrows` or `2 claws d6`
    ambiguous: bool = False  # whether it could have been parsed another way

    @property
    def quoted(self) -> bool:
        """Returns whether the name is in quotes, and so must be kept exactly."""
        return self.text.startswith('"')

    @property
    def marks(self) -> tuple[str, ...]:
        """Returns the words of `typed_mark`, with `healing` spelled `heals`."""
        return tuple(fold(self.typed_mark).replace("healing", "heals").split())

    @property
    def has_value(self) -> bool:
        return bool(self.number or self.dice or self.quantity or self.has_weapon_facts)

    @property
    def has_weapon_facts(self) -> bool:
        return self.weapon != WeaponFacts()

    @property
    def is_only_dice(self) -> bool:
        """Returns whether the entry has a name and dice, and nothing else, as `Health 3d6` has."""
        other_facts = (self.number, self.quantity, self.unit, self.label, self.typed_mark)
        return bool(self.dice) and not (
            any(other_facts) or self.power.grade or self.has_weapon_facts
        )

    @property
    def leading_integer(self) -> int:
        """Returns the number's leading digits, for guessing the entry's kind by its size."""
        digits = re.match(r"[0-9]{1,9}", self.number.replace(",", ""))
        return int(digits[0]) if digits else 0

    @property
    def fraction(self) -> float:
        """Returns 0.5 for the number `10.5` or `10,5`, but 0 for `1,500`."""
        digits = re.search(r"[.,]([0-9]{1,2})$", self.number)
        return float(f"0.{digits[1]}") if digits else 0

    def integer_within(self, least: int, most: int, typed: str | None = None) -> int:
        """Reads a whole number from `least` to `most`: `55+5` gives 60, and `10.5` gives 10.

        The text that is read is `typed` if that is given, or else `self.number`.
        """
        out_of_range = Refusal(f"Give a whole number from {least:,} to {most:,}.")
        total = 0
        for term in (self.number if typed is None else typed).split("+"):
            digits = re.fullmatch(_INTEGER, term.strip())
            if not digits:
                raise out_of_range
            total += int(re.sub("[, ']", "", digits[1]))
        if not least <= total <= most:
            raise out_of_range
        return total


# `35`, `-2` or `1,500`. A fraction such as the `.5` of `10.5` is outside the group.
_INTEGER = r"(-?(?:[0-9]{1,12}|[0-9]{1,3}(?:[, '][0-9]{3}){1,3}))(?:[.,][0-9]{1,2})?"


def does_of(marks: Collection[str]) -> Does | None:
    """Returns what dice do, given the words that mark them."""
    if "heals" in marks and ("harms" in marks or "pierces" in marks):
        raise Refusal("Dice can be marked `harms` or `heals`, but not both.")
    if "pierces" in marks:
        return "harms pierces"
    if "harms" in marks:
        return "harms"
    return "heals" if "heals" in marks else None
