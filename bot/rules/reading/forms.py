"""A sheet in a form's boxes, and back."""

from collections.abc import Mapping
from typing import TypeVar

from bot.rules.entries import Edit, Heading, difference
from bot.rules.reading.reader import Gatherer, Reading
from bot.rules.reading.stat_block import read
from bot.rules.sheet import MAX_BOX, Sheet

S = TypeVar("S", bound=Sheet)


def read_form(shown: Sheet, boxes: Mapping[Heading, str], answers: Mapping[str, str]) -> Reading:
    """As changes to what the form held. A row that is as it was is not read again."""
    before = shown.entries(pools=False)
    rows = {(entry.heading, shown.written(entry)): entry for entry in before}
    entries = Gatherer(shown, answers, merging=False)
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
    edit, problems = entries.reading()
    return Reading(difference(before, edit.over(())), problems)


def as_form(sheet: S, reading: Reading) -> tuple[S, dict[Heading, str]]:
    """The boxes with the reading in them, and the sheet as far as they have room to show it."""
    before = sheet.entries(pools=False)
    entries = reading.edit.over(before)
    boxes, unshown = {}, set()
    for heading in sheet.words.headings:
        own = [entry for entry in entries if entry.heading is heading]
        unread = [
            p.line.text for p in reading.problems if _box_of(p.line.heading, sheet) is heading
        ]
        old = [entry for entry in own if entry in before]
        while len(text := "\n".join([*map(sheet.written, own), *unread])) > MAX_BOX and old:
            own.remove(old[-1])
            unshown.add(old.pop().key)
        boxes[heading] = text
    return sheet.edited(Edit(removed=frozenset(unshown))), boxes


def _box_of(heading: Heading | None, sheet: Sheet) -> Heading:
    return heading if heading and heading in sheet.words.headings else Heading.RATINGS
