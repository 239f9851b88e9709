"""Powers, their Grades, and Memory Tablets."""

from collections.abc import Sequence
from math import ceil
from typing import Annotated, NamedTuple, Self

from pydantic import Field

from bot.rules.lejendary.initiative import SECONDS_PER_COUNT
from bot.rules.outcomes import Does
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import Entry, Heading
from bot.rules.text.names import fold
from bot.rules.text.wording import quote

AEPS_PER_SPEED = 4
POWERS_PER_TABLET = 4
TABLET = "Memory Tablet"
PSYCHOGENICS = "Psychogenics"
POWER_ABILITIES: tuple[str, ...] = (
    "Enchantment",
    "Theurgy",
    "Geourgy",
    "Necrourgy",
    "Sorcery",
    PSYCHOGENICS,
)


class Grade(NamedTuple):
    numeral: str
    name: str
    seconds: int
    aeps: int

    @property
    def counts(self) -> int:
        return ceil(self.seconds / SECONDS_PER_COUNT)


GRADES = {
    1: Grade("I", "Very Minimal", 1, 2),
    2: Grade("II", "Minimal", 2, 3),
    3: Grade("III", "Low Moderate", 3, 4),
    4: Grade("IV", "Moderate", 4, 5),
    5: Grade("V", "Good", 5, 6),
    6: Grade("VI", "Very Good", 7, 7),
    7: Grade("VII", "Strong", 9, 8),
    8: Grade("VIII", "Very Strong", 12, 9),
    9: Grade("IX", "Major", 16, 10),
    10: Grade("X", "Extreme", 20, 12),
}


def read_grade(typed: str) -> int:
    key = fold(typed).removeprefix("grade ")
    for number, grade in GRADES.items():
        if key in (str(number), fold(grade.numeral), fold(grade.name)):
            return number
    raise Refusal(f"{quote(typed)} is not a Grade. They run from `I` to `X`.")


class Power(Entry):
    heading = Heading.POWERS

    ability: str
    grade: Annotated[int, Field(ge=min(GRADES), le=max(GRADES))]
    dice: str | None = None
    erased: bool = False
    does: Does | None = None

    @property
    def cost(self) -> Grade:
        """Returns what casting takes at this Power's Grade, in AEPs and time."""
        return GRADES[self.grade]

    @property
    def needs_tablet(self) -> bool:
        return self.ability != PSYCHOGENICS

    def merged_into(self, old: Self) -> Self:
        """Returns this Power, with the `old` one's dice and marks wherever it gives none."""
        # Typing an erased Power again does not put it back on a Memory Tablet.
        erased = self.needs_tablet and (self.erased or old.erased)
        return self.but(dice=self.dice or old.dice, does=self.does or old.does, erased=erased)

    def value_text(self, unit: str) -> str:
        """Returns the text after the Power's name on a sheet. A Power has no use for `unit`."""
        facts = (
            self.ability,
            self.cost.numeral,
            self.dice,
            self.does,
            "erased" if self.erased else None,
        )
        return " ".join(filter(None, facts))


def inscribed(powers: Sequence[Power], tablets: int | None) -> list[Power]:
    """Returns the Powers on Memory Tablets: those not erased, in order, as far as they fit."""
    wanted = [power for power in powers if power.needs_tablet and not power.erased]
    return wanted if tablets is None else wanted[: tablets * POWERS_PER_TABLET]


def with_inscription(
    powers: Sequence[Power], tablets: int | None, inscribe: Power | None, erase: Power | None
) -> tuple[Power, ...]:
    """Returns all the Powers, with `erase` taken off the Memory Tablets and `inscribe` put on.

    `tablets` is how many Memory Tablets there are, or None for no limit.
    """
    on_tablets = inscribed(powers, tablets)
    for power in (erase, inscribe):
        if power and not power.needs_tablet:
            raise Refusal(f"{power.name} is Psychogenic, so it needs no Memory Tablet.")
    if erase:
        if erase not in on_tablets:
            raise Refusal(f"{erase.name} is not on a Memory Tablet.")
        on_tablets.remove(erase)
    if inscribe:
        if inscribe in on_tablets:
            raise Refusal(f"{inscribe.name} is already inscribed.")
        if tablets is not None and len(on_tablets) >= tablets * POWERS_PER_TABLET:
            raise Refusal("The Memory Tablets are full. Name a Power to `erase` as well.")
        on_tablets.append(inscribe)
    # Every Power that is off the tablets is marked erased, even one that merely did not fit.
    # Otherwise `inscribed` would let it slide into the place that `erase` has freed.
    return tuple(p.but(erased=p.needs_tablet and p not in on_tablets) for p in powers)
