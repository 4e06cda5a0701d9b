"""Columns that are learned from as categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from weka_ebal.data.columns import blanks, spellings
from weka_ebal.data.columns.base import ColumnEncoder
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.spellings import Matching, Spellings
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.sheet import Column, Texts
from weka_ebal.table import Attribute, Floats


@dataclass(frozen=True)
class Categories(ColumnEncoder):
    kind: ClassVar[str] = "categories"
    values: Sequence[str]
    matching: Matching = "slips"

    @classmethod
    def accepts(cls, column: Column, cells: Cells) -> bool:
        return column.kind not in {"nested", "unused"}

    @classmethod
    def fitted(cls, column: Column, cells: Cells, *, is_stated: bool) -> Self:
        matching: Matching = "exact" if is_stated else "slips"
        if column.kind == "nominal":
            return cls(column.name, column.values, matching)
        texts = dict.fromkeys(cells.texts(column))
        markers = [t for t in texts if t is None or t.casefold() in blanks.NOT_A_CATEGORY]
        # Beside empty cells, N/A may say something that they do not.
        is_blank = not is_stated and len({t and t.casefold() for t in markers}) == 1
        missing = blanks.NOT_A_CATEGORY if is_blank else frozenset()
        found = Spellings.among(cells.texts(column, missing), exact=is_stated)
        if found.doubtful:
            cells.note(
                f"In '{column.name}', {spellings.listed_groups(found.doubtful)} were kept apart.",
                "Spell them alike if they are one value.",
            )
        return cls(column.name, found.values, matching)

    def encode(self, column: Column, cells: Cells) -> Floats:
        is_as_declared = column.kind == "nominal" and column.values == tuple(self.values)
        if is_as_declared and column.numbers is not None and not cells.options.blank:
            return column.numbers[:, np.newaxis]
        texts = cells.texts(column)
        value_of = spellings.matched(filter(None, texts), self.values, self.matching)
        note_merges(cells, column, value_of)
        strange = {
            text
            for text in set(texts) - value_of.keys()
            if text and text.casefold() not in blanks.NOT_AVAILABLE
        }
        if strange:
            count = sum(text in strange for text in texts)
            cells.note(
                f"Values that training never saw were treated as missing: {count:,} in "
                f"'{self.name}', such as '{min(strange)[:60]}'."
            )
        return positions(texts, value_of, self.values)[:, np.newaxis]

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (Attribute(self.name, tuple(self.values)),)


def positions(texts: Texts, value_of: Mapping[str, str], values: Sequence[str]) -> Floats:
    """Each text's place among the values; NaN if it stands for none."""
    places: dict[str | None, int] = {value: place for place, value in enumerate(values)}
    places |= {text: places[value] for text, value in value_of.items()}
    return np.array([places.get(text, np.nan) for text in texts], dtype=np.float64)


def note_merges(cells: Cells, column: Column, value_of: Mapping[str, str]) -> None:
    if merged := {text: value for text, value in value_of.items() if text != value}:
        cells.note(
            f"Spellings merged in '{column.name}': {spellings.listed_merges(merged)}.",
            "Learning with {} keeps them apart.",
            ReadOption("nominal", column.name),
        )
