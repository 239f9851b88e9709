"""Reads an upload, telling its kind mostly by its contents, since file names mislead."""

import re
from pathlib import PurePath

from bot.files.campaign import read_export
from bot.files.contents import Contents, Kinds, Unreviewed
from bot.files.grids import is_all_a_table, within_size_limits
from bot.files.headers import Grid, grid_in, grid_of
from bot.files.spreadsheet import read_grid
from bot.files.stat_blocks import read_stat_block
from bot.files.text import Text, decode
from bot.files.workbooks import HAS_A_PASSWORD, is_workbook, pages_of
from bot.records.imports import Choices, Upload
from bot.rules.refusal import Refusal

_NO_HEADER = "I found no header row. One needs a Name column, as in `Name,Health,Speed`."
_ADVICE_BY_SIGNATURE = {
    b"{\\rtf": "That is an RTF file. Save it as plain text: in TextEdit, choose Make Plain Text.",
    b"\xd0\xcf\x11\xe0": "That is an old Office file. Save it as .xlsx.",
    b"%PDF": "That is a PDF. Copy the sheet's text out of it into a text file.",
}


def _refuse_unsupported_formats(data: bytes) -> None:
    is_an_encrypted_office_file = "EncryptedPackage".encode("utf-16-le") in data
    if is_an_encrypted_office_file:
        raise Refusal(HAS_A_PASSWORD)
    for signature, advice in _ADVICE_BY_SIGNATURE.items():
        if data.startswith(signature):
            raise Refusal(advice)


def read_upload(upload: Upload, choices: Choices, kinds: Kinds) -> Contents | Unreviewed:
    """Reads a workbook, an export, a table in text or a stat block."""
    _refuse_unsupported_formats(upload.data)
    if choices.whole_server:
        return _read_server_export(upload)
    if is_workbook(upload.data):
        return _read_workbook(upload.data, choices, kinds)
    decoded = _decoded(upload)
    if not _is_json(decoded.text, upload):
        return _read_text(decoded, PurePath(upload.name), choices, kinds)
    if characters := read_export(decoded.text).characters:
        return Contents(characters)
    raise Refusal("That export has no characters in it.")


def _decoded(upload: Upload) -> Text:
    """Returns the file's text, without the fence that it has if it was copied out of a chat."""
    text, warnings = decode(upload.data)
    return Text(re.sub(r"(?m)^```\w*", "", text), warnings)


def _is_json(text: str, upload: Upload) -> bool:
    starts_like_json = re.match(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])', text)  # `{"`, `{}`, `[{`, `[]`
    return bool(starts_like_json) or upload.name.lower().endswith(".json")


def _read_server_export(upload: Upload) -> Contents:
    if not is_workbook(upload.data):
        text = _decoded(upload).text
        export = read_export(text) if _is_json(text, upload) else None
        if export and export.campaign.server:
            return Contents(export.characters, export.campaign, export.macros)
    raise Refusal("That file is not from `/data export`. For sheets, use `/character import`.")


def _read_text(
    decoded: Text, path: PurePath, choices: Choices, kinds: Kinds
) -> Contents | Unreviewed:
    """Reads a table, such as a CSV, or else a stat block. `path` is the file's name."""
    text, warnings = decoded
    is_named_as_a_table = path.suffix.lower() in (".csv", ".tsv")
    if grid := grid_in(text, expected=is_named_as_a_table or is_all_a_table(text)):
        return read_grid(grid, choices, kinds, warnings)
    if is_named_as_a_table:
        raise Refusal(_NO_HEADER)
    return read_stat_block(text, path.stem.replace("_", " "), choices, kinds, warnings)


def _read_workbook(data: bytes, choices: Choices, kinds: Kinds) -> Contents:
    """Reads one sheet of the workbook: the one chosen, or else the first that can be read."""
    grids = _grids_by_page(data)
    refusals = []
    for name, grid_or_refusal in grids.items():
        if choices.page not in ("", name):  # another sheet was chosen
            continue
        if isinstance(grid_or_refusal, Refusal):
            refusals.append(grid_or_refusal)
            continue
        try:
            contents = read_grid(grid_or_refusal.widened(), choices, kinds, warnings=[])
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            other_pages = [other for other in grids if other != name]
            assert contents.preview
            return contents._replace(
                preview=contents.preview._replace(page=name, other_pages=other_pages)
            )
    raise refusals[0] if refusals else Refusal(_NO_HEADER)


def _grids_by_page(data: bytes) -> dict[str, Grid | Refusal]:
    """Maps each worksheet's name to its grid, or to why it was refused. Skips any with no grid."""
    grids: dict[str, Grid | Refusal] = {}
    for name, read_rows in pages_of(data).items():
        try:
            rows_within_limits = within_size_limits(read_rows())
            if grid := grid_of(rows_within_limits):
                grids[name] = grid
        except Refusal as too_large:
            grids[name] = too_large
    return grids
