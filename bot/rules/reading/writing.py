"""A sheet as a stat block that reads back the same, whatever its entries are called."""

from itertools import groupby

from bot.rules.entries import Edit, Entry, Heading, Notes, Routine
from bot.rules.reading.reader import Reading, read_lines
from bot.rules.reading.stat_block import Line, quoted, read
from bot.rules.sheet import Sheet


def as_stat_block(sheet: Sheet) -> str:
    rows = []
    for heading, entries in groupby(sheet.entries(), lambda entry: entry.heading):
        text = ", ".join(_readable(entry, sheet) for entry in entries)
        rows.append(f"{sheet.words.headings[heading].lower()}: {text}")
    return "\n".join(rows)


def _readable(entry: Entry, sheet: Sheet) -> str:
    """Quotes go round whatever would otherwise be read as something else."""
    if isinstance(entry, Routine):
        names = (name if _is_plain(name) else quoted(name) for name in entry.weapons)
        return sheet.written(entry.but(weapons=tuple(names)))
    text = sheet.written(entry)
    if isinstance(entry, Notes):
        return text if read(f"notes: {text}") == [Line(Heading.NOTES, text)] else quoted(text)
    if read_lines(sheet.blank(), read(text, entry.heading), {}) == Reading(Edit((entry,)), []):
        return text
    return f"{quoted(entry.name)} {entry.said(sheet.words.unit)}".rstrip()


def _is_plain(weapon: str) -> bool:
    return weapon.replace(" ", "").isalpha() and not {"and", "then"} & set(weapon.split())
