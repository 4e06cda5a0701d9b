"""The labels in y: which rows have none, and the user's own value for each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from weka_ebal.data.columns import markers, spellings
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.markers import Verdict
from weka_ebal.data.columns.spellings import Spellings
from weka_ebal.data.columns.target import Labels, class_texts, require_few_classes
from weka_ebal.data.formats.frames import cell_text
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column, Sheet, Texts
from weka_ebal.errors import InputError, Message, Setting
from weka_ebal.table import UNLABELLED, Features, Ints

AUTO = "auto"
_SCIKIT_LEARNS_MARKER = "-1"


@dataclass(frozen=True, eq=False)
class Classes:
    labels: Labels
    values: NDArray[Any]  # The user's own, in the order of `labels.classes`.
    notes: list[Message]

    @property
    def names(self) -> tuple[str, ...]:
        """As pandas would write them to a file."""
        return (
            tuple(map(str, self.values)) if self.values.dtype.kind == "f" else self.labels.classes
        )


class GivenLabels:
    """
    Parameters
    ----------
    unlabelled
        With "auto", blanks are those of a file. Any other value is one more blank, and with None
        only None, NaN and the empty text are.
    """

    def __init__(self, y: Any, unlabelled: Any, options: ReadOptions | None = None) -> None:
        self.values, self._options = as_vector(y), options or ReadOptions()
        self._unlabelled = unlabelled
        self._is_auto = isinstance(unlabelled, str) and unlabelled == AUTO
        kind = type(getattr(y, "dtype", None)).__name__
        self._is_exact = kind in {"CategoricalDtype", "Categorical", "Enum"}
        self._column = Column.of("y", [cell_text(cell) for cell in self.values.tolist()])
        if unlabelled is None:
            self.texts = [(text and text.strip()) or None for text in self._column.texts]
        else:
            self.texts = self._class_texts([] if self._is_auto else [cell_text(unlabelled) or ""])

    def __len__(self) -> int:
        return len(self.values)

    def _class_texts(self, marker: Sequence[str]) -> Texts:
        sheet = Sheet("y", "frame", [self._column], np.ones(len(self)), str)
        options = ReadOptions(blank=[*self._options.blank, *marker])
        return class_texts(Cells(sheet, options), self._column)

    def classes(self, features: Features, least_classes: int) -> Classes:
        found = Spellings.among(self.texts, exact=self._is_exact)
        labels, notes = Labels.of(self.texts, found), []
        self._require_discrete(labels)
        require_few_classes(len(labels.classes), "y")
        if found.merged:
            fact = f"Spellings merged in y: {spellings.listed_merges(found.merged)}."
            notes.append(Message(fact, "A categorical y keeps them apart."))
        if found.doubtful:
            groups = spellings.listed_groups(found.doubtful)
            notes.append(Message(f"The classes {groups} were kept apart."))
        for suspect in markers.suspects(labels.classes) if self._is_auto else ():
            labels = self._settled(labels, suspect, features, notes)
        if not labels.classes:
            raise InputError("y has no labels. Label a few rows of each class.")
        if len(labels.classes) < least_classes:
            raise InputError(
                f"y has only one class, {labels.classes[0]}. Label rows of the others too."
            )
        return Classes(labels, self._own_values(labels.classes), notes)

    def answered(self, blanks: Ints, rows: Ints, answers: NDArray[Any]) -> "GivenLabels":
        """With the `blanks` settled, and new labels for some of them."""
        known = self.values.astype(object)
        known[blanks] = None
        known[rows] = answers
        merged = GivenLabels(known, None if self._unlabelled is None else "", self._options)
        merged._is_exact = self._is_exact
        return merged

    def restored(self, labels: NDArray[Any], codes: Ints, classes: Sequence[str]) -> NDArray[Any]:
        """`labels`, with each given one as it was given, even where it is a slip of its class."""
        pairs = enumerate(zip(self._column.texts, codes.tolist(), strict=True))
        slips = [row for row, (text, code) in pairs if code != UNLABELLED and text != classes[code]]
        if not slips or labels.dtype.kind in "biuf":
            return labels
        restored = labels.astype(self.values.dtype)
        restored[slips] = self.values[slips]
        return restored

    def codes(self, classes: Sequence[str]) -> Ints:
        """Each row's place among a model's classes; past their end for a class that is new."""
        texts = set(self.texts) - {None}
        value_of = spellings.matched(map(str, texts), classes, "slips")
        places: dict[str | None, int] = dict.fromkeys(texts, len(classes)) | {None: UNLABELLED}
        if self._is_auto:
            places |= {text: UNLABELLED for text in texts if text and markers.is_marker(text)}
        places |= {text: classes.index(value) for text, value in value_of.items()}
        return np.array([places[text] for text in self.texts], dtype=np.intp)

    def _settled(
        self, labels: Labels, suspect: str, features: Features, notes: list[Message]
    ) -> Labels:
        verdict, value = (
            labels.verdict_on(suspect, features),
            self._own_values([suspect]).tolist()[0],
        )
        advice = "Give {} if it marks unlabelled rows, or {} if it is a class."
        choices = (advice, Setting("unlabelled", value), Setting("unlabelled", None))
        is_usual = spellings.look_alike_key(suspect) == _SCIKIT_LEARNS_MARKER
        if is_usual and not labels.has_blanks:
            if verdict is Verdict.CLASS:
                raise InputError(
                    "In y, -1 looks like a class: its rows lie apart from the others.", *choices
                )
            if verdict is Verdict.UNCLEAR:
                fact = "In y, -1 was read as unlabelled, though the data does not show that it is."
                notes.append(Message(fact, *choices))
            return labels.without(suspect)
        if verdict is Verdict.BLANK and not labels.has_blanks:
            notes.append(Message(f"In y, {value!r} was read as unlabelled.", *choices))
            return labels.without(suspect)
        if verdict is not Verdict.CLASS and not is_usual:
            raise InputError(f"In y, {value!r} may be a class or a blank.", *choices)
        if verdict is not Verdict.CLASS:
            notes.append(Message("In y, -1 was read as a class, as y has other blanks.", *choices))
        return labels

    def _own_values(self, classes: Sequence[str]) -> NDArray[Any]:
        rows = self._column.examples(classes)
        values = self.values[[rows[name] for name in classes]]
        if values.dtype == object:
            values = pd.Series(values, dtype=object).infer_objects().to_numpy()
        try:
            np.sort(values)
        except TypeError:
            raise InputError(
                "Unknown label type: y mixes types. Use one, and None for blanks."
            ) from None
        return values

    def _require_discrete(self, labels: Labels) -> None:
        given = self.values[labels.codes != UNLABELLED].tolist()
        if any(isinstance(one, float) and not one.is_integer() for one in set(given)):
            raise InputError(
                "Unknown label type: y is continuous, and these methods predict classes. "
                "If its values are classes, pass them as strings."
            )


def as_vector(y: Any) -> NDArray[Any]:
    """Without NumPy's conversions, which turn a gap into "nan" and whole numbers into floats."""
    if isinstance(y, pd.Series) and isinstance(y.dtype, pd.api.extensions.ExtensionDtype):
        y = y.astype(object).to_numpy()
    elif type(y).__module__.startswith("polars") and hasattr(y, "to_list"):
        y = y.to_list()
    array = np.asarray(y, dtype=object) if isinstance(y, list | tuple) else y
    return np.asarray(column_or_1d(array, warn=True))
