"""xlsx in and out."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.exceptions import IllegalCharacterError

from weka_ebal.data.layout import Layout, find_layout
from weka_ebal.data.numbers import PLAIN_NUMBER
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.data.text import folded
from weka_ebal.errors import InputError

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's own.


@dataclass(frozen=True, eq=False)
class _WorkbookFile:
    book: Any
    page: Any
    layout: Layout

    def rewritten(self, edit: Edit) -> bytes:
        layout, page = self.layout, self.page
        cells = [page.cell(row + 1, layout.cells[edit.column] + 1) for row in layout.rows]
        given = {_text(cell.value): cell.value for cell in cells}  # A label keeps its type.
        for row, text in edit.fills.items():
            _set(cells[row], given[text] if text in given else _native(text))
        for position, column in enumerate(edit.appended, start=layout.cells[-1] + 2):
            if layout.header is not None:
                _set(page.cell(layout.header + 1, position), column.name)
            for row, cell_text in zip(layout.rows, column.texts, strict=True):
                _set(page.cell(row + 1, position), _native(cell_text))
        for any_page in self.book.worksheets:
            for cell in any_page._cells.values():  # Unlike iter_rows, this adds no empty cells.
                if isinstance(cell.value, float) and float(f"{cell.value:.16g}") != cell.value:
                    _set(cell, cell.value)
        return _saved(self.book)


def read_workbook(content: bytes, source: str, name: str | None, header: int | None) -> Sheet:
    book = _opened(content, source)
    page = _chosen_page(book, source, name)
    rows = _rows_of(page)
    layout = find_layout(rows, range(1, len(rows) + 1), source, header)
    return Sheet(
        source,
        "xlsx",
        layout.columns(rows),
        np.ones(len(layout.rows)),
        lambda row: f"{source}, row {layout.rows[row] + 1}",
        _WorkbookFile(book, page, layout).rewritten,
    )


def write_workbook(columns: Sequence[Column]) -> bytes:
    if len(columns) > MAX_COLUMNS or len(columns[0].texts) >= MAX_ROWS:
        raise InputError("The table has more rows or columns than xlsx allows. Write CSV or ARFF.")
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet("data")
    page.append([_set(WriteOnlyCell(page), column.name) for column in columns])
    for row in zip(*(column.texts for column in columns), strict=True):
        page.append([_set(WriteOnlyCell(page), _native(text)) for text in row])
    return _saved(book)


def _opened(content: bytes, source: str) -> Any:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions that openpyxl skips.
            if sum(part.file_size for part in archive.infolist()) <= MAX_UNPACKED_BYTES:
                return openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    except MemoryError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zip, XML or openpyxl.
        raise InputError(
            f"{source} is not a whole xlsx workbook ({error}). Save it again as xlsx, without a "
            "password."
        ) from None
    raise InputError(f"{source} unpacks to over 1 GB, the limit for xlsx. Save it as CSV.")


def _chosen_page(book: Any, source: str, name: str | None) -> Any:
    if name is not None:
        pages = [page for page in book.worksheets if folded(page.title) == folded(name)]
    else:  # A cover or a page of notes is no table.
        visible = [page for page in book.worksheets if page.sheet_state == "visible"]
        tables = [page for page in visible if page.max_row > 2 and page.max_column > 1]
        pages = tables or visible[:1]
    if len(pages) != 1:
        titles = ", ".join(page.title for page in book.worksheets)
        raise InputError(f"{source} has the sheets {titles}. Name one of them with --sheet.")
    return pages[0]


def _rows_of(page: Any) -> list[list[str]]:
    """From the cells that exist: formatting alone can stretch a sheet to a million rows."""
    rows: list[list[str]] = []
    for (row, column), cell in page._cells.items():
        if cell.value is not None:
            rows.extend([] for _ in range(row - len(rows)))
            cells = rows[row - 1]
            cells.extend([""] * (column - len(cells)))
            cells[column - 1] = _text(cell.value, cell)
    return rows


def _text(value: Any, cell: Any = None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int) and cell is not None and cell.has_style:
        shown = cell.number_format
        if set(shown) == {"0"}:  # Such as 00000, for postcodes.
            return str(value).zfill(len(shown))
    return "" if value is None else str(value)


def _native(text: str | None) -> Any:
    """A number if Excel can hold it with every digit, else the text."""
    if text is None or not PLAIN_NUMBER.fullmatch(text):
        return text
    number = float(text)
    if text.lstrip("-").isdigit():
        return int(text) if abs(number) < 1e15 else text
    return number if Decimal(repr(number)) == Decimal(text) else text


def _set(cell: Any, value: Any) -> Any:
    if isinstance(value, str) and len(value) > MAX_CHARACTERS:
        raise InputError("A cell holds more text than xlsx allows. Write CSV or ARFF.")
    try:
        cell.value = repr(value) if isinstance(value, float) else value
    except IllegalCharacterError:
        raise InputError(f"xlsx cannot hold the text {value[:40]!r}. Write CSV or ARFF.") from None
    # Left to itself, openpyxl rounds numbers to 16 digits and makes a formula of "=...".
    if isinstance(value, float | str):
        cell.data_type = "n" if isinstance(value, float) else "s"
    return cell


def _saved(book: Any) -> bytes:
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
