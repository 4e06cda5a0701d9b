"""Reads the class column, and refuses one that holds no classes."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_ebal.data.columns import blanks, markers, numbers, spellings
from weka_ebal.data.columns.categories import note_merges, positions
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.markers import Verdict
from weka_ebal.data.columns.spellings import Spellings
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.sheet import Column, Texts
from weka_ebal.data.text import tidied
from weka_ebal.errors import InputError
from weka_ebal.table import UNLABELLED, Features, Ints

MAX_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Labels:
    """`codes` has each row's place among the classes, or UNLABELLED."""

    classes: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, texts: Texts, found: Spellings) -> Self:
        places = positions(texts, found.merged, found.values)
        return cls(found.values, np.nan_to_num(places, nan=UNLABELLED).astype(np.intp))

    @property
    def has_blanks(self) -> bool:
        return bool((self.codes == UNLABELLED).any())

    def verdict_on(self, name: str, features: Features) -> Verdict:
        return markers.judged(features, self.codes, self.classes.index(name))

    def without(self, name: str) -> "Labels":
        """With the rows of this class unlabelled."""
        gone = self.classes.index(name)
        codes = np.where(self.codes == gone, UNLABELLED, self.codes - (self.codes > gone))
        return Labels(self.classes[:gone] + self.classes[gone + 1 :], codes)


def class_texts(cells: Cells, column: Column, *, is_exact: bool = False) -> Texts:
    """Among classes that are numbers, NA is no class either."""
    if is_exact or column.kind == "nominal":
        return cells.texts(column)
    others = set(filter(None, cells.texts(column, blanks.NOT_AVAILABLE)))
    are_numbers = len(others) > 1 and all(map(numbers.looks_numeric, others))
    return cells.texts(column, blanks.NOT_AVAILABLE if are_numbers else blanks.NOT_A_CLASS)


class TargetReader:
    """`is_nominal` is the user's word that every spelling in the column is a class."""

    def __init__(self, cells: Cells, column: Column, *, is_nominal: bool) -> None:
        self._cells, self._column = cells, column
        self._is_vouched = is_nominal or column.kind == "nominal"
        self._where = f"The class column '{column.name}' of {cells.sheet.source}"
        self._as_nominal = ReadOption("nominal", column.name)
        self.markers: list[str] = []  # Found to mean "unlabelled".
        is_typed = column.kind in {"date", "nested"} or (
            column.kind == "numeric" and cells.sheet.is_declared
        )
        if is_typed and not is_nominal:
            raise self._not_classes(f"is {column.kind}")
        texts = class_texts(cells, column, is_exact=is_nominal)
        declared = Spellings(column.values, {}, [])
        found = declared if column.values else Spellings.among(texts, exact=is_nominal)
        self._labels = Labels.of(texts, found)
        if not self._is_vouched:
            self._require_classes()
            self._require_no_twins(found.doubtful)
        require_few_classes(len(found.values), self._where)
        note_merges(cells, column, found.merged)

    def labels(self, features: Features, least_classes: int) -> Labels:
        is_libsvm = self._cells.sheet.format == "libsvm"
        if not self._is_vouched:
            for suspect in markers.suspects(self._labels.classes, is_libsvm=is_libsvm):
                self._settle(suspect, features)
        self.require_labels(least_classes)
        return self._labels

    def require_labels(self, least_classes: int) -> None:
        given = set(self._labels.codes.tolist()) - {UNLABELLED}
        if not given and least_classes:
            raise self._error("has no labels. Label a few rows of each class.")
        if len(given) == 1 < least_classes:
            only = self._labels.classes[given.pop()]
            raise self._error(f"has only one class, '{only}'. Label a few rows of the others too.")

    def _settle(self, suspect: str, features: Features) -> None:
        verdict, note = self._labels.verdict_on(suspect, features), self._cells.note
        name, as_blank = self._column.name, ReadOption("blank", suspect)
        is_number, has_blanks = numbers.looks_numeric(suspect), self._labels.has_blanks
        if verdict is Verdict.BLANK and not has_blanks:
            self._labels = self._labels.without(suspect)
            self.markers.append(suspect)
            note(
                f"'{suspect}' in '{name}' was read as no label: its rows lie among the others.",
                "If it is a class, give {}.",
                self._as_nominal,
            )
        elif verdict is Verdict.CLASS or (is_number and has_blanks):
            advice = "If it means no label, give {}."
            note(f"'{suspect}' in '{name}' was read as a class.", advice, as_blank)
        else:
            raise InputError(
                f"{self._cells.place_of(self._column, [suspect])}: '{suspect}' in the class column "
                f"'{name}' may be a class or a blank.",
                "Give {} if it is a blank, or {} if it is a class.",
                as_blank,
                self._as_nominal,
            )

    def _require_no_twins(self, doubtful: list[list[str]]) -> None:
        """Y and y may well be one class. Nobody types m² for m2."""
        for first, *others in doubtful:
            key = tidied(first).casefold()
            if numbers.looks_numeric(others[0]) and numbers.looks_numeric(first):
                twins = others
            else:
                twins = [other for other in others if tidied(other).casefold() == key]
            if twins:
                places = (self._cells.place_of(self._column, [one]) for one in (first, twins[0]))
                raise InputError(
                    f"The class column '{self._column.name}' holds both '{first}' and "
                    f"'{twins[0]}' ({' and '.join(places)}).",
                    "Spell them alike if they are one class, or give {} if they are two.",
                    self._as_nominal,
                )
        if doubtful:
            self._cells.note(f"The classes {spellings.listed_groups(doubtful)} were kept apart.")

    def _require_classes(self) -> None:
        if problem := _why_not_classes(self._labels):
            raise self._not_classes(problem)

    def _not_classes(self, problem: str) -> InputError:
        return self._error(
            f"{problem}, and these methods predict classes.",
            "To read the values as classes, give {}.",
            self._as_nominal,
        )

    def _error(self, problem: str, advice: str = "", *settings: ReadOption) -> InputError:
        fact = f"{self._where} {problem}"
        other = likely_class_column(self._cells, self._column)
        if other is None:
            advice += " If the class is another column, name it with {}."
            return InputError(fact, advice.strip(), *settings, ReadOption("target"))
        return InputError(
            f"{fact} The column '{other}' is partly blank.",
            f"If that is the class, give {{}}. {advice}",
            ReadOption("target", other),
            *settings,
        )


def likely_class_column(cells: Cells, taken: Column) -> str | None:
    """The only other column that is partly blank, or the blankest of those that hold classes."""
    if cells.options.target is not None:
        return None
    partly_blank = {}
    for column in cells.sheet.columns:
        texts = cells.texts(column, blanks.NOT_AVAILABLE)
        if column is not taken and 0 < texts.count(None) < len(texts):
            partly_blank[column.name] = texts
    names = sorted(partly_blank, key=lambda name: -partly_blank[name].count(None))
    for name in names:
        texts = partly_blank[name]
        if len(names) == 1 or not _why_not_classes(Labels.of(texts, Spellings.among(texts))):
            return name
    return None


def _why_not_classes(labels: Labels) -> str | None:
    classes, labelled = labels.classes, int((labels.codes != UNLABELLED).sum())
    rarely_repeats = len(classes) > labelled / 2
    if classes and all(map(numbers.looks_numeric, classes)):
        has_fractions = any(re.search(r"[.,]\d*[1-9]", value) for value in classes)
        is_measured = (rarely_repeats and len(classes) > 10) or (
            has_fractions and (rarely_repeats or len(classes) > 20)
        )
        return "looks numeric" if is_measured or len(classes) > 200 else None
    return "differs in nearly every row" if len(classes) > max(20, 0.9 * labelled) else None


def require_few_classes(count: int, where: str) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"{where} has {count:,} classes, and the limit is {MAX_CLASSES:,}. Check that it is "
            "the class, or merge the rare ones."
        )
