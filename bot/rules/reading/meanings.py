"""What an entry can mean, for sure or as a proposal, and what a game must say to read one."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.stat_block import Kind, Line
from bot.rules.sheets.entries import Entry, Gear, Heading


class Reader(Protocol):
    """A game's `reading` module."""

    OFFICIAL_NAMES: dict[str, str]
    """The names that its rules use, by their folded spellings."""
    RATINGS: tuple[str, ...]
    ABILITIES: tuple[str, ...]
    POWER_ABILITIES: tuple[str, ...]
    DETAILS: tuple[str, ...]
    DEFAULT_WEAPON_DICE: str
    """What a weapon with no dice does, if the game's rules say."""
    KINDS: tuple[Kind, ...]
    """The kinds that an entry can be when the game's rules do not know its name."""

    def read_own_syntax(self, line: Line) -> Entry | ParsedEntry | None:
        """Reads a line with a syntax of its own, such as a Power, or returns None."""

    def kind_by_the_rules(self, parsed: ParsedEntry, under: Heading | None = None) -> Kind | None:
        """Returns the entry's kind if the game's rules know its name and its value suits it."""

    def number_suits(self, parsed: ParsedEntry, kind: Kind) -> bool:
        """Returns whether the number is usual for that kind, as 4 is for Lejendary armor."""

    def entry(self, parsed: ParsedEntry, kind: Kind) -> Entry: ...


class Sure(NamedTuple):
    entries: tuple[Entry, ...]


class Proposed(NamedTuple):
    """A guess that counts only once the user saves it. `choices.py` lists the choices."""

    text: str
    choice: str
    entries: tuple[Entry, ...]  # what that choice adds
    other_choices: Mapping[str, tuple[Entry, ...]] = {}  # what each other choice would add
    warning: str = ""  # what kept it from being read as it seems to be meant
    under: Heading | None = None  # where it was typed


def kind_of(entry: Entry) -> Kind:
    if not isinstance(entry, Gear):
        return KIND_BY_HEADING[entry.heading]
    if entry.is_weapon:
        return Kind.WEAPON
    return Kind.SUPPLY if entry.armor is None else Kind.ARMOR


KIND_BY_HEADING = {
    Heading.RATINGS: Kind.RATING,
    Heading.ABILITIES: Kind.ABILITY,
    Heading.POWERS: Kind.POWER,
    Heading.NOTES: Kind.NOTE,
}
