"""Converts a sheet to the boxes of a form, and back."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.rules.reading.meanings import Proposed
from bot.rules.reading.reader import UNREVIEWED, EntryCollector, Reading, Review
from bot.rules.reading.stat_block import Kind, split_into_lines
from bot.rules.reading.writing import written_to_read_back
from bot.rules.refusal import require_short
from bot.rules.sheets.entries import Edit, Entry, Gear, Heading, Key, Notes, difference
from bot.rules.sheets.sheet import MAX_BOX, Sheet

S = TypeVar("S", bound=Sheet)


def read_form(shown: Sheet, boxes: Mapping[Heading, str], review: Review = UNREVIEWED) -> Reading:
    """Reads the boxes as changes to the sheet `shown`. Unchanged rows are not parsed again."""
    # A form shows `Health 60`, not `Health 48/60`.
    shown_entries = shown.entries(current_values=False)
    shown_rows = {(entry.heading, shown.written(entry)): entry for entry in shown_entries}
    collector = EntryCollector(shown, review, merging=False)
    for heading, text in boxes.items():
        _read_box(collector, heading, text, shown_rows)

    # The collector has every row as an addition. Keep only what differs from what was shown.
    whole_form = collector.reading()
    old_gear = {item.name: item for item in shown.gear}
    submitted = [_with_its_own_name(e, old_gear) for e in whole_form.proposed_edit.applied_to([])]
    return whole_form._replace(proposed_edit=difference(shown_entries, submitted))


def _with_its_own_name(entry: Entry, old_gear: Mapping[str, Gear]) -> Entry:
    """Lets a retyped `potion #2` stack with potions again. Its text alone does not say to."""
    if isinstance(entry, Gear) and (old := old_gear.get(entry.name)):
        return entry.but(own_name=old.own_name)
    return entry


def _read_box(
    collector: EntryCollector,
    heading: Heading,
    text: str,
    shown_rows: dict[tuple[Heading, str], Entry],
) -> None:
    """Adds a box's rows to `collector`, in order. Only the new or edited rows are parsed.

    `shown_rows` maps the (heading, text) of each row that the form opened with to that row's entry.
    Consecutive new or edited rows are parsed together, as one text.
    """
    rows = [text] if heading is Heading.NOTES else text.splitlines()
    typed_rows: list[str] = []
    for row in rows:
        if unchanged := shown_rows.pop((heading, row.strip()), None):
            collector.add_lines(split_into_lines("\n".join(typed_rows), heading))
            typed_rows = []
            collector.add_unchanged_row(unchanged)
        else:
            typed_rows.append(row)
    collector.add_lines(split_into_lines("\n".join(typed_rows), heading))


def as_form(sheet: S, reading: Reading) -> tuple[S, dict[Heading, str]]:
    """Returns a baseline to compare the submitted form with, and the text of each of its boxes.

    The boxes show the sheet as `reading` would change it. The baseline is `sheet` without any
    entries that did not fit in a box, so that their absence does not delete them.
    """
    on_sheet = sheet.entries(current_values=False)
    edited = reading.proposed_edit.applied_to(on_sheet)
    unreadable = _unreadable_rows(reading)
    boxes = {}
    left_out: set[Key] = set()
    for heading in sheet.words.headings:
        entries = [entry for entry in edited if entry.heading is heading]
        rows = {entry.key: _row(entry, sheet, on_sheet, unreadable) for entry in entries}
        rows_to_correct = [row.text for row in unreadable if _box_of(row, sheet) is heading]
        unchanged_keys = [entry.key for entry in entries if entry in on_sheet]
        boxes[heading], overflow = _box(rows, rows_to_correct, may_be_left_out=unchanged_keys)
        left_out.update(overflow)
    return sheet.edited(Edit(removed=frozenset(left_out))), boxes


def _box(
    rows: dict[Key, str], extra_rows: Sequence[str], may_be_left_out: Sequence[Key]
) -> tuple[str, list[Key]]:
    """Returns a box's text, and the keys of the rows that were left out to make it fit.

    The text is `rows` and then `extra_rows`. While it is too long, the last row that
    `may_be_left_out` is dropped.
    """
    left_out = []
    for key in reversed(may_be_left_out):
        if len("\n".join([*rows.values(), *extra_rows])) <= MAX_BOX:
            break
        del rows[key]
        left_out.append(key)
    return "\n".join([*rows.values(), *extra_rows]), left_out


def _unreadable_rows(reading: Reading) -> list[Proposed]:
    """Returns the rows that became notes only because they could not be read."""
    notes = [proposal for proposal in reading.distinct_proposals if proposal.choice == Kind.NOTE]
    # A note has a warning only if something went wrong. One of several lines was not a single row.
    return [note for note in notes if note.warning and "\n" not in note.text]


def _row(
    entry: Entry, sheet: Sheet, on_sheet: Sequence[Entry], unreadable: Sequence[Proposed]
) -> str:
    """Returns the entry's text in a form. An entry that is not in `on_sheet` is new or changed."""
    if isinstance(entry, Notes):
        # A row that could not be parsed became a note, but the form shows it where it was typed.
        shown_elsewhere = {proposal.text for proposal in unreadable}
        notes = sheet.written(entry).split("\n")
        return "\n".join(note for note in notes if note not in shown_elsewhere)
    # Only a changed row is parsed when the form comes back, so only it may need quotes.
    return sheet.written(entry) if entry in on_sheet else written_to_read_back(entry, sheet)


def require_boxes_fit(boxes: Mapping[Heading, str]) -> None:
    """Refuses a reading that a form would cut short."""
    for heading, text in boxes.items():
        require_short(f"A form's box for {heading}", text, MAX_BOX)


def _box_of(unreadable: Proposed, sheet: Sheet) -> Heading:
    """Returns the box in which the user can correct a row that could not be parsed.

    That is never the box for notes, since text in that box is not parsed.
    """
    typed_under = unreadable.under
    if typed_under in sheet.words.headings and typed_under is not Heading.NOTES:
        return typed_under
    return Heading.RATINGS
