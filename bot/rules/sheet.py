"""What shared code may ask of a sheet, whichever game it is from."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

from bot.rules.damage import Rolled
from bot.rules.dice.notation import Roll
from bot.rules.entries import Edit, Gear, mistake, removal
from bot.rules.names import fold, hint, pick
from bot.rules.outcomes import Attack, Check, Evasion, Hit, Landing, Modifier, Score, Wound
from bot.rules.pool import Pool
from bot.rules.refusal import Refusal, at_most, quote
from bot.rules.stat_block import Entry, Heading, Key, Line, run_together
from bot.rules.switches import Switches
from bot.rules.value import Value

MAX_ENTRIES = 200
MAX_BOX = 4_000  # what one box of a form can hold


class Words(Value):
    """A game's own words for what both have."""

    game: str
    health: str
    damage: str
    armor: str
    unit: str  # written after armor and percentile scores
    merits: bool
    headings: dict[Heading, str]
    examples: dict[Heading, str]


class Sheet(Value):
    words: ClassVar[Words]
    aliases: ClassVar[dict[str, str]]
    """The game's known names, by their folded spellings."""

    game: str
    health: Pool | None = None
    gear: tuple[Gear, ...] = ()
    notes: str = ""

    # Checks

    @abstractmethod
    def score_names(self) -> list[str]: ...

    @abstractmethod
    def score(self, typed: str) -> Score:
        """The score of that name, or a bare number as this game would roll it."""

    @abstractmethod
    def modifier(self, typed: str | None, score: Score) -> Modifier: ...

    @abstractmethod
    def check(self, score: Score, modifier: Modifier, roll: Roll, switches: Switches) -> Check: ...

    # Attacking

    @property
    def weapons(self) -> list[Gear]:
        return [item for item in self.gear if item.dice]

    @abstractmethod
    def weapon(self, typed: str | None) -> Gear:
        """The weapon of that name, or the one that is used when none is named."""

    @abstractmethod
    def attack(self, weapon: Gear, modifier: Modifier, roll: Roll) -> Attack: ...

    def carried(self, typed: str) -> Gear:
        items = {item.name: item for item in self.gear if item.armor is None}
        if name := pick(typed, items, "weapon"):
            return items[name]
        advice = hint(typed, [weapon.name for weapon in self.weapons])
        raise Refusal(
            f"There is no {quote(typed)} on the sheet.{advice} You can also give dice: `with:2d6`."
        )

    # Taking a hit

    @property
    def down(self) -> bool:
        return self.health is not None and self.health.current <= 0

    @property
    def armor(self) -> int:
        return sum(item.armor or 0 for item in self.gear)

    @abstractmethod
    def evade(self, hit: Hit, roll: Roll, switches: Switches) -> Evasion: ...

    @abstractmethod
    def roll_damage(self, hit: Hit, roll: Roll) -> Rolled: ...

    @abstractmethod
    def wound(self, hit: Hit, rolled: int, extra: int) -> Wound: ...

    def take(self, hit: Hit, roll: Roll, switches: Switches) -> Landing:
        evasion = self.evade(hit, roll, switches)
        if evasion.evaded:
            return Landing(evasion, None)
        rolled = self.roll_damage(hit, roll)
        return Landing(evasion, (rolled, self.wound(hit, rolled.total, evasion.extra_damage)))

    def may_evade(self, hit: Hit, switches: Switches) -> bool:
        return self.evade(hit, lambda sides: sides, switches).check is not None

    @property
    def initiative_bonus(self) -> float:
        return 0

    # Describing and editing

    @abstractmethod
    def entries(self, *, pools: bool = True) -> list[Entry]:
        """The whole sheet. Without `pools`, it has their maximums but not their current values."""

    @abstractmethod
    def understand(self, line: Line, on_sheet: Mapping[Key, Entry]) -> Entry:
        """`on_sheet` holds the entries that the sheet already has."""

    @abstractmethod
    def rebuilt(self, entries: Sequence[Entry]) -> Self:
        """The sheet with exactly these entries. Pools that they leave unsaid stay as they are."""

    def missing(self) -> list[str]:
        """What a player's character must have that this sheet lacks."""
        return []

    def outgrows(self, earlier: Self) -> bool:
        """Whether this has more than `earlier` of anything that the game sells."""
        return False

    def read_edit(self, lines: Sequence[Line]) -> Edit:
        if len(lines) > 2 * MAX_ENTRIES:
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        on_sheet = {entry.key: entry for entry in self.entries()}
        found: dict[Key, Entry] = {}
        for entry in (entry for line in lines for entry in self._entries_in(line, on_sheet)):
            earlier = found.get(entry.key, entry)
            if None not in (earlier.value, entry.value) and earlier.value != entry.value:
                raise mistake(entry, f"That is given twice; there is also {quote(str(earlier))}.")
            found[entry.key] = entry
        return Edit(entries=tuple(found.values()))

    def _entries_in(self, line: Line, on_sheet: Mapping[Key, Entry]) -> list[Entry]:
        if line.heading is Heading.NOTES:
            return [Entry(Heading.NOTES, "Notes", line.text or None)]
        if line.text.startswith("-"):
            name = line.text[1:].strip()
            return [
                removal(self.aliases.get(fold(name), name), line.heading, self.entries(pools=False))
            ]
        try:
            return [self.understand(line, on_sheet)]
        except Refusal:
            if parts := run_together(line):
                return [self.understand(part, on_sheet) for part in parts]
            raise

    def edited(self, edit: Edit) -> Self:
        entries = edit.over(self.entries(pools=False))
        if len(entries) > MAX_ENTRIES:
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        notes = "".join(str(entry) for entry in entries if entry.heading is Heading.NOTES)
        sheet = self.rebuilt(entries).but(notes=notes)
        for heading, text in sheet.boxes().items():
            at_most(f"All that is under {self.words.headings[heading]}", text, MAX_BOX)
        return sheet

    def rested(self) -> Self:
        """With every pool full."""
        return self.model_validate({}).edited(Edit(entries=tuple(self.entries(pools=False))))

    def boxes(self) -> dict[Heading, str]:
        """The sheet as a form shows it."""
        entries = self.entries(pools=False)
        return {
            heading: "\n".join(str(entry) for entry in entries if entry.heading is heading)
            for heading in self.words.headings
        }

    def health_entry(self, pools: bool) -> list[Entry]:
        if self.health is None:
            return []
        value = self.health if pools else self.health.maximum
        return [Entry(Heading.RATINGS, self.words.health, str(value))]

    def gear_entries(self) -> list[Entry]:
        return [item.entry(self.words.unit) for item in self.gear]

    def notes_entry(self) -> list[Entry]:
        return [Entry(Heading.NOTES, "Notes", self.notes)] if self.notes else []
