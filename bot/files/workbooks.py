"""Reads the rows of an .xlsx or .ods workbook, with each cell as text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import Any, TypeAlias

from bot.files.grids import MAX_CELLS, GridRow, row_of
from bot.rules.refusal import Refusal, within
from bot.rules.text.wording import quote

MAX_UNPACKED = 30 * 2**20
MAX_PAGES = 50
MAX_EXTENT = 5 * MAX_CELLS  # the limit on a sheet's rows times columns, empty cells included

Pages: TypeAlias = dict[str, Callable[[], Iterator[GridRow]]]
"""A function that yields the rows of each visible sheet, by the sheet's name."""


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def pages_of(data: bytes) -> Pages:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(file.file_size for file in archive.infolist()) > MAX_UNPACKED:
            raise Refusal(f"A workbook can unpack to at most {MAX_UNPACKED // 2**20} MB.")
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise Refusal("That is not a workbook. Save it as .xlsx, .ods, CSV or plain text.")
        pages = _ods(data) if "content.xml" in archive.namelist() else _xlsx(data)
    except (Refusal, MemoryError):
        raise
    except Exception:  # the libraries let any error of zip, zlib or XML through
        raise Refusal("That workbook is damaged, or was cut short. Save it again.") from None
    within("The number of a workbook's sheets", len(pages), 1, MAX_PAGES)
    return pages


def _text(value: object, *, percent: bool = False) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.12g}%" if percent else f"{value:.12g}"
    return "" if value is None else f"{value:%Y-%m-%d}" if isinstance(value, date) else str(value)


def _require_small(name: str, rows: int, columns: int) -> None:
    if rows * columns > MAX_EXTENT:
        raise Refusal(
            f"The sheet {quote(name)} reaches row {rows:,} and column {columns:,}, which is too "
            "far. Delete the rows and columns past its table, or save it as CSV."
        )


def _xlsx(data: bytes) -> Pages:
    import openpyxl

    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), data_only=x) for x in (True, False)
    )
    shown = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: partial(_xlsx_rows, sheet, formulas[sheet.title]) for sheet in shown}


def _xlsx_rows(sheet: Any, formulas: Any) -> Iterator[GridRow]:
    def text(cell: Any) -> str:
        if cell.value is None and cell.data_type == "n":  # perhaps a formula with no saved value
            written = formulas.cell(cell.row, cell.column).value
            return "" if written is None else str(getattr(written, "text", written))
        # A percent sign in quotes is only shown, and does not scale the number.
        return _text(cell.value, percent="%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format))

    _require_small(sheet.title, sheet.max_row, sheet.max_column)
    merged = {n for area in sheet.merged_cells for n in range(area.min_row, area.max_row + 1)}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if (row := row_of(number, map(text, cells), merged=number in merged)).cells:
            yield row


def _ods(data: bytes) -> Pages:
    import odfdo

    book = odfdo.Document(io.BytesIO(data))
    shown = (table for table in book.body.tables if book.get_table_displayed(table.name or ""))
    return {table.name or "": partial(_ods_rows, table) for table in shown}


def _ods_rows(table: Any) -> Iterator[GridRow]:
    """Yields the non-empty rows, without expanding the empty ones repeated to the sheet's edge."""
    number = 0
    for row in table.get_elements("descendant::table:table-row"):
        cells, column, merged = list[str](), 0, False
        for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
            merged, times = merged or cell.is_spanned(), cell.repeated or 1
            if text := _ods_text(cell):
                _require_small(table.name, number + (row.repeated or 1), column + times)
                cells += [""] * (column - len(cells)) + [text] * times
            column += times
        for repeat in range((row.repeated or 1) if cells else 0):
            yield row_of(number + repeat + 1, cells, merged=merged)
        number += row.repeated or 1


def _ods_text(cell: Any) -> str:
    paragraphs = (p.remove_links() for p in cell.get_elements("text:p"))  # else they are Markdown
    shown = "\n".join(paragraph.inner_text for paragraph in paragraphs)
    if cell.type in ("float", "percentage", "currency") and not shown.startswith(("#", "Err:")):
        return _text(float(cell.get_attribute("office:value")), percent=cell.type == "percentage")
    if cell.type == "date":
        return str(cell.get_attribute("office:date-value"))[:10]
    return shown or ("" if cell.type else (cell.formula or "").removeprefix("of:"))
