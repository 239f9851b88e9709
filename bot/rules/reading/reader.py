"""Turns lines into an edit, with the proposals that must be accepted before it is saved."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from bot.rules.reading.building import entries_of
from bot.rules.reading.choices import LEAVE_OUT, REMOVE, Context, advice, is_all_read, meaning
from bot.rules.reading.gathering import Gathered
from bot.rules.reading.meanings import Proposed, Sure, kind_of
from bot.rules.reading.parsed import ParsedEntry
from bot.rules.reading.parsing import parse_entry
from bot.rules.reading.stat_block import QUOTED, ROUTINE, Kind, Line, split_into_lines, unquoted
from bot.rules.refusal import Refusal, require_within
from bot.rules.sheets.entries import (
    ROUTINE_KEY,
    Detail,
    Edit,
    Entry,
    Heading,
    Key,
    Notes,
    Routine,
    named_among,
)
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.dice import AMOUNT, starts_with_an_amount
from bot.rules.text.lists import with_counts_written_out
from bot.rules.text.names import fold, hint, matching
from bot.rules.text.normalize import normalized
from bot.rules.text.wording import quote

MAX_LINES = 600
# These must agree with the rest of the sheet, so they are checked last.
_ROUTINE_AND_AEPS = (ROUTINE_KEY, (Heading.RATINGS, "aep"))


class Review(NamedTuple):
    """The choices that users have made about unsure entries."""

    choices: Mapping[str, str] = {}  # on this review, by the text that was typed
    remembered_kinds: Mapping[str, Kind] = {}  # from this server's earlier reviews, by folded name


UNREVIEWED = Review()


class Reading(NamedTuple):
    proposed_edit: Edit
    proposals: Sequence[Proposed]
    mistakes: Sequence[str]  # errors for which there is nothing to propose

    @property
    def distinct_proposals(self) -> list[Proposed]:
        """Returns one proposal for each text, since a choice applies to all its repeats."""
        by_text: dict[str, Proposed] = {}
        for proposal in self.proposals:
            by_text.setdefault(proposal.text, proposal)
        return list(by_text.values())

    @property
    def choices(self) -> dict[str, str]:
        return {proposal.text: proposal.choice for proposal in self.distinct_proposals}

    def is_settled(self, accepted: Mapping[str, str]) -> bool:
        """Returns whether it has no mistake, and every guess is among the `accepted` choices."""
        all_accepted = all(accepted.get(text) == choice for text, choice in self.choices.items())
        return all_accepted and not self.mistakes

    def edit_if_settled(self, accepted: Mapping[str, str] = {}) -> Edit | None:
        """Returns the edit, or None while it has a mistake or a guess that is not `accepted`."""
        return self.proposed_edit if self.is_settled(accepted) else None

    def with_mistake(self, mistake: str) -> "Reading":
        if mistake in self.mistakes:
            return self
        return self._replace(mistakes=[*self.mistakes, mistake])

    def kinds_to_remember(self, earlier: Mapping[str, Kind]) -> dict[str, Kind]:
        """Returns the kinds that the server should remember for later reviews, by folded name.

        It covers each entry of this edit that was reviewed, or whose name is already in `earlier`.
        """
        reviewed: set[Key] = set()
        for proposal in self.proposals:
            if proposal.choice != REMOVE:  # a removal says nothing of an entry's kind
                reviewed.update(entry.key for entry in proposal.entries)
        return {
            fold(entry.name): kind_of(entry)
            for entry in self.proposed_edit.entries
            if _has_a_kind(entry) and (entry.key in reviewed or fold(entry.name) in earlier)
        }


def with_choice(choices: Mapping[str, str], place: int, choice: str) -> dict[str, str]:
    """Returns a copy of `choices` with the value at index `place` changed, if there is one.

    `{"axe 4": "armor"}` with place 0 and the choice `note` gives `{"axe 4": "note"}`.
    """
    changed = dict(choices)
    if place < len(choices):
        text = list(choices)[place]
        changed[text] = choice
    return changed


def read_lines(sheet: Sheet, lines: Sequence[Line], review: Review = UNREVIEWED) -> Reading:
    """Reads the lines as changes to `sheet`."""
    collector = EntryCollector(sheet, review)
    collector.add_lines(lines)
    return collector.reading()


class EntryCollector:
    """Reads entries from wherever they come: text, a form or a row's cells."""

    def __init__(self, sheet: Sheet, review: Review, *, merging: bool = True) -> None:
        """Without `merging`, what is read replaces the sheet's entries, as in a form."""
        self._sheet, self._review = sheet, review
        self._on_sheet = {entry.key: entry for entry in sheet.entries(current_values=False)}
        self._gathered = Gathered(sheet, self._on_sheet if merging else {})
        self._text_by_key: dict[Key, str] = {}  # the text that each entry was read from
        self._line_count = 0
        self._last_entry_is_a_note = False
        self._proposals: list[Proposed] = []
        self._mistakes: list[str] = []

    def add_lines(self, lines: Sequence[Line]) -> None:
        """Reads each line and adds its entries. A line that cannot be read is kept as a note."""
        line_count = self._line_count + len(lines)
        self._line_count = require_within("The number of entries", line_count, 0, MAX_LINES)
        context = self.context(lines)
        for line in lines:
            try:
                self._add_line(line, context)
            except Refusal as refusal:
                self.keep_as_a_note(line, str(refusal))

    def context(self, lines: Sequence[Line] = ()) -> Context:
        """Returns the clues for reading `lines`, such as that the sheet's `mace` is a weapon."""
        game = self._sheet.reader
        kinds_by_name: dict[str, list[Kind]] = {}
        spellings = dict(game.OFFICIAL_NAMES)
        for entry in filter(_has_a_kind, (self._on_sheet | self._gathered.found).values()):
            kinds_by_name.setdefault(fold(entry.name), []).append(kind_of(entry))
            spellings[fold(entry.name)] = entry.name
        casting_abilities = [
            ability
            for ability in game.POWER_ABILITIES
            if fold(ability) in kinds_by_name or _gives_a_score_to(ability, lines)
        ]
        return Context(
            game, kinds_by_name, self._review.remembered_kinds, spellings, casting_abilities
        )

    def _add_line(self, line: Line, context: Context) -> None:
        """Adds a line as notes, a removal, a routine or ordinary entries."""
        text = line.text
        if line.heading is Heading.NOTES:
            if line.list_may_have_ended:  # a row such as `Dark Lore 40%` may be meant as an entry
                self.keep_as_a_note(line, "Everything after `notes:` is a note, until a heading.")
            else:
                self.add(Notes(text=text))
        elif normalized(text).startswith("-") and not starts_with_an_amount(text[1:]):
            self._read_removal(line)  # `-sword` is a removal, but `-5 gp` is not
        elif label := re.match(ROUTINE, text, re.IGNORECASE):
            self._add_routine(line, text[label.end() :])
        else:
            self._add_entries_in(line, context)

    def _add_entries_in(self, line: Line, context: Context) -> None:
        """Adds a line by the game's own syntax if it has any, or else as ordinary entries."""
        match context.game.read_own_syntax(line):
            case Entry() as finished_entry:  # such as a Lejendary Knack or Rank
                self.add(finished_entry)
            # `Fire Lance grade VII` is labelled as a Power. A bare `Fire Lance VII` is taken for
            # one only if the character can cast.
            case ParsedEntry() as power if power.label == "power" or context.casting_abilities:
                self._add_parsed(self._with_its_known_ability(power), line, context)
            case _:
                for parsed in parse_entry(
                    line.text, context.game.OFFICIAL_NAMES, context.kinds_on_sheet
                ):
                    as_a_power = self._as_a_known_power(parsed, line, context)
                    self._add_parsed(as_a_power or self._with_known_dice(parsed), line, context)

    def _add_parsed(self, parsed: ParsedEntry, line: Line, context: Context) -> None:
        """Adds `parsed` as the kind that was chosen for its text, or else works out its kind."""
        # If the same text came earlier, it gets the same choice. Or the user may have picked one.
        choices_so_far = {proposal.text: proposal.choice for proposal in self._proposals}
        chosen = choices_so_far.get(parsed.text) or self._review.choices.get(parsed.text)
        continues_a_note = line.after_comma and self._last_entry_is_a_note and not parsed.has_value
        if continues_a_note and not chosen:  # such as `dogs` in `Quirk: fears cats, dogs`
            chosen = Kind.NOTE
        self._add_meaning(meaning(parsed, line, context, chosen), parsed)

    def _with_its_known_ability(self, parsed: ParsedEntry) -> ParsedEntry:
        """Completes `Mend III` with the Ability that the sheet's Mend is cast with."""
        known = self._sheet.power_facts(parsed.name)
        if known and not parsed.power.ability:
            return parsed._replace(power=parsed.power._replace(ability=known.ability))
        return parsed

    def _as_a_known_power(
        self, parsed: ParsedEntry, line: Line, context: Context
    ) -> ParsedEntry | None:
        """Fills in the Ability and Grade of a Power on the sheet, so that `Mend 2d10` is enough.

        Returns None if the entry does not surely mean such a Power.
        """
        power = self._sheet.power_facts(parsed.name)
        if power is None or not parsed.dice or line.heading is Heading.GEAR:
            return None
        if self._sheet.item(parsed.name) and line.heading is not Heading.POWERS:
            return None  # the gear of that name may be meant
        name = context.spellings[fold(parsed.name)]  # as the sheet spells it
        # A typed `heals` or `harms` moves from the entry to the Power's own facts.
        marked_power = power._replace(marks=parsed.marks)
        return parsed._replace(name=name, label="power", power=marked_power, typed_mark="")

    def _with_known_dice(self, parsed: ParsedEntry) -> ParsedEntry:
        """Fills in the dice of a weapon on the sheet, so that `mace hit +10` is enough."""
        if parsed.dice or parsed.number or not parsed.has_weapon_facts:
            return parsed
        weapon = named_among(self._sheet.weapons, parsed.name)
        # `existing` is empty for a form, whose row replaces the old weapon, dice and all.
        if weapon and weapon.key in self._gathered.existing:
            return parsed._replace(name=weapon.name, dice=weapon.dice or "")
        return parsed

    def _add_meaning(self, meant: Sure | Proposed, parsed: ParsedEntry) -> None:
        """Adds the entries that `parsed` was read as. If one clashes, its text becomes a note."""
        keys = [entry.key for entry in meant.entries]
        if parsed.quoted:  # a quoted `"potion"` is not merged into the sheet's `potions`
            self._gathered.quoted.update(keys)
        try:
            for entry in meant.entries:
                self.add(entry, parsed.text)  # refuses one that clashes with an earlier entry
        except Refusal as refusal:
            self.keep_as_a_note(Line(None, parsed.text), str(refusal))
            return
        if isinstance(meant, Proposed):
            self._proposals.append(meant)
            self._gathered.guessed.update(keys)  # a guessed weapon is not made the usual one

    def add_as(self, parsed: ParsedEntry, kind: Kind) -> None:
        """Adds a parsed entry whose kind is already known, as from a spreadsheet's column."""
        game = self._sheet.reader
        try:
            entries = entries_of(parsed, kind, game)
        except Refusal as refusal:
            self.keep_as_a_note(Line(None, parsed.text), str(refusal))
            return
        if is_all_read(parsed, entries):
            self._add_meaning(Sure(entries), parsed)
        else:  # something was guessed, rounded or left over, so the user must confirm it
            self._add_meaning(
                Proposed(parsed.text, kind, entries, warning=advice(parsed, game)), parsed
            )

    def keep_as_a_note(self, line: Line, why: str) -> None:
        """Proposes to keep an unreadable line as a note, unless the user chose to leave it out."""
        note = (Notes(text=line.text),)
        if self._review.choices.get(line.text) == LEAVE_OUT:
            self._proposals.append(
                Proposed(
                    line.text, LEAVE_OUT, entries=(), other_choices={Kind.NOTE: note}, warning=why
                )
            )
        else:
            self._proposals.append(
                Proposed(
                    line.text,
                    Kind.NOTE,
                    entries=note,
                    other_choices={LEAVE_OUT: ()},
                    warning=why,
                    under=line.heading,
                )
            )
            self.add(*note)

    def _add_routine(self, line: Line, text: str) -> None:
        """Adds the routine that `text` begins with, and reads the rest as other entries.

        `bite, claw x2, armor 4` gives the routine `bite, claw, claw` and the entry `armor 4`.
        """
        # Splits `bite, claw and claw` or `bite/claw then tail`.
        parts = re.findall(rf"({QUOTED}|.+?)(?: ?[,/] ?| (?:and|then|&) |$)", text)
        named = list(takewhile(_names_a_weapon, parts))
        if not named:
            raise Refusal("Name weapons that are on the sheet, as in `routine: bite, claw, claw`.")
        weapons = tuple(
            self._name_on_sheet(unquoted(name)) for name in with_counts_written_out(named)
        )
        self.add(Routine(weapons=weapons), line.text)
        after_the_routine = ", ".join(parts[len(named) :])
        self.add_lines(split_into_lines(after_the_routine, line.heading))

    def _name_on_sheet(self, name: str) -> str:
        """Returns `sword #2` for `sword` if the sheet has only the numbered one, or else `name`."""
        if self._sheet.item(name):
            return name
        # Only a numbered item has an `own_name`, which is its name without the number.
        by_unnumbered_name = {fold(w.own_name): w.name for w in self._sheet.weapons if w.own_name}
        return by_unnumbered_name.get(fold(name), name)

    def _read_removal(self, line: Line) -> None:
        """Handles `-name`. A partial match, as `-silver` for `silver dagger`, is only proposed."""
        typed = line.text[1:].strip()
        if not self._gathered.existing:  # with nothing to remove, `-` is a bullet
            if typed:
                self.add_lines([line._replace(text=typed)])
            return
        name = self._sheet.proper_name(unquoted(typed))  # `dex` gives `Dexterity`
        exact_matches = self._entries_named_exactly(name, typed)
        matches = exact_matches or self._entries_named_roughly(name)
        # A heading, as in `gear: -shield`, picks among entries that share the name.
        matches = [entry for entry in matches if entry.heading is line.heading] or matches
        if not matches:
            self._report_nothing_to_remove(line, name)
        elif len(matches) == 1:
            self._remove_entry(matches[0], line.text, is_sure=bool(exact_matches))
        else:
            ways = " or ".join(quote(f"{entry.heading}: -{entry.name}") for entry in matches[:4])
            self._mistakes.append(f"{quote(line.text)} could be more than one entry. Write {ways}.")

    def _remove_entry(self, entry: Entry, typed: str, *, is_sure: bool) -> None:
        """Removes the entry that `typed`, such as `-sword`, names. If unsure, a review will ask."""
        if self._review.choices.get(typed) == LEAVE_OUT:  # in a review, the user said not to
            self._proposals.append(Proposed(typed, LEAVE_OUT, (), other_choices={REMOVE: (entry,)}))
            return
        self._gathered.removed.add(entry.key)
        if not is_sure:
            self._proposals.append(Proposed(typed, REMOVE, (entry,), other_choices={LEAVE_OUT: ()}))

    def _entries_named_roughly(self, name: str) -> list[Entry]:
        """Returns the entries that `name` may be short for."""
        entries = self._gathered.existing.values()
        # `matching` picks values by their keys. The values are names, as two entries can share one.
        names = matching(name, {fold(entry.name): fold(entry.name) for entry in entries})
        return [entry for entry in entries if fold(entry.name) in names]

    def _report_nothing_to_remove(self, line: Line, name: str) -> None:
        why = f"There is no {quote(name)} on the sheet to remove."
        why += hint(name, [entry.name for entry in self._gathered.existing.values()])
        if self._line_count == 1:  # there is nothing else to save
            self._mistakes.append(why)
        else:
            self._proposals.append(Proposed(line.text, LEAVE_OUT, (), warning=why))

    def _entries_named_exactly(self, proper_name: str, typed: str) -> list[Entry]:
        """Returns the entries that either spelling gives in full, as `axe` or as `axe d8`."""
        spellings = {fold(proper_name), fold(typed)}
        found = [
            entry
            for entry in self._gathered.existing.values()
            if fold(entry.name) in spellings or fold(self._sheet.written(entry)) in spellings
        ]
        if found:
            return found
        item = self._sheet.item(proper_name)  # this finds `arrows` by `arrow`, and `gold` by `gp`
        return [item] if item else []

    def add_unchanged_row(self, entry: Entry) -> None:
        """Adds a form's row that was left as it was. A newly typed one of its name overrides it."""
        self._gathered.unchanged_rows.append(entry)
        self.add(entry, self._text_by_key.get(entry.key, ""))

    def add(self, entry: Entry, typed: str = "") -> None:
        """Adds an entry, or refuses one that clashes. `typed` is the text that it was read from."""
        self._gathered.add(entry)
        self._last_entry_is_a_note = isinstance(entry, Notes)
        self._text_by_key[entry.key] = typed or self._sheet.written(entry)

    def reading(self) -> Reading:
        """Returns all that was read.

        A routine or AEPs that the sheet would refuse, given its other entries, are set aside first.
        """
        for key in _ROUTINE_AND_AEPS:
            if key in self._gathered.found and (why := self._why_the_sheet_refuses(key)):
                self._set_aside(key, why)
        return Reading(self._gathered.edit(), self._proposals, self._mistakes)

    def _set_aside(self, key: Key, why: str) -> None:
        """Takes out an entry that does not fit the sheet. A newly typed entry becomes a note."""
        misfit = self._gathered.found.pop(key)
        if misfit in self._gathered.unchanged_rows:
            # A change to another row broke this one, as when a routine's weapon is deleted.
            self._mistakes.append(why)
        else:
            typed = self._text_by_key[key]
            # The note replaces any earlier proposal for the same text.
            self._proposals = [proposal for proposal in self._proposals if proposal.text != typed]
            self.keep_as_a_note(Line(None, typed), why)
            for row in self._gathered.unchanged_rows:
                if row.key == key:  # the form's old row, which it would have replaced, stays
                    self._gathered.add(row)

    def _why_the_sheet_refuses(self, key: Key) -> str:
        """Returns why the finished sheet would refuse the entry under `key`, or "" if it would not.

        `key` is the routine's key or the AEPs'. A routine must name weapons that the sheet has, and
        Speed limits the AEPs.
        """
        entries = self._gathered.edit().applied_to(self._gathered.existing.values())
        # Try the routine without the AEPs, or the reverse, so that a refusal is about `key` alone.
        (key_to_leave_out,) = set(_ROUTINE_AND_AEPS) - {key}
        try:
            self._sheet.with_entries([entry for entry in entries if entry.key != key_to_leave_out])
        except Refusal as refusal:
            return str(refusal)
        return ""


def _gives_a_score_to(ability: str, lines: Sequence[Line]) -> bool:
    """Returns whether the lines have the Ability's name and then a score, as in `theurgy 55`."""
    text = fold(" ".join(line.text for line in lines))
    # The `?` makes the name's last letter optional, so `psychogenic 55` counts for Psychogenics.
    return bool(re.search(rf"{fold(ability)}?\W+[0-9]{{2}}", text))


def _has_a_kind(entry: Entry) -> bool:
    """Returns whether a review can offer other kinds for the entry, such as weapon or supply."""
    return not isinstance(entry, Notes | Routine | Detail)


def _names_a_weapon(part: str) -> bool:
    """Returns whether a part of a routine is a name alone, with no number or dice after it."""
    return bool(re.fullmatch(QUOTED, part)) or not re.search(rf" \(?{AMOUNT}", normalized(part))
