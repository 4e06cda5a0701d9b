"""Arrays, sparse matrices and DataFrames as tables."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from weka_ebal.data.target import require_few_classes
from weka_ebal.data.text import unique_names
from weka_ebal.errors import InputError
from weka_ebal.table import (
    UNLABELLED,
    Attribute,
    Bools,
    Features,
    Floats,
    Ints,
    Schema,
    Table,
    require_within_limit,
)

AUTO = "auto"


@dataclass(frozen=True, eq=False)
class FrameCoding:
    """Remembers each column's categories and the user's own class values."""

    schema: Schema
    categories: tuple[Any, ...]  # A pandas Index, or None for a numeric column.
    classes: NDArray[Any]

    @classmethod
    def learn(
        cls, X: Any, y: NDArray[Any], is_blank: Bools, *, least_classes: int = 2
    ) -> tuple[Self, Table]:
        if X.shape[0] != len(y):
            raise InputError(f"X has {X.shape[0]} rows and y has {len(y)}. Give one label a row.")
        classes, given = _classes_of(y[~is_blank])
        if len(classes) < least_classes:
            raise InputError(f"y has only one class, {classes[0]}. Label rows of the others too.")
        is_frame = isinstance(X, pd.DataFrame)
        categories = (
            [_categories_of(column) for _, column in X.items()] if is_frame else [None] * X.shape[1]
        )
        names = _distinct_names(
            [*(X.columns if is_frame else (f"x{i}" for i in range(X.shape[1]))), "class"]
        )
        attributes = [
            Attribute(name, None if values is None else _distinct_names(list(values)))
            for name, values in zip(names, [*categories, classes], strict=True)
        ]
        coding = cls(Schema(tuple(attributes[:-1]), attributes[-1]), tuple(categories), classes)
        labels = np.full(len(y), UNLABELLED)
        labels[~is_blank] = given
        return coding, Table(coding.features(X), labels)

    def features(self, X: Any) -> Features:
        """A category that training never saw counts as missing."""
        require_within_limit(*X.shape)
        if not isinstance(X, pd.DataFrame) and all(one is None for one in self.categories):
            values = np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)
        else:
            columns = zip(
                (column for _, column in pd.DataFrame(X).items()), self.categories, strict=True
            )
            values = np.column_stack([_numbers(column, known) for column, known in columns])
        return Features.unweighted(self.schema, values)


def blank_labels(y: NDArray[Any], marker: Any) -> Bools:
    """None and NaN are always blank, and so is `marker`.

    With "auto" that is scikit-learn's -1, unless y has other blanks or would be left with one
    class: -1 is a real class in many datasets.
    """
    is_blank: Bools = np.asarray(pd.isna(y))
    labels = pd.Series(y, dtype=object)
    if not (isinstance(marker, str) and marker == AUTO):
        is_marked: Bools = labels.isin([-1, "-1"] if marker == -1 else [marker]).to_numpy(bool)
        return is_blank | is_marked
    is_minus_one: Bools = labels.isin([-1, "-1"]).to_numpy(dtype=bool)
    return is_minus_one if not is_blank.any() and labels[~is_minus_one].nunique() > 1 else is_blank


def _classes_of(given: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    if not len(given):
        raise InputError("y has no labels. Label a few rows of each class.")
    typed = pd.Series(given).infer_objects().to_numpy() if given.dtype == object else given
    if typed.dtype.kind == "f" and not (np.isfinite(typed) & (typed == np.round(typed))).all():
        raise InputError(
            "Unknown label type: y is continuous, and these methods predict classes. "
            "If its values are classes, pass them as strings."
        )
    try:
        classes, labels = np.unique(typed, return_inverse=True)
    except TypeError:
        raise InputError(
            "Unknown label type: y mixes types. Use one, and None for blanks."
        ) from None
    require_few_classes(len(classes), "y")
    return classes, labels


def _categories_of(column: Any) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.categories if len(column.cat.categories) else None
    typed = column.dropna().infer_objects()
    if typed.empty or typed.dtype.kind in "iufmM":
        return None
    return pd.Index(sorted(typed.unique(), key=str), dtype=object)


def _numbers(column: Any, categories: Any) -> Floats:
    if categories is not None:
        codes = categories.astype(object).get_indexer(column.astype(object))
        return np.where(codes < 0, np.nan, codes)
    column = column.infer_objects()
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(milliseconds=1)
    try:
        return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Column '{column.name}' held numbers in training, but not now: {error}."
        ) from None


def _distinct_names(values: list[Any]) -> tuple[str, ...]:
    """Weka needs distinct names, which 1 and "1", or a feature called class, would not give."""
    return tuple(unique_names([str(value) for value in values]))
