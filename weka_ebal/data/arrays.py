"""X and y as a table, through the same columns as a file's."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.quantities import Numbers
from weka_ebal.data.encoder import Encoder, FittedColumns, fit_columns
from weka_ebal.data.files import require_applicable
from weka_ebal.data.formats.frames import column_names, frame_sheet, is_frame
from weka_ebal.data.given_labels import GivenLabels
from weka_ebal.data.own_columns import SOURCE, EarlierRun
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.reading import left_out_notes
from weka_ebal.data.text import unique_names
from weka_ebal.errors import DataWarning, InputError, Message
from weka_ebal.table import Attribute, Features, Floats, Layout, Table, require_within_limit


@dataclass(frozen=True, eq=False)
class ArrayEncoder:
    """An `Encoder` whose columns are known by their positions, with the user's own classes."""

    encoder: Encoder
    names: list[str]
    options: ReadOptions
    left_out: dict[str, str]
    classes: NDArray[Any]  # In the schema's order.

    @classmethod
    def fit(
        cls, X: Any, y: GivenLabels, options: ReadOptions | None, *, least_classes: int = 2
    ) -> tuple[Self, Table]:
        """A matrix of numbers is features already. Any other X is read as a file would be."""
        options = options or ReadOptions()
        if options.target is not None:
            raise InputError("The class is y.", "Leave out {}.", ReadOption("target"))
        if X.shape[0] != len(y):
            raise InputError(f"X has {X.shape[0]} rows and y has {len(y)}. Give one label a row.")
        require_within_limit(*X.shape)
        *names, target = unique_names([*column_names(X), "class"])
        cells = None
        if _is_matrix(X) and options == ReadOptions():
            attributes = tuple(map(Attribute, names))
            fitted = FittedColumns([Numbers(name) for name in names], attributes, _dense(X), {})
        else:
            cells = _cells(X, names, options)
            require_applicable(options, [cells.sheet])
            fitted = fit_columns(cells, cells.sheet.columns)
        weights = np.ones(len(y))
        found = y.classes(fitted.features(Attribute(target), weights), least_classes)
        fitted = fitted.without_one_sided(found.labels.codes, cells)
        warn_of([*left_out_notes(fitted.left_out), *(cells.notes if cells else ()), *found.notes])
        encoder = Encoder(fitted.encoders, Attribute(target, found.names))
        layout = Layout.of([*names, target], fitted.attributes, len(names))
        table = Table(fitted.features(encoder.target, weights, layout), found.labels.codes)
        return cls(encoder, names, options, fitted.left_out, found.values), table

    def features(self, X: Any) -> Features:
        require_within_limit(*X.shape)
        are_numbers = all(isinstance(column, Numbers) for column in self.encoder.columns)
        if _is_matrix(X) and are_numbers and not self.left_out and not self.options.blank:
            return Features.unweighted(self.encoder.schema, _dense(X))
        cells = _cells(X, self.names, self.options)
        features = self.encoder.features(cells)
        warn_of(cells.notes)
        return features


def without_predicted(X: Any, y: GivenLabels) -> GivenLabels:
    """If X has the details of an earlier run, the labels that it predicted are blanks again."""
    if not is_frame(X) or SOURCE not in (names := column_names(X)) or len(X) != len(y):
        return y
    earlier = EarlierRun.of(frame_sheet(X, unique_names(names)), y.texts)
    if rows := sorted(set(earlier.predicted) - set(earlier.unverified)):
        warn_of(
            [Message(f"{len(rows):,} labels in y are marked as predicted, so they are blanks.")]
        )
    return y.answered(np.array(rows), np.arange(0), np.empty(0, dtype=object)) if rows else y


def as_rows(X: Any) -> Any:
    """Lists as an array, in which numbers beside texts stay numbers."""
    if not isinstance(X, list | tuple):
        return X
    array = np.asarray(X)
    return np.asarray(X, dtype=object) if array.dtype.kind in "SU" else array


def warn_of(notes: Iterable[Message]) -> None:
    for note in notes:
        warnings.warn(str(note), DataWarning, stacklevel=4)


def _is_matrix(X: Any) -> bool:
    return not is_frame(X) and X.dtype.kind in "biuf"


def _dense(X: Any) -> Floats:
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)


def _cells(X: Any, names: list[str], options: ReadOptions) -> Cells:
    return Cells(frame_sheet(X.toarray() if sparse.issparse(X) else X, names), options)
