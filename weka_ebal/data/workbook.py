"""xlsx in and out."""

import datetime
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import openpyxl
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from weka_ebal.data.layout import Layout, find_layout
from weka_ebal.data.numbers import PLAIN_NUMBER
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.data.text import folded
from weka_ebal.data.xlsx_package import Package
from weka_ebal.data.xlsx_rows import Value
from weka_ebal.errors import InputError

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # Excel's own.


@dataclass(frozen=True, eq=False)
class _WorkbookFile:
    source: str
    package: Package
    page: CalamineSheet
    layout: Layout

    def rewritten(self, edit: Edit) -> bytes:
        layout, start = self.layout, self.layout.cells[-1] + 1
        _require_room(self.page.height, start + len(edit.appended))
        target = layout.cells[edit.column]
        given = self._values_by_text(target)  # A label keeps its type.
        changes: dict[int, dict[int, Value]] = {row: {} for row in layout.rows}
        for row, text in edit.fills.items():
            changes[layout.rows[row]][target] = given[text] if text in given else _native(text)
        for position, column in enumerate(edit.appended, start):
            if layout.header is not None:
                changes.setdefault(layout.header, {})[position] = column.name
            for row, cell_text in zip(layout.rows, column.texts, strict=True):
                changes[row][position] = _native(cell_text)
        with _whole(self.source):
            return self.package.with_changes(
                self.page.name, lambda row: changes.get(row, {}), start + len(edit.appended)
            )

    def _values_by_text(self, column: int) -> dict[str, Value]:
        values = self.page.to_python(skip_empty_area=False)
        cells = (values[row][column] for row in self.layout.rows)
        return {_text(cell): cell for cell in cells if isinstance(cell, str | float | bool)}


def read_workbook(content: bytes, source: str, name: str | None, header: int | None) -> Sheet:
    with _whole(source):
        package = Package(content)
        if package.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(f"{source} unpacks to over 1 GB, the limit for xlsx. Save it as CSV.")
        package.verify()
        page = _chosen_page(CalamineWorkbook.from_filelike(io.BytesIO(content)), source, name)
        rows = _rows_of(page, package)
    layout = find_layout(rows, range(1, len(rows) + 1), source, header)
    return Sheet(
        source,
        "xlsx",
        layout.columns(rows),
        np.ones(len(layout.rows)),
        lambda row: f"{source}, row {layout.rows[row] + 1}",
        _WorkbookFile(source, package, page, layout).rewritten,
    )


def write_workbook(columns: Sequence[Column]) -> bytes:
    height = len(columns[0].texts) + 1
    _require_room(height, len(columns))
    book, blank = openpyxl.Workbook(write_only=True), io.BytesIO()
    page = book.create_sheet("data")
    for _ in range(height):
        page.append([])
    book.save(blank)

    def values(row: int) -> dict[int, Value]:
        cells = (_native(column.texts[row - 1]) if row else column.name for column in columns)
        return dict(enumerate(cells))

    return Package(blank.getvalue()).with_changes(page.title, values, len(columns))


def _require_room(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError("The table has more rows or columns than xlsx allows. Write CSV or ARFF.")


@contextmanager
def _whole(source: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zip, XML or the reader.
        if "Cell limit" in str(error):
            raise InputError(
                f"A sheet of {source} spans over 100 million cells, the limit. Delete any stray "
                "cell far from the table, or use a sample of it."
            ) from None
        raise InputError(
            f"{source} is not a whole xlsx workbook ({error}). Save it again as xlsx, without a "
            "password."
        ) from None


def _chosen_page(book: CalamineWorkbook, source: str, name: str | None) -> CalamineSheet:
    sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        wanted = [one for one in sheets if one.visible == SheetVisibleEnum.Visible]
    else:
        wanted = [one for one in sheets if folded(one.name) == folded(name)]
    pages = [book.get_sheet_by_name(one.name, load_merged_cells=True) for one in wanted]
    # A cover or a page of notes is no table.
    pages = [page for page in pages if page.height > 2 and page.width > 1] or pages[:1]
    if len(pages) != 1:
        titles = ", ".join(one.name for one in sheets)
        raise InputError(f"{source} has the sheets {titles}. Name one of them with --sheet.")
    return pages[0]


def _rows_of(page: CalamineSheet, package: Package) -> list[list[str]]:
    values = page.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_text, row)) if row.count("") < len(row) else [] for row in values]
    for row, column, digits in package.padded_cells(page.name):
        is_filled = row < len(rows) and column < len(rows[row])
        if is_filled and isinstance(values[row][column], float) and rows[row][column].isdigit():
            rows[row][column] = rows[row][column].zfill(digits)
    # A value that is merged down a column belongs to each of those rows.
    for (top, left), (bottom, right) in page.merged_cell_ranges:
        for cells in rows[top + 1 : bottom + 1]:
            if left == right < min(len(cells), len(rows[top])):
                cells[left] = rows[top][left]
    return rows


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return value.value if isinstance(value, CellError) else str(value)


def _native(text: str | None) -> Value:
    """A number if Excel can hold it with every digit, else the text."""
    if text is None or not PLAIN_NUMBER.fullmatch(text):
        return text
    number = float(text)
    if text.lstrip("-").isdigit():
        return number if abs(number) < 1e15 else text
    return number if Decimal(repr(number)) == Decimal(text) else text
