"""Active labelling: a person labels one row of each cluster that has no label."""

import numpy as np

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.errors import InputError, Setting
from weka_ebal.methods.clustering.k_means import Clustering
from weka_ebal.methods.clustering.step import FOREST, ClusterStep
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import State
from weka_ebal.table import Ints


def questions(
    labelled: Subset, unlabelled: Subset, seed: int, clusters: int | None, budget: int | None
) -> Ints:
    """The positions in U that a person should label, best first.

    Each cluster without a label gives the row about which a forest is least sure.
    """
    clustering = Clustering(labelled, unlabelled, seed, clusters, budget)
    doubt = np.ones(len(unlabelled))
    if np.count_nonzero(labelled.class_counts) > 1:
        probabilities = learner(FOREST).train(labelled).probabilities(unlabelled)
        runner_up, best = np.sort(probabilities, axis=1)[:, -2:].T
        doubt -= best - runner_up
    return clustering.ranking(doubt)[: budget or clustering.is_unknown.sum()]


@register
class ActiveLabelling(ClusterStep):
    name = "active-labelling"

    def choose(self, state: State) -> tuple[Ints, Ints]:
        if state.oracle is None:
            raise InputError(
                "active-labelling needs someone to ask.",
                "Have suggest write the questions, and give the filled-in file as {}.",
                Setting("answers"),
            )
        unlabelled = state.unlabelled
        positions = questions(state.labelled, unlabelled, self.seed, self.clusters, self.budget)
        return positions, state.oracle(unlabelled.indices[positions])
