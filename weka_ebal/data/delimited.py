"""CSV and TSV in and out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from weka_ebal.data.layout import Layout, find_layout
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.data.text import decoded
from weka_ebal.errors import InputError

SEPARATORS = {"csv": ",", "tsv": "\t"}
# In a tie the first wins, so decimal commas do not outvote a real separator.
_CANDIDATES = ("\t", ";", "|", ",")
_MAX_CELL_CHARACTERS = 1 << 30


@dataclass(frozen=True, eq=False)
class _DelimitedFile:
    rows: list[list[str]]
    layout: Layout
    separator: str
    newline: str
    encoding: str

    def rewritten(self, edit: Edit) -> bytes | None:
        rows, layout = self.rows.copy(), self.layout
        width = layout.cells[-1] + 1
        changed = range(len(layout.rows)) if edit.appended else edit.fills
        for number in changed:
            row = _padded(rows[layout.rows[number]], width)
            if number in edit.fills:
                row[layout.cells[edit.column]] = edit.fills[number]
            row[width:width] = [column.texts[number] or "" for column in edit.appended]
            rows[layout.rows[number]] = row
        if layout.header is not None:
            rows[layout.header] = header = _padded(rows[layout.header], width)
            header[width:width] = [column.name for column in edit.appended]
        try:
            return _joined(rows, self.separator, self.newline).encode(self.encoding)
        except UnicodeEncodeError:
            return None


def read_delimited(content: bytes, source: str, file_format: str, header: int | None) -> Sheet:
    text, encoding = decoded(content, source)
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    separator = max(_CANDIDATES, key=lambda candidate: _regularity(text, candidate))
    rows, lines = _split(text, separator, source)
    layout = find_layout(rows, lines, source, header)
    _require_whole_rows(rows, lines, layout, source, ends_cleanly=text.endswith(("\n", "\r")))
    file = _DelimitedFile(rows, layout, separator, "\r\n" if "\r\n" in text else "\n", encoding)
    return Sheet(
        source,
        file_format,
        layout.columns(rows),
        np.ones(len(layout.rows)),
        lambda row: f"{source}, line {lines[layout.rows[row]]}",
        file.rewritten,
    )


def write_delimited(columns: Sequence[Column], file_format: str) -> bytes:
    rows = zip(*([column.name, *column.texts] for column in columns), strict=True)
    return _joined(rows, SEPARATORS[file_format], "\n").encode()


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the same number of cells, above one."""
    rows = csv.reader(io.StringIO(text[:2_000_000], newline=""), delimiter=separator)
    widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
    # A row may leave off its last cell.
    return max((count + widths[width - 1] for width, count in widths.items()), default=0)


def _split(text: str, separator: str, source: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each begins."""
    # As in: 1, "a, b". A quoted cell that merely ends in a separator and a space does not count.
    is_spaced = (
        re.search(rf'{re.escape(separator)} +"[^"{re.escape(separator)}\r\n]', text[:100_000])
        is not None
    )
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=is_spaced, strict=True
    )
    rows: list[list[str]] = []
    lines = [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"{source}, line {lines[-1]}: a quotation mark is out of place ({error}). "
            "Correct it, or save the file again if it was cut short."
        ) from None
    return rows, lines[:-1]


def _require_whole_rows(
    rows: list[list[str]], lines: list[int], layout: Layout, source: str, *, ends_cleanly: bool
) -> None:
    if len(layout.cells) < 2:
        raise InputError(
            f"{source} has one column. Separate its cells with commas, semicolons or tabs."
        )
    names = rows[layout.rows[0] if layout.header is None else layout.header]
    least = max(cell for cell, name in enumerate(names) if name.strip()) + 1
    # People leave off the blank at the end of a row, but one short last row is a cut file.
    short = [index for index in layout.rows if len(rows[index]) < least]
    is_cut = short == layout.rows[-1:] and not ends_cleanly
    for index in layout.rows:
        row = rows[index]
        is_long = any(map(str.strip, row[len(names) :]))
        if is_long or len(row) < least - 1 or (is_cut and index == short[0]):
            raise InputError(
                f"{source}, line {lines[index]} has {len(row)} cells, not {least}. Correct it, "
                "put quotes around cells that hold the separator, or save the file again if it "
                "was cut short. If the column names are on another line, give --header LINE."
            )


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))


def _joined(rows: Iterable[Sequence[str | None]], separator: str, newline: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue()
