"""How a sheet becomes a table: which columns are learned from, and as what."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from weka_ebal.data import dates, numbers
from weka_ebal.data.cells import Cells, category_codes, distinct_categories
from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Column, Sheet
from weka_ebal.data.target import read_target
from weka_ebal.errors import InputError
from weka_ebal.table import Attribute, Features, Floats, Schema, Table

MAX_CATEGORIES = 1000
_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key|index|idx|row|rowid|no|nr|#|unnamed: 0|column1)\.?$|^id[\W_])"
    r"|[a-z](Id|ID)$"
)


@dataclass(frozen=True)
class Coding:
    """All that is needed to read another file as the training file was read."""

    schema: Schema
    date_columns: tuple[str, ...] = ()
    conventions: Hints = field(default_factory=Hints)

    def features(self, sheet: Sheet, hints: Hints) -> tuple[Features, dict[str, int]]:
        """The rows, and for each column how many of its values were never seen in training."""
        cells = Cells(sheet, hints, self.conventions)
        values = np.empty((len(sheet), len(self.schema.features)))
        unseen = {}
        for index, feature in enumerate(self.schema.features):
            column = sheet.columns[sheet.require(feature.name, "The model needs it.")]
            if feature.values is None:
                is_date = feature.name in self.date_columns
                values[:, index] = cells.dates(column) if is_date else cells.numbers(column)
                continue
            values[:, index] = category_codes(cells.texts(column), feature.values)
            is_filled = np.array(
                [text is not None for text in cells.categories(column)], dtype=bool
            )
            unseen[feature.name] = int((np.isnan(values[:, index]) & is_filled).sum())
        counts = {name: count for name, count in unseen.items() if count}
        return Features(self.schema, values, sheet.weights), counts

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        def attribute(entry: dict[str, Any]) -> Attribute:
            return Attribute(entry["name"], entry["values"] and tuple(entry["values"]))

        schema, usual = saved["schema"], saved["conventions"]
        return cls(
            Schema(tuple(map(attribute, schema["features"])), attribute(schema["target"])),
            tuple(saved["date_columns"]),
            Hints(blank=tuple(usual["blank"]), dates=usual["dates"], decimal=usual["decimal"]),
        )


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    coding: Coding
    target_column: int
    left_out: dict[str, str]  # Column, and why.


def target_column(sheet: Sheet, hints: Hints) -> int:
    return len(sheet.columns) - 1 if hints.target is None else sheet.require(hints.target)


def read_sheet(
    sheet: Sheet, hints: Hints, *, trust_declarations: bool = False, least_classes: int = 2
) -> Reading:
    """`trust_declarations` learns from every numeric and nominal ARFF column, as Weka does."""
    if not len(sheet):
        raise InputError(f"{sheet.source} has no rows. Check that it is whole.")
    cells, target = Cells(sheet, hints), target_column(sheet, hints)
    stated = {
        sheet.require(name): kind
        for kind, names in (
            ("nominal", hints.nominal),
            ("numeric", hints.numeric),
            ("ignored", hints.ignore),
        )
        for name in names
    }
    classes, labels = read_target(
        cells,
        sheet.columns[target],
        is_nominal=stated.get(target) == "nominal",
        least_classes=least_classes,
    )
    features, columns, date_columns, left_out = [], [], [], {}
    for index, column in enumerate(sheet.columns):
        if index == target:
            continue
        kind = stated.get(index) or _kind(cells, column)
        if kind not in {"numeric", "date", "nominal"}:
            left_out[column.name] = kind
            continue
        feature, values = _read_column(cells, column, kind, is_stated=index in stated)
        is_vouched = (
            index in stated or kind == "date" or (trust_declarations and column.kind == kind)
        )
        if not is_vouched and (reason := _why_useless(column, feature, values)):
            left_out[column.name] = reason
            continue
        features.append(feature)
        columns.append(values)
        if kind == "date":
            date_columns.append(column.name)
    if not features:
        reasons = "; ".join(f"'{name}' is {why}" for name, why in left_out.items())
        raise InputError(
            f"{sheet.source} has no column to learn from ({reasons or 'it has only the class'}). "
            "Turn text into numbers first, for example with Weka's StringToWordVector filter."
        )
    schema = Schema(tuple(features), classes)
    table = Table(Features(schema, np.column_stack(columns), sheet.weights), labels)
    usual = Hints(blank=hints.blank, dates=cells.date_order, decimal=cells.decimal)
    return Reading(table, Coding(schema, tuple(date_columns), usual), target, left_out)


def _kind(cells: Cells, column: Column) -> str:
    if column.kind == "relational":
        return "relational"
    if column.kind not in {None, "string"}:
        return str(column.kind)
    sample = cells.sample(column)
    if not sample:
        return "empty"
    if _mostly(sample, dates.looks_like_date):
        return "date"
    if _mostly(sample, numbers.looks_numeric) and not numbers.are_padded_codes(sample):
        return "numeric"
    return "nominal"


def _mostly(sample: list[str], test: Callable[[str], bool]) -> bool:
    """A few strays among many values are slips, but 2, 3, 4 and "more" are categories."""
    distinct = set(sample)
    passing = set(filter(test, distinct))
    share = sum(text in passing for text in sample) / len(sample)
    return share > 0.97 or (share > 0.7 and len(passing) > 10)


def _read_column(
    cells: Cells, column: Column, kind: str, *, is_stated: bool
) -> tuple[Attribute, Floats]:
    if kind != "nominal":
        return Attribute(column.name), (cells.dates if kind == "date" else cells.numbers)(column)
    if column.kind == "nominal" and column.numbers is not None and not cells.hints.blank:
        return Attribute(column.name, column.values), column.numbers
    texts = cells.categories(column)
    values = column.values or distinct_categories(texts, letter_codes=is_stated)
    return Attribute(column.name, values), category_codes(texts, values)


def _why_useless(column: Column, feature: Attribute, values: Floats) -> str | None:
    known = values[~np.isnan(values)]
    if not len(known):
        return "empty"
    distinct = len(set(known.tolist()))
    is_named = _IDENTIFIER_NAME.search(column.name) is not None
    if feature.values is None:
        is_whole = distinct == len(values) and bool((known == np.round(known)).all())
        counts_up = len(known) >= 10 and bool((np.diff(known) == 1).all())
        return "an identifier" if is_whole and (is_named or counts_up) else None
    is_varied = distinct > MAX_CATEGORIES or (distinct > 20 and distinct > len(known) / 2)
    if not is_varied and not (distinct == len(known) > 1 and (is_named or distinct >= 8)):
        return None
    is_prose = sum(" " in value for value in feature.values) > len(feature.values) / 2
    return "free text" if is_prose else "an identifier"
