"""A trained Weka classifier."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from weka_ebal.bridge.learners.capabilities import Capabilities, Choice, Memory
from weka_ebal.bridge.learners.ranges import RangeKeeper
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import (
    JavaObject,
    available_cores,
    class_name,
    java_class,
    java_errors,
)
from weka_ebal.errors import LearnerError
from weka_ebal.table import UNLABELLED, Floats, Ints

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

# Well above the 1e-6 within which J48 keeps the earlier of two classes.
_CLOSE = 1e-5
_BATCH = 20_000
_WORTH_COPIES = 4000
_MOST_COPIES = 8


class Trained(Protocol):
    """One Weka classifier, or several with weights."""

    @property
    def classifier(self) -> JavaObject: ...

    def probabilities(self, rows: Subset, mapper: Mapper = map) -> Floats: ...


class Model:
    def __init__(
        self, classifier: JavaObject, capabilities: Capabilities, *, sparse: bool = False
    ) -> None:
        self.classifier = classifier
        self.capabilities = capabilities
        self._sparse = sparse
        self._lock = threading.RLock()  # Weka's filters queue the row that they are working on.

    def probabilities(self, rows: Subset, mapper: Mapper = map) -> Floats:
        """Class distributions in which no row's answer depends on any other row or call.

        `mapper` may do parts of the work side by side.
        """
        if mapper is not map and len(rows) >= _WORTH_COPIES and len(self._copies) > 1:
            parts = np.array_split(np.arange(len(rows)), len(self._copies))
            shares = list(zip(self._copies, parts, strict=True))
            return np.vstack(list(mapper(lambda one: one[0].probabilities(rows[one[1]]), shares)))
        answers = np.empty((len(rows), len(rows.schema.classes)))
        with self._predicting():
            if self.capabilities.memory is Memory.NOTHING or not self._ranges:
                for start in range(0, len(rows), _BATCH):
                    batch = slice(start, start + _BATCH)
                    answers[batch] = self.distributions_in_order(rows[batch])
                return answers
            for position, row in enumerate(rows.instances()):
                try:
                    answers[position] = self.classifier.distributionForInstance(row)
                finally:
                    self._ranges.restore()
        return answers

    def distributions_in_order(self, rows: Subset) -> Floats:
        """What a Java loop over the rows gets, in which IBk remembers each row."""
        if not len(rows):
            return np.empty((0, len(rows.schema.classes)))
        with self._predicting():
            instances = rows.instances(sparse=self._sparse)
            if isinstance(self.classifier, java_class("weka.core.BatchPredictor")):
                return np.array(self.classifier.distributionsForInstances(instances))
            return np.array([self.classifier.distributionForInstance(row) for row in instances])

    def classes_in_order(self, rows: Subset, *, plain: bool = False) -> Ints:
        """What a Java loop of `classifyInstance` gets, in which IBk remembers each row.

        UNLABELLED marks a row that the classifier has no answer for, or fails on.
        """
        if plain or not len(rows) or self.capabilities.choice is Choice.UNKNOWN:
            return self._classify_one_by_one(rows)
        try:
            distributions = self.distributions_in_order(rows)
        except LearnerError:
            return self._classify_one_by_one(rows)
        classes = most_probable(distributions)
        if self.capabilities.choice is Choice.LARGEST_UNLESS_CLOSE:
            is_near_top = distributions >= distributions.max(axis=1, keepdims=True) - _CLOSE
            is_close = is_near_top.sum(axis=1) != 1
            if is_close.any():
                classes[is_close] = self._classify_one_by_one(rows[is_close])
        return classes

    def _classify_one_by_one(self, rows: Subset) -> Ints:
        failure = java_class("java.lang.Exception")
        classes = np.full(len(rows), np.nan)
        with self._predicting():
            for position, row in enumerate(rows.instances(sparse=self._sparse)):
                try:
                    classes[position] = self.classifier.classifyInstance(row)
                except failure:
                    continue
        return np.asarray(np.nan_to_num(classes, nan=UNLABELLED), dtype=np.intp)

    @cached_property
    def _copies(self) -> list["Model"]:
        """One for each core, of a model that compares rows: it is small, and slow to answer."""
        if not re.search(
            r"\.(SMO|IBk)\b", java_class("weka.core.Utils").toCommandLine(self.classifier)
        ):
            return [self]
        with self._predicting():
            packed = java_class("weka.core.SerializedObject")(self.classifier)
            copies = [packed.getObject() for _ in range(min(_MOST_COPIES, available_cores()))]
        return [Model(one, self.capabilities, sparse=self._sparse) for one in copies]

    @cached_property
    def _ranges(self) -> RangeKeeper:
        return RangeKeeper(self.classifier)

    @contextmanager
    def _predicting(self) -> Iterator[None]:
        what = f"{class_name(self.classifier).rpartition('.')[2]} cannot predict these rows"
        with self._lock, java_errors(LearnerError, what, "Choose another classifier."):
            yield


def tree_text(model: Trained) -> str | None:
    """The tree as Weka prints it, if the model is one, or one behind a filter."""
    classifier, drawable = model.classifier, java_class("weka.core.Drawable")
    is_tree = isinstance(classifier, drawable) and classifier.graphType() == drawable.TREE
    return str(classifier.toString()) if is_tree else None


def most_probable(distributions: Floats) -> Ints:
    """The first of the largest, as in Weka; UNLABELLED where no class has any weight."""
    known = np.nan_to_num(distributions)
    return np.where(known.max(axis=1) > 0, known.argmax(axis=1), UNLABELLED)
