"""Rows as numbers with a schema: what every reader produces and every method consumes."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from weka_ebal.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

UNLABELLED = -1
MAX_CELLS = 100_000_000
# Learners square and sum their inputs; beyond this the sums overflow.
MAX_MAGNITUDE = 1e150
# The views of a table's text: weighted terms, and latent features.
TERMS, LATENT = "terms", "latent"
# Where those include embeddings, the same without: an encoder may not know the language.
PLAIN_TERMS, PLAIN_LATENT = "plain terms", "plain latent"
TEXT_VIEWS = ((TERMS, LATENT), (PLAIN_TERMS, PLAIN_LATENT))
# Raise this when a change alters what any method learns from text, so that folds are run again.
TEXT_REVISION = 1


@dataclass(frozen=True)
class Attribute:
    """A column: nominal if it lists its values, else numeric."""

    name: str
    values: tuple[str, ...] | None = None
    weight: float = field(default=1.0, repr=False)  # The repr is part of every stored fold's key.
    is_text: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Layout:
    """Where the features and the class are among the columns of the file, from 0."""

    width: int
    features: tuple[int, ...]
    target: int

    @classmethod
    def of(cls, names: Sequence[str], features: Sequence["Attribute"], target: int) -> Self | None:
        """None if they are just as in the table."""
        place_of = {name: place for place, name in enumerate(names)}
        places = tuple(place_of[one.name] for one in features)
        return None if len(places) == target == len(names) - 1 else cls(len(names), places, target)


@dataclass(frozen=True)
class Schema:
    features: tuple[Attribute, ...]
    target: Attribute
    layout: Layout | None = field(default=None, repr=False, compare=False)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.values or ()

    @cached_property
    def is_numeric(self) -> Bools:
        return np.array([feature.values is None for feature in self.features], dtype=bool)

    @cached_property
    def is_text(self) -> Bools:
        return np.array([feature.is_text for feature in self.features], dtype=bool)

    @cached_property
    def widths(self) -> Ints:
        """How many inputs each column makes when categories are one-hot coded."""
        return np.array([len(feature.values or ()) or 1 for feature in self.features], np.intp)


@dataclass(frozen=True, eq=False)
class Documents:
    """Each row's text.

    Parameters
    ----------
    vectors, encoder
        An embedding of each text and then of each class's name; the encoder's name and checksum.
    """

    texts: list[str]
    vectors: Any = None
    encoder: tuple[str, str] | None = None

    def __getitem__(self, rows: Ints) -> "Documents":
        vectors = None if self.vectors is None else self.vectors[rows]
        return Documents([self.texts[row] for row in rows.tolist()], vectors, self.encoder)

    @property
    def embedded(self) -> Any:
        return np.empty((len(self.texts), 0)) if self.vectors is None else self.vectors


@dataclass(frozen=True, eq=False)
class Features:
    """Rows without their classes. A nominal value is its index, and a missing one is NaN.

    Parameters
    ----------
    documents
        Text that has no features yet.
    views
        Matrices of the text's features, once it has them; `values` then ends with the latent ones.
        After the table's rows, each has one for each class's name.
    named_classes
        Those whose name is words, and not a code.
    """

    schema: Schema
    values: Floats
    weights: Floats
    documents: Documents | None = None
    views: Mapping[str, Any] = field(default_factory=dict)
    named_classes: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.values, np.ndarray):  # The sparse view of a text's terms.
            return
        too_large = (self.values > MAX_MAGNITUDE) | (self.values < -MAX_MAGNITUDE)
        if too_large.any():
            row, column = np.argwhere(too_large)[0]
            raise InputError(
                f"Column '{self.schema.features[column].name}' holds {self.values[row, column]} in "
                f"data row {row + 1}. Weka cannot learn from infinity or from values beyond "
                f"{MAX_MAGNITUDE:g}: replace it with a smaller number or mark it as missing."
            )

    @classmethod
    def unweighted(cls, schema: Schema, values: Floats) -> Self:
        return cls(schema, values, np.ones(len(values)))

    def __len__(self) -> int:
        return len(self.weights)

    def of_rows(self, rows: Ints) -> "Features":
        """Before any text has got its features."""
        documents = self.documents and self.documents[rows]
        return Features(self.schema, self.values[rows], self.weights[rows], documents)


@dataclass(frozen=True, eq=False)
class Table:
    """Rows with their classes: an index into the schema's classes, or UNLABELLED."""

    features: Features
    labels: Ints

    @property
    def schema(self) -> Schema:
        return self.features.schema

    @property
    def labelled(self) -> Ints:
        return np.flatnonzero(self.labels != UNLABELLED)

    @property
    def unlabelled(self) -> Ints:
        return np.flatnonzero(self.labels == UNLABELLED)

    @cached_property
    def digest(self) -> str:
        """Identifies the content, whichever file or format it came from."""
        digest = hashlib.sha256(repr(self.schema).encode())
        for array in (self.features.values, self.features.weights, self.labels):
            digest.update(np.ascontiguousarray(array, dtype="<f8").data)
        weights = [one.weight for one in (*self.schema.features, self.schema.target)]
        if set(weights) != {1}:
            digest.update(repr(weights).encode())
        if documents := self.features.documents:
            checksum = documents.encoder and documents.encoder[1]
            digest.update(ascii((TEXT_REVISION, checksum, documents.texts)).encode())
        return digest.hexdigest()


def require_within_limit(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows by {columns:,} columns is past the limit of {MAX_CELLS:,} cells. "
            "Learn from a sample of the rows or fewer columns, then predict the rest in parts."
        )
