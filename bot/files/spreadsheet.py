"""Characters from a spreadsheet, one to a row."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import NamedTuple

from bot.files.campaign import Portable
from bot.files.stat_blocks import (
    ABOUT,
    game_of,
    given_away,
    is_npc,
    merits,
    portable,
    says_whether_npc,
)
from bot.rules.entries import sounds_like_armor
from bot.rules.games import GAMES
from bot.rules.names import fold
from bot.rules.refusal import Refusal, quote
from bot.rules.sheet import MAX_ENTRIES
from bot.rules.stat_block import ARMS, HEADINGS, NUMBER, Heading, Line, read

MAX_ROWS = 1_000
_HEADER_WITHIN = 50  # rows
_EMPTY = ("", "-", "–", "—", "n/a")
_BOOKKEEPING = re.compile(r"page|source|id|#|number|count|qty|type|.*appearing")
_VALUE = re.compile(f"{NUMBER}|{ARMS}", re.IGNORECASE)
_NAMED_DICE = re.compile(rf"[^\W\d_]{{2}}.* {ARMS}", re.IGNORECASE)  # a weapon, whatever its column
_TEXT_COLUMNS = HEADINGS | {
    "note": Heading.NOTES,
    "description": Heading.NOTES,
    "equipment": Heading.GEAR,
}


class Row(NamedTuple):
    number: int
    cells: list[str]


def table_in(text: str) -> list[Row] | None:
    """The header row and all below it. The separator is the one that makes a Name column."""
    for separator in ",;\t|":
        for header in islice(_rows(text, separator, strict=False), _HEADER_WITHIN):
            if re.match(r"(name|notes) ?:", header.cells[0], re.IGNORECASE):
                return None  # a stat block, whose notes may hold anything
            if "name" in map(fold, header.cells) and sum(map(bool, header.cells)) > 1:
                return [
                    row
                    for row in _rows(text, separator, strict=True)
                    if row.number >= header.number
                ]
    return None


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """Those that are not empty. Unless `strict`, a quote left open swallows the rest."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                yield Row(number, [cell.strip() for cell in cells])
    except csv.Error:
        if strict:
            raise Refusal(
                f"Row {number + 1} has a quote mark that is not closed, or is in mid-cell."
            ) from None


def read_rows(table: list[Row], game: str | None, usual_game: str | None) -> list[Portable]:
    header, *rows = table
    if rows and any(fold(cell) in ("total", "totals") for cell in rows[-1].cells[:2]):
        rows.pop()
    if not 1 <= len(rows) <= MAX_ROWS:
        raise Refusal(f"A spreadsheet needs from 1 to {MAX_ROWS:,} rows under its header.")
    columns = [fold(title) for title in header.cells if title]
    if len(columns) > MAX_ENTRIES:
        raise Refusal(f"A spreadsheet can have at most {MAX_ENTRIES} columns.")
    if twice := next((title for title in columns if columns.count(title) > 1), None):
        raise Refusal(f"Row {header.number} has two columns called {quote(twice)}. Rename one.")
    prose = {title for at, title in enumerate(header.cells) if _is_prose(title, at, rows)}
    usual_game = given_away(columns) or usual_game
    characters: dict[str, Portable] = {}
    for row in rows:
        character = _read_row(row, header.cells, prose, game, usual_game)
        if characters.setdefault(fold(character.name), character) is not character:
            raise _mistake(row, "Name", f"An earlier row is also called {quote(character.name)}.")
    return list(characters.values())


def _is_prose(title: str, at: int, rows: list[Row]) -> bool:
    """A column such as Habitat, which no game knows and which holds no scores, goes into notes."""
    known = fold(title) in _TEXT_COLUMNS or any(
        fold(title) in g.blank.aliases for g in GAMES.values()
    )
    if _BOOKKEEPING.fullmatch(fold(title)):
        return True
    cells = [cell for row in rows for cell in row.cells[at : at + 1] if fold(cell) not in _EMPTY]
    scores = any(_VALUE.match(cell) for cell in cells)
    return not (known or scores or all(map(_NAMED_DICE.fullmatch, cells)))


def _mistake(row: Row, column: str | None, advice: str) -> Refusal:
    where = f", column {quote(column)}" if column else ""
    return Refusal(f"Row {row.number}{where}: {advice}")


@contextmanager
def _in_cell(row: Row, column: str | None) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _mistake(row, column, str(refusal)) from None


def _read_row(
    row: Row, titles: list[str], prose: set[str], game: str | None, usual_game: str | None
) -> Portable:
    about, cells, notes = {"name": ""}, {}, []
    for position, (title, cell) in enumerate(zip_longest(titles, row.cells, fillvalue=""), 1):
        if fold(cell) in _EMPTY:
            continue
        with _in_cell(row, title or str(position)):
            if not title:
                raise Refusal(f"{quote(cell)} has no title above it. Add one, or quote the cell.")
            if fold(title) in ABOUT and (fold(title) != "type" or says_whether_npc(cell)):
                about[fold(title)] = cell
            elif title in prose or _TEXT_COLUMNS.get(fold(title)) is Heading.NOTES:
                notes.append(f"{title}: {cell}" if title in prose else cell)
            else:
                cells[title] = _lines(title, cell)
    if not about["name"]:
        raise _mistake(row, "Name", "It is empty. Name the character, or delete the row.")
    if len(about) == 1 and not (cells or notes):
        raise _mistake(
            row, "Name", "The row has only a name. Give it a score or, if it is a title, delete it."
        )
    cells["Notes"] = read("\n".join(notes), Heading.NOTES)
    lines = [line for cell_lines in cells.values() for line in cell_lines]
    with _in_cell(row, None):
        game = game_of(about, lines, game, usual_game)
    try:
        return portable(about, [_placed(line, game) for line in lines], game)
    except Refusal as refusal:
        _blame_a_cell(row, about, cells, game)
        raise _mistake(row, "Name", str(refusal)) from None


def _lines(title: str, cell: str) -> list[Line]:
    if heading := _TEXT_COLUMNS.get(fold(title)):
        return read(cell, heading)
    cell = " ".join(cell.replace("−", "-").split())
    if _NAMED_DICE.fullmatch(cell):
        return read(cell, Heading.GEAR)
    return read(f"{' '.join(title.split()).rstrip(' %:')}: {cell}")


def _placed(line: Line, game: str) -> Line:
    """A column has no heading, so in Extacy an unknown one with a % is a skill or armor."""
    if line.heading or not line.text.endswith("%"):
        return line
    try:
        GAMES[game].blank.understand(line, {})
    except Refusal:
        return line._replace(
            heading=Heading.GEAR if sounds_like_armor(line.text) else Heading.ABILITIES
        )
    return line


def _blame_a_cell(row: Row, about: dict[str, str], cells: dict[str, list[Line]], game: str) -> None:
    """Adds the cells one at a time, to find the one that the row is refused for."""
    for column, check in (("NPC", is_npc), ("Merits", merits)):
        with _in_cell(row, column):
            check(about.get(fold(column), ""))
    lines: list[Line] = []
    for title in sorted(cells, key=lambda title: fold(title).startswith("aep")):  # needs Speed
        lines += [_placed(line, game) for line in cells[title]]
        with _in_cell(row, title):
            portable({"name": "-"}, lines, game)
