"""The entries that sheets are made of, and edits to them."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import ClassVar, NamedTuple, Self, TypeAlias

from bot.rules.outcomes import Does
from bot.rules.sheets.pool import Pool
from bot.rules.text.names import fold
from bot.rules.text.vocabulary import (
    CURRENCY_SIGNS,
    name_variants,
    sounds_like_a_weapon,
    sounds_like_armor,
)
from bot.rules.value import Value

MAX_ENTRIES = 200
MAX_QUANTITY = 999_999_999
MAX_ROUTINE = 12


class Heading(StrEnum):
    RATINGS = "ratings"
    ABILITIES = "abilities"
    GEAR = "gear"
    POWERS = "powers"
    NOTES = "notes"


Key: TypeAlias = tuple[Heading, str]
"""An entry's identity: its heading and its folded name."""
# A sheet has at most one of each of these.
ROUTINE_NAME = "routine"
ROUTINE_KEY: Key = (Heading.GEAR, ROUTINE_NAME)
NOTES_KEY: Key = (Heading.NOTES, "notes")


class Entry(Value):
    heading: ClassVar[Heading]

    name: str

    @property
    def key(self) -> Key:
        return self.heading, fold(self.name)

    def merged_into(self, old: Self) -> Self:
        """Returns the entry that is saved when this one is typed over `old`: by default, itself."""
        return self

    @abstractmethod
    def value_text(self, unit: str) -> str:
        """Returns the text after the name. `unit` is what follows armor and skill scores."""

    def written(self, unit: str) -> str:
        """Returns the entry as text that reads back the same under its heading."""
        return f"{self.name} {self.value_text(unit)}".rstrip()


class Rating(Entry):
    """A Base Rating or a stat. A pool may give its `current` value too."""

    heading = Heading.RATINGS

    value: float
    current: int | None = None
    percent: bool = False
    rolled_with: str | None = None  # dice for `value`: see `unrolled.py`

    def value_text(self, unit: str) -> str:
        """Returns text such as `60`, `48/60`, `40%` or `3d6`. `unit` does not apply to a rating."""
        if self.rolled_with:
            return self.rolled_with
        value = f"{self.value:g}%" if self.percent else f"{self.value:g}"
        return value if self.current is None else f"{self.current}/{value}"

    def pool(self, was: Pool | None) -> Pool:
        """Returns the new pool. `48/60` sets both values, and `60` resizes the old one."""
        maximum = int(self.value)
        if self.current is not None:
            return Pool(current=self.current, maximum=maximum)
        return was.resized(maximum) if was else Pool(current=maximum, maximum=maximum)


class Detail(Entry):
    heading = Heading.RATINGS

    text: str

    def value_text(self, unit: str) -> str:
        return self.text

    def written(self, unit: str) -> str:
        return f"{self.name}: {self.text}"


class Ability(Entry):
    """An Ability in Lejendary Adventure, or a skill in Extacy."""

    heading = Heading.ABILITIES

    score: int

    def value_text(self, unit: str) -> str:
        return f"{self.score}{unit}"


_PAIRED_FIELDS = (
    ("dice", "does"),
    ("armor", "spare"),
    ("hit", "hit_bonus"),
    ("uses", "uses_each"),
    ("quantity", "rolled_with"),
)


class Identity(NamedTuple):
    """All that makes two things the same thing, whatever each is called where it is held."""

    name: str
    game: str | None
    facts_in_play: tuple[object, ...]


class Gear(Entry):
    """An item: a weapon, armor or a supply. A supply with marked dice is a thing to `/use`."""

    heading = Heading.GEAR

    dice: str | None = None
    does: Does | None = None
    hit: int | None = None  # a score of its own, in place of its wielder's
    hit_bonus: int | None = None  # added to its wielder's score
    armor: int | None = None
    quantity: int | None = None
    rolled_with: str | None = None  # dice for `quantity`: see `unrolled.py`
    uses: str | None = None  # the supply that each attack spends
    uses_each: int | None = None  # how many of those, if not one
    spare: bool = False  # armor that is carried and not worn, so that it stops nothing
    own_name: str | None = None  # if `name` has a number because another thing had this one
    game: str | None = None  # the game that its numbers are from, while it is off a sheet

    @property
    def base_name(self) -> str:
        """Returns its name without the `#2` that it got because another thing had that name."""
        return self.own_name or self.name

    @property
    def is_weapon_or_armor(self) -> bool:
        return self.is_weapon or self.armor is not None

    @property
    def is_plain(self) -> bool:
        """Returns whether it has neither dice nor armor, like money or rope."""
        return not self.dice and self.armor is None

    @property
    def uses_itself(self) -> bool:
        """Returns whether it is its own ammunition, as a thrown dart is."""
        return self.uses is not None and fold(self.uses) in name_variants(self.name)

    @property
    def facts_in_play(self) -> tuple[object, ...]:
        """Returns all that the thing does in play, without its name or count, for comparing."""
        # A thrown weapon is its own ammunition. True stands in for the weapon's name, so that
        # `dart` and `dart #2` compare equal.
        ammunition = True if self.uses_itself else fold(self.uses or "")
        return (
            self.dice,
            self.does,
            self.hit,
            self.hit_bonus or 0,
            ammunition,
            self.ammunition_per_attack,
            self.armor,
            self.spare,
        )

    @property
    def identity(self) -> Identity:
        return Identity(fold(self.base_name), self.game, self.facts_in_play)

    def with_count(self, count: int) -> Self:
        """Returns that many of it. One sword is just `sword`, but one dart is `dart x1`."""
        needs_no_number = count == 1 and self.is_weapon_or_armor and not self.uses_itself
        return self.but(quantity=None if needs_no_number else count)

    def renamed(self, name: str) -> Self:
        """Returns the item under another name.

        `own_name` remembers the original while the two differ: it is `sword` for `sword #2`, and
        None once the item is called `sword` again.
        """
        own_name = None if name == self.base_name else self.base_name
        uses = self.uses
        if self.uses_itself and name != self.name:
            uses = name  # a dart renamed `dart #2` must spend `dart #2` when it is thrown
        return self.but(name=name, own_name=own_name, uses=uses)

    @property
    def is_weapon(self) -> bool:
        """Returns whether it is for `/attack`. Dice that are marked in `does` are for `/use`."""
        return bool(self.dice) and not self.does

    @property
    def count(self) -> int:
        return 1 if self.quantity is None else self.quantity

    @property
    def ammunition_per_attack(self) -> int:
        """Returns how much ammunition one attack with it spends."""
        return self.uses_each or 1

    def value_text(self, unit: str) -> str:
        """Returns the text after the item's name on a sheet, such as `x20`, `d8` or `25%`.

        It leaves out words such as `armor` where they are not needed. `unit` is `%` in a game whose
        armor and hit scores are percentages, and otherwise empty.
        """
        if self._is_plainly_armor(unit):  # `shield 2`, in place of `shield (2 armor)`
            return f"{self.armor}{unit}{' spare' if self.spare else ''}"
        has_fixed_damage = bool(self.dice and self.dice.isdigit())  # `bite 3` could be a count
        return self.labelled_value_text(unit, with_the_word_damage=has_fixed_damage)

    def _is_plainly_armor(self, unit: str) -> bool:
        """Returns whether it looks like armor without the word `armor`, as `shield 2` does."""
        if self.armor is None or self.quantity is not None or self.dice:
            return False
        if sounds_like_armor(self.name):
            return True
        is_a_percentage = bool(unit)  # `unit` is `%` or empty
        # `aura 25%` is shown with no label, but `bite 25%` would look like a chance to hit.
        return is_a_percentage and not sounds_like_a_weapon(self.name)

    def labelled_value_text(self, unit: str, *, with_the_word_damage: bool = True) -> str:
        """Returns the item's numbers with a word for each, as in `d8 damage hit 55 (2 armor)`.

        `unit` is `%` in a game whose armor and hit scores are percentages, and otherwise empty.
        """
        facts = []
        if self.quantity is not None:
            facts.append(f"x{self.rolled_with or self.quantity}")
        if self.dice:
            facts.append(self.dice)
        if self.is_weapon and with_the_word_damage:
            facts.append("damage")
        if self.does:
            facts.append(self.does)
        if self.hit is not None:
            facts.append(f"hit {self.hit}{unit}")
        if self.hit_bonus is not None:
            facts.append(f"hit {self.hit_bonus:+}{unit}")
        if self.armor is not None:
            facts.append(f"({self.armor}{unit} armor){' spare' if self.spare else ''}")
        if self.uses:
            facts.append(
                f"uses {self.uses_each} {self.uses}" if self.uses_each else f"uses {self.uses}"
            )
        return " ".join(facts)

    def written(self, unit: str) -> str:
        if self.name in CURRENCY_SIGNS:  # `$1,200`, or `$2d6` while its dice are yet to be rolled
            return self.name + (self.rolled_with or f"{self.count:,}")
        return super().written(unit)

    def merged_into(self, old: Self) -> Self:
        """Returns `old`, under its own name, updated with the fields that this item sets.

        Some fields are replaced in pairs: `hit +5` sets `hit_bonus`, and clears an old `hit` of 55.
        """
        # `spare` is False, not None, when unset. So it is taken only with its pair, `armor`.
        given = self.model_dump(exclude_none=True, exclude={"name", "spare"})
        for pair in _PAIRED_FIELDS:
            if given.keys() & pair:
                given |= self.model_dump(include=set(pair))  # both fields, even one that is None
        return old.model_copy(update=given)


def by_name(gear: Iterable[Gear]) -> dict[str, Gear]:
    return {fold(item.name): item for item in gear}


def thing_called(name: str, things: Mapping[str, Gear]) -> Gear | None:
    """Looks a name up in `things`, which are by folded name. `arrow` also finds `arrows`."""
    return next((things[spelling] for spelling in name_variants(name) if spelling in things), None)


def named_among(gear: Iterable[Gear], name: str) -> Gear | None:
    """Finds an item by name or by a variant: `arrow` finds `arrows`, and `gp` finds `gold`."""
    return thing_called(name, by_name(gear))


class Routine(Entry):
    """The attacks of one action, by their weapons' names."""

    heading = Heading.GEAR

    name: str = "Routine"
    weapons: tuple[str, ...]

    def value_text(self, unit: str) -> str:
        return ", ".join(self.weapons)

    def written(self, unit: str) -> str:
        return f"{self.name}: {self.value_text(unit)}"


class Notes(Entry):
    heading = Heading.NOTES

    name: str = "Notes"
    text: str

    def value_text(self, unit: str) -> str:
        return self.text

    def written(self, unit: str) -> str:
        return self.text


class Edit(NamedTuple):
    entries: tuple[Entry, ...] = ()  # to add, or to take the place of those with their keys
    removed: frozenset[Key] = frozenset()
    order: tuple[Key, ...] = ()  # the keys of the entries that are to come first

    @property
    def touched_keys(self) -> set[Key]:
        """Returns the keys of the entries that it adds, changes or removes."""
        return {entry.key for entry in self.entries} | self.removed

    def applied_to(self, entries: Iterable[Entry]) -> list[Entry]:
        """Returns the entries with this edit applied. Those whose keys `order` lists come first."""
        kept = (entry for entry in entries if entry.key not in self.removed)
        by_key = {entry.key: entry for entry in (*kept, *self.entries)}
        first = []
        for key in self.order:
            if key in by_key:
                first.append(by_key.pop(key))
        return [*first, *by_key.values()]

    def yielding_to(self, other: "Edit") -> "Edit":
        """Returns this edit without any change that would undo one that `other` has made."""
        touched_by_other = other.touched_keys
        entries = tuple(entry for entry in self.entries if entry.key not in touched_by_other)
        return Edit(entries, self.removed - {entry.key for entry in other.entries}, self.order)

    def clashes_with(self, other: "Edit") -> list[str]:
        """Returns the names of the entries that both edits touch, but in different ways."""
        touched_by_other = other.touched_keys
        set_differently = [
            entry
            for entry in self.entries
            if entry.key in touched_by_other and entry not in other.entries
        ]
        removed_here_but_set_there = [entry for entry in other.entries if entry.key in self.removed]
        return [entry.name for entry in set_differently + removed_here_but_set_there]


def difference(before: Sequence[Entry], after: Sequence[Entry]) -> Edit:
    """Returns the smallest edit that turns `before` into `after`."""
    old = {entry.key: entry for entry in before}
    order = tuple(entry.key for entry in after)
    changed = tuple(entry for entry in after if old.get(entry.key) != entry)
    return Edit(changed, frozenset(old.keys() - order), order)


def changed_entries(
    before: Sequence[Entry], after: Sequence[Entry]
) -> list[tuple[Entry, Entry | None, Entry | None]]:
    """Returns `(entry, old, new)` for each entry that differs. Those removed come first.

    `old` is None for an addition, and `new` for a removal. `entry` is never None, so that it can
    give the name: it is `new` if there is one, and otherwise `old`.
    """
    old = {entry.key: entry for entry in before}
    edit = difference(before, after)
    removed = [(entry, entry, None) for key, entry in old.items() if key in edit.removed]
    added_or_changed = [(entry, old.get(entry.key), entry) for entry in edit.entries]
    return [*removed, *added_or_changed]
