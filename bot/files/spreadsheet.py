"""Characters from a table, with a preview of how it was read."""

import re
from collections.abc import Sequence
from functools import cache

from bot.files.campaign import Portable
from bot.files.cells import ONE_OR_ALL, NotAValue, is_empty, name_in, read_cell
from bot.files.columns import columns_of
from bot.files.grids import MAX_ROWS, TOO_MANY_ROWS, Row
from bot.files.headers import Grid, title_key
from bot.files.stat_blocks import game_of, given_away, is_npc, merits, portable
from bot.records.imports import Choices, Column, Preview, Use
from bot.rules.entries import Edit, Entry, Gear, Heading, Notes
from bot.rules.games import GAMES
from bot.rules.names import fold
from bot.rules.reading.reader import Gatherer
from bot.rules.reading.stat_block import HEADINGS
from bot.rules.refusal import Refusal
from bot.rules.sheet import MAX_BOX, MAX_ENTRIES
from bot.rules.vocabulary import is_bookkeeping
from bot.rules.wording import quote, shorten

_SUMS = re.compile(r"(?:grand |sub)?totals?|sum")
_FIGURES = re.compile(r"averages?|avg|mean|median|min(?:imum)?|max(?:imum)?|count")
_PERCENTILE = {"Hit", "Evade", "Precision", "Weapons"}
_ABOUT = {Use.NAME.value: "name", Use.NPC.value: "npc", Use.MERITS.value: "merits"}


class _LeftOut(Exception):
    """Why a row is left out, in words that follow its place."""


def read_grid(grid: Grid, choices: Choices) -> tuple[list[Portable], Preview]:
    rows = [
        row for row in grid.rows if row.cells[:2] != grid.titles[:2] and not _is_one_of(_SUMS, row)
    ]
    if not 1 <= len(rows) <= MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    if len(grid.titles) > MAX_ENTRIES:
        raise Refusal(f"A spreadsheet can have at most {MAX_ENTRIES} columns.")
    table = _Table(grid._replace(rows=rows), choices)
    characters: dict[str, Portable] = {}
    left_out = []
    for row in rows:
        try:
            character = table.read(row)
            if characters.setdefault(fold(character.name), character) is not character:
                raise _LeftOut(f": An earlier one is also called {quote(character.name)}.")
        except _LeftOut as why:
            left_out.append(f"{row.place}{why}")
    read = list(characters.values())
    game = read[0].sheet.game if read else table.usual_game()
    names = [character.name for character in read]
    return read, Preview(game, names, table.columns(game), left_out, table.remarks, (), "")


def _is_one_of(words: re.Pattern[str], row: Row) -> bool:
    first = next(cell for cell in row.cells if cell)
    return bool(words.fullmatch(fold(first[:20]).rstrip(":")))


def with_percents(grid: Grid) -> Grid:
    """A workbook keeps 35% as 0.35, which no score could be, and 100% as 1."""
    rows = [Row(row.place, list(row.cells)) for row in grid.rows]
    for at, title in enumerate(grid.titles):
        small = [row for row in rows if re.fullmatch(r"[012](?:\.[0-9]+)?", row.cell(at))]
        names = {game.blank.proper_name(title_key(title)) for game in GAMES.values()}
        fractions = any("." in row.cell(at) for row in small) and not is_bookkeeping(title)
        all_or_nothing = all(is_empty(row.cell(at)) or row.cell(at) in "01" for row in rows)
        percentile = "%" in title or names & _PERCENTILE
        for row in small:
            if (fractions and not names & {"Speed", "Health"}) or (all_or_nothing and percentile):
                row.cells[at] = f"{float(row.cells[at]) * 100:.10g}%"
            elif percentile and row.cells[at] == "1":
                row.cells[at] = ONE_OR_ALL
    return grid._replace(rows=rows)


class _Table:
    def __init__(self, grid: Grid, choices: Choices) -> None:
        self._grid, self._choices = grid, choices
        keys = list(map(title_key, grid.titles))
        self._game_at = keys.index("game") if "game" in keys else None
        self._given_away = given_away(keys)
        self.columns = cache(self._columns)
        self.remarks: list[str] = []

    def usual_game(self) -> str:
        return game_of("", self._choices.game or self._given_away or self._choices.usual_game)

    def _columns(self, game: str) -> list[Column]:
        columns = columns_of(self._grid, GAMES[game].blank, self._choices.answers)
        if not self._choices.answers and not any(column.use == Use.NAME for column in columns):
            raise Refusal("I found no names. Give their column a title, as in `Name,Health,Speed`.")
        return columns

    def read(self, row: Row) -> Portable:
        if _is_one_of(_FIGURES, row):
            raise _LeftOut(": It sums up the others.")
        if len(row.cells) > len(self._grid.titles):
            raise _LeftOut(f": {quote(row.cells[-1])} has no title. Add one, or quote its cell.")
        said = "" if self._game_at is None else row.cell(self._game_at)
        usual = None if said else self.usual_game()
        try:
            game = game_of(said, usual)
        except Refusal as no:
            raise _LeftOut(f": {no}") from None
        cells = [(c, cell) for c in self.columns(game) if not is_empty(cell := row.cell(c.number))]
        about = {_ABOUT[c.use]: " ".join(cell.split()) for c, cell in cells if c.use in _ABOUT}
        if "name" not in about:
            raise _LeftOut(": It has no name.")
        if sum(map(bool, row.cells)) == 1:
            raise _LeftOut(f": {quote(about['name'])} is only a name, as a heading would be.")
        entries = self._entries(row, cells, game)
        try:
            return portable(about, Edit(entries), game)
        except Refusal as no:
            raise _LeftOut(f": {no}") from None

    def _entries(
        self, row: Row, cells: Sequence[tuple[Column, str]], game: str
    ) -> tuple[Entry, ...]:
        sheet = GAMES[game].blank
        entries, notes = Gatherer(sheet, {}), []
        for column, cell in cells:
            where = f", {self._grid.across} {quote(column.title)}: "
            try:
                if column.use in (Use.NPC, Use.MERITS):
                    (is_npc if column.use == Use.NPC else merits)(cell)
                if column.use in (*_ABOUT, Use.GAME, Use.NOTHING):
                    continue
                if column.use != Use.NOTES and read_cell(cell, column, sheet, entries):
                    continue
            except Refusal as no:
                # A botched number or a date would leave the character wrong in play.
                if not isinstance(no, NotAValue) and (column.known or column.use == Use.WEAPON):
                    raise _LeftOut(f"{where}{no}") from None
                self.remarks.append(f"{row.place}{where}{no}")
            own = HEADINGS.get(title_key(column.title)) is Heading.NOTES
            notes.append(cell if own else f"{column.title}: {cell}")
        text = "\n".join("\n".join(notes).splitlines())
        if len(text) > MAX_BOX:
            self.remarks.append(f"{row.place}: Its notes are cut at {MAX_BOX:,} characters.")
        found = _armed(entries.reading().edit.entries, cells)
        return (*found, Notes(text=shorten(text, MAX_BOX))) if text else found


def _armed(entries: Sequence[Entry], cells: Sequence[tuple[Column, str]]) -> tuple[Entry, ...]:
    """`spear` under Weapon and `d8` under Harm are one weapon."""
    gear = {entry.name: entry for entry in entries if isinstance(entry, Gear)}
    arms = [(name_in(column.title), cell) for column, cell in cells if column.use == Use.WEAPON]
    nameless = [gear[title] for title, _ in arms if title in gear]
    bare = [gear[cell] for _, cell in arms if cell in gear and not gear[cell].dice]
    if len(nameless) != len(bare):
        return tuple(entries)
    armed = {w.key: w.but(dice=dice.dice) for w, dice in zip(bare, nameless, strict=True)}
    return tuple(armed.get(entry.key, entry) for entry in entries if entry not in nameless)
