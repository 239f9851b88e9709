"""Rows of cells, their size limits, and reading them from CSV or similar text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.rules.refusal import Refusal, require_short

MAX_ROWS = 1_000
MAX_CELLS = 100_000
MAX_CELL = 32_767  # characters, as in Excel
HEADER_WITHIN = 50  # rows
SEPARATORS = ",;\t|"

TOO_MANY_ROWS = f"A spreadsheet needs from 1 to {MAX_ROWS:,} rows under its header."


class GridRow(NamedTuple):
    place: str  # as in `Row 5`
    cells: list[str]
    merged: bool = False  # whether any of its cells spans others

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


def within_size_limits(rows: Iterable[GridRow]) -> list[GridRow]:
    """Returns the rows as a list, and refuses them as soon as they pass a size limit."""
    kept, cell_count = [], 0
    for row in rows:
        kept.append(row)
        cell_count += len(row.cells)
        require_short(f"{row.place}: A cell", max(row.cells, key=len), MAX_CELL)
        if len(kept) > MAX_ROWS + HEADER_WITHIN:
            raise Refusal(TOO_MANY_ROWS)
        if cell_count > MAX_CELLS:
            raise Refusal(
                f"A spreadsheet can have at most {MAX_CELLS:,} cells. Delete some columns or rows."
            )
    return kept


def row_of(number: int, cells: Iterable[str], *, merged: bool = False) -> GridRow:
    """Returns a row without its trailing empty cells. `merged` says if any cell spans others."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return GridRow(f"Row {number}", cells, merged)


def is_all_a_table(text: str) -> bool:
    """Returns whether all lines but the first, which may be a title, make a `|` table.

    It needs at least three such lines, each with the same number of cells, at least three.
    """
    rows = [row.strip(" \t|") for row in text.splitlines() if row.strip()]
    below_the_first = rows[1:]
    cell_counts = {len(row.split("|")) for row in below_the_first}
    return len(below_the_first) >= 3 and len(cell_counts) == 1 and min(cell_counts) >= 3


def csv_rows(text: str, separator: str, *, strict: bool) -> Iterator[GridRow]:
    """Yields the non-empty rows of CSV-like text, or of a Markdown table.

    A quote mark that is never closed is refused if `strict`, and otherwise takes in all the rest.
    """
    # A Markdown table has a row such as `|---|:--:|` under its header.
    is_markdown = separator == "|" and re.search(r"(?m)^[ |:]*-[-: ]*\|[-:| ]*\r?$", text)
    if is_markdown:  # the bars at a row's edges may be left off, and quotes mean nothing
        text = re.sub(r"(?m)^[ \t]*\||\*\*", "", text)  # drops opening bars and bold marks
    csv.field_size_limit(len(text) + 1)  # lifts the module's own limit on a cell's length
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_NONE if is_markdown else csv.QUOTE_MINIMAL,
        escapechar="\\" if is_markdown else None,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip("-: \t"):  # skips empty rows and a Markdown header's line
                yield row_of(number, cells)
    except csv.Error:
        if strict:
            raise Refusal(
                f"Row {number + 1} has a quote mark that is not closed, or is in mid-cell."
            ) from None
