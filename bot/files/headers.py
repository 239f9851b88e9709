"""Finding the table among a file's rows: its header, and which way it runs."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from bot.files.grids import HEADER_WITHIN, SEPARATORS, GridRow, csv_rows, within_size_limits
from bot.rules.games import GAMES
from bot.rules.reading.facts import without_unit
from bot.rules.reading.stat_block import HEADINGS
from bot.rules.text.names import fold

_BEINGS = "creature|monster|character|avatar|hero|npc|foe|enemy|beast|unit|mob"
# `name`, `monster name`, `npcs` or `title`.
_NAME_TITLE = re.compile(rf"(?:(?:{_BEINGS})s? ?)?names?|(?:{_BEINGS})s?|title")


_KNOWN_TITLES = set(HEADINGS).union(*(game.blank.reader.OFFICIAL_NAMES for game in GAMES.values()))


class Grid(NamedTuple):
    titles: list[str]
    rows: list[GridRow]
    was_transposed: bool = False  # whether the file had a character in each column
    merged: bool = False  # whether any of its cells spans others
    outside: Sequence[GridRow] = ()  # rows of data that are not under the header

    def widened(self) -> "Grid":
        """Returns the grid with blank titles added, so that every cell has a title above it."""
        width = max((len(row.cells) for row in self.rows), default=0)
        return self._replace(titles=self.titles + [""] * (width - len(self.titles)))


def title_key(title: str) -> str:
    """Returns a title in a form for comparing: `**Max_HP**` gives `max hp`. A unit is dropped."""
    return fold(without_unit(title[:100].replace("_", " ").strip("* ")))


def is_name_title(title: str) -> bool:
    """Returns whether a title, such as `Name` or `Monster`, may head the characters' names."""
    return bool(_NAME_TITLE.fullmatch(title_key(title)))


def _count_known_titles(cells: Sequence[str]) -> int:
    """Counts the distinct cells that are a heading or a name which some game knows."""
    return len(_KNOWN_TITLES.intersection(map(title_key, cells)))


class _HeaderSigns(NamedTuple):
    """How much a row looks like a header. They compare by the surest sign first."""

    has_name_title: bool
    has_known_title: bool
    could_be_a_header: bool


def _header_signs(row: Sequence[str]) -> _HeaderSigns:
    """Returns the signs that a row is a header. `Monster, Health` shows all three of them."""
    most_cells_to_judge = 300
    cells = [cell for cell in row[:most_cells_to_judge] if cell]
    mostly_numbers = sum(map(str.isdigit, cells)) * 2 > len(cells)
    if len(cells) < 2 or mostly_numbers:
        return _HeaderSigns(has_name_title=False, has_known_title=False, could_be_a_header=False)
    every_cell_has_a_letter = all(re.search(r"[^\W\d]", cell) for cell in cells)
    has_name_title = any(map(is_name_title, cells))
    has_known_title = _count_known_titles(cells) > 0
    is_a_row_of_words = len(cells) > 2 and every_cell_has_a_letter
    could_be_a_header = has_name_title or has_known_title or is_a_row_of_words
    return _HeaderSigns(has_name_title, has_known_title, could_be_a_header)


def _is_a_header(row: GridRow) -> bool:
    """Returns whether the row has titles such as Name and Health, and holds no number."""
    has_a_number = any(cell[:1].isdigit() for cell in row.cells)
    begins_with_a_name_title = any(map(is_name_title, row.cells[:3]))
    return not has_a_number and begins_with_a_name_title and _count_known_titles(row.cells) > 0


def grid_of(rows: Sequence[GridRow]) -> Grid | None:
    """Returns the table in these rows, whether its titles run across or down, or None."""
    top = [row for row in rows[:HEADER_WITHIN] if len(row.cells) > 1]
    if not top:
        return None
    # A row with a title such as `Name` ranks first, and one with a title such as `Health` next.
    likeliest_header = max(top, key=lambda row: _header_signs(row.cells))
    # Some tables have their titles down the left edge, and a character in each column.
    edge = min(map(_first_filled_column, top))
    known_down = _count_known_titles([row.cell(edge) for row in top])
    known_across = _count_known_titles(likeliest_header.cells)
    over_a_quarter_of_edge_is_known = known_down > len(top) // 4
    if known_down > known_across and over_a_quarter_of_edge_is_known:
        rows_with_values = [row for row in rows if len(row.cells) > edge + 1]
        return _transposed(rows_with_values, edge) if rows_with_values else None
    if not _header_signs(likeliest_header.cells).could_be_a_header:
        return None
    return _under_header(rows, likeliest_header)


def _first_filled_column(row: GridRow) -> int:
    return next(at for at, cell in enumerate(row.cells) if cell)


def _under_header(rows: Sequence[GridRow], header: GridRow) -> Grid:
    """Returns the table under `header`, one of `rows`. Any other data goes in its `outside`."""
    header_at = rows.index(header)
    above, below = rows[:header_at], rows[header_at + 1 :]
    titles = list(map(title_key, header.cells))

    def repeats_the_header(row: GridRow) -> bool:
        return _is_a_header(row) and list(map(title_key, row.cells)) == titles

    below = [row for row in below if not repeats_the_header(row)]
    table = list(takewhile(lambda row: not _is_a_header(row), below))  # another header ends it
    later_tables = below[len(table) :]
    # A short row, or one with no number, is taken for a caption and not for data.
    data_above = [row for row in above if len(row.cells) > 2 and any(map(str.isdigit, row.cells))]
    merged = any(row.merged for row in (header, *table))
    return Grid(header.cells, table, merged=merged, outside=[*data_above, *later_tables])


def _transposed(rows: Sequence[GridRow], edge: int) -> Grid:
    """Turns each character's column into a row. The titles run down the column at index `edge`.

    The rows `Name, Ann, Bo` and `Health, 9, 12` give the titles `Name, Health`, and the rows
    `Ann, 9` and `Bo, 12`.
    """
    titles = [row.cell(edge) for row in rows]
    has_name_title = any(map(is_name_title, titles))
    first_title_is_known = _count_known_titles(titles[:1]) > 0
    if not has_name_title and not first_title_is_known:  # so the top row holds the names
        titles[0] = "Name"
    width = max(len(row.cells) for row in rows)
    columns = (
        GridRow(f"Column {at + 1}", [r.cell(at) for r in rows]) for at in range(edge + 1, width)
    )
    filled_columns = (column for column in columns if any(column.cells))
    new_rows = within_size_limits(filled_columns)  # refuses a table that is too large
    merged = any(row.merged for row in rows)
    return Grid(titles, rows=new_rows, was_transposed=True, merged=merged)


def grid_in(text: str, *, expected: bool) -> Grid | None:
    """Returns the text's table, if any. Unless one is `expected`, it needs a clear header."""
    # The best separator gives a `Name` title, then the most known titles, then the most columns.
    candidates = []
    for separator in SEPARATORS:
        if top := _top_of_grid(text, separator, table_expected=expected):
            has_name_title = _header_signs(top.titles).has_name_title
            rank = (has_name_title, _count_known_titles(top.titles), len(top.titles))
            candidates.append((rank, separator))
    if not candidates:
        return None
    _, best_separator = max(candidates)  # a tie goes to `|`, then `;`, then `,`
    grid = grid_of(within_size_limits(csv_rows(text, best_separator, strict=True)))
    # A row may be longer than the header. Its extra cells get untitled columns, except with commas,
    # where a stray comma in some text may have made the extra cells.
    if grid is None or best_separator == ",":
        return grid
    return grid.widened()


def _top_of_grid(text: str, separator: str, *, table_expected: bool) -> Grid | None:
    """Returns the table that the text's first rows make with this separator, if they make one.

    `table_expected` is True for a file such as a `.csv`. Any other needs a clear header.
    """
    rows = list(islice(csv_rows(text, separator, strict=False), HEADER_WITHIN))
    if table_expected:
        return grid_of(rows)
    # From `name:` or `notes:` on, it is a stat block, whose notes may hold anything.
    rows = list(takewhile(lambda row: not re.match(r"(?i)(name|notes) ?:", row.cells[0]), rows))
    grid = grid_of(rows)
    return grid if grid and _is_clearly_a_table(grid, first_cell=rows[0].cells[0]) else None


def _is_clearly_a_table(grid: Grid, first_cell: str) -> bool:
    """Returns whether the grid has a clear header, and could not be one character's stat block."""
    has_one_character = len(grid.rows) == 1
    # The line `Health, 10` over `Speed, 12` may be a stat block, unless `Name, Ann` comes first.
    if grid.was_transposed and has_one_character and not is_name_title(first_cell):
        return False
    # `Name` is enough. A title such as `Monster` needs another beside it, such as `Health`.
    has_name_title, has_known_title, _ = _header_signs(grid.titles)
    return "name" in map(title_key, grid.titles) or (has_name_title and has_known_title)
