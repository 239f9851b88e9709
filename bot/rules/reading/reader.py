"""Lines into an edit, with every mistake and doubt among them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from bot.rules.entries import (
    MAX_QUANTITY,
    MAX_ROUTINE,
    Edit,
    Entry,
    Gear,
    Heading,
    Key,
    Notes,
    Routine,
)
from bot.rules.keyboards import plain_keys
from bot.rules.lists import repeated
from bot.rules.names import fold, hint, matching, plurals, tidy
from bot.rules.reading.meanings import Doubt
from bot.rules.reading.shapes import Shape, shapes
from bot.rules.reading.stat_block import QUOTED, ROUTINE, Kind, Line, read, unquoted
from bot.rules.refusal import Refusal, within
from bot.rules.sheet import MAX_ENTRIES, Sheet
from bot.rules.vocabulary import is_natural_weapon
from bot.rules.wording import quote

_VALUE = re.compile(r" \(?(?:[0-9]*d[0-9%]|[0-9])")

RENAMED = "="
"""Starts an answer that is a name rather than a `Kind`."""


class Problem(NamedTuple):
    line: Line
    mistake: str = ""
    doubt: Doubt | None = None


class Reading(NamedTuple):
    edit: Edit  # of the lines that were understood
    problems: Sequence[Problem] = ()


def read_lines(sheet: Sheet, lines: Sequence[Line], answers: Mapping[str, str]) -> Reading:
    """As changes to `sheet`. `answers` settles doubts, by the text that was in doubt."""
    reader = Gatherer(sheet, answers)
    reader.add_lines(lines)
    return reader.reading()


class Gatherer:
    """Gathers entries from wherever they come: text, a form or a row's cells."""

    def __init__(self, sheet: Sheet, answers: Mapping[str, str], *, merging: bool = True) -> None:
        self._sheet, self._answers, self._merging = sheet, answers, merging
        self._on_sheet = {entry.key: entry for entry in sheet.entries(pools=False)}
        self._found: dict[Key, Entry] = {}
        self._removed: set[Key] = set()
        self._notes: list[str] = []
        self._kept: list[Entry] = []
        self._lines = 0
        self.problems: list[Problem] = []

    def add_lines(self, lines: Sequence[Line]) -> None:
        self._lines += len(lines)
        if self._lines > 2 * MAX_ENTRIES:
            raise Refusal(f"A sheet can hold at most {MAX_ENTRIES} entries.")
        for line in lines:
            self._trying(line, self._add_line)

    def _trying(self, line: Line, step: Callable[[Line], None]) -> None:
        if self._answers.get(line.text) == Kind.NOTE:
            self.add(Notes(text=line.text))
            return
        try:
            step(line)
        except Refusal as mistake:
            named = quote(line.text) in str(mistake)
            told = str(mistake) if named else f"{quote(line.text)}: {mistake}"
            self.problems.append(Problem(line, told))

    def _add_line(self, line: Line) -> None:
        game = self._sheet.reader
        if line.heading is Heading.NOTES:
            self.add(Notes(text=line.text))
        elif plain_keys(line.text).startswith("-"):
            self._remove(line._replace(text=line.text[1:].strip()))
        elif label := re.match(ROUTINE, line.text, re.IGNORECASE):
            self._add_routine(line, line.text[label.end() :])
        elif name := re.match(QUOTED, line.text):
            self._add_named(unquoted(name[0]), line._replace(text=f"it{line.text[name.end() :]}"))
        elif entry := game.whole_line(line):
            self.add(entry)
        elif _is_remark(line.text, game.KNOWN):
            self.problems.append(Problem(line, doubt=Doubt([Kind.NOTE])))
        else:
            for shape in shapes(line.text, game.KNOWN):
                self._trying(line._replace(text=shape.text), partial(self.add_shape, shape))

    def _add_named(self, name: str, line: Line) -> None:
        """A name in quotes is taken as it is, so the line is read with a plain one in its place."""
        game, kinds = self._sheet.reader, {Heading.RATINGS: Kind.RATING, Heading.GEAR: Kind.ARMOR}
        kind = kinds.get(line.heading or Heading.GEAR, Kind.ABILITY)
        if not (entry := game.whole_line(line)):
            shape = shapes(line.text, ())[0]
            entry = game.entry(shape, Kind.WEAPON if shape.means == "harm" else kind)
        self.add(entry.but(name=tidy(name)))

    def _add_routine(self, line: Line, text: str) -> None:
        """It runs up to the first entry with a value of its own."""
        parts = re.findall(rf"({QUOTED}|.+?)(?: ?[,/] ?| (?:and|then|&) |$)", text)
        count = len(list(takewhile(_names_a_weapon, parts)))
        if not any(parts[:count]):
            raise Refusal("Name weapons that are on the sheet, as in `routine: bite, claw, claw`.")
        self.add(Routine(weapons=tuple(map(unquoted, repeated(parts[:count])))))
        self.add_lines(read(", ".join(parts[count:]), line.heading))

    def add_shape(self, shape: Shape, line: Line) -> None:
        game, answer = self._sheet.reader, self._answers.get(line.text, "")
        if answer.startswith(RENAMED):
            shape, answer = shape._replace(name=answer.removeprefix(RENAMED)), ""
        kind = Kind(answer) if answer else line.kind
        if kind is None or (shape.means and not answer):
            meant = game.kind_of(shape, line.heading, self._on_sheet | self._found)
            if isinstance(meant, Doubt):
                self.problems.append(Problem(line._replace(text=shape.text), doubt=meant))
                return
            kind = meant
        self.add(game.entry(shape, kind))

    def keep(self, entry: Entry) -> None:
        """One that the sheet has already, which gives way if it is also typed afresh."""
        self._kept.append(entry)
        self.add(entry)

    def add(self, entry: Entry) -> None:
        if isinstance(entry, Notes):
            self._notes.append(entry.text)
            return
        if isinstance(entry, Gear):
            entry = self._as_named_before(entry)
        earlier = self._found.get(entry.key)
        merged = _together(earlier, entry) if earlier else entry
        if merged is None and earlier:
            if not (earlier in self._kept or entry in self._kept):
                raise Refusal(
                    f"That is given twice; there is also {quote(self._written(earlier))}."
                )
            merged = entry if earlier in self._kept else earlier
        self._found[entry.key] = merged or entry

    def _written(self, entry: Entry) -> str:
        return self._sheet.written(entry)

    def _as_named_before(self, item: Gear) -> Gear:
        """`1 potion` and `potions x2` are of one supply."""
        if item.key in self._found or item.key in self._on_sheet or item.dice or not self._merging:
            return item
        for twin in plurals(item.name):
            known = self._on_sheet.get((Heading.GEAR, twin))
            if isinstance(known, Gear) and not known.dice and known.armor is None:
                return item.but(name=known.name)
        return item

    def _remove(self, line: Line) -> None:
        if not (self._on_sheet and self._merging):  # with nothing to remove, it is a bullet
            self.add_lines(read(line.text, line.heading))
            return
        name = self._sheet.reader.KNOWN.get(fold(line.text), line.text)
        entries = list(self._on_sheet.values())
        found = [e for e in entries if fold(name) in (e.key[1], fold(self._written(e)))]
        found = found or matching(name, {f"{e.key[1]} \0{e.heading}": e for e in entries})
        found = [e for e in found if e.heading is line.heading] or found
        if not found:
            advice = hint(name, [entry.name for entry in entries])
            raise Refusal(f"There is no {quote(name)} on the sheet to remove.{advice}")
        if len(found) > 1:
            choices = " or ".join(quote(f"{e.heading}: -{e.name}") for e in found[:4])
            raise Refusal(f"That could be more than one entry. Write {choices}.")
        self._removed.add(found[0].key)

    def reading(self) -> Reading:
        return Reading(Edit(tuple(self._entries()), frozenset(self._removed)), self.problems)

    def _entries(self) -> Iterator[Entry]:
        kept = {k: e for k, e in self._on_sheet.items() if self._merging and k not in self._removed}
        found = self._found if Routine(weapons=()).key in kept else _with_routine(self._found)
        for key, entry in found.items():
            old = kept.get(key)
            yield entry.over(old) if isinstance(entry, Gear) and isinstance(old, Gear) else entry
        had = self._sheet.notes if Notes(text="").key in kept else ""
        if added := [note for note in self._notes if note and note not in (had, *had.split("\n"))]:
            yield Notes(text="\n".join(filter(None, [had, *added])))


def _names_a_weapon(part: str) -> bool:
    return bool(re.fullmatch(QUOTED, part)) or not _VALUE.search(plain_keys(part))


def _with_routine(found: Mapping[Key, Entry]) -> Mapping[Key, Entry]:
    """`2 claws d6, bite d8` are three attacks, and not a stock of claws."""
    natural = [e for e in found.values() if isinstance(e, Gear) and e.dice]
    natural = [weapon for weapon in natural if is_natural_weapon(weapon.name)]
    attacks = sum(weapon.count for weapon in natural)
    if Routine(weapons=()).key in found or not len(natural) < attacks <= MAX_ROUTINE:
        return found
    routine = Routine(weapons=tuple(w.name for w in natural for _ in range(w.count)))
    return {**found, **{w.key: w.but(quantity=None) for w in natural}, routine.key: routine}


def _is_remark(text: str, known: Mapping[str, str]) -> bool:
    """Such as `Habitat: bogs`, which can only be a note."""
    label = re.match(r"([^\W\d][\w ]*): ?([^\W\d_]{2}.*)", text)
    return bool(label and fold(label[1]) not in known and not re.search("[0-9]", label[2]))


def _together(first: Entry, second: Entry) -> Entry | None:
    """Repeats of gear add up, but an item that is only described again is one. None: they clash."""
    if not (isinstance(first, Gear) and isinstance(second, Gear)):
        return first if first.but(name=second.name) == second else None
    merged = second.over(first)
    if first.over(second).but(name=first.name, quantity=None) != merged.but(quantity=None):
        return None
    counted = first.quantity is not None or second.quantity is not None
    alike = first.but(name="", quantity=None) == second.but(name="", quantity=None)
    if not alike or (merged.armor is not None and not counted):
        return merged
    return merged.but(quantity=within("A quantity", first.count + second.count, 0, MAX_QUANTITY))
