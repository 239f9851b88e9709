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
    """Returns the sheet less any entries that do not fit in a form, and each box's text.

    The boxes include the changes in `reading`. Text that could not be read is left as typed.
    """
    as_notes = [p for p in reading.distinct if p.choice == Kind.NOTE]
    # A note with a `why` is text that failed to parse as an entry.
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


def _row(entry: Entry, sheet: Sheet, on_sheet: Sequence[Entry], unread: Sequence[Proposed]) -> str:
    """Returns the entry's text in a form. An entry that is not in `on_sheet` is new or changed."""
    if isinstance(entry, Notes):
        # Unread text was kept as a note, but the form shows it in the box where it was typed.
        shown_elsewhere = {proposal.text for proposal in unread}
        notes = sheet.written(entry).split("\n")
        return "\n".join(note for note in notes if note not in shown_elsewhere)
    # Only a changed row is parsed when the form comes back, so only it may need quotes.
    return sheet.written(entry) if entry in on_sheet else readable(entry, sheet)


def require_room(boxes: Mapping[Heading, str]) -> None:
    """Refuses a reading that a form would cut short."""
    for heading, text in boxes.items():
        at_most(f"A form's box for {heading}", text, MAX_BOX)


def _box_of(unread: Proposed, sheet: Sheet) -> Heading:
    """Returns the box to show unread text in. It is never the notes, which are not parsed."""
    if unread.under in sheet.words.headings and unread.under is not Heading.NOTES:
        return unread.under
    return Heading.RATINGS
