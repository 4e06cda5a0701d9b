"""Piroonsup and Sinthupinyo's step before self-training: label the clusters that have no label."""

from dataclasses import dataclass

import numpy as np

from weka_ebal.bridge.learner import learner
from weka_ebal.bridge.model import most_probable
from weka_ebal.bridge.rows import Subset
from weka_ebal.errors import InputError
from weka_ebal.methods.clusters import Clustering
from weka_ebal.methods.loop import Batch, Rule, State, Stop
from weka_ebal.methods.names import CO_LABELLER
from weka_ebal.table import UNLABELLED, Ints


def questions(
    labelled: Subset, unlabelled: Subset, seed: int, clusters: int | None, budget: int | None
) -> Ints:
    """The positions in U that a person should label, best first.

    Each cluster without a label gives the row about which a forest is least sure.
    """
    clustering = Clustering(labelled, unlabelled, seed, clusters, budget)
    doubt = np.ones(len(unlabelled))
    if np.count_nonzero(labelled.class_counts) > 1:
        probabilities = learner(CO_LABELLER).train(labelled).probabilities(unlabelled)
        runner_up, best = np.sort(probabilities, axis=1)[:, -2:].T
        doubt -= best - runner_up
    return clustering.ranking(doubt)[: budget or clustering.is_unknown.sum()]


@dataclass(eq=False)
class ClusterStep(Rule):
    """A single iteration."""

    state: State
    seed: int
    clusters: int | None
    budget: int | None

    def select(self) -> Batch | Stop:
        if self.state.history:
            return Stop.NO_CHANGE
        positions, labels = self.choose(self.state.labelled, self.state.unlabelled)
        return Batch(positions[labels != UNLABELLED], labels[labels != UNLABELLED])

    def choose(self, labelled: Subset, unlabelled: Subset) -> tuple[Ints, Ints]:
        raise NotImplementedError


class ActiveLabelling(ClusterStep):
    def choose(self, labelled: Subset, unlabelled: Subset) -> tuple[Ints, Ints]:
        if self.state.oracle is None:
            raise InputError(
                "active-labelling needs someone to ask. Write the questions with weka-ebal "
                "suggest, and give the filled-in file to weka-ebal label --answers."
            )
        positions = questions(labelled, unlabelled, self.seed, self.clusters, self.budget)
        return positions, self.state.oracle(unlabelled.indices[positions])


@dataclass(eq=False)
class CoLabelling(ClusterStep):
    labeller: str

    def choose(self, labelled: Subset, unlabelled: Subset) -> tuple[Ints, Ints]:
        clustering = Clustering(labelled, unlabelled, self.seed, self.clusters, self.budget)
        positions = clustering.representatives()[: self.budget]
        model = self.state.train(self.labeller, labelled)
        probabilities = model.probabilities(unlabelled[positions])
        self.state.note_support(probabilities, positions)
        return positions, most_probable(probabilities)
