"""Distance-weighted selection (Barreto et al., 2020): adopt the sure rows near their class.

The authors' code also measures distance along the class column, with the true class of each
unlabelled row. This does not, so its results can be below theirs.
"""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.errors import InputError
from weka_ebal.methods.registry import register
from weka_ebal.methods.self_training.ebal import EbalV2
from weka_ebal.methods.self_training.loop import SelfTrainingMethod
from weka_ebal.methods.self_training.voting import Voting, voters_of
from weka_ebal.methods.state import Batch, State
from weka_ebal.table import Floats, Ints


class Dws(SelfTrainingMethod):
    def select(self, state: State) -> Iterator[Batch]:
        quota = max(1, len(state.unlabelled) // 10)
        for support in self.supports(state):
            state.note_support(support)
            classes = support.argmax(axis=1)
            distances = distances_to_centroids(state.labelled, state.unlabelled, classes)
            with np.errstate(divide="ignore", invalid="ignore"):
                ranking = np.argsort(-support.max(axis=1) / distances, kind="stable")
            chosen = ranking if len(ranking) < 2 * quota else ranking[:quota]
            yield Batch(chosen, self.labels_of(state, chosen, classes[chosen]))

    @abstractmethod
    def supports(self, state: State) -> Iterator[Floats]:
        """For each iteration, by row of U and class."""

    def labels_of(self, state: State, positions: Ints, classes: Ints) -> Ints:
        return classes


@register
class DwsC(Dws):
    """Sure by the main classifier's probability."""

    name = "dws-c"

    def supports(self, state: State) -> Iterator[Floats]:
        while True:
            yield np.nan_to_num(state.main_model().probabilities(state.unlabelled))


@register
class DwsA(Dws):
    """Sure by the pool's votes. Version 2 labels by them too, and 1 by the main classifier."""

    name = "dws-a"

    version: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.version not in (1, 2):
            raise InputError(f"DwS-A has the versions 1 and 2, not {self.version!r}.")

    def supports(self, state: State) -> Iterator[Floats]:
        voters = voters_of(state)
        while True:
            yield Voting(state, voters, count_all=True).run() / len(state.pool.members)

    def labels_of(self, state: State, positions: Ints, classes: Ints) -> Ints:
        if self.version == 2:
            return classes
        return np.asarray(
            state.main_model().probabilities(state.unlabelled[positions]).argmax(axis=1)
        )

    @property
    def uses_members(self) -> bool:
        return True

    def settings(self) -> dict[str, Any]:
        return {"version": self.version}

    def estimated_seconds(self, rows: int, columns: int) -> float:
        return EbalV2(pool=self.pool).estimated_seconds(rows, columns)


def distances_to_centroids(labelled: Subset, rows: Subset, classes: Ints) -> Floats:
    """On unscaled values, over the columns that both have. Infinite to an empty class."""
    known, values = labelled.values, rows.values
    distances = np.full(len(rows), np.inf)
    for label in np.intersect1d(labelled.labels, classes):
        own = known[labelled.labels == label]
        counts = (~np.isnan(own)).sum(axis=0)
        centroid = np.nansum(own, axis=0) / np.where(counts > 0, counts, np.nan)
        gaps = values[classes == label] - centroid
        distances[classes == label] = np.sqrt(np.nansum(gaps**2, axis=1))
    return distances
