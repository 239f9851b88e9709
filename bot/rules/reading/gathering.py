"""The entries that a reading has found so far, and the edit that they come to."""

from collections.abc import Iterator, Sequence

from bot.rules.reading.meanings import kind_of
from bot.rules.reading.stat_block import Kind
from bot.rules.refusal import Refusal, require_within
from bot.rules.sheets.entries import (
    MAX_QUANTITY,
    MAX_ROUTINE,
    NOTES_KEY,
    ROUTINE_KEY,
    Edit,
    Entry,
    Gear,
    Key,
    Notes,
    Routine,
    named_among,
)
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.vocabulary import is_a_body_part, sounds_like_a_weapon
from bot.rules.text.wording import quote


class Gathered:
    def __init__(self, sheet: Sheet, existing: dict[Key, Entry]) -> None:
        """`existing` are the sheet's entries to add to. It is empty if a form replaces them all."""
        self._sheet = sheet
        self.existing = existing
        self.found: dict[Key, Entry] = {}  # entries read from the text so far
        self.removed: set[Key] = set()  # entries that the text asks to remove
        self.notes: list[str] = []
        self.unchanged_rows: list[Entry] = []  # rows of a form that are as they were shown
        self.guessed: set[Key] = set()  # entries that the user has yet to confirm
        self.quoted: set[Key] = set()  # entries whose names were in quotes

    def add(self, entry: Entry) -> None:
        """Adds an entry, or refuses one that clashes with another of its name."""
        if isinstance(entry, Notes):
            self.notes.append(entry.text)
            return
        if isinstance(entry, Gear) and not self._is_unchanged_or_quoted(entry):
            entry = self._renamed_to_match_a_supply(entry)
        earlier = self.found.get(entry.key)
        self.found[entry.key] = self._reconciled(earlier, entry) if earlier else entry

    def _reconciled(self, earlier: Entry, later: Entry) -> Entry:
        """Returns the one entry that two of the same name come to, or refuses if they clash."""
        if merged := _merged(earlier, later):
            return merged
        # In a form, what is newly typed overrides a row that was left as it was.
        if earlier in self.unchanged_rows:
            return later
        if later in self.unchanged_rows:
            return earlier
        raise Refusal(f"It is listed twice, also as {quote(self._sheet.written(earlier))}.")

    def _is_unchanged_or_quoted(self, item: Gear) -> bool:
        """Returns whether to keep it exactly: it is an untouched row, or its name was in quotes."""
        return item in self.unchanged_rows or item.key in self.quoted

    def _renamed_to_match_a_supply(self, item: Gear) -> Gear:
        """Renames a supply to match one already there: `potion` to `potions`, or `gp` to `gold`."""
        gear = [entry for entry in (self.existing | self.found).values() if isinstance(entry, Gear)]
        same = named_among(gear, item.name)
        if same and kind_of(same) is kind_of(item) is Kind.SUPPLY:
            return item.but(name=same.name)
        return item

    def edit(self) -> Edit:
        """Returns the edit that saves what was found, and removes what was removed."""
        staying = {key: entry for key, entry in self.existing.items() if key not in self.removed}
        found = list(self.found.values())
        routine = self.found.get(ROUTINE_KEY)
        if routine is None or routine in self.unchanged_rows:  # `2 claws d6` may imply a new one
            found = self._with_a_routine_of_body_parts(found, self._old_attacks(staying))
        entries = []
        for entry in self._with_guessed_weapons_last(found):
            old = staying.get(entry.key)
            # Typing `sword x2` over an old `sword d8` keeps the d8.
            entries.append(entry.merged_into(old) if isinstance(old, type(entry)) else entry)
        old_notes = self._sheet.notes if NOTES_KEY in staying else ""
        return Edit((*entries, *self._with_new_notes(old_notes)), frozenset(self.removed))

    def _old_attacks(self, staying: dict[Key, Entry]) -> Sequence[str]:
        """Returns the sheet's routine if that stays, or else its body parts that do."""
        keys = staying.keys() | {entry.key for entry in self.unchanged_rows}
        if ROUTINE_KEY in keys:
            return self._sheet.routine
        return [w.name for w in self._sheet.weapons if w.key in keys and is_a_body_part(w.name)]

    def _with_new_notes(self, old_notes: str) -> list[Notes]:
        """Returns the old notes with the new ones below them, or nothing if none is new."""
        already_noted = (old_notes, *old_notes.split("\n"))
        added = [note for note in self.notes if note and note not in already_noted]
        if not added:
            return []
        return [Notes(text="\n".join([old_notes, *added] if old_notes else added))]

    def _with_guessed_weapons_last(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        """Sorts the weapons, surest first, and leaves all other entries in their places.

        A sheet's first weapon is its usual attack, which should not be a guess.
        """

        def doubtfulness(weapon: Entry) -> int:
            """Returns 0 for a sure weapon, 1 for a likely guess, and 2 for any other guess."""
            if weapon.key not in self.guessed:
                return 0
            return 1 if sounds_like_a_weapon(weapon.name) else 2

        sorted_weapons = iter(sorted(filter(_is_a_weapon, entries), key=doubtfulness))
        # Each place that holds a weapon is refilled with the next in sorted order.
        return (next(sorted_weapons) if _is_a_weapon(entry) else entry for entry in entries)

    def _with_a_routine_of_body_parts(
        self, entries: list[Entry], old_routine: Sequence[str]
    ) -> list[Entry]:
        """Makes a routine of counted body parts: `2 claws d6, bite d8` is three attacks.

        Any other attacks of the sheet's `old_routine` stay in it.
        """
        parts = [e for e in entries if isinstance(e, Gear) and self._is_a_newly_typed_body_part(e)]
        old_attacks = [weapon for weapon in old_routine if not named_among(parts, weapon)]
        attacks = sum(part.count for part in parts)
        has_a_repeated_attack = attacks > len(parts)
        if not has_a_repeated_attack or attacks + len(old_attacks) > MAX_ROUTINE:
            return entries
        weapons: list[str] = []
        for part in parts:
            weapons += [part.name] * part.count
        # The routine holds the count, so `2 claws d6` is saved as plain `claws d6`.
        uncounted = [entry.but(quantity=None) if entry in parts else entry for entry in entries]
        return [*uncounted, Routine(weapons=(*weapons, *old_attacks))]

    def _is_a_newly_typed_body_part(self, item: Gear) -> bool:
        """Returns whether the item is like `2 claws d6`, whose 2 counts attacks and not things."""
        count_is_dice = bool(item.rolled_with)  # as in `claws x1d4`
        if count_is_dice or self._is_unchanged_or_quoted(item):
            return False
        return item.is_weapon and is_a_body_part(item.name)


def _is_a_weapon(entry: Entry) -> bool:
    return isinstance(entry, Gear) and entry.is_weapon


def _merged(first: Entry, second: Entry) -> Entry | None:
    """Merges two entries of one name. Returns None if they clash."""
    if isinstance(first, Gear) and isinstance(second, Gear):
        return _merged_gear(first, second)
    alike_but_for_spelling = first.but(name=second.name) == second
    return first if alike_but_for_spelling else None


def _merged_gear(first: Gear, second: Gear) -> Gear | None:
    """Merges two entries for the same gear, or returns None if they clash.

    `axe d8` and `axe x2` give two d8 axes. `arrows x2` and `arrows x3` give five.
    """
    if first.rolled_with or second.rolled_with:  # dice for a quantity cannot be added up
        return None
    merged = second.merged_into(first)  # `first`, updated with the facts that `second` gives
    merged_the_other_way = first.merged_into(second)  # the order matters only if they disagree
    facts_clash = not _have_the_same_facts(merged, merged_the_other_way)
    if facts_clash:  # as in `axe d8, axe d6`
        return None
    one_adds_a_fact = not _have_the_same_facts(first, second)
    if one_adds_a_fact:  # `axe d8, axe x2` describes one stack
        return merged
    if merged.armor is not None and merged.quantity is None:  # `mail 4, mail 4` is one piece
        return merged
    return merged.but(
        quantity=require_within("A quantity", first.count + second.count, 0, MAX_QUANTITY)
    )


def _have_the_same_facts(one: Gear, other: Gear) -> bool:
    """Returns whether two items are equal but for their names and quantities."""
    return one.but(name="", quantity=None) == other.but(name="", quantity=None)
