"""What `label` and `predict` change in a sheet."""

from collections.abc import Sequence
from dataclasses import replace

from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Column, Sheet
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED
from weka_ebal.table import Floats, Ints

SOURCE_COLUMN = "label_source"
CONFIDENCE_COLUMN = "label_confidence"


def detail_columns(sheet: Sheet, iterations: Ints, confidence: Floats) -> list[Column]:
    names = {GIVEN: "given", PREDICTED: "predicted", UNDECIDED: "undecided"}
    sources = [names.get(number, f"iteration_{number}") for number in iterations.tolist()]
    shares = [f"{value:.4f}" for value in confidence.tolist()]
    return [
        Column.of(sheet.unused_name(SOURCE_COLUMN), [], "nominal").with_texts(list(sources)),
        Column.of(sheet.unused_name(CONFIDENCE_COLUMN), shares, "numeric"),
    ]


def class_column(name: str, classes: Sequence[str], labels: Sequence[str | None]) -> Column:
    return Column(name, lambda: list(labels), "nominal", tuple(classes))


def with_class_nominal(hints: Hints, name: str) -> Hints:
    """So that a table written as ARFF declares classes such as 0 and 1 as classes."""
    return replace(hints, nominal=(*hints.nominal, name))
