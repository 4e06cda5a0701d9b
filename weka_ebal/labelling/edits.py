"""What `label` and `predict` change in a sheet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from weka_ebal.data import own_columns
from weka_ebal.data.sheet import Column, Edit, Sheet, Texts
from weka_ebal.errors import InputError, Setting
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED
from weka_ebal.table import Floats, Ints


def source_names(iterations: Ints) -> list[str]:
    names = {GIVEN: "given", PREDICTED: "predicted", UNDECIDED: "undecided"}
    return [names.get(number, f"iteration_{number}") for number in iterations.tolist()]


def runners_up(support: Floats, labels: Ints) -> Ints:
    others = support.copy()
    others[np.arange(len(labels)), labels] = -1
    return np.asarray(others.argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Details:
    """For each row. `guesses` are the model's classes, also where none was written."""

    classes: Sequence[str]
    iterations: Ints
    guesses: Ints
    support: Floats
    similar_rows: Ints | None = None

    def columns(self) -> list[Column]:
        rows, is_given = np.arange(len(self.guesses)), (self.iterations == GIVEN).tolist()
        confidence = np.where(is_given, 1, self.support[rows, self.guesses])

        def unless_given(texts: Sequence[str]) -> Texts:
            return [None if given else text for given, text in zip(is_given, texts, strict=True)]

        def classes(name: str, codes: Ints) -> Column:
            texts = unless_given([self.classes[code] for code in codes.tolist()])
            return class_column(name, self.classes, texts)

        columns = [
            Column.of(own_columns.SOURCE, [], "nominal").with_texts(
                [*source_names(self.iterations)]
            ),
            Column.of(own_columns.CONFIDENCE, [f"{p:.4f}" for p in confidence.tolist()], "numeric"),
            classes(own_columns.GUESS, self.guesses),
            classes(own_columns.RUNNER_UP, runners_up(self.support, self.guesses)),
        ]
        if self.similar_rows is not None:
            numbers = unless_given([str(row + 1) for row in self.similar_rows.tolist()])
            columns.append(Column.of(own_columns.SIMILAR_ROW, numbers, "numeric"))
        return columns


def with_details(sheet: Sheet, edit: Edit, details: Details, untouched: Collection[int]) -> Edit:
    """Details that the sheet has are brought up to date, but for the `untouched` rows."""
    earlier, appended, updated = own_columns.detail_columns_in(sheet), [], {}
    for column in details.columns():
        old, texts = earlier.get(column.name), column.texts.copy()
        for row in untouched if earlier else ():
            texts[row] = old.texts[row] if old else None
        if old:
            updated[sheet.columns.index(old)] = texts
        else:
            appended.append(
                replace(column.with_texts(texts), name=column.name + _ending(sheet, earlier))
            )
    return replace(edit, appended=[*edit.appended, *appended], updated=updated)


def appended_details(sheet: Sheet, details: Details) -> list[Column]:
    """As a set of their own, beside any that the sheet has."""
    ending = _ending(sheet, {})
    return [replace(column, name=column.name + ending) for column in details.columns()]


def _ending(sheet: Sheet, earlier: dict[str, Column]) -> str:
    """One for all the columns, by which they are known to belong together."""
    if earlier:
        return earlier[own_columns.SOURCE].name[len(own_columns.SOURCE) :]
    ending = ""
    while any(sheet.find(name + ending) is not None for name in own_columns.DETAILS):
        ending += "_new"
    return ending


def class_column(name: str, classes: Sequence[str], labels: Sequence[str | None]) -> Column:
    return Column(name, lambda: list(labels), "nominal", tuple(classes))


def require_confidence(share: float) -> None:
    if not 0 <= share <= 1:
        advice = "{} is not from 0 to 1. Write 90% as 0.9."
        raise InputError("", advice, Setting("min_confidence", share))
