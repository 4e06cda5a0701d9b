"""Finds the table among a file's rows: past titles, empty rows, notes and totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

from weka_ebal.data.numbers import looks_numeric
from weka_ebal.data.sheet import Column, Texts
from weka_ebal.data.text import folded, tidied, unique_names
from weka_ebal.errors import InputError
from weka_ebal.table import require_within_limit

Rows = Sequence[Sequence[str]]
_SAMPLE = 200
_UNIT = re.compile(r"-|\(.*\)|\[.*\]")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?")


@dataclass(frozen=True)
class Layout:
    """Positions, from 0, among the file's rows and cells."""

    header: int | None
    rows: list[int]
    cells: list[int]
    names: list[str]

    def columns(self, rows: Rows) -> list[Column]:
        return [
            Column(name, partial(self._texts, rows, cell))
            for name, cell in zip(self.names, self.cells, strict=True)
        ]

    def _texts(self, rows: Rows, cell: int) -> Texts:
        texts = (rows[row][cell] if cell < len(rows[row]) else "" for row in self.rows)
        return [text or None for text in texts]


def find_layout(rows: Rows, lines: Sequence[int], source: str, header_line: int | None) -> Layout:
    """`header_line` is the user's word on which of the rows' `lines` has the names; 0 for none."""
    used = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    if not used:
        raise InputError(f"{source} is empty. Give a file with a header and rows.")
    if header_line is None:
        first = _first_table_row(rows, used[:_SAMPLE])
        below = [rows[index] for index in islice((i for i in used if i > first), _SAMPLE)]
        header = None if _is_data(rows[first], below) else first
    elif header_line == 0:
        header, first = None, used[0]
    elif header_line in lines and lines.index(header_line) in used:
        header = first = lines.index(header_line)
    else:
        raise InputError(f"{source} has nothing on line {header_line}. Check --header.")
    titles = [] if header is None else [tidied(name) for name in rows[header]]
    body = [i for i in used if i >= first and (header is None or rows[i] != rows[header])]
    body = _without_trimmings(rows, body, has_header=header is not None)
    if not body:
        raise InputError(f"{source} has no rows under its header. Check that it is whole.")
    width = max(len(titles), *(len(rows[index]) for index in body))
    require_within_limit(len(body), width)
    titles += [""] * (width - len(titles))
    cells = [
        cell
        for cell, title in enumerate(titles)
        if title or any(cell < len(rows[i]) and rows[i][cell].strip() for i in body)
    ]
    return Layout(header, body, cells, unique_names([titles[c] or f"column{c + 1}" for c in cells]))


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_table_row(rows: Rows, used: list[int]) -> int:
    """The fullest of the rows of words that come before the first wide row with a number."""
    counts = sorted(_filled(rows[index]) for index in used)
    wide = max(2, counts[len(counts) // 2] - 1, (counts[-1] + 1) // 2)
    words: list[int] = []
    for index in used:
        if _filled(rows[index]) < wide or _is_comment(rows[index], counts[-1]):
            continue
        if any(map(looks_numeric, rows[index])):
            return max(words, key=lambda i: _filled(rows[i]), default=index)
        words.append(index)
    # With no number to mark the data, a header may lack one name.
    return next((i for i in words if _filled(rows[i]) >= counts[-1] - 1), used[0])


def _is_comment(row: Sequence[str], width: int) -> bool:
    return row[0].startswith("#") and _filled(row) < width


def _without_trimmings(rows: Rows, body: list[int], *, has_header: bool) -> list[int]:
    """Less comments, a row of units at the top, and notes and totals at the bottom."""
    body = [i for i in body if not (rows[i][0].startswith("#") and _filled(rows[i]) == 1)]
    if has_header and _is_units([rows[index] for index in body[:_SAMPLE]]):
        body.pop(0)
    while len(body) > 1 and _is_footer(rows[body[-1]], [rows[i] for i in body[:-1][:_SAMPLE]]):
        body.pop()
    return body


def _is_footer(row: Sequence[str], above: Rows) -> bool:
    position, text = next((i, cell) for i, cell in enumerate(row) if cell.strip())
    is_note = _filled(row) == 1 and " " in text.strip() and not looks_numeric(text)
    if not is_note and not _TOTAL.fullmatch(folded(text)):
        return False
    is_sparse_table = is_note and all(_filled(other) <= 2 for other in above)
    return not is_sparse_table and text not in _column(above, position)


def _is_units(body: Rows) -> bool:
    """Whether the first row has only dashes, brackets, and words above columns of numbers."""
    filled = [(i, cell.strip()) for i, cell in enumerate(body[0]) if cell.strip()] if body else []
    words = [(index, cell) for index, cell in filled if not _UNIT.fullmatch(cell)]
    return (
        bool(filled)
        and not any(looks_numeric(cell) for _, cell in filled)
        and all(
            cell.casefold() not in {"?", "na", "nan"} and _is_numeric(_column(body[1:], index))
            for index, cell in words
        )
    )


def _column(rows: Rows, index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index].strip(" ?")]


def _is_numeric(column: list[str]) -> bool:
    return 2 * sum(map(looks_numeric, column)) > len(column)


def _is_data(row: Sequence[str], below: Rows) -> bool:
    """Whether the first row is like those under it, so that the file has no header."""
    counters = [int(cell) for cell in row if cell.strip().isdecimal()]
    is_numbered = len(counters) >= max(2, len(row) - 1) and all(
        b == a + 1 for a, b in pairwise(counters)
    )
    fits = []
    for index, cell in enumerate(row):
        column = _column(below, index)
        is_numeric = _is_numeric(column)
        if cell.strip(" ?"):
            if is_numeric and not looks_numeric(cell):
                return False
            fits.append(is_numeric or cell in column)
    return not is_numbered and 2 * sum(fits) > len(fits) and fits[-1]
