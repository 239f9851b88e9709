"""Turns lines into an edit, with the proposals that must be accepted before it is saved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from bot.rules.reading.choices import LEAVE_OUT, REMOVE, Context, advice, is_all_read, meaning
from bot.rules.reading.meanings import Proposed, Sure, entries_of, kind_of
from bot.rules.reading.parsing import HARM, ParsedEntry, parse_entry
from bot.rules.reading.stat_block import QUOTED, ROUTINE, Kind, Line, read, unquoted
from bot.rules.refusal import Refusal, within
from bot.rules.sheets.entries import (
    MAX_QUANTITY,
    MAX_ROUTINE,
    Detail,
    Edit,
    Entry,
    Gear,
    Heading,
    Key,
    Notes,
    Routine,
    named_among,
)
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.dice import AMOUNT, starts_with_an_amount
from bot.rules.text.lists import repeated
from bot.rules.text.names import fold, hint, matching
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import is_a_body_part, sounds_like_a_weapon
from bot.rules.text.wording import quote

MAX_LINES = 600
# These must agree with the rest of the sheet, so they are checked last.
_DEPENDENT = (Routine(weapons=()).key, (Heading.RATINGS, "aep"))


class Review(NamedTuple):
    """The choices that users have made about unsure entries."""

    choices: Mapping[str, str] = {}  # on this review, by the text that was typed
    earlier: Mapping[str, Kind] = {}  # from this server's earlier reviews, by folded name


UNREVIEWED = Review()


class Reading(NamedTuple):
    if_accepted: Edit
    proposals: Sequence[Proposed] = ()
    mistakes: Sequence[str] = ()  # errors for which there is nothing to propose

    @property
    def distinct(self) -> list[Proposed]:
        """Returns one proposal for each text, since a choice applies to all its repeats."""
        return list({proposal.text: proposal for proposal in self.proposals[::-1]}.values())[::-1]

    @property
    def choices(self) -> dict[str, str]:
        return {proposal.text: proposal.choice for proposal in self.distinct}

    def edit(self, accepted: Mapping[str, str] = {}) -> Edit | None:
        """Returns the edit, or None if there is a mistake or a proposal not in `accepted`."""
        settled = self.choices.items() <= accepted.items() and not self.mistakes
        return self.if_accepted if settled else None

    def kinds_to_remember(self, earlier: Mapping[str, Kind]) -> dict[str, Kind]:
        """Returns the kind of each entry that was reviewed now or earlier, by folded name."""
        reviewed = {e.key for p in self.proposals if p.choice != REMOVE for e in p.entries}
        return {
            fold(entry.name): kind_of(entry)
            for entry in self.if_accepted.entries
            if _has_a_kind(entry) and (entry.key in reviewed or fold(entry.name) in earlier)
        }


def with_choice(choices: Mapping[str, str], place: int, choice: str) -> dict[str, str]:
    return {text: choice if at == place else old for at, (text, old) in enumerate(choices.items())}


def read_lines(sheet: Sheet, lines: Sequence[Line], review: Review = UNREVIEWED) -> Reading:
    """Reads the lines as changes to `sheet`."""
    collector = EntryCollector(sheet, review)
    collector.add_lines(lines)
    return collector.reading()


class EntryCollector:
    """Gathers entries from wherever they come: text, a form or a row's cells."""

    def __init__(self, sheet: Sheet, review: Review = UNREVIEWED, *, merging: bool = True) -> None:
        self._sheet, self._game, self._review, self._merging = sheet, sheet.reader, review, merging
        self._on_sheet = {entry.key: entry for entry in sheet.entries(pools=False)}
        self._found: dict[Key, Entry] = {}
        self._typed: dict[Key, str] = {}
        self._removed: set[Key] = set()
        self._notes: list[str] = []
        self._kept: list[Entry] = []
        self._attacks: dict[Key, int] = {}
        self._choices = dict(review.choices)  # a choice applies to every repeat of its text
        self._lines = 0
        self._after_a_note = False
        self.proposals: list[Proposed] = []
        self.mistakes: list[str] = []

    def add_lines(self, lines: Sequence[Line]) -> None:
        self._lines = within("The number of entries", self._lines + len(lines), 0, MAX_LINES)
        context = self.context(lines)
        for line in _with_damage_joined(lines):
            try:
                self._add_line(line, context)
            except Refusal as no:
                self.keep_as_a_note(line, str(no))

    def context(self, lines: Sequence[Line] = ()) -> Context:
        entries, kinds = list((self._on_sheet | self._found).values()), dict[str, list[Kind]]()
        for entry in entries:
            if _has_a_kind(entry):
                kinds.setdefault(fold(entry.name), []).append(kind_of(entry))
        scored = fold(" ".join(line.text for line in lines))
        casts_with = [
            ability
            for ability in self._game.POWER_ABILITIES
            if fold(ability) in kinds or re.search(rf"{fold(ability)}?\W+[0-9]{{2}}", scored)
        ]
        names = self._game.KNOWN | {fold(e.name): e.name for e in entries if fold(e.name) in kinds}
        earlier = {name: [kind] for name, kind in self._review.earlier.items()}
        return Context(self._game, earlier | kinds, names, casts_with)

    def _add_line(self, line: Line, context: Context) -> None:
        text = line.text
        if line.heading is Heading.NOTES and line.far:
            self.keep_as_a_note(line, "Everything after `notes:` is a note, until a heading.")
        elif line.heading is Heading.NOTES:
            self.add(Notes(text=text))
        elif normalized(text).startswith("-") and not starts_with_an_amount(text[1:]):
            self._remove(line)
        elif label := re.match(ROUTINE, text, re.IGNORECASE):
            self._add_routine(line, text[label.end() :])
        elif isinstance(whole := self._game.whole_line(line), Entry):
            self.add(whole)
            self._after_a_note = isinstance(whole, Notes)
        else:
            casts = whole and (whole.means or context.casts_with)
            for parsed in (
                [whole] if whole and casts else parse_entry(text, self._game.KNOWN, context.kinds)
            ):
                chosen = self._choices.get(parsed.text)
                runs_on = line.after_comma and self._after_a_note and not parsed.has_value
                found = meaning(
                    self._with_known_dice(parsed),
                    line,
                    context,
                    chosen or (Kind.NOTE if runs_on else None),
                )
                self._take(found, parsed, line._replace(text=parsed.text))

    def _with_known_dice(self, parsed: ParsedEntry) -> ParsedEntry:
        """Fills in the dice of a weapon on the sheet, so that `mace hit +10` is enough."""
        if parsed.dice or parsed.number or not (parsed.has_weapon_facts and self._merging):
            return parsed
        weapon = named_among(self._sheet.weapons, parsed.name)
        return parsed._replace(name=weapon.name, dice=weapon.dice or "") if weapon else parsed

    def _take(self, found: Sure | Proposed, parsed: ParsedEntry, line: Line) -> None:
        try:
            for entry in found.entries:
                self.add(entry, line)
        except Refusal as no:
            self.keep_as_a_note(line, str(no))
            return
        self._after_a_note = [entry.heading for entry in found.entries] == [Heading.NOTES]
        if isinstance(found, Proposed):
            self.proposals.append(found)
            self._choices[found.text] = found.choice
        weapon = next((e for e in found.entries if isinstance(e, Gear) and e.is_weapon), None)
        if weapon and is_a_body_part(weapon.name) and not (parsed.quoted or weapon.rolled_with):
            self._attacks[weapon.key] = self._attacks.get(weapon.key, 0) + weapon.count

    def add_as(self, parsed: ParsedEntry, kind: Kind) -> None:
        """Adds a parsed entry whose kind is already known, as a cell's is from its column."""
        line = Line(None, parsed.text)
        try:
            entries = entries_of(parsed, kind, self._game)
        except Refusal as no:
            self.keep_as_a_note(line, str(no))
        else:
            unsure = Proposed(line.text, kind, entries, why=advice(parsed, self._game))
            self._take(Sure(entries) if is_all_read(parsed, entries) else unsure, parsed, line)

    def keep_as_a_note(self, line: Line, why: str) -> None:
        ways: dict[str, tuple[Entry, ...]] = {Kind.NOTE: (Notes(text=line.text),), LEAVE_OUT: ()}
        choice = LEAVE_OUT if self._review.choices.get(line.text) == LEAVE_OUT else Kind.NOTE
        self._notes += [line.text] if ways[choice] else []
        self.proposals.append(Proposed(line.text, choice, ways.pop(choice), ways, why))

    def _add_routine(self, line: Line, text: str) -> None:
        """Adds a routine, which ends before the first entry that has a value of its own."""
        parts = re.findall(rf"({QUOTED}|.+?)(?: ?[,/] ?| (?:and|then|&) |$)", text)
        named = list(takewhile(_names_a_weapon, parts))
        if not named:
            raise Refusal("Name weapons that are on the sheet, as in `routine: bite, claw, claw`.")
        weapons = [unquoted(name) for name in repeated(named)]
        # A namesake that is here, such as `sword #2`, is meant sooner than a sword that is away.
        numbered = {fold(w.own_name): w.name for w in self._sheet.weapons if w.own_name}
        weapons = [n if self._sheet.item(n) else numbered.get(fold(n), n) for n in weapons]
        self.add(Routine(weapons=tuple(weapons)), line)
        self.add_lines(read(", ".join(parts[len(named) :]), line.heading))

    def _remove(self, line: Line) -> None:
        """Handles `-name`. A partial match, such as `-silver` for a dagger, is only proposed."""
        typed = line.text[1:].strip()
        if not (self._on_sheet and self._merging):  # with nothing to remove, `-` is a bullet
            self.add_lines([line._replace(text=typed)] if typed else [])
            return
        name, entries = self._sheet.proper_name(unquoted(typed)), list(self._on_sheet.values())
        exact = [
            e
            for e in entries
            if {fold(name), fold(typed)} & {e.key[1], fold(self._sheet.written(e))}
        ]
        exact = exact or list(filter(None, [self._sheet.item(name)]))
        found = exact or matching(name, {f"{e.key[1]} \0{e.heading}": e for e in entries})
        found = [e for e in found if e.heading is line.heading] or found
        if len(found) > 1:
            ways = " or ".join(quote(f"{e.heading}: -{e.name}") for e in found[:4])
            self.mistakes.append(f"{quote(line.text)} could be more than one entry. Write {ways}.")
        elif not found:
            why = f"There is no {quote(name)} on the sheet to remove."
            why += hint(name, [entry.name for entry in entries])
            if self._lines == 1:
                self.mistakes.append(why)
            else:
                self.proposals.append(Proposed(line.text, LEAVE_OUT, (), why=why))
        elif self._review.choices.get(line.text) == LEAVE_OUT:
            self.proposals.append(Proposed(line.text, LEAVE_OUT, (), {REMOVE: (found[0],)}))
        else:
            self._removed.add(found[0].key)
            if not exact:
                self.proposals.append(Proposed(line.text, REMOVE, (found[0],), {LEAVE_OUT: ()}))

    def keep(self, entry: Entry) -> None:
        """Adds an entry that the sheet already has. A newly typed one of its name overrides it."""
        self._kept.append(entry)
        self.add(entry)

    def add(self, entry: Entry, line: Line | None = None) -> None:
        if isinstance(entry, Notes):
            runs_on = line and line.after_comma and self._after_a_note and self._notes
            self._notes.append(f"{self._notes.pop()}, {entry.text}" if runs_on else entry.text)
            return
        if (
            isinstance(entry, Gear)
            and entry not in self._kept
            and not (line and line.text[0] == '"')
        ):
            entry = self._in_its_stack(entry)
        earlier = self._found.get(entry.key)
        merged = _together(earlier, entry) if earlier else entry
        if merged is None and earlier:
            if not (earlier in self._kept or entry in self._kept):
                raise Refusal(f"It is listed twice, also as {quote(self._sheet.written(earlier))}.")
            merged = entry if earlier in self._kept else earlier
        self._found[entry.key] = merged or entry
        self._typed[entry.key] = line.text if line else self._sheet.written(entry)

    def _in_its_stack(self, item: Gear) -> Gear:
        """Renames a supply to match one already there: `potion` to `potions`, or `gp` to `gold`."""
        if kind_of(item) is not Kind.SUPPLY:
            return item
        entries = ((self._on_sheet if self._merging else {}) | self._found).values()
        same = named_among([e for e in entries if isinstance(e, Gear)], item.name)
        return item.but(name=same.name) if same and kind_of(same) is Kind.SUPPLY else item

    def reading(self) -> Reading:
        base = self._sheet.but(routine=())
        if not self._merging:
            base = base.blank().but(absent=base.absent)
        for key in filter(self._found.__contains__, _DEPENDENT):
            entries = tuple(e for e in self._entries() if e.key == key or e.key not in _DEPENDENT)
            try:
                base.made_of(
                    Edit(entries, frozenset(self._removed)).over(base.entries(pools=False))
                )
            except Refusal as no:
                if self._found.pop(key) in self._kept:
                    self.mistakes.append(str(no))
                else:
                    self.proposals = [p for p in self.proposals if p.text != self._typed[key]]
                    self.keep_as_a_note(Line(None, self._typed[key]), str(no))
        edit = Edit(tuple(self._entries()), frozenset(self._removed))
        return Reading(edit, self.proposals, self.mistakes)

    def _entries(self) -> Iterator[Entry]:
        kept = {k: e for k, e in self._on_sheet.items() if self._merging and k not in self._removed}
        for key, entry in (self._found | self._natural_routine(kept)).items():
            old = kept.get(key)
            yield entry.over(old) if isinstance(entry, Gear) and isinstance(old, Gear) else entry
        had = self._sheet.notes if Notes(text="").key in kept else ""
        if added := [note for note in self._notes if note and note not in (had, *had.split("\n"))]:
            yield Notes(text="\n".join(filter(None, [had, *added])))

    def _natural_routine(self, kept: Mapping[Key, Entry]) -> dict[Key, Entry]:
        """Makes a routine of counted body parts: `2 claws d6, bite d8` is three attacks."""
        weapons = [w for key in self._attacks if isinstance(w := self._found.get(key), Gear)]
        routine = Routine(weapons=tuple(w.name for w in weapons for _ in range(min(w.count, 99))))
        given = routine.key in kept or routine.key in self._found
        if given or not len(weapons) < len(routine.weapons) <= MAX_ROUTINE:
            return {}
        return {entry.key: entry for entry in (*(w.but(quantity=None) for w in weapons), routine)}


def _with_damage_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """Joins a weapon to the damage that follows it, as in `Bite 55%, damage 1d6`."""
    before: Line | None = None
    for line in lines:
        damage = re.match(rf"(?i){HARM}:? {AMOUNT}", line.text) and line.after_comma
        armed = before and (
            sounds_like_a_weapon(before.text) or before.kind is Kind.WEAPON or "%" in before.text
        )
        if (
            before
            and damage
            and armed
            and not re.search(r"(?i)^(?:weapons?|hit|evade)\b|d[0-9]", before.text)
        ):
            before = before._replace(text=f"{before.text}, {line.text}")
            continue
        if before:
            yield before
        before = line
    yield from filter(None, [before])


def _has_a_kind(entry: Entry) -> bool:
    return not isinstance(entry, Notes | Routine | Detail)


def _names_a_weapon(part: str) -> bool:
    return bool(re.fullmatch(QUOTED, part)) or not re.search(rf" \(?{AMOUNT}", normalized(part))


def _together(first: Entry, second: Entry) -> Entry | None:
    """Merges two entries of one name, adding up repeated gear. Returns None if they clash."""
    if not (isinstance(first, Gear) and isinstance(second, Gear)):
        return first if first.but(name=second.name) == second else None
    if first.rolled_with or second.rolled_with:
        return None
    merged = second.over(first)
    if first.over(second).but(name=first.name, quantity=None) != merged.but(quantity=None):
        return None
    counted = first.quantity is not None or second.quantity is not None
    alike = first.but(name="", quantity=None) == second.but(name="", quantity=None)
    if not alike or (merged.armor is not None and not counted):
        return merged
    return merged.but(quantity=within("A quantity", first.count + second.count, 0, MAX_QUANTITY))
