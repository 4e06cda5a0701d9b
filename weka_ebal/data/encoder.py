"""The one way from raw columns to features: which columns are learned from, and as what."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from weka_ebal.data.columns.base import ColumnEncoder
from weka_ebal.data.columns.categories import Categories
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.free_text import Text
from weka_ebal.data.columns.giveaways import why_one_sided
from weka_ebal.data.columns.identifiers import why_useless
from weka_ebal.data.columns.quantities import Dates, Numbers
from weka_ebal.data.own_columns import own_columns
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.sheet import Column
from weka_ebal.data.text import some
from weka_ebal.errors import InputError
from weka_ebal.table import Attribute, Documents, Features, Floats, Ints, Layout, Schema

# The first that accepts a column gets it.
KINDS: tuple[type[ColumnEncoder], ...] = (Dates, Numbers, Text, Categories)
_STATED_KINDS: dict[str, type[ColumnEncoder]] = {
    "nominal": Categories,
    "numeric": Numbers,
    "text": Text,
}


@dataclass(frozen=True)
class Encoder:
    """All that is needed to read new rows as the training rows were read.

    Parameters
    ----------
    blank, unlabelled
        The texts that meant no value in any column, and those that did in the class alone.
    encoding
        The training file's.
    """

    columns: Sequence[ColumnEncoder]
    target: Attribute
    blank: Sequence[str] = ()
    unlabelled: Sequence[str] = ()
    encoding: str | None = None

    @cached_property
    def schema(self) -> Schema:
        features = (attribute for column in self.columns for attribute in column.attributes)
        return Schema(tuple(features), self.target)

    def features(self, cells: Cells) -> Features:
        """Columns are matched by name."""
        sheet = cells.sheet
        blocks = [
            one.encode(sheet.columns[sheet.require(one.name, "The model needs it.")], cells)
            for one in self.columns
        ]
        return Features(
            self.schema, np.hstack(blocks), sheet.weights, _documents(self.columns, cells)
        )

    def as_json(self) -> dict[str, Any]:
        columns = [{"kind": column.kind, **asdict(column)} for column in self.columns]
        return asdict(replace(self, columns=())) | {"columns": columns}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        kinds = {kind.kind: kind for kind in KINDS}
        columns = [kinds[entry.pop("kind")](**entry) for entry in map(dict, saved["columns"])]
        target = Attribute(saved["target"]["name"], tuple(saved["target"]["values"]))
        return cls(columns, target, saved["blank"], saved["unlabelled"], saved["encoding"])


@dataclass(frozen=True, eq=False)
class FittedColumns:
    """`left_out` has each column that is not learned from, and why."""

    encoders: list[ColumnEncoder]
    attributes: tuple[Attribute, ...]
    values: Floats
    left_out: dict[str, str]
    documents: Documents | None = None

    def features(
        self, target: Attribute, weights: Floats, layout: Layout | None = None
    ) -> Features:
        return Features(
            Schema(self.attributes, target, layout), self.values, weights, self.documents
        )

    def without_one_sided(self, labels: Ints, cells: Cells | None) -> "FittedColumns":
        """Less the columns that give away which rows are labelled, unless the user vouches."""
        stated = {column.name for column in stated_uses(cells)} if cells else set()
        values = dict(zip((one.name for one in self.attributes), self.values.T, strict=True))
        for one in self.encoders:
            if cells and isinstance(one, Text):
                texts = cells.texts(cells.sheet.columns[cells.sheet.require(one.name)])
                values[one.name] = np.array([len(text) if text else np.nan for text in texts])
        found = {
            name: why
            for name, column in values.items()
            if name not in stated and (why := why_one_sided(column, labels))
        }
        encoders = [one for one in self.encoders if one.name not in found]
        if not found or not encoders:
            return self
        kept = [n for n, one in enumerate(self.attributes) if one.name not in found]
        return FittedColumns(
            encoders,
            tuple(self.attributes[n] for n in kept),
            self.values[:, kept],
            self.left_out | found,
            _documents(encoders, cells) if cells else None,
        )


def stated_uses(cells: Cells) -> dict[Column, str]:
    """The columns that the user has called nominal, numeric, text or to ignore."""
    stated: dict[Column, str] = {}
    for use in (*_STATED_KINDS, "ignore"):
        for name in getattr(cells.options, use):
            column = cells.sheet.columns[cells.sheet.require(name)]
            if stated.setdefault(column, use) != use:
                clash = (ReadOption(one, name) for one in (stated[column], use))
                raise InputError("", "{} and {} contradict each other. Give one.", *clash)
    return stated


def fit_columns(
    cells: Cells, columns: Sequence[Column], *, trust_declarations: bool = False
) -> FittedColumns:
    """`trust_declarations` learns from every numeric and nominal ARFF column, as Weka does."""
    stated, own = stated_uses(cells), own_columns(cells.sheet)
    encoders, blocks, attributes, left_out = [], [], list[Attribute](), {}
    for column in columns:
        use, notes = stated.get(column), len(cells.notes)
        if column in own and not use:
            left_out[column.name] = "added by an earlier run"
            continue
        is_trusted = trust_declarations and cells.sheet.is_declared and column.kind != "string"
        kind = _STATED_KINDS.get(use or "") or kind_of(column, cells)
        kind = Categories if kind is Text and is_trusted and not use else kind
        if use == "ignore" or kind is None:
            left_out[column.name] = "ignored" if use else str(column.kind)
            continue
        encoder = kind.fitted(column, cells, is_stated=use is not None)
        block = encoder.encode(column, cells)
        reason = None
        if kind is Text:
            reason = None if any(cells.texts(column)) else "empty"
        else:
            first = encoder.attributes[0]
            if not (use or is_trusted or kind is Dates):
                reason = why_useless(column, first, block[:, 0], is_alone=len(columns) == 1)
            if first.values == () or (not reason and _only_marks_gaps(column, cells, first)):
                reason = "empty"
        if reason:
            left_out[column.name] = reason
            del cells.notes[notes:]
            continue
        encoders.append(encoder)
        blocks.append(block)
        attributes += [replace(one, weight=column.weight) for one in encoder.attributes]
    if not encoders:
        reasons = some([f"'{name}' is {why}" for name, why in left_out.items()])
        raise InputError(
            f"{cells.sheet.source} has no column to learn from "
            f"({reasons or 'it has only the class'}).",
            "To overrule this, give {}, {} or {}.",
            *map(ReadOption, _STATED_KINDS),
        )
    return FittedColumns(
        encoders, tuple(attributes), np.hstack(blocks), left_out, _documents(encoders, cells)
    )


def kind_of(column: Column, cells: Cells) -> type[ColumnEncoder] | None:
    return next((kind for kind in KINDS if kind.accepts(column, cells)), None)


def _documents(encoders: Sequence[ColumnEncoder], cells: Cells) -> Documents | None:
    sheet = cells.sheet
    columns = [sheet.columns[sheet.require(one.name)] for one in encoders if isinstance(one, Text)]
    rows = zip(*map(cells.texts, columns), strict=True)
    return Documents(["\n".join(filter(None, row)) for row in rows]) if columns else None


def _only_marks_gaps(column: Column, cells: Cells, feature: Attribute) -> bool:
    """As a column of nothing but NA does."""
    return column.kind != "nominal" and len(feature.values or ()) == 1 and not cells.sample(column)
