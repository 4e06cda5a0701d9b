"""What the held-out rows show about each class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_ebal.methods.auto.validation import HeldOut
from weka_ebal.table import Ints

_Z_90 = 1.28


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts` has a row for each true class and a column for each answer."""

    classes: Sequence[str]
    counts: Ints

    @classmethod
    def of(cls, classes: Sequence[str], sample: HeldOut) -> Self:
        size = len(classes)
        counts = np.bincount(sample.labels * size + sample.answers, minlength=size * size)
        return cls(classes, counts.reshape(size, size))

    @property
    def recall(self) -> list[float | None]:
        return self._shares(self.counts.sum(axis=1))

    @property
    def precision(self) -> list[float | None]:
        return self._shares(self.counts.sum(axis=0))

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def baseline(self) -> tuple[str, float]:
        """The commonest class, and how often it would be the right answer."""
        totals = self.counts.sum(axis=1)
        return self.classes[totals.argmax()], float(totals.max() / totals.sum())

    @property
    def beats_baseline(self) -> bool:
        """By a sign test on the rows that only one of the two gets right."""
        commonest = self.counts.sum(axis=1).argmax()
        both = self.counts[commonest, commonest]
        won, lost = self.counts.trace() - both, self.counts[commonest].sum() - both
        return bool(won - lost > _Z_90 * math.sqrt(won + lost))

    def commonest_mistakes(self, most: int) -> list[tuple[str, str, int]]:
        """The true class, the answer, and how often."""
        mistakes = self.counts - np.diag(self.counts.diagonal())
        order = np.argsort(-mistakes, axis=None, kind="stable")[:most]
        pairs = zip(*np.unravel_index(order, mistakes.shape), strict=True)
        return [
            (self.classes[a], self.classes[b], int(mistakes[a, b]))
            for a, b in pairs
            if mistakes[a, b]
        ]

    def _shares(self, totals: Ints) -> list[float | None]:
        pairs = zip(self.counts.diagonal().tolist(), totals.tolist(), strict=True)
        return [right / total if total else None for right, total in pairs]
