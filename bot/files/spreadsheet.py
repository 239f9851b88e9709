"""Reads characters from a table, with a preview of how it was read."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

from bot.files.campaign import FileCharacter, PackedCharacter
from bot.files.cells import fault_in, is_broken, is_empty, read_cell
from bot.files.columns import columns_of
from bot.files.contents import Contents, Kinds
from bot.files.grids import MAX_ROWS, TOO_MANY_ROWS, GridRow
from bot.files.headers import Grid, title_key
from bot.files.paired_columns import Cell, weapon_pairs, with_health_joined, with_weapons_joined
from bot.files.stat_blocks import (
    file_character,
    game_named,
    game_shown_by,
    other_game_warnings,
    require_a_game,
)
from bot.records.imports import Choices, Column, Preview, Use
from bot.rules.games import GAMES
from bot.rules.reading.reader import EntryCollector, Reading, Review
from bot.rules.reading.stat_block import HEADINGS
from bot.rules.reading.writing import choice_outcome
from bot.rules.refusal import Refusal
from bot.rules.sheets.entries import MAX_ENTRIES, Edit, Heading, Notes
from bot.rules.sheets.sheet import MAX_BOX
from bot.rules.text.names import fold
from bot.rules.text.wording import quote, shorten

_MAX_REMARKS = 2_000
_TOTALS = re.compile(r"(?:grand |sub)?totals?")
_SURELY_A_STATISTIC = re.compile(r"averages?|avg|median|minimum|maximum")
# These may be names as well, so their rows are checked against the others.
_MAYBE_A_STATISTIC: dict[str, Callable[[Sequence[float]], float]] = {
    "max": max, "min": min, "sum": sum, "mean": fmean, "count": len
}  # fmt: skip
_NON_SHEET_FIELDS = {Use.NAME.value: "name", Use.NPC.value: "npc", Use.MERITS.value: "merits"}


def read_grid(grid: Grid, choices: Choices, kinds: Kinds, warnings: Sequence[str]) -> Contents:
    """Returns a character for each row that can be read, and a preview of how they were read.

    `warnings` are those about the file so far, which the preview repeats.
    """
    rows = _data_rows(grid)
    if len(grid.titles) > MAX_ENTRIES:
        raise Refusal(f"A spreadsheet can have at most {MAX_ENTRIES} columns.")
    reader = _RowReader(grid._replace(rows=rows), choices, kinds)
    if reader.game_column is None:
        # Called only to refuse unusable columns once, for the whole file, and not for every row.
        reader.columns(reader.default_game())

    characters = reader.characters()

    game = characters[0].sheet.game if characters else reader.default_game()
    warnings = list(warnings)
    if grid.merged:
        warnings.append("Some cells are merged. Each counts only in its first row and column.")
    if reader.game_column is None:
        warnings += other_game_warnings(game, choices)
    names = [c.name for c in characters]
    unarmed = [c.name for c in characters if not c.sheet.can_attack()]
    preview = Preview(
        game, names, reader.columns(game), reader.left_out, reader.remarks, unarmed, warnings
    )
    return Contents(list(map(PackedCharacter.of, characters)), preview=preview)


def _data_rows(grid: Grid) -> list[GridRow]:
    """Returns the grid's rows, silently dropping repeats of the header and `Total` rows."""
    rows = [row for row in grid.rows if row.cells[:2] != grid.titles[:2]]  # two cells tell a repeat
    rows = [row for row in rows if not _TOTALS.fullmatch(_label(row))]
    if not 1 <= len(rows) <= MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)  # its wording also covers having no rows
    return rows


def _label(row: GridRow) -> str:
    """Returns the row's first filled cell, folded, such as `total`."""
    return fold(next(cell for cell in row.cells if cell)[:20]).rstrip(":")


def _sums_up(row: GridRow, rows: Sequence[GridRow]) -> bool:
    """Returns whether the row holds a statistic of the others, such as their average."""
    label = _label(row)
    if _SURELY_A_STATISTIC.fullmatch(label):
        return True
    # A row called Max or Count may be a character's, so its numbers must bear the label out.
    statistic = _MAYBE_A_STATISTIC.get(label)
    if statistic is None:
        return False
    others = [other for other in rows if _label(other) not in _MAYBE_A_STATISTIC]

    def matches_its_column(at: int) -> bool:
        """Returns whether the row's cell `at` is within 0.5 of its column's `statistic`."""
        stated = _number_in(row.cell(at))
        column = [_number_in(other.cell(at)) for other in others]
        numbers = [number for number in column if number is not None]
        return stated is not None and len(numbers) > 1 and abs(statistic(numbers) - stated) < 0.5

    filled = [at for at, cell in enumerate(row.cells) if cell][1:]  # the first is the label
    return bool(filled) and all(map(matches_its_column, filled))


def _holds_powers(column: Column) -> bool:
    return HEADINGS.get(title_key(column.title)) is Heading.POWERS


def _number_in(cell: str) -> float | None:
    """Returns the number in a cell such as `12`, `1.5` or `35%`, or else None."""
    number = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?%?", cell)
    return float(number[1]) if number else None


class _RowReader:
    def __init__(self, grid: Grid, choices: Choices, kinds: Kinds) -> None:
        self._grid, self._choices, self._kinds = grid, choices, kinds
        titles = list(map(title_key, grid.titles))
        self.game_column = titles.index("game") if "game" in titles else None
        self._game_by_titles = game_shown_by(titles)  # None unless they point to exactly one game
        # A table may hold both games, and each reads the columns in its own way.
        self.columns = cache(self._columns)
        self._weapon_pairs = cache(lambda game: weapon_pairs(self.columns(game)))
        self.remarks: list[str] = []
        self.left_out = [
            f"{row.place}: It is not under the first table's header." for row in grid.outside
        ]

    def default_game(self) -> str:
        """Returns the game for a row that names none: the sender's, the titles' or the seat's."""
        return require_a_game(
            self._choices.game or self._game_by_titles or self._choices.usual_game
        )

    def _collector(self, game: str) -> EntryCollector:
        return EntryCollector(GAMES[game].blank, Review(remembered_kinds=self._kinds.get(game, {})))

    def _columns(self, game: str) -> list[Column]:
        """Returns each column with its use. Refuses if none has names, unless uses were chosen."""
        context = self._collector(game).context()
        chosen_uses = self._choices.answers
        columns = columns_of(self._grid, GAMES[game].blank, context, chosen_uses)
        if not chosen_uses and not any(column.use == Use.NAME for column in columns):
            raise Refusal("I found no names. Give their column a title, as in `Name,Health,Speed`.")
        return columns

    def characters(self) -> list[FileCharacter]:
        """Returns the character of each row that can be read, and adds the rest to `left_out`."""
        by_name: dict[str, FileCharacter] = {}
        for row in self._grid.rows:
            try:
                character = self._read(row)
                if fold(character.name) in by_name:
                    raise Refusal(f"An earlier one is also called {quote(character.name)}.")
                by_name[fold(character.name)] = character
            except Refusal as why:
                self.left_out.append(f"{row.place}: {why}")
        return list(by_name.values())

    def _read(self, row: GridRow) -> FileCharacter:
        """Returns the row's character. A `Refusal` from here leaves out only this row."""
        if _sums_up(row, self._grid.rows):
            raise Refusal("It sums up the other rows.")
        if len(row.cells) > len(self._grid.titles):
            raise Refusal(
                f"{quote(row.cells[-1])} has no title above it. "
                "Add one, or put quotes round any cell that has a comma in it."
            )
        game_cell = "" if self.game_column is None else row.cell(self.game_column)
        game = game_named(game_cell) if game_cell else self.default_game()
        cells = [(column, row.cell(column.number)) for column in self.columns(game)]
        cells = [(column, cell) for column, cell in cells if not is_empty(cell)]
        about = {  # such as `{"name": "Imp", "npc": "yes"}`
            _NON_SHEET_FIELDS[column.use]: " ".join(cell.split())
            for column, cell in cells
            if column.use in _NON_SHEET_FIELDS
        }
        name = about.get("name", "")
        if not name or is_broken(name):
            raise Refusal(f"It has no name. {fault_in(name)}".rstrip())
        filled_cells = [cell for cell in row.cells if cell]
        if len(filled_cells) == 1:
            raise Refusal(f"{quote(name)} is only a name, as a heading would be.")
        return file_character(about, self._edit(row, cells, game), game)

    def _reading(self, cells: Sequence[Cell], game: str) -> Reading:
        """Reads the cells of a row that go on the sheet, as entries and notes."""
        sheet = GAMES[game].blank
        collector = self._collector(game)
        cells = with_health_joined(cells, sheet.words.health)
        cells = with_weapons_joined(cells, self._weapon_pairs(game))
        # Powers are read last, once it is known which Abilities can cast them.
        for column, cell in sorted(cells, key=lambda cell: _holds_powers(cell[0])):
            if column.use == Use.NOTES and not is_broken(cell):
                title_is_just_notes = HEADINGS.get(title_key(column.title)) is Heading.NOTES
                note = cell if title_is_just_notes else f"{column.title}: {cell}"
                collector.add(Notes(text="\n".join(note.splitlines())))
            elif column.use not in (*_NON_SHEET_FIELDS, Use.GAME, Use.NOTHING):
                read_cell(cell, column, sheet, collector)
        return collector.reading()

    def _edit(self, row: GridRow, cells: Sequence[Cell], game: str) -> Edit:
        """Returns the edit that fills a blank sheet from a row's cells.

        Each proposal for a doubtful cell is accepted, and noted in `self.remarks` for the preview.
        """
        sheet = GAMES[game].blank
        reading = self._reading(cells, game)
        remarks = [
            f"{quote(p.text)} → {choice_outcome(p.choice, p.entries, sheet)}. {p.warning}"
            for p in reading.proposals
        ]
        entries = []
        for entry in reading.proposed_edit.entries:
            if isinstance(entry, Notes) and len(entry.text) > MAX_BOX:
                entry = entry.but(text=shorten(entry.text, MAX_BOX))
                remarks.append(f"Its notes are cut at {MAX_BOX:,} characters.")
            entries.append(entry)
        remarks_left = _MAX_REMARKS - len(self.remarks)
        self.remarks += [f"{row.place}: {remark}".rstrip() for remark in remarks[:remarks_left]]
        return Edit(tuple(entries))
