"""Reads one cell according to its column's use."""

import re
from functools import cache, lru_cache

from bot.records.imports import Column, Use
from bot.rules.reading.entry_names import is_a_name
from bot.rules.reading.facts import with_facts_read, without_unit
from bot.rules.reading.meanings import Reader
from bot.rules.reading.parsed import MAX_ENTRY, ParsedEntry
from bot.rules.reading.reader import EntryCollector
from bot.rules.reading.stat_block import HEADINGS, Kind, Line, split_into_lines
from bot.rules.sheets.entries import Heading
from bot.rules.sheets.sheet import Sheet
from bot.rules.text.dice import DICE
from bot.rules.text.names import fold
from bot.rules.text.normalize import normalized
from bot.rules.text.vocabulary import is_a_coin, is_plural

UNTITLED = "Untitled"
KIND_BY_USE: dict[str, Kind] = {
    Use.STAT: Kind.RATING,
    Use.ABILITY: Kind.ABILITY,
    Use.WEAPON: Kind.WEAPON,
    Use.ARMOR: Kind.ARMOR,
    Use.SUPPLY: Kind.SUPPLY,
}
ITEM_AND_VALUE = re.compile(r"[^\W\d].*[0-9]")  # what follows the count in `2 claws d6`
_EMPTY = ("", "-", "--", "n/a", "na", "none", "nil", "null", "nan", "?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# The warning for each pattern.
_FAULTS = {
    # `4/20/2024`, `2024-04-20`, `4/20/24`, `20-Apr` or `Apr-20`
    rf"[0-9]{{1,4}}([-/.])[0-9]{{1,2}}\1[0-9]{{4}}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?: .*)?"
    rf"|[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{2}}|[0-9]{{1,2}}[-. ]+{_MONTH}\.?(?:[- ][0-9]+)?"
    rf"|{_MONTH}[-. ]+[0-9]{{1,4}}": "That is a date. If it was a range such as 4-20, format the "
    "column as text and type it again.",
    # `#DIV/0!`, `#N/A`, `###` or `Err:502`
    r"#(?:[a-z/0]+[!?]|n/a|#+)|err:[0-9]+": "That is an error in the spreadsheet.",
    r"=.+": "That formula has no value. Open the file in a spreadsheet, and save it again.",
}


def is_empty(cell: str) -> bool:
    is_short = len(cell) < 6  # tested first, as normalizing every cell would be slow
    return is_short and normalized(cell).lower() in _EMPTY


@lru_cache(maxsize=4_096)
def fault_in(cell: str) -> str:
    """Returns a warning if the cell holds a date, an error or a formula, or else nothing."""
    for pattern, warning in _FAULTS.items():
        if re.fullmatch(pattern, cell, re.IGNORECASE):
            return warning
    return ""


def is_broken(cell: str) -> bool:
    """Returns whether the cell is an error or a formula, which is wrong even in a name or note."""
    return cell.startswith(("#", "=", "Err:")) and bool(fault_in(cell))


@cache
def name_in(title: str) -> str:
    """Returns a column's title as an entry's name: `Lore 2:` gives `Lore2`."""
    spaced = " ".join(title.replace("_", " ").split())
    numbers_joined = re.sub(r" (?=[0-9])", "", without_unit(spaced))  # a lone 2 would be a value
    name = re.sub(r"[:=,;|]", "", numbers_joined)
    return name if is_a_name(name) else UNTITLED


@lru_cache(maxsize=4_096)
def parse_cell(cell: str, title: str, name: str) -> ParsedEntry:
    """Parses the cell as the value of an entry called `name`.

    The cell `35` under the column title `Hit %` gives the number `35`, the unit `%` and the text
    `Hit %: 35`. That text becomes a note if the value is of no use.
    """
    text = f"{title}: {' '.join(cell.split())}"
    if len(cell) > MAX_ENTRY:
        return ParsedEntry(text, name, leftover=cell)
    if is_a_coin(name) and re.fullmatch(DICE, cell):  # the `x10` of `3d6x10` is not a quantity
        return ParsedEntry(text, name, dice=cell)
    end_of_title = len(title)
    parsed = with_facts_read(ParsedEntry(text, name), at=end_of_title)
    return parsed._replace(unit="%") if parsed.number and "%" in title else parsed


def read_cell(cell: str, column: Column, sheet: Sheet, collector: EntryCollector) -> None:
    """Adds the cell to `collector` as its column's use says, or as a note if it does not suit."""
    one_line = " ".join(cell.split())
    titled_line = Line(heading=None, text=f"{column.title}: {one_line}")
    if why := fault_in(cell):
        collector.keep_as_a_note(titled_line, why)
    elif len(cell) > MAX_ENTRY:
        collector.keep_as_a_note(titled_line, "It is too long.")
    elif column.use == Use.CURRENT_HEALTH:
        # A valid one never gets here: `with_health_joined` has merged it with its maximum.
        why = "It must be a whole number, no greater than a fixed maximum."
        collector.keep_as_a_note(titled_line, why)
    elif column.use in sheet.reader.DETAILS:  # such as Race
        collector.add_lines([Line(heading=None, text=f"{column.use}: {one_line}")])
    elif fold(column.title) == "routine":
        collector.add_lines([titled_line])
    elif column.use == Use.ENTRIES:  # a list, which is read as a stat block
        heading = column.title if is_a_heading(column.title) else "gear"
        collector.add_lines(split_into_lines(f"{heading}: {cell}", Heading.GEAR))
    else:
        _read_value(cell, column, sheet.reader, collector)


def _read_value(cell: str, column: Column, reader: Reader, collector: EntryCollector) -> None:
    """Adds a cell such as `35` or `2d6`, as the value of an entry that its column names."""
    # A column's use is either one of the game's scores, such as Speed, or a sort of entry.
    is_game_score = column.use in (*reader.RATINGS, *reader.ABILITIES)
    entry_name = column.use if is_game_score else name_in(column.title)
    parsed = parse_cell(cell, column.title, entry_name)
    kind = _kind_in(column, parsed, reader)
    is_a_fraction = re.fullmatch("0?[.,][0-9]{1,2}", cell)  # such as `0.35`, which may mean 35%
    if kind in (Kind.WEAPON, Kind.ARMOR) and _is_a_list(parsed):  # such as `bite d8, claw d4`
        lines = split_into_lines(cell, Heading.GEAR)
        collector.add_lines([line._replace(kind_by_heading=kind) for line in lines])
    elif is_game_score and parsed.unit == "%" and not reader.kind_by_the_rules(parsed):
        # The game's rules do not accept this value, as with `Speed 12%`.
        collector.keep_as_a_note(Line(None, parsed.text), "That score is not a percentage.")
    elif is_a_fraction and _takes_percent(parsed, kind, reader):
        percent = round(float(cell.replace(",", ".")) * 100)
        collector.add_as(parsed._replace(number=str(percent), unit="%", ambiguous=True), kind)
    elif parsed.has_value:
        collector.add_as(parsed, kind)
    else:
        collector.keep_as_a_note(Line(None, parsed.text), "That is not a number.")


def _kind_in(column: Column, parsed: ParsedEntry, reader: Reader) -> Kind:
    """Returns the kind of entry that this column makes of a parsed cell."""
    # Weapons is also a Lejendary Ability. In that column `45` is a score, but `mace` is a weapon.
    if column.use == "Weapons":
        has_a_word = re.search(r"[^\W\d]{3}", parsed.leftover)
        if parsed.dice or has_a_word:
            return Kind.WEAPON
    if column.use in KIND_BY_USE:
        return KIND_BY_USE[column.use]
    return Kind.ABILITY if column.use in reader.ABILITIES else Kind.RATING


def _takes_percent(parsed: ParsedEntry, kind: Kind, reader: Reader) -> bool:
    """Returns whether the game would accept this entry's number as a percentage."""
    percent = parsed._replace(unit="%")
    # `kind_by_the_rules` is None unless the game knows the name and takes a `%`.
    if kind is Kind.RATING:
        return bool(reader.kind_by_the_rules(percent))
    return kind in (Kind.ABILITY, Kind.ARMOR) and reader.number_suits(percent, kind)


def is_a_heading(title: str) -> bool:
    return fold(title) in (*HEADINGS, "worn", "carried", "supplies")


def _is_a_list(parsed: ParsedEntry) -> bool:
    """Returns whether the cell names its own items, as in `bite d8` or `2 claws d6`."""
    # A cell that starts with a name, as `bite d8` does, is parsed as having no value.
    if not parsed.has_value or is_a_counted_name(parsed):
        return True
    count, after_the_count = parsed.number, parsed.leftover  # `2` and `claws d6`
    return bool(count and ITEM_AND_VALUE.match(after_the_count))


def is_a_counted_name(parsed: ParsedEntry) -> bool:
    """Returns whether a cell is like `2 bites`."""
    return bool(parsed.number) and not parsed.dice and is_plural(parsed.leftover)
