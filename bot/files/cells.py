"""One cell, read as its column says."""

import re
from functools import cache, lru_cache

from bot.records.imports import Column, Use
from bot.rules.reading.meanings import Reader
from bot.rules.reading.reader import Gatherer
from bot.rules.reading.shapes import MAX_ENTRY, Shape, after_name, is_a_name, without_unit
from bot.rules.reading.stat_block import HEADINGS, Kind, Line, read
from bot.rules.sheets.entries import Heading
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.names import fold
from bot.rules.text.normalize import plain_keys

UNTITLED = "Untitled"
KINDS: dict[str, Kind] = {
    Use.STAT: Kind.RATING,
    Use.ABILITY: Kind.ABILITY,
    Use.WEAPON: Kind.WEAPON,
    Use.ARMOR: Kind.ARMOR,
    Use.SUPPLY: Kind.SUPPLY,
}
_EMPTY = ("", "-", "--", "n/a", "na", "none", "nil", "null", "nan", "?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FAULTS = {
    rf"[0-9]{{1,4}}([-/.])[0-9]{{1,2}}\1[0-9]{{4}}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?: .*)?"
    rf"|[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{2}}|[0-9]{{1,2}}[-. ]+{_MONTH}\.?(?:[- ][0-9]+)?"
    rf"|{_MONTH}[-. ]+[0-9]{{1,4}}": "That is a date. If it was a range such as 4-20, format the "
    "column as text and type it again.",
    r"#(?:[a-z/0]+[!?]|n/a|#+)|err:[0-9]+": "That is an error in the spreadsheet.",
    r"=.+": "That formula has no value. Open the file in a spreadsheet, and save it again.",
}


def is_empty(cell: str) -> bool:
    return len(cell) < 6 and plain_keys(cell).lower() in _EMPTY


@lru_cache(maxsize=4_096)
def fault_in(cell: str) -> str:
    """Returns what the spreadsheet has done to a cell, if anything."""
    return next((why for form, why in _FAULTS.items() if re.fullmatch(form, cell, re.I)), "")


def is_broken(cell: str) -> bool:
    """An error or a formula, which unlike a date is wrong in a name or a note too."""
    return cell.startswith(("#", "=", "Err:")) and bool(fault_in(cell))


@cache
def name_in(title: str) -> str:
    """Returns a column's title as an entry's name, in which no number may stand alone."""
    name = re.sub(
        r" (?=[0-9])|[:=,;|]", "", without_unit(" ".join(title.replace("_", " ").split()))
    )
    return name if is_a_name(name) else UNTITLED


@lru_cache(maxsize=4_096)
def shape_of(cell: str, title: str, name: str) -> Shape:
    """Reads the cell as the value of an entry with that name. Its text is fit to be a note."""
    text = f"{title}: {' '.join(cell.split())}"
    if len(cell) > MAX_ENTRY:
        return Shape(text, name, leftover=cell)
    shape = after_name(Shape(text, name), len(title))
    return shape._replace(unit="%") if shape.number and "%" in title else shape


def read_cell(cell: str, column: Column, sheet: Sheet, entries: Gatherer) -> None:
    game, title = sheet.reader, column.title
    own = column.use in (*game.RATINGS, *game.ABILITIES)
    shape = shape_of(cell, title, column.use if own else name_in(title))
    kind = KINDS.get(column.use, Kind.ABILITY if column.use in game.ABILITIES else Kind.RATING)
    # A Weapons column may give the Ability in one row and the weapons in the next.
    if column.use == "Weapons" and (shape.dice or re.search(r"[^\W\d]{3}", shape.leftover)):
        kind = Kind.WEAPON
    if why := fault_in(cell) or ("It is too long." if len(cell) > MAX_ENTRY else ""):
        entries.keep_as_a_note(Line(None, shape.text), why)
    elif column.use in game.DETAILS or fold(title) == "routine":
        label = column.use if column.use in game.DETAILS else title
        entries.add_lines([Line(None, f"{label}: {' '.join(cell.split())}")])
    elif column.use == Use.ENTRIES:
        entries.add_lines(read(f"{title if is_a_heading(title) else 'gear'}: {cell}", Heading.GEAR))
    elif kind in (Kind.WEAPON, Kind.ARMOR) and _is_a_list(shape):
        entries.add_lines([line._replace(kind=kind) for line in read(cell, Heading.GEAR)])
    elif own and shape.unit == "%" and not game.named_kind(shape, Line(None, "")):
        entries.keep_as_a_note(Line(None, shape.text), "That score is not a percentage.")
    elif shape.fraction and not (shape.value or shape.unit) and _takes_percent(shape, kind, game):
        percent = str(round(shape.fraction * 100))  # 35% that has lost its format
        entries.add_as(shape._replace(number=percent, unit="%", guessed=True), kind)
    elif shape.has_value:
        entries.add_as(shape, kind)
    else:
        entries.keep_as_a_note(Line(None, shape.text), "That is not a number.")


def _takes_percent(shape: Shape, kind: Kind, game: Reader) -> bool:
    percent = shape._replace(unit="%")
    named = kind is Kind.RATING and game.named_kind(percent, Line(None, ""))
    return bool(named) or (kind in (Kind.ABILITY, Kind.ARMOR) and game.fits(percent, kind))


def is_a_heading(title: str) -> bool:
    return fold(title) in (*HEADINGS, "worn", "carried", "supplies")


def _is_a_list(shape: Shape) -> bool:
    """Such as `bite d8` or `2 claws d6`, where the cell has names of its own."""
    return not shape.has_value or bool(shape.number and re.match(r"[^\W\d].*[0-9]", shape.leftover))
