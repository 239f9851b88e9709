"""Converts a sheet to the boxes of a form, and back."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.rules.reading.choices import LEAVE_OUT
from bot.rules.reading.meanings import Proposed
from bot.rules.reading.reader import UNREVIEWED, EntryCollector, Reading, Review, read_lines
from bot.rules.reading.stat_block import Line, read
from bot.rules.reading.writing import readable
from bot.rules.sheets.entries import Edit, Heading, difference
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


def as_form(sheet: S, lines: Sequence[Line], review: Review) -> tuple[S, dict[Heading, str]]:
    """Returns the part of the sheet that fits in the boxes, and the boxes with `lines` added.

    Sure entries are written as the sheet writes them, and the rest as they were typed.
    """
    proposals = read_lines(sheet, lines, review).proposals
    unsure = review._replace(choices={p.text: LEAVE_OUT for p in proposals})
    before = sheet.entries(pools=False)
    entries = read_lines(sheet, lines, unsure).if_accepted.over(before)
    boxes, unshown = {}, set()
    for heading in sheet.words.headings:
        own = [entry for entry in entries if entry.heading is heading]
        typed = [p.text for p in proposals if _box_of(p, lines, sheet) is heading]
        old = [entry for entry in own if entry in before]
        new = {
            e.key: readable(e, sheet) for e in own if e not in old and heading is not Heading.NOTES
        }
        rows = {entry.key: sheet.written(entry) for entry in own} | new
        while len(text := "\n".join([*rows.values(), *typed])) > MAX_BOX and old:
            del rows[old[-1].key]
            unshown.add(old.pop().key)
        boxes[heading] = text
    return sheet.edited(Edit(removed=frozenset(unshown))), boxes


def _box_of(proposal: Proposed, lines: Sequence[Line], sheet: Sheet) -> Heading:
    """Returns the box for an unsure entry. It is never Notes, where it would not be read again."""
    proposed = [entry.heading for entry in proposal.entries]
    typed = [line.heading for line in lines if proposal.text in line.text]
    boxes = [heading for heading in sheet.words.headings if heading is not Heading.NOTES]
    return next((heading for heading in (*proposed, *typed) if heading in boxes), None) or boxes[0]
