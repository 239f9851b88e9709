"""Tells what kind of file was uploaded by what it holds, since names mislead."""

import re
from pathlib import PurePath

from bot.files.campaign import Packed, Portable, read_export
from bot.files.contents import Contents, Doubtful
from bot.files.grids import counted, is_workbook, workbook_pages
from bot.files.headers import Grid, grid_in, grid_of
from bot.files.spreadsheet import read_grid, with_percents
from bot.files.stat_blocks import read_stat_block
from bot.files.text import decode
from bot.records.imports import Choices, Preview, Upload
from bot.rules.refusal import Refusal

_NO_HEADER = "I found no header row. One needs a Name column, as in `Name,Health,Speed`."


def _text_of(upload: Upload) -> str:
    """Without the code fence of text that was copied out of a chat."""
    return re.sub(r"(?m)^```\w*", "", decode(upload.data))


def read_upload(upload: Upload, choices: Choices) -> Contents | Doubtful:
    if choices.whole_server:
        return _read_server(upload)
    if is_workbook(upload.data):
        return _read_workbook(upload.data, choices)
    path, text = PurePath(upload.name), _text_of(upload)
    if text.lstrip().startswith(("{", "[")) or path.suffix.lower() == ".json":
        if characters := read_export(text).characters:
            return Contents(characters)
        raise Refusal("That export has no characters in it.")
    expected = path.suffix.lower() in (".csv", ".tsv")
    if grid := grid_in(text, expected=expected):
        return _contents(*read_grid(grid, choices))
    if expected:
        raise Refusal(_NO_HEADER)
    read = read_stat_block(text, path.stem.replace("_", " "), choices)
    return read if isinstance(read, Doubtful) else _contents([read], None)


def _contents(characters: list[Portable], preview: Preview | None) -> Contents:
    return Contents(list(map(Packed.of, characters)), preview=preview)


def _read_workbook(data: bytes, choices: Choices) -> Contents:
    """One of its sheets: the one chosen, or else the first that can be read."""
    grids: dict[str, Grid | Refusal] = {}
    for name, rows in workbook_pages(data):
        try:
            if grid := grid_of(counted(rows)):
                grids[name] = grid
        except Refusal as too_large:
            grids[name] = too_large
    refusals = []
    for name, found in grids.items():
        try:
            if choices.page not in ("", name):
                continue
            if isinstance(found, Refusal):
                raise found
            characters, preview = read_grid(with_percents(found.widened()), choices)
        except Refusal as no:
            refusals.append(no)
        else:
            others = [other for other in grids if other != name]
            return _contents(characters, preview._replace(page=name, pages=others))
    raise refusals[0] if refusals else Refusal(_NO_HEADER)


def _read_server(upload: Upload) -> Contents:
    text = "" if is_workbook(upload.data) else _text_of(upload)
    if text.lstrip().startswith(("{", "[")) and (export := read_export(text)).campaign.server:
        return Contents(export.characters, export.campaign, export.macros)
    raise Refusal("That file is not from `/data export`. For sheets, use `/character import`.")
