"""The rows under a header that are provably no data: repeats of it, units, notes and totals."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cache
from itertools import pairwise

import numpy as np

from weka_ebal.data.columns.blanks import could_be_blank
from weka_ebal.data.columns.numbers import looks_numeric, parse_number, parse_numbers
from weka_ebal.data.formats.header import SAMPLE_ROWS, Body, Row, Rows, filled_cells, is_quantity
from weka_ebal.table import Floats, Ints

_SYMBOL = (
    r"(?:[nµμumcdhkMG]?(?:m|g|s|l|L|mol|Pa|bar|W|Wh|V|A|J|N|Hz|B|cal|t|S)|[%‰$€£¥]|°[CF]?|K|h|d|min"
    r"|(?i:sec|seconds?|minutes?|hours?|days?|weeks?|months?|y|yrs?|years?|in|inch|ft|mi|lbs?|oz|ha"
    r"|mph|rpm|bpm|ppm|ppb|psi|mmHg|dB|deg|px|pcs|units?|count|percent|usd|eur|gbp|chf|date))"
    r"(?:\^?-?[23]|[²³])?"
)
_UNIT = re.compile(rf"\(\D.*\)|\[\D.*\]|{_SYMBOL}(?: ?[/·*] ?{_SYMBOL})*")
_TOTAL = re.compile(
    r"(?i)\b(?:(?:sub)?totals?|sum|summe|gesamt|totale|totaal|suma|итого)\b|合計|合计"
)
_LAST_ROWS = 3
_MOST_NOTES = 10


def trimmings(
    rows: Rows, header: int | None, below: list[int], sums_by_formula: Callable[[int], bool]
) -> dict[int, str]:
    """The reason for each row to skip among those `below` the header."""
    reasons: dict[int, str] = {}

    def skip(found: list[int], reason: str) -> list[int]:
        reasons.update(dict.fromkeys(found, reason))
        return [index for index in below if index not in reasons] if found else below

    if header is not None and not all(
        looks_numeric(text) for _, text in filled_cells(rows[header])
    ):
        below = skip([index for index in below if rows[index] == rows[header]], "the header again")
    if len(below) < 2:
        return reasons
    body = Body([rows[index] for index in below[1:][:SAMPLE_ROWS]])
    if header is not None and _is_units(rows[below[0]], body):
        below = skip(below[:1], "units")
    below = skip(_notes(rows, below, body), "a note")
    if _TOTAL.search(" ".join(rows[below[-1]])) and sums_by_formula(below[-1]):
        below = skip(below[-1:], "totals")
    skip(_Totals(rows, below).found(), "totals")
    return reasons


def _is_units(row: Row, body: Body) -> bool:
    cells = [(cell, text) for cell, text in filled_cells(row) if not could_be_blank(text)]
    return (
        any(body.is_foreign(*cell) for cell in cells)
        and all(_UNIT.fullmatch(text) for _, text in cells)
        and not any(text in body.values(cell) for cell, text in cells)
    )


def _notes(rows: Rows, below: list[int], body: Body) -> list[int]:
    """Comments anywhere, and lines of prose at the end, that cannot be rows of this table."""
    end = len(below)
    while end > 1 and _is_prose(rows[below[end - 1]]):
        end -= 1
    hashed = (index for index in below if rows[index][0].startswith("#"))
    candidates = {*below[end:], *(i for i in hashed if len(filled_cells(rows[i])) == 1)}
    data = [rows[index] for index in below if index not in candidates] if candidates else []
    if not data:
        return []
    narrowest, sizes = min(map(len, data)), {len(filled_cells(row)) for row in data}
    # An empty row sets notes apart only if the table has no such gap, and no row as bare.
    gap = next((lower for upper, lower in pairwise(below) if lower > upper + 1), len(rows))
    is_odd = min(sizes) > 1 and max(sizes) > 2 and len(below) - end <= _MOST_NOTES
    apart_from = gap if gap > below[end - 1] and is_odd else len(rows)

    def is_note(index: int) -> bool:
        ((cell, text),) = filled_cells(rows[index])
        # A row may leave off its last cell.
        is_too_short = len(rows[index]) < narrowest - (not text.startswith("#"))
        return body.is_foreign(cell, text) or is_too_short or index >= apart_from

    return sorted(filter(is_note, candidates))


def _is_prose(row: Row) -> bool:
    filled = filled_cells(row)
    return len(filled) == 1 and " " in filled[0][1] and not is_quantity(filled[0][1])


class _Proof(IntEnum):
    """That a number is the sum of some others."""

    NONE = 0
    MAY_BE_CHANCE = 1
    ABOVE_EACH = 2
    FAR_ABOVE_EACH = 3


class _Totals:
    """Rows whose numbers are the sums of all the rows above, or of those since the last total."""

    def __init__(self, rows: Rows, below: list[int]) -> None:
        self._rows, self._below = [rows[index] for index in below], below
        self._last = range(len(below))[-_LAST_ROWS:]
        self._column = cache(self._numbers)
        self._totals: dict[int, str | None] = {}  # By position, with the word that marks each.

    def found(self) -> list[int]:
        values: set[str] = set()  # Words such as "total" that turned out to be categories.
        for position, word in self._candidates():
            if word in values and position not in self._last:
                continue
            starts = {0, next(reversed(self._totals), -1) + 1}
            proof = max(self._proof(start, position, is_marked=bool(word)) for start in starts)
            if proof >= (
                _Proof.ABOVE_EACH if word and word not in values else _Proof.FAR_ABOVE_EACH
            ):
                self._totals[position] = word
            elif word and word not in values:  # Any sum that it matched before was chance.
                values.add(word)
                self._totals = {at: mark for at, mark in self._totals.items() if mark != word}
        return [self._below[position] for position in self._totals]

    def _candidates(self) -> Iterator[tuple[int, str | None]]:
        for position, row in enumerate(self._rows):
            lead = " ".join(row if position in self._last else row[:2])
            match = _TOTAL.search(lead) if position in self._last or "ota" in lead.lower() else None
            if match or position in self._last:
                yield position, match and match[0].casefold()

    def _proof(self, start: int, end: int, *, is_marked: bool) -> _Proof:
        """Beside a word such as "Total", one sum will do. Without, every number must be one."""
        filled = filled_cells(self._rows[end])
        words = [(cell, text) for cell, text in filled if not looks_numeric(text)]
        near = self._rows[max(start, end - SAMPLE_ROWS) : end]
        is_like_rows = any(row[cell : cell + 1] == [text] for row in near for cell, text in words)
        if len(near) < 2 or (is_like_rows and not is_marked):
            return _Proof.NONE
        addends = np.setdiff1d(np.arange(start, end), list(self._totals), assume_unique=True)
        best = _Proof.NONE
        for cell, text in (one for one in filled if one not in words):
            proof = self._strength(cell, text, addends)
            if not proof and not is_marked:  # Most rows fail at once, and no other column is read.
                return _Proof.NONE
            best = max(best, proof)
        return best

    def _strength(self, cell: int, text: str, addends: Ints) -> _Proof:
        for mark in ".,":
            if (total := parse_number(text, mark)) is None:
                continue
            values = self._column(cell, mark)[addends]
            values = values[np.isfinite(values) & (values != 0)]
            decimals = len(re.sub(r"\D", "", text.partition(mark)[2])) + 2 * text.endswith("%")
            # The total is rounded, and its addends may have been.
            slack = 10.0**-decimals * (0.5 + (decimals > 0) * np.sqrt(len(values)) / 2)
            if abs(values.sum() - total) <= slack + 1e-9 * abs(total):
                stands_out = len(values) > 1 and abs(total) > np.abs(values).max() + slack
                is_far = stands_out and len(values) > 3 and abs(total) > 2 * np.abs(values).max()
                return _Proof(1 + stands_out + is_far)
        return _Proof.NONE

    def _numbers(self, cell: int, mark: str) -> Floats:
        texts = [row[cell].strip() or "0" if cell < len(row) else "0" for row in self._rows]
        return parse_numbers(texts, mark)
