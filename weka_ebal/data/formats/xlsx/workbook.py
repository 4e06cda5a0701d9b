"""xlsx in and out."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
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

from weka_ebal.data.columns.numbers import PLAIN_NUMBER
from weka_ebal.data.formats.frames import cell_text
from weka_ebal.data.formats.table_bounds import Bounds, find_bounds
from weka_ebal.data.formats.xlsx.package import Package
from weka_ebal.data.formats.xlsx.ranges import AddedColumns
from weka_ebal.data.formats.xlsx.rows import Value
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.data.text import folded
from weka_ebal.errors import InputError

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # Excel's own.
_ONLY_DIGITS_AND_MARKS = re.compile(r"[0-9.,+\-eE ]+")


@dataclass(frozen=True, eq=False)
class _WorkbookFile:
    source: str
    package: Package
    page: CalamineSheet
    bounds: Bounds
    columns: Sequence[Column]

    def rewritten(self, edit: Edit) -> bytes:
        bounds, start = self.bounds, self.bounds.cells[-1] + 1
        _require_room(self.page.height, start + len(edit.appended))
        target, given = bounds.cells[edit.column], self._given_values(edit)
        changes: dict[int, dict[int, Value]] = {row: {} for row in bounds.rows}
        for row, text in edit.fills.items():
            changes[bounds.rows[row]][target] = (
                given[text] if text in given else _as_spelt(text or None)
            )
        for position, column in enumerate(edit.appended, start):
            if bounds.header is not None:
                changes.setdefault(bounds.header, {})[position] = column.name
            for row, value in zip(bounds.rows, _values(column, column), strict=True):
                changes[row][position] = value
        names = [column.name for column in edit.appended]
        added = AddedColumns(-1 if bounds.header is None else bounds.header, start, names)
        with _whole(self.source):
            return self.package.with_changes(
                self.page.name, lambda row: changes.get(row, {}), added
            )

    def _given_values(self, edit: Edit) -> dict[str, Value]:
        """A label keeps its type."""
        column, given = self.columns[edit.column], dict[str, Value]()
        examples = column.examples(edit.fills.values())
        values = self.page.to_python(skip_empty_area=False) if examples else []
        for text, row in examples.items():
            cell = values[self.bounds.rows[row]][self.bounds.cells[edit.column]]
            is_kept = isinstance(cell, str | float | bool) and _text(cell) == column.texts[row]
            given[text] = cell if is_kept else _as_spelt(column.texts[row])  # type: ignore[assignment]
        return given


def read_workbook(content: bytes, source: str, name: str | None, header: int | None) -> Sheet:
    with _whole(source):
        package = Package(content)
        if package.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(f"{source} unpacks to over 1 GB, the limit for xlsx. Save it as CSV.")
        package.verify()
        page = _chosen_page(CalamineWorkbook.from_filelike(io.BytesIO(content)), source, name)
        values = _values_of(page, package)
    rows = [list(map(_text, row)) if row.count("") < len(row) else [] for row in values]
    lines, is_total = range(1, len(rows) + 1), partial(package.sums_a_column, page.name)
    bounds = find_bounds(rows, lines, source, header, is_total)
    body = [values[row] for row in bounds.rows]
    columns = [
        _with_numbers(column, [row[cell] for row in body])
        for column, cell in zip(bounds.columns(rows), bounds.cells, strict=True)
    ]
    return Sheet(
        source,
        "xlsx",
        columns,
        np.ones(len(bounds.rows)),
        lambda row: f"{source}, row {bounds.rows[row] + 1}",
        _WorkbookFile(source, package, page, bounds, columns).rewritten,
        bounds.skipped,
        bounds.notes,
    )


def write_workbook(columns: Sequence[Column], typed: Sequence[Column]) -> bytes:
    """`typed` has the same columns, with their kinds declared."""
    height = len(columns[0].texts) + 1
    _require_room(height, len(columns))
    book, blank = openpyxl.Workbook(write_only=True), io.BytesIO()
    page = book.create_sheet("data")
    for _ in range(height):
        page.append([])
    book.save(blank)
    cells = [[one.name, *_values(one, kind)] for one, kind in zip(columns, typed, strict=True)]
    return Package(blank.getvalue()).with_changes(
        page.title,
        lambda row: {position: column[row] for position, column in enumerate(cells)},
        AddedColumns(0, 0, [column.name for column in columns]),
    )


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
        fact = f"{source} has the sheets {titles}."
        raise InputError(fact, "Name one of them with {}.", ReadOption("sheet"))
    return pages[0]


def _values_of(page: CalamineSheet, package: Package) -> list[list[Any]]:
    rows: list[list[Any]] = page.to_python(skip_empty_area=False, preserve_errors=True)
    for row, column, digits in package.padded_cells(page.name):
        value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
        if isinstance(value, float) and _text(value).isdigit():
            padded = _text(value).zfill(digits)
            rows[row][column] = padded if padded != _text(value) else value
    # A value that is merged down a column belongs to each of those rows.
    for (top, left), (bottom, right) in page.merged_cell_ranges:
        for cells in rows[top + 1 : bottom + 1]:
            if left == right < len(cells) and cells.count("") < len(cells):
                cells[left] = rows[top][left]
    return rows


def _with_numbers(column: Column, cells: list[Any]) -> Column:
    """A cell that is a number has no decimal mark to be in doubt."""
    if float not in set(map(type, cells)):
        return column
    numbers = np.array([cell if type(cell) is float else np.nan for cell in cells])
    is_pure = np.isnan(numbers).sum() == cells.count("")
    return replace(column, numbers=numbers, kind="numeric" if is_pure else None)


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else cell_text(value) or ""


def _values(column: Column, typed: Column) -> Iterator[Value]:
    """Numbers become Excel's own, unless they have a sign such as % or $ to keep."""
    for text, plain in zip(column.texts, typed.texts, strict=True):
        is_number = typed.kind == "numeric" and _ONLY_DIGITS_AND_MARKS.fullmatch(text or "")
        number = _number(plain) if is_number else None
        yield _as_spelt(text) if number is None else number


def _as_spelt(text: str | None) -> Value:
    """A number only if it will read as this very text, so that 3.10 stays 3.10."""
    number = _number(text)
    return number if number is not None and _text(number) == text else text


def _number(text: str | None) -> float | None:
    """If Excel can hold it with every digit."""
    if text is None or not PLAIN_NUMBER.fullmatch(text):
        return None
    number = float(text)
    if text.lstrip("-").isdigit():
        return number if abs(number) < 1e15 else None
    return number if Decimal(repr(number)) == Decimal(text) else None
