"""Reads the rows of an .xlsx or .ods workbook, with each cell as text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Any, TypeAlias

from bot.files.grids import MAX_CELLS, MAX_ROWS, GridRow, row_of
from bot.rules.refusal import Refusal, require_within
from bot.rules.text.wording import quote

MAX_UNPACKED = 30 * 2**20
MAX_PAGES = 50
MAX_EXTENT = 5 * MAX_CELLS  # the limit on a sheet's rows times columns, empty cells included

HAS_A_PASSWORD = "That workbook has a password. Save a copy without one."

Pages: TypeAlias = dict[str, Callable[[], Iterator[GridRow]]]
"""A function that yields the rows of each visible sheet, by the sheet's name."""


def is_workbook(data: bytes) -> bool:
    zip_signature = b"PK\3\4"  # a workbook is a zip file
    return data.startswith(zip_signature)


def pages_of(data: bytes) -> Pages:
    """Returns, by each visible sheet's name, a function that yields that sheet's rows."""
    with _refusing_a_damaged_file():
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(file.file_size for file in archive.infolist()) > MAX_UNPACKED:
            raise Refusal(f"A workbook can unpack to at most {MAX_UNPACKED // 2**20} MB.")
        if "xl/workbook.xml" in archive.namelist():
            pages = _xlsx(data, archive)
        elif "META-INF/manifest.xml" in archive.namelist():
            pages = _ods(data, archive)
        else:
            raise Refusal("That is not a workbook. Save it as .xlsx, .ods, CSV or plain text.")
    require_within("The number of a workbook's sheets", len(pages), 1, MAX_PAGES)
    return pages


@contextmanager
def _refusing_a_damaged_file() -> Iterator[None]:
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except Exception:  # the libraries let any error of zip, zlib or XML through
        raise Refusal("That workbook is damaged, or was cut short. Save it again.") from None


def _text(value: object, *, percent: bool = False) -> str:
    """Returns a cell's value as text. With `percent`, 0.35 becomes `35%`."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.12g}%" if percent else f"{value:.12g}"
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return "" if value is None else str(value)


def _require_small(name: str, rows: int, columns: int) -> None:
    if rows * columns > MAX_EXTENT:
        raise Refusal(
            f"The sheet {quote(name)} reaches row {rows:,} and column {columns:,}, which is too "
            "far. Delete the rows and columns past its table, or save it as CSV."
        )


def _xlsx(data: bytes, archive: zipfile.ZipFile) -> Pages:
    import openpyxl

    if b"purl.oclc.org/ooxml" in archive.read("xl/workbook.xml"):
        raise Refusal("That workbook is in the Strict Open XML format. Save it as a plain .xlsx.")
    # Only a read-only load passes over pivot tables and the like, which a full one trips on.
    values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    return {
        sheet.title: partial(_xlsx_rows, sheet, formulas[sheet.title], archive)
        for sheet in values.worksheets
        if sheet.sheet_state == "visible"
    }


def _xlsx_rows(sheet: Any, formulas: Any, archive: zipfile.ZipFile) -> Iterator[GridRow]:
    """Yields the non-empty rows. `formulas` is the same sheet, loaded with its formulas."""
    # openpyxl lists no merged cells in read-only mode, so they are read from the XML.
    with _refusing_a_damaged_file():
        xml = archive.read(sheet._worksheet_path)
    # `mergeCell ref="A2:B4"` gives 2 and 4, the first and last rows of a merged block.
    spans = re.findall(rb'mergeCell ref="[A-Z]+([0-9]{1,9}):[A-Z]+([0-9]{1,9})"', xml)
    merged_row_ranges = [range(int(first), int(last) + 1) for first, last in spans[:MAX_ROWS]]
    sheet.reset_dimensions()  # the size that the file states may be wrong
    formulas.reset_dimensions()
    with _refusing_a_damaged_file():
        rows_with_formulas = zip(sheet.rows, formulas.values, strict=True)
        for row_number, (cells, row_formulas) in enumerate(rows_with_formulas, start=1):
            _require_small(sheet.title, row_number, len(cells))
            is_merged = bool(cells) and any(row_number in rows for rows in merged_row_ranges)
            row = row_of(row_number, map(_xlsx_text, cells, row_formulas), merged=is_merged)
            if row.cells:
                yield row


def _xlsx_text(cell: Any, formula: Any) -> str:
    """Returns an openpyxl cell's value as text, or its formula if no value was saved."""
    if cell.value is None:
        # A formula whose saved result is "" also has the value None, but its type is not "n".
        is_an_unsaved_formula = formula is not None and cell.data_type == "n"
        if is_an_unsaved_formula:
            return str(getattr(formula, "text", formula))  # an array formula is an object
        return ""
    # The format `0%` shows 0.35 as 35%. In `0"%"` and `0\%`, the sign does not scale the number.
    unquoted_format = re.sub(r'"[^"]*"|\\.', "", cell.number_format)
    return _text(cell.value, percent="%" in unquoted_format)


def _ods(data: bytes, archive: zipfile.ZipFile) -> Pages:
    import odfdo

    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise Refusal(HAS_A_PASSWORD)

    book = odfdo.Document(io.BytesIO(data))
    shown = (table for table in book.body.tables if book.get_table_displayed(table.name or ""))
    return {table.name or "": partial(_ods_rows, table) for table in shown}


def _ods_rows(table: Any) -> Iterator[GridRow]:
    """Yields a sheet's non-empty rows.

    An .ods file stores a run of equal rows or cells once, with a count. Empty runs may reach the
    sheet's edge, so they are only counted, and never expanded unless a filled cell follows.
    """
    rows_above = 0
    for row in table.get_elements("descendant::table:table-row"):
        cells: list[str] = []
        columns_before = 0
        merged = False
        row_repeats = row.repeated or 1
        for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
            merged = merged or cell.is_spanned()
            cell_repeats = cell.repeated or 1
            if text := _ods_text(cell):
                _require_small(table.name, rows_above + row_repeats, columns_before + cell_repeats)
                cells += [""] * (columns_before - len(cells))  # the empty cells before this one
                cells += [text] * cell_repeats
            columns_before += cell_repeats
        if cells:
            for repeat in range(row_repeats):
                yield row_of(rows_above + repeat + 1, cells, merged=merged)
        rows_above += row_repeats


def _ods_text(cell: Any) -> str:
    """Returns an odfdo cell's value as text, or its formula if no value was saved."""
    # odfdo would write a link as `[text](url)`, and only the text is wanted.
    paragraphs = (p.remove_links() for p in cell.get_elements("text:p"))
    shown = "\n".join(paragraph.inner_text for paragraph in paragraphs)
    is_an_error = shown.startswith(("#", "Err:"))
    if cell.type in ("float", "percentage", "currency") and not is_an_error:
        return _text(float(cell.get_attribute("office:value")), percent=cell.type == "percentage")
    if cell.type == "date":
        return str(cell.get_attribute("office:date-value"))[:10]  # without any time of day
    if shown or cell.type:
        return shown
    return str(cell.formula or "").removeprefix("of:")  # a formula with no saved value
