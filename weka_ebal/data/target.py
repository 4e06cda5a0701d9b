"""Reads the class column, and refuses one that holds no classes."""

import re

import numpy as np

from weka_ebal.data import numbers
from weka_ebal.data.cells import MISSING_ANYWHERE, Cells, category_codes, distinct_categories
from weka_ebal.data.sheet import Column
from weka_ebal.errors import InputError
from weka_ebal.table import UNLABELLED, Attribute, Ints

MAX_CLASSES = 1000
_OTHER_COLUMN = "If the class is another column, name it with --class."


def read_target(
    cells: Cells, column: Column, *, is_nominal: bool, least_classes: int
) -> tuple[Attribute, Ints]:
    """`is_nominal` is the user's word that the values are classes, whatever they look like."""
    where = f"The class column '{column.name}' of {cells.sheet.source}"
    if column.kind in {"numeric", "date", "relational"} and not is_nominal:
        raise _not_classes(where, column, f"is {column.kind}")
    texts = cells.texts(column)
    classes = column.values or distinct_categories(texts, letter_codes=True)
    codes = category_codes(texts, classes)
    labels = np.nan_to_num(codes, nan=UNLABELLED).astype(np.intp)
    labelled = int((labels != UNLABELLED).sum())
    if column.kind != "nominal" and not is_nominal:
        _require_classes(where, column, classes, labelled)
    require_few_classes(len(classes), where)
    if not labelled and least_classes:
        raise InputError(f"{where} has no labels. Label a few rows of each class. {_OTHER_COLUMN}")
    if len(only := set(labels.tolist()) - {UNLABELLED}) == 1 < least_classes:
        raise InputError(
            f"{where} has only one class, '{classes[only.pop()]}'. Label a few rows of every "
            f"other class too. {_OTHER_COLUMN}"
        )
    return Attribute(column.name, classes), labels


def require_few_classes(count: int, where: str) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"{where} has {count:,} classes, and the limit is {MAX_CLASSES:,}. Check that it is "
            "the class, or merge the rare ones."
        )


def _require_classes(where: str, column: Column, classes: tuple[str, ...], labelled: int) -> None:
    markers = MISSING_ANYWHERE if "+" in classes else MISSING_ANYWHERE | {"-"}
    if marker := next((one for one in classes if one.casefold() in markers), None):
        raise InputError(
            f"{where} holds '{marker}', which may be a class or a blank. Give --blank '{marker}' "
            f"if it is a blank, or --nominal '{column.name}' if it is a class."
        )
    if twin := next((one for one in classes if one.isupper() and one.lower() in classes), None):
        raise InputError(
            f"{where} holds both '{twin}' and '{twin.lower()}'. Spell them alike if they are one "
            f"class, or give --nominal '{column.name}' if they are two."
        )
    rarely_repeats = len(classes) > labelled / 2
    if classes and all(map(numbers.looks_numeric, classes)):
        has_fractions = any(re.search(r"[.,]\d*[1-9]", value) for value in classes)
        is_measured = (rarely_repeats and len(classes) > 10) or (
            has_fractions and (rarely_repeats or len(classes) > 20)
        )
        if is_measured or len(classes) > 200:
            raise _not_classes(where, column, "looks numeric")
    elif len(classes) > max(20, 0.9 * labelled):
        raise _not_classes(where, column, "differs in nearly every row")


def _not_classes(where: str, column: Column, problem: str) -> InputError:
    return InputError(
        f"{where} {problem}, and these methods predict classes. {_OTHER_COLUMN} If its values are "
        f"classes, give --nominal '{column.name}'."
    )
