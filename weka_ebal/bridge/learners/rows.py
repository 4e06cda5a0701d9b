"""A table's rows inside Java, and the Weka datasets made from subsets of them."""

import hashlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from weka_ebal.bridge.runtime.jvm import JavaObject, java_class, java_errors, java_list
from weka_ebal.errors import JavaError
from weka_ebal.table import UNLABELLED, Attribute, Features, Floats, Ints, Schema, Table

COLUMNS = "columns"  # The view of a table without its text.


def weka_header(schema: Schema) -> JavaObject:
    """An empty `Instances` with the class last."""
    attributes = [_weka_attribute(column) for column in (*schema.features, schema.target)]
    columns = java_class("java.util.ArrayList")(java_list("weka.core.Attribute", attributes))
    header = java_class("weka.core.Instances")("weka_ebal", columns, 0)
    header.setClassIndex(len(schema.features))
    return header


def _weka_attribute(attribute: Attribute) -> JavaObject:
    make = java_class("weka.core.Attribute")
    if attribute.values is None:
        made = make(attribute.name)
    else:
        values = java_list("java.lang.String", list(map(_short, attribute.values)))
        made = make(attribute.name, values)
    if attribute.weight != 1:
        made.setWeight(attribute.weight)
    return made


def _short(value: str) -> str:
    """Weka would store a longer value as a nested Java stream, which no model file may hold."""
    if len(value.encode("utf-16-le", "replace")) <= 400:
        return value
    return value[:60] + hashlib.sha256(value.encode(errors="replace")).hexdigest()


class WekaRows:
    """Sends each row to Java once for each label that it is given, and only when it is used."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.schema = features.schema
        self._sent: dict[tuple[int, bool], NDArray[np.object_]] = {}
        self._views: dict[str, WekaRows] = {}
        self._making_view = threading.Lock()

    @cached_property
    def _header(self) -> JavaObject:
        return weka_header(self.schema)

    def subset(self, indices: Ints, labels: Ints | None = None) -> "Subset":
        return Subset(
            self, indices, np.full(len(indices), UNLABELLED) if labels is None else labels
        )

    def numbered(self) -> "WekaRows":
        """With numbers for the names of categories, from which Weka's random trees take a seed.

        Without attribute weights too, by which Weka's wrappers would drop columns at random,
        and without the file's layout, so that filters count the table's own columns.
        """
        *features, target = (
            replace(one, values=one.values and tuple(map(str, range(len(one.values)))), weight=1)
            for one in (*self.schema.features, self.schema.target)
        )
        return WekaRows(replace(self.features, schema=Schema(tuple(features), target)))

    def view(self, name: str) -> "WekaRows":
        """The same rows with other features."""
        if name == COLUMNS and not self.features.views:
            return self
        with self._making_view:
            if name not in self._views:
                self._views[name] = WekaRows(self._viewed(name))
            return self._views[name]

    def _viewed(self, name: str) -> Features:
        features, target = self.features, self.schema.target
        if name == COLUMNS:
            attributes = tuple(one for one in self.schema.features if not one.is_text)
            values = features.values[:, : len(attributes)]
        else:
            values = features.views[name]
            attributes = tuple(Attribute(f"{target.name} {n}") for n in range(values.shape[1]))
        weights = np.append(features.weights, np.ones(values.shape[0] - len(features)))
        return Features(Schema(attributes, target), values, weights)

    def instances(self, indices: Ints, labels: Ints, *, sparse: bool) -> JavaObject:
        with java_errors(JavaError, "Cannot pass the rows to Weka"):
            chosen = np.empty(len(indices), dtype=object)
            for label in set(labels.tolist()):
                has_label = labels == label
                chosen[has_label] = self._java_rows(indices[has_label], label, sparse)
            instances = java_class("weka.core.Instances")(self._header, len(indices))
            instances.addAll(java_list("weka.core.Instance", chosen.tolist()))
        return instances

    def _java_rows(self, indices: Ints, label: int, sparse: bool) -> NDArray[np.object_]:
        # Two threads may both send a row. The copies are equal, so no lock is needed.
        if (label, sparse) not in self._sent:
            self._sent[label, sparse] = np.full(len(self.features), None)
        sent = self._sent[label, sparse]
        new = indices[[row is None for row in sent[indices].tolist()]]
        if len(new):
            values, target = self.features.values[new], np.nan if label == UNLABELLED else label
            weights = self.features.weights[new].tolist()
            if isinstance(values, np.ndarray):
                arrays = jpype.JArray.of(np.column_stack([values, np.full(len(new), target)]))
                make = java_class(f"weka.core.{'Sparse' if sparse else 'Dense'}Instance")
                made: Iterator[JavaObject] = map(make, weights, arrays)
            else:
                made = _sparse_instances(values, target, weights)
            sent[new] = np.fromiter(made, dtype=object, count=len(new))
        return sent[indices]


@dataclass(frozen=True, eq=False)
class Subset:
    """Some rows, in order, with the labels that a learner may see."""

    rows: WekaRows
    indices: Ints
    labels: Ints
    own_weights: Floats | None = None  # In place of the table's.

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, positions: "Ints | NDArray[np.bool_] | slice") -> "Subset":
        weights = None if self.own_weights is None else self.own_weights[positions]
        return Subset(self.rows, self.indices[positions], self.labels[positions], weights)

    def view(self, name: str) -> "Subset":
        return replace(self, rows=self.rows.view(name))

    def without_labels(self) -> "Subset":
        return self.rows.subset(self.indices)

    def weighted(self, weights: Floats) -> "Subset":
        return replace(self, own_weights=weights)

    def extended(self, indices: Ints, labels: Ints) -> "Subset":
        return Subset(self.rows, np.append(self.indices, indices), np.append(self.labels, labels))

    def followed_by(self, other: "Subset") -> "Subset":
        return self.extended(other.indices, other.labels)

    @property
    def schema(self) -> Schema:
        return self.rows.schema

    @property
    def values(self) -> Floats:
        return self.rows.features.values[self.indices]

    @property
    def weights(self) -> Floats:
        return (
            self.rows.features.weights[self.indices]
            if self.own_weights is None
            else self.own_weights
        )

    @cached_property
    def class_counts(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.schema.classes))

    def instances(self, *, sparse: bool = False) -> JavaObject:
        """A new `Instances` each time, because some learners change the one they are given."""
        if self.own_weights is None:
            return self.rows.instances(self.indices, self.labels, sparse=sparse)
        # Weighted rows change their labels often, so the copies in `instances` are labelled.
        instances = self.without_labels().instances(sparse=sparse)
        labels, weights = self.labels.astype(float).tolist(), self.own_weights.tolist()
        for row, label, weight in zip(instances, labels, weights, strict=True):
            row.setClassValue(label)
            row.setWeight(weight)
        return instances


def _sparse_instances(values: Any, target: float, weights: list[float]) -> Iterator[JavaObject]:
    from scipy import sparse

    make, doubles, ints = java_class("weka.core.SparseInstance"), jpype.JDouble[:], jpype.JInt[:]
    rows = sparse.hstack(
        [values, sparse.csr_array(np.full((len(weights), 1), target))], "csr", float
    )
    rows.sort_indices()
    columns = rows.indices.astype(np.int32)
    for weight, (start, end) in zip(weights, pairwise(rows.indptr.tolist()), strict=True):
        yield make(weight, doubles(rows.data[start:end]), ints(columns[start:end]), rows.shape[1])


def labelled_and_blank(table: Table) -> tuple[Subset, Subset]:
    rows, given = WekaRows(table.features), table.labelled
    return rows.subset(given, table.labels[given]), rows.subset(table.unlabelled)
