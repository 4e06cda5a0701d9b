"""Co-labelling: a second classifier labels the middle of each cluster that has no label."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import most_probable
from weka_ebal.methods.clustering.k_means import Clustering
from weka_ebal.methods.clustering.step import FOREST, ClusterStep
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import State
from weka_ebal.table import Ints


@register
class CoLabelling(ClusterStep):
    name = "co-labelling"

    co_labeller: str = FOREST

    def choose(self, state: State) -> tuple[Ints, Ints]:
        labelled, unlabelled = state.labelled, state.unlabelled
        clustering = Clustering(labelled, unlabelled, self.seed, self.clusters, self.budget)
        positions = clustering.representatives()[: self.budget]
        model = state.train(self.co_labeller, labelled)
        probabilities = model.probabilities(unlabelled[positions])
        state.note_support(probabilities, positions)
        return positions, most_probable(probabilities)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"co_labeller": learner(self.co_labeller).command}

    def with_learners(self, adapted: Callable[[str], str]) -> Self:
        return replace(super().with_learners(adapted), co_labeller=adapted(self.co_labeller))
