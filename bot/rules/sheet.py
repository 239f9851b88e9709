"""What shared code may ask of a sheet, whichever game it is from."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from bot.rules.damage import Rolled
from bot.rules.dice.notation import Roll
from bot.rules.entries import Edit, Entry, Gear, Heading, Notes, Rating, difference
from bot.rules.names import fold, hint, pick
from bot.rules.outcomes import Attack, Check, Evasion, Hit, Landing, Modifier, Score, Wound
from bot.rules.pool import Pool
from bot.rules.reading.meanings import Reader
from bot.rules.refusal import Refusal, at_most, quote
from bot.rules.switches import Switches
from bot.rules.value import Value
from bot.rules.vocabulary import is_meant_as_armor

MAX_ENTRIES = 200
MAX_BOX = 4_000  # what one box of a form can hold


class Words(Value):
    """A game's own words for what both have."""

    game: str
    health: str
    damage: str
    armor: str
    rating: str
    ability: str
    unit: str  # written after armor and percentile scores
    merits: bool
    headings: dict[Heading, str]
    examples: dict[Heading, str]


class Sheet(Value):
    words: ClassVar[Words]
    reader: ClassVar[Reader]

    game: str
    health: Pool | None = None
    gear: tuple[Gear, ...] = ()
    notes: str = ""

    # Checks

    @classmethod
    def proper_name(cls, typed: str) -> str:
        """`dex` is Dexterity."""
        return cls.reader.KNOWN.get(fold(typed), typed)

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
        items = {item.name: item for item in self.gear if item.dice or item.armor is None}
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
    def rebuilt(self, entries: Sequence[Entry]) -> Self:
        """With exactly these of the entries that only its game has."""

    def missing(self) -> list[str]:
        """What a player's character must have that this sheet lacks."""
        return []

    def outgrows(self, earlier: Self) -> bool:
        """Whether this has more than `earlier` of anything that the game sells."""
        return False

    def gaps(self) -> list[str]:
        """What will not work in play as its owner may expect."""
        words = self.words
        gaps = [] if self.health else [f"No {words.health}: {words.damage.lower()} is not tracked."]
        carried = (item.name for item in self.gear if item.armor is None and not item.dice)
        inert = [name for name in carried if is_meant_as_armor(name) and not self.armor]
        return [*gaps, *(f"{name} stops nothing: it has no number." for name in inert[:3])]

    def edited(self, edit: Edit) -> Self:
        entries = edit.over(self.entries(pools=False))
        if len(entries) > MAX_ENTRIES:
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        health = next(
            (e for e in entries if e.key == (Heading.RATINGS, fold(self.words.health))), None
        )
        sheet = self.rebuilt([entry for entry in entries if entry is not health]).but(
            health=health.pool(self.health) if isinstance(health, Rating) else None,
            gear=tuple(entry for entry in entries if isinstance(entry, Gear)),
            notes="".join(entry.text for entry in entries if isinstance(entry, Notes)),
        )
        for heading, text in sheet.boxes().items():
            at_most(f"All that is under {self.words.headings[heading]}", text, MAX_BOX)
        return sheet

    def caught_up(self, before: "Sheet", after: "Sheet") -> tuple[Self, list[str]]:
        """With a change that was asked for earlier, and the names that have changed since."""
        fixed = before.entries(pools=False)
        edit = difference(fixed, after.entries(pools=False))
        pools = difference(before.edited(edit).entries(), after.entries()).entries
        since = difference(fixed, self.entries(pools=False))
        moved = {entry.key for entry in since.entries} | since.removed
        entries = tuple(e for e in (*edit.entries, *pools) if e.key not in moved)
        unmade = difference(self.entries(pools=False), after.entries(pools=False))
        wanted = {entry.key for entry in edit.entries} | edit.removed
        passed = [e.name for e in unmade.entries if e.key in wanted & moved]
        passed += [e.name for e in since.entries if e.key in edit.removed]
        return self.edited(Edit(entries, edit.removed - moved, edit.order)), passed

    def rested(self) -> Self:
        """With every pool full."""
        return self.but(health=self.health and self.health.at(self.health.maximum))

    def written(self, entry: Entry) -> str:
        return entry.written(self.words.unit)

    def boxes(self) -> dict[Heading, str]:
        """The sheet as a form shows it."""
        entries = self.entries(pools=False)
        return {
            heading: "\n".join(self.written(e) for e in entries if e.heading is heading)
            for heading in self.words.headings
        }

    def health_entry(self, pools: bool) -> list[Entry]:
        if self.health is None:
            return []
        current = self.health.current if pools else None
        return [Rating(name=self.words.health, value=self.health.maximum, current=current)]

    def notes_entry(self) -> list[Entry]:
        return [Notes(text=self.notes)] if self.notes else []
