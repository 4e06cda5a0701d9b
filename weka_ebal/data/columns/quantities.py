"""Columns that are learned from as numbers."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from weka_ebal.data.columns import blanks, dates, numbers
from weka_ebal.data.columns.base import ColumnEncoder
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.sheet import Column
from weka_ebal.table import Floats


@dataclass(frozen=True)
class Numbers(ColumnEncoder):
    """`decimal` is the training file's mark, for a new file that does not show its own."""

    kind: ClassVar[str] = "numbers"
    decimal: str | None = None

    @classmethod
    def accepts(cls, column: Column, cells: Cells) -> bool:
        if column.kind not in {None, "string"}:
            return column.kind == "numeric"
        if not cells.mostly(column, numbers.looks_numeric):
            return False
        sample = cells.sample(column)
        return not (numbers.are_padded_codes(sample) or numbers.are_versions(sample))

    @classmethod
    def fitted(cls, column: Column, cells: Cells, *, is_stated: bool) -> Self:
        if column.kind != "numeric" and len(cells.filled(column)) < len(column.texts):
            _note_words_for_no_value(column, cells)
        return cls(column.name, cells.decimal(column))

    def encode(self, column: Column, cells: Cells) -> Floats:
        return cells.numbers(column, cells.decimal(column, self.decimal))[:, np.newaxis]


@dataclass(frozen=True)
class Dates(ColumnEncoder):
    """Dates, times and durations, in milliseconds. `order` is the training file's."""

    kind: ClassVar[str] = "dates"
    order: str | None = None

    @classmethod
    def accepts(cls, column: Column, cells: Cells) -> bool:
        if column.kind not in {None, "string"}:
            return column.kind == "date"
        return cells.mostly(column, dates.looks_like_date)

    @classmethod
    def fitted(cls, column: Column, cells: Cells, *, is_stated: bool) -> Self:
        return cls(column.name, cells.date_order(column))

    def encode(self, column: Column, cells: Cells) -> Floats:
        return cells.dates(column, cells.date_order(column, self.order))[:, np.newaxis]


def _note_words_for_no_value(column: Column, cells: Cells) -> None:
    """Among numbers, "none" could also mean 0."""
    gaps = {
        raw for raw, kept in zip(column.texts, cells.quantities(column), strict=True) if not kept
    }
    if words := sorted(gap for gap in gaps if gap and gap.strip().casefold() in blanks.IN_WORDS):
        cells.note(
            f"'{words[0].strip()}' among the numbers of '{column.name}' was read as no value.",
            "If it is a category, give {}.",
            ReadOption("nominal", column.name),
        )
