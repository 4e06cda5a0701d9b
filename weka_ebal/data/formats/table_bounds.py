"""Finds the table among a file's rows, and accounts for every row that is not part of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from weka_ebal.data.columns.numbers import looks_numeric
from weka_ebal.data.formats.header import SAMPLE_ROWS, Rows, table_start
from weka_ebal.data.formats.trimmings import trimmings
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.sheet import Column, SkippedRow, Texts
from weka_ebal.data.text import tidied, unique_names
from weka_ebal.errors import InputError, Message
from weka_ebal.table import require_within_limit


@dataclass(frozen=True)
class Bounds:
    """Positions, from 0, among the file's rows and cells."""

    header: int | None
    rows: list[int]
    cells: list[int]
    names: list[str]
    skipped: Sequence[SkippedRow] = ()
    notes: Sequence[Message] = ()
    has_index: bool = False

    def columns(self, rows: Rows) -> list[Column]:
        body = [rows[row] for row in self.rows]
        return [
            Column(name, partial(_texts, body, cell), is_index=self.has_index and not position)
            for position, (name, cell) in enumerate(zip(self.names, self.cells, strict=True))
        ]


def find_bounds(
    rows: Rows,
    lines: Sequence[int],
    source: str,
    header_line: int | None,
    sums_by_formula: Callable[[int], bool] = lambda _: False,
) -> Bounds:
    """`header_line` is the user's word on which of the rows' `lines` has the names; 0 for none."""
    used = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    if not used:
        raise InputError(f"{source} is empty. Give a file with a header and rows.")
    if header_line is None:
        first, has_header = table_start(rows, used[: 2 * SAMPLE_ROWS])
    elif header_line == 0:
        first, has_header = used[0], False
    elif header_line in lines and lines.index(header_line) in used:
        first, has_header = lines.index(header_line), True
    else:
        fact = f"{source} has nothing on line {header_line}."
        raise InputError(fact, "Check {}.", ReadOption("header"))
    header = first if has_header else None
    below = [index for index in used if index >= first + has_header]
    reasons = dict.fromkeys(set(range(len(rows))).difference(used), "empty")
    reasons |= {index: "above the table" for index in used if index < first}
    reasons |= trimmings(rows, header, below, sums_by_formula)
    body = [index for index in below if index not in reasons]
    if not body:
        raise InputError(f"{source} has no rows under its header. Check that it is whole.")
    titles = [tidied(name) for name in rows[first]] if has_header else []
    width = max(len(titles), *(len(rows[index]) for index in body))
    require_within_limit(len(body), width)
    titles += [""] * (width - len(titles))
    cells = [
        cell
        for cell, title in enumerate(titles)
        if title or any(cell < len(rows[i]) and rows[i][cell].strip() for i in body)
    ]
    notes = [] if header_line is not None else _guess_noted(titles, source, lines[first])
    return Bounds(
        header,
        body,
        cells,
        unique_names([titles[cell] or f"column{cell + 1}" for cell in cells]),
        [SkippedRow(source, lines[index], reason) for index, reason in sorted(reasons.items())],
        notes,
        has_index=has_header and not titles[cells[0]],
    )


def _guess_noted(titles: list[str], source: str, line: int) -> list[Message]:
    if not any(titles):
        fact = f"{source} seems to have no column names, so line {line} is a row."
        return [Message(fact, "If it has, give {}.", ReadOption("header", line))]
    if any(map(looks_numeric, titles)):
        fact = f"Line {line} of {source} was read as the column names, though it has numbers."
        return [Message(fact, "If it is a row, give {}.", ReadOption("header", 0))]
    return []


def _texts(body: Rows, cell: int) -> Texts:
    return [row[cell] or None if cell < len(row) else None for row in body]
