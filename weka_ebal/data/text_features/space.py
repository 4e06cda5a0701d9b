"""Latent semantic analysis of the training texts, labelled or not, with any embeddings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from weka_ebal.data.matrix import unit_rows
from weka_ebal.data.text_features.terms import Sparse, Vocabulary
from weka_ebal.progress import Report, unreported
from weka_ebal.table import LATENT, PLAIN_LATENT, PLAIN_TERMS, TERMS, Documents, Floats

MOST_VOCABULARY_ROWS = 30_000
MOST_ANALYSED_ROWS = 10_000
DIMENSIONS = 200
BESIDE_EMBEDDINGS = 0.7  # The length of the terms' latent features, where an embedding has 1.
_ROWS_AT_ONCE = 10_000
_ARRAYS = ("axes", "centre", "embedded_centre", "narrowing")


@dataclass(frozen=True, eq=False)
class TextSpace:
    """Terms and arrays only, so that a model file holds it as data."""

    vocabulary: Vocabulary
    axes: Any  # By term and dimension, in half precision.
    centre: Floats
    embedded_centre: Floats
    narrowing: Floats = field(default_factory=lambda: np.empty((0, 0)))

    @classmethod
    def fitted(cls, documents: Documents) -> Self:
        """The order of the rows, and how often one repeats, change nothing."""
        from threadpoolctl import threadpool_limits

        sample = _sample(documents, MOST_VOCABULARY_ROWS)
        vocabulary = Vocabulary.fitted(sample.texts)
        terms = vocabulary(sample.texts[:MOST_ANALYSED_ROWS])
        with threadpool_limits(1):  # The number of threads would change the last bits.
            axes = _axes(terms)
        centre = (terms @ axes.astype(np.float32)).mean(axis=0, dtype=np.float64)
        return cls(vocabulary, axes, centre, sample.embedded.mean(axis=0, dtype=np.float64))

    def narrowed(self, documents: Documents, width: int) -> Self:
        """To the principal components of these documents' latent features."""
        from threadpoolctl import threadpool_limits

        latent = self.views(_sample(documents, MOST_ANALYSED_ROWS))[LATENT]
        with threadpool_limits(1):
            axes = np.linalg.eigh(latent.T @ latent)[1]
        return replace(self, narrowing=axes[:, ::-1][:, :width].copy())

    @property
    def width(self) -> int:
        return self.narrowing.shape[1] or len(self.centre) + len(self.embedded_centre)

    def views(self, documents: Documents, progress: Report = unreported) -> dict[str, Any]:
        """No row depends on another, since no product of dense matrices is used."""
        rows, parts = np.arange(len(documents.texts)), []
        for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE):
            parts.append(views := self._views(documents[some]))
            if self.narrowing.size:
                views[LATENT] = unit_rows(sparse.csr_array(views[LATENT]) @ self.narrowing)
            if len(some) < len(rows):
                done = int(some[-1]) + 1
                progress(done, len(rows), f"Counting terms: {done:,} of {len(rows):,} rows")
        return {name: _stacked([part.pop(name) for part in parts]) for name in list(parts[0])}

    def _views(self, documents: Documents) -> dict[str, Any]:
        terms = self.vocabulary(documents.texts)
        latent = unit_rows(terms @ self._single_axes - self.centre)
        if not len(self.embedded_centre):
            return {TERMS: terms, LATENT: latent}
        meaning = unit_rows(documents.embedded - self.embedded_centre)
        # Naive Bayes takes no negative count, so each sign of a dimension is a term of its own.
        signs = sparse.csr_array(np.hstack([meaning, -meaning]).clip(0).astype(np.float32))
        return {
            TERMS: sparse.hstack([terms, signs], "csr") * np.float32(0.5**0.5),
            LATENT: unit_rows(np.hstack([meaning, BESIDE_EMBEDDINGS * latent])),
            PLAIN_TERMS: terms,
            PLAIN_LATENT: latent,
        }

    @cached_property
    def _single_axes(self) -> Any:
        return np.ascontiguousarray(self.axes, dtype=np.float32)

    def as_data(self) -> tuple[dict[str, list[str]], dict[str, Any]]:
        """What JSON holds, and the arrays."""
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        terms = {"words": self.vocabulary.words, "runs": self.vocabulary.runs}
        return terms, arrays | {"rarity": self.vocabulary.rarity}

    @classmethod
    def from_data(cls, saved: Mapping[str, list[str]], arrays: Mapping[str, Any]) -> Self:
        """Raises ValueError if the parts do not fit together."""
        vocabulary = Vocabulary(saved["words"], saved["runs"], arrays["rarity"])
        space = cls(vocabulary, *(arrays[name] for name in _ARRAYS))
        terms = len(saved["words"]) + len(saved["runs"])
        if (space.axes.shape, vocabulary.rarity.shape) != ((terms, len(space.centre)), (terms,)):
            raise ValueError("The text features' arrays differ in shape")
        if len(space.narrowing) not in {0, len(space.centre) + len(space.embedded_centre)}:
            raise ValueError("The text features cannot be narrowed")
        return space


def _sample(documents: Documents, count: int) -> Documents:
    row_of = {text: row for row, text in enumerate(documents.texts)}
    rows = np.random.RandomState(0).permutation([row_of[text] for text in sorted(row_of)])
    return documents[rows[:count]]


def _stacked(parts: list[Any]) -> Any:
    return sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.vstack(parts)


def _axes(terms: Sparse) -> Any:
    """The leading singular vectors, by subspace iteration on the side of the rows."""
    rows = terms.shape[0]
    basis = np.random.RandomState(0).normal(size=(rows, min(rows, DIMENSIONS + 10)))
    for _ in range(3):
        basis = np.linalg.qr(terms @ (terms.T @ basis.astype(np.float32)))[0]
    projected = terms.T @ basis
    squares, turn = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-5 * squares[-1])[::-1][:DIMENSIONS]
    # Each is as long as the root of its singular value, which favours the broad themes.
    return (projected @ (turn[:, kept] * squares[kept] ** -0.25).astype(np.float32)).astype("<f2")
