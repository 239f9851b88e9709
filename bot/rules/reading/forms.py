"""Converts a sheet to the boxes of a form, and back."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.rules.reading.meanings import Proposed
from bot.rules.reading.reader import UNREVIEWED, EntryCollector, Reading, Review
from bot.rules.reading.stat_block import Kind, read
from bot.rules.reading.writing import readable
from bot.rules.refusal import at_most
from bot.rules.sheets.entries import Edit, Entry, Heading, Notes, difference
from bot.rules.sheets.sheet import MAX_BOX, Sheet

S = TypeVar("S", bound=Sheet)


def read_form(shown: Sheet, boxes: Mapping[Heading, str], review: Review = UNREVIEWED) -> Reading:
    """Reads the boxes as changes to the sheet `shown`. Unchanged rows are not parsed again."""
    before = shown.entries(pools=False)
    shown_rows = {(entry.heading, shown.written(entry)): entry for entry in before}
    collector = EntryCollector(shown, review, merging=False)
    for heading, text in boxes.items():
        changed_rows: list[str] = []
        for row in [text] if heading is Heading.NOTES else text.splitlines():
            unchanged = shown_rows.pop((heading, row.strip()), None)
            if unchanged:
                collector.add_lines(read("\n".join(changed_rows), heading))
                collector.keep(unchanged)
                changed_rows = []
            else:
                changed_rows.append(row)
        collector.add_lines(read("\n".join(changed_rows), heading))
    reading = collector.reading()
    after = reading.if_accepted.over(entries=())  # the boxes replace all that was shown
    return reading._replace(if_accepted=difference(before, after))


def as_form(sheet: S, reading: Reading) -> tuple[S, dict[Heading, str]]:
    """Returns the part of the sheet that fits in the boxes, and the boxes as it would be saved.

    What could not be read is left as it was typed, in a box where it will be read again.
    """
    as_notes = [p for p in reading.distinct if p.choice == Kind.NOTE]
    unread = [p for p in as_notes if p.why and "\n" not in p.text]
    before = sheet.entries(pools=False)
    after = reading.if_accepted.over(before)
    boxes = {}
    left_out = set()
    for heading in sheet.words.headings:
        entries = [entry for entry in after if entry.heading is heading]
        rows = {entry.key: _row(entry, sheet, before, unread) for entry in entries}
        typed = [proposal.text for proposal in unread if _box_of(proposal, sheet) is heading]
        # An overfull box leaves out its last unchanged rows.
        unchanged = [entry for entry in entries if entry in before]
        while unchanged and len("\n".join([*rows.values(), *typed])) > MAX_BOX:
            last = unchanged.pop()
            del rows[last.key]
            left_out.add(last.key)
        boxes[heading] = "\n".join([*rows.values(), *typed])
    return sheet.edited(Edit(removed=frozenset(left_out))), boxes


def _row(entry: Entry, sheet: Sheet, before: Sequence[Entry], unread: Sequence[Proposed]) -> str:
    """Returns the entry's text in a form. `before` holds the sheet's own entries."""
    if isinstance(entry, Notes):
        # Unread text was kept as a note, but the form shows it in the box where it was typed.
        typed = {proposal.text for proposal in unread}
        return "\n".join(note for note in sheet.written(entry).split("\n") if note not in typed)
    # Only a changed row is read again, and so only it may need quotes.
    return sheet.written(entry) if entry in before else readable(entry, sheet)


def require_room(boxes: Mapping[Heading, str]) -> None:
    """Refuses a reading that a form would cut short."""
    for heading, text in boxes.items():
        at_most(f"A form's box for {heading}", text, MAX_BOX)


def _box_of(unread: Proposed, sheet: Sheet) -> Heading:
    """Returns the box that it was typed in, unless that is notes, where it would not be read."""
    if unread.under in sheet.words.headings and unread.under is not Heading.NOTES:
        return unread.under
    return Heading.RATINGS
