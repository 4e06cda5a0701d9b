"""What `label` and `predict` change in a sheet."""

from collections.abc import Sequence

from weka_ebal.data.sheet import Column, Sheet
from weka_ebal.errors import InputError, Setting
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED
from weka_ebal.table import Floats, Ints

SOURCE_COLUMN = "label_source"
CONFIDENCE_COLUMN = "label_confidence"


def source_names(iterations: Ints) -> list[str]:
    names = {GIVEN: "given", PREDICTED: "predicted", UNDECIDED: "undecided"}
    return [names.get(number, f"iteration_{number}") for number in iterations.tolist()]


def detail_columns(sheet: Sheet, sources: Sequence[str], confidence: Floats) -> list[Column]:
    shares = [f"{value:.4f}" for value in confidence.tolist()]
    return [
        Column.of(sheet.unused_name(SOURCE_COLUMN), [], "nominal").with_texts(list(sources)),
        Column.of(sheet.unused_name(CONFIDENCE_COLUMN), shares, "numeric"),
    ]


def class_column(name: str, classes: Sequence[str], labels: Sequence[str | None]) -> Column:
    return Column(name, lambda: list(labels), "nominal", tuple(classes))


def require_confidence(share: float) -> None:
    if not 0 <= share <= 1:
        advice = "{} is not from 0 to 1. Write 90% as 0.9."
        raise InputError("", advice, Setting("min_confidence", share))
