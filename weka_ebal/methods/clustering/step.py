"""Piroonsup and Sinthupinyo's step before self-training: label the clusters that have no label."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from weka_ebal.bridge.learners.model import Trained
from weka_ebal.errors import InputError
from weka_ebal.methods.base import Method
from weka_ebal.methods.self_training.baselines import SelfTraining
from weka_ebal.methods.state import Batch, Outcome, State
from weka_ebal.table import UNLABELLED, Ints

FOREST = "weka.classifiers.trees.RandomForest -I 100"


class ClusterStep(Method):
    """One iteration, and then another method with the same pool.

    Parameters
    ----------
    then
        The default is self-training.
    clusters, budget
        How many clusters to form, and how many rows to label.
    """

    then: Method | None = None
    clusters: int | None = None
    budget: int | None = None

    def __post_init__(self) -> None:
        if any(count is not None and count < 1 for count in (self.clusters, self.budget)):
            raise InputError("The number of clusters and the budget must be at least 1.")
        if isinstance(self.then, ClusterStep):
            raise InputError("One labelling step cannot follow another. Leave out one of them.")
        if self.then and not self.pool:
            object.__setattr__(self, "pool", self.then.pool)
        super().__post_init__()

    @abstractmethod
    def choose(self, state: State) -> tuple[Ints, Ints]:
        """Positions in U, and their labels."""

    def label(self, state: State) -> Outcome[Trained]:
        if len(state.unlabelled):
            positions, labels = self.choose(state)
            state.adopt(Batch(positions[labels != UNLABELLED], labels[labels != UNLABELLED]))
        return self.following.label(state)

    @property
    def following(self) -> Method:
        return replace(self.then or SelfTraining(pool=self.pool), pool=self.pool)

    @property
    def full_name(self) -> str:
        return f"{self.name}+{self.then.full_name}" if self.then else self.name

    def describe(self) -> dict[str, Any]:
        following, own = self.following.describe(), super().describe()
        differing = {key for key in following.keys() & own.keys() if following[key] != own[key]}
        return following | own | {f"then_{key}": following[key] for key in differing - {"name"}}

    def settings(self) -> dict[str, Any]:
        return {"seed": self.seed, "clusters": self.clusters, "budget": self.budget}

    @property
    def uses_members(self) -> bool:
        return self.following.uses_members

    @property
    def takes_wide_text(self) -> bool:
        return self.following.takes_wide_text

    @property
    def kept_learners(self) -> tuple[str, ...]:
        return self.following.kept_learners

    def estimated_seconds(self, rows: int, columns: int) -> float:
        own = super().estimated_seconds(rows, columns)
        return max(own, self.following.estimated_seconds(rows, columns))

    def with_support(self) -> Self:
        return replace(self, then=self.then and self.then.with_support())

    def with_learners(self, adapted: Callable[[str], str]) -> Self:
        then = self.then and self.then.with_learners(adapted)
        return replace(super().with_learners(adapted), then=then)
