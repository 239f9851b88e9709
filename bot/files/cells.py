"""One cell, read as its column says."""

import re
from functools import cache

from bot.records.imports import Column, Use
from bot.rules.damage import looks_like_damage, read_damage
from bot.rules.entries import Detail, Heading
from bot.rules.keyboards import plain_keys
from bot.rules.names import fold, tidy
from bot.rules.reading.reader import Gatherer
from bot.rules.reading.shapes import NUMBER, POINTS, Shape, entry_name, without_unit
from bot.rules.reading.stat_block import HEADINGS, Kind, Line, read
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.vocabulary import MEASURES
from bot.rules.wording import quote

UNTITLED = "Untitled"
ONE_OR_ALL = "1 or 100%"  # a workbook keeps both as 1
MAX_LIST = 1_000  # characters, in a cell of entries

_EMPTY = ("", "-", "--", "n/a", "na", "none", "nil", "null", "nan", "?")
_SCORE = re.compile(
    rf"\+?(?P<number>[0-9]{{1,3}}(?: [0-9]{{3}})+|{NUMBER}) ?(?P<unit>%)?"
    rf"(?: ?(?:{POINTS}|hp|(?:{MEASURES})\b\.?|'))?[*†‡]*(?P<remark>[,;]? .*| ?\(.*)?",
    re.IGNORECASE | re.DOTALL,
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"[0-9]{{1,4}}([-/.])[0-9]{{1,2}}\1[0-9]{{4}}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?: .*)?"
    rf"|[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{2}}|[0-9]{{1,2}}[-. ]+{_MONTH}\.?(?:[- ][0-9]+)?"
    rf"|{_MONTH}[-. ]+[0-9]{{1,4}}",
    re.IGNORECASE,
)
_KINDS: dict[str, Kind] = {
    Use.ABILITY: Kind.ABILITY,
    Use.ARMOR: Kind.ARMOR,
    Use.WEAPON: Kind.WEAPON,
}


class NotAValue(Refusal):
    """The cell holds words, where a botched number would be a plain `Refusal`."""


def is_empty(cell: str) -> bool:
    return len(cell) < 6 and plain_keys(cell).lower() in _EMPTY


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def score_in(cell: str, title: str) -> tuple[Shape, str] | None:
    """The number that the cell starts with, and any remark after it, as in `45 (6d10+12)`."""
    score = _SCORE.fullmatch(plain_keys(cell))
    if (
        not score
        or looks_like_damage(cell)
        or re.match(" ?[-+x×] ?[0-9]| [0-9]", score["remark"] or "")
    ):
        return None
    unit = "%" if score["unit"] or "%" in title else ""
    return Shape(cell, name_in(title), score["number"], unit), score["remark"] or ""


@cache
def name_in(title: str) -> str:
    """A column's title as an entry's name, in which no number may stand alone."""
    name = re.sub(
        r" (?=[0-9])|[:=,;|]", "", without_unit(" ".join(title.replace("_", " ").split()))
    )
    try:
        return entry_name(name, title)
    except Refusal:
        return UNTITLED


def read_cell(cell: str, column: Column, sheet: Sheet, entries: Gatherer) -> bool:
    """Adds its entries. False if there is more in the cell than they hold."""
    if is_date(cell):
        raise Refusal(
            f"{quote(cell)} is a date. The spreadsheet may have made it out of a range such as "
            "4-20: format the column as text, and type it again."
        )
    if cell == ONE_OR_ALL:
        raise Refusal("A workbook keeps 100% as 1. Type `100`, or `'1%` with the quote mark.")
    if fold(column.title) == "routine":
        return _read_list(f"routine: {cell}", Heading.GEAR, None, entries)
    if column.use == Use.ENTRIES:
        return _read_list(cell, HEADINGS.get(fold(column.title), Heading.GEAR), None, entries)
    if column.use in sheet.reader.DETAILS:
        entries.add(Detail(name=column.use, text=tidy(cell)))
        return True
    kind = _KINDS.get(column.use, Kind.RATING)
    is_rating = column.use in sheet.reader.RATINGS
    # A Weapons column may give the Ability in one row and the weapons in the next.
    arms = kind is Kind.WEAPON or sheet.proper_name(name_in(column.title)) == "Weapons"
    scored = score_in(cell, column.use if is_rating else column.title)
    if scored and not (kind is Kind.WEAPON and scored[1]):
        entries.add(sheet.reader.entry(scored[0], kind))
        return not scored[1]
    if arms and looks_like_damage(cell):
        return _read_dice(cell, name_in(column.title), sheet, entries)
    if arms or kind is Kind.ARMOR:
        return _read_list(cell, Heading.GEAR, Kind.ARMOR if kind is Kind.ARMOR else None, entries)
    if re.fullmatch(r"[-0-9]\S*", cell) and not looks_like_damage(cell):
        raise Refusal(f"{quote(cell)} is not a number.")
    raise NotAValue(f"{quote(cell)} is not a number.")


def _read_dice(cell: str, name: str, sheet: Sheet, entries: Gatherer) -> bool:
    dice, *remark = re.split(
        r"(?<=[0-9%)]) +(?=[^\W\d]{2}|\([^\W\d]{2})", cell.rstrip("*"), maxsplit=1
    )
    try:
        shape = Shape(cell, name, dice=str(read_damage(dice)))
    except Refusal as unread:
        raise NotAValue(str(unread)) from None
    entries.add(sheet.reader.entry(shape, Kind.WEAPON))
    return not remark


def _read_list(cell: str, heading: Heading, kind: Kind | None, entries: Gatherer) -> bool:
    if len(cell) > MAX_LIST:
        raise NotAValue("It is too long for a list of entries.")
    lines = [Line(line.heading, line.text, kind or line.kind) for line in read(cell, heading)]
    entries.problems.clear()
    entries.add_lines(lines)
    if entries.problems:
        first = entries.problems[0]
        raise NotAValue(first.mistake or f"{quote(first.line.text)} could be several things.")
    return True
