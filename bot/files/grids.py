"""Rows of cells, from CSV text or a workbook. They are counted before anything is read."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from bot.rules.refusal import Refusal

MAX_ROWS = 1_000
MAX_CELLS = 100_000
MAX_UNPACKED = 30 * 2**20
MAX_PAGES = 50
HEADER_WITHIN = 50  # rows
SEPARATORS = ",;\t|"

TOO_MANY_ROWS = f"A spreadsheet needs from 1 to {MAX_ROWS:,} rows under its header."


class Row(NamedTuple):
    place: str  # as in `Row 5`
    cells: list[str]

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def counted(rows: Iterable[Row]) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        cells += len(row.cells)
        if len(kept) > MAX_ROWS + HEADER_WITHIN:
            raise Refusal(TOO_MANY_ROWS)
        if cells > MAX_CELLS:
            raise Refusal(
                f"A spreadsheet can have at most {MAX_CELLS:,} cells. Delete some columns or rows."
            )
    return kept


def _row(number: int, cells: Iterable[str]) -> Row:
    cells = [cell.strip() for cell in cells]
    while not cells[-1]:
        cells.pop()
    return Row(f"Row {number}", cells)


def csv_rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """Those that are not empty. Unless `strict`, a quote left open swallows the rest."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip().strip("-: "):  # nor the rule under a Markdown header
                yield _row(number, cells)
    except csv.Error:
        if strict:
            raise Refusal(
                f"Row {number + 1} has a quote mark that is not closed, or is in mid-cell."
            ) from None


def workbook_pages(data: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet that is not hidden, by name."""
    import python_calamine as calamine

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            packed = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(file.file_size for file in packed) > MAX_UNPACKED:
                raise Refusal(f"A workbook can unpack to at most {MAX_UNPACKED // 2**20} MB.")
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == s.visible.Visible]
        if len(shown) > MAX_PAGES:
            raise Refusal(f"A workbook can have at most {MAX_PAGES} sheets.")
        for name in shown:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = enumerate(sheet.iter_rows() if sheet.height else (), 1)
            texts = ((number, list(map(_text, row))) for number, row in rows)
            yield name, (_row(number, row) for number, row in texts if "".join(row).strip())
    except (calamine.CalamineError, zipfile.BadZipFile):
        raise Refusal(
            "I can't open that as a workbook. Save it as .xlsx, .ods, CSV or plain text."
        ) from None


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return f"{value:%Y-%m-%d}" if isinstance(value, date) else str(value)
