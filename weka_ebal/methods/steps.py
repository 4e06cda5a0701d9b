"""Piroonsup and Sinthupinyo's step before self-training: label the clusters that have no label."""

from typing import Any

import numpy as np

from weka_ebal.bridge.model import most_probable
from weka_ebal.errors import InputError
from weka_ebal.methods.clusters import Clustering
from weka_ebal.methods.loop import Batch, Rule, State, Stop
from weka_ebal.table import UNLABELLED, Ints


class ClusterStep(Rule):
    """One iteration, which adopts the representatives of the unknown clusters."""

    def __init__(
        self, state: State, *, seed: int, clusters: int | None, budget: int | None
    ) -> None:
        super().__init__(state)
        self._seed, self._clusters, self._budget = seed, clusters, budget
        self._is_done = False

    def select(self) -> Batch | Stop:
        if self._is_done:
            return Stop.NO_CHANGE
        self._is_done = True
        labelled, unlabelled = self.state.labelled, self.state.unlabelled
        values = np.vstack([labelled.values, unlabelled.values])
        clustering = Clustering(
            labelled.schema, values, labelled.labels, self._seed, self._clusters, self._budget or 0
        )
        positions = clustering.representatives(self._budget)
        labels = self.label(positions)
        return Batch(positions[labels != UNLABELLED], labels[labels != UNLABELLED])

    def label(self, positions: Ints) -> Ints:
        raise NotImplementedError


class ActiveLabelling(ClusterStep):
    def label(self, positions: Ints) -> Ints:
        if self.state.oracle is None:
            raise InputError(
                "active-labelling needs someone to ask. Write the questions with weka-ebal "
                "suggest, and give the filled-in file to weka-ebal label --answers."
            )
        return self.state.oracle(self.state.unlabelled.indices[positions])


class CoLabelling(ClusterStep):
    def __init__(self, state: State, *, labeller: str, **options: Any) -> None:
        super().__init__(state, **options)
        self._labeller = labeller

    def label(self, positions: Ints) -> Ints:
        model = self.state.train(self._labeller, self.state.labelled)
        probabilities = model.probabilities(self.state.unlabelled[positions])
        self.state.note_support(probabilities, positions)
        return most_probable(probabilities)
