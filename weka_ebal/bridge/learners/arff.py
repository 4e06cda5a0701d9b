"""Weka's own ARFF parser."""

import re
from dataclasses import dataclass

import numpy as np

from weka_ebal.bridge.runtime.jvm import JavaObject, java_class, java_errors
from weka_ebal.errors import InputError
from weka_ebal.table import Floats, require_within_limit

_ROW_WEIGHT = re.compile(r"\{[^{}\r\n,]*\}")


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: str  # numeric, nominal, string, date or relational
    values: tuple[str, ...]  # What a nominal or string column's numbers stand for.
    date_format: str | None
    weight: float


@dataclass(frozen=True, eq=False)
class ParsedArff:
    relation: str
    declarations: tuple[Declaration, ...]
    values: Floats
    weights: Floats


def parse_arff(text: str, source: str, header_length: int = 0) -> ParsedArff:
    """No row starts within the first `header_length` characters."""
    remedy = "Correct that line, or save the file again if it was cut short."
    with java_errors(InputError, f"{source} is not valid ARFF", remedy):
        reader = java_class("weka.core.converters.ArffLoader$ArffReader")
        data = reader(java_class("java.io.StringReader")(text)).getData()
        rows, columns = data.numInstances(), data.numAttributes()
        require_within_limit(rows, columns)
        values = np.empty((rows, columns))
        for column in range(columns):
            values[:, column] = data.attributeToDoubleArray(column)
        # Asking every row for its weight is slow, so skip it when no row can state one.
        may_be_weighted = _ROW_WEIGHT.search(text, header_length)
        weights = np.array([row.weight() for row in data]) if may_be_weighted else np.ones(rows)
        declarations = tuple(_declaration_of(data.attribute(column)) for column in range(columns))
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise InputError(
            f"{source}: data row {bad[0] + 1} has the weight {weights[bad[0]]}. Make it 0 or more."
        )
    return ParsedArff(str(data.relationName()), declarations, values, weights)


def _declaration_of(attribute: JavaObject) -> Declaration:
    kind = str(java_class("weka.core.Attribute").typeToString(attribute))
    count = attribute.numValues() if kind in {"nominal", "string"} else 0
    values = tuple(str(attribute.value(i)) for i in range(count))
    date_format = str(attribute.getDateFormat()) if kind == "date" else None
    return Declaration(str(attribute.name()), kind, values, date_format, float(attribute.weight()))
