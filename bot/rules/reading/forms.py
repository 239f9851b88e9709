"""Converts a sheet to the boxes of a form, and back."""

from collections.abc import Mapping
from typing import TypeVar

from bot.rules.reading.meanings import Proposed
from bot.rules.reading.reader import UNREVIEWED, EntryCollector, Reading, Review
from bot.rules.reading.stat_block import Kind, read
from bot.rules.reading.writing import readable
from bot.rules.refusal import at_most
from bot.rules.sheets.entries import Edit, Heading, Notes, difference
from bot.rules.sheets.sheet import MAX_BOX, Sheet

S = TypeVar("S", bound=Sheet)


def read_form(shown: Sheet, boxes: Mapping[Heading, str], review: Review = UNREVIEWED) -> Reading:
    """Reads the boxes as changes to the sheet `shown`. Unchanged rows are not parsed again."""
    before = shown.entries(pools=False)
    rows = {(entry.heading, shown.written(entry)): entry for entry in before}
    entries = EntryCollector(shown, review, merging=False)
    for heading, text in boxes.items():
        fresh: list[str] = []
        for row in [text] if heading is Heading.NOTES else text.splitlines():
            if entry := rows.pop((heading, row.strip()), None):
                entries.add_lines(read("\n".join(fresh), heading))
                entries.keep(entry)
                fresh = []
            else:
                fresh.append(row)
        entries.add_lines(read("\n".join(fresh), heading))
    reading = entries.reading()
    return reading._replace(if_accepted=difference(before, reading.if_accepted.over(())))


def as_form(sheet: S, reading: Reading) -> tuple[S, dict[Heading, str]]:
    """Returns the part of the sheet that fits in the boxes, and the boxes as it would be saved.

    What could not be read is left as it was typed, in a box where it will be read again.
    """
    unread = [p for p in reading.distinct if p.why and p.choice == Kind.NOTE and "\n" not in p.text]
    before = sheet.entries(pools=False)
    entries = reading.if_accepted.over(before)
    boxes, unshown = {}, set()
    for heading in sheet.words.headings:
        own = [entry for entry in entries if entry.heading is heading]
        old = [entry for entry in own if entry in before]
        rows = {}
        for entry in own:
            is_read_again = entry not in old and heading is not Heading.NOTES
            rows[entry.key] = readable(entry, sheet) if is_read_again else sheet.written(entry)
        if (notes := Notes(text="").key) in rows:
            kept = (row for row in rows[notes].split("\n") if all(p.text != row for p in unread))
            rows[notes] = "\n".join(kept)
        typed = [p.text for p in unread if _box_of(p, sheet) is heading]
        while len("\n".join([*rows.values(), *typed])) > MAX_BOX and old:
            del rows[old[-1].key]
            unshown.add(old.pop().key)
        boxes[heading] = "\n".join([*rows.values(), *typed])
    return sheet.edited(Edit(removed=frozenset(unshown))), boxes


def require_room(boxes: Mapping[Heading, str]) -> None:
    """Refuses a reading that a form would cut short."""
    for heading, text in boxes.items():
        at_most(f"A form's box for {heading}", text, MAX_BOX)


def _box_of(unread: Proposed, sheet: Sheet) -> Heading:
    if unread.under in sheet.words.headings and unread.under is not Heading.NOTES:
        return unread.under
    return Heading.RATINGS
