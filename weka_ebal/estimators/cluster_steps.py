"""The estimators that label the clusters without a label before self-training."""

from collections.abc import Callable
from typing import Any

import numpy as np

from weka_ebal.data.arrays import ArrayEncoder
from weka_ebal.data.given_labels import AUTO, GivenLabels, as_vector
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError
from weka_ebal.estimators.base import WekaEstimator, seed_from
from weka_ebal.estimators.self_labelling import SelfTrainingClassifier
from weka_ebal.methods.base import Method
from weka_ebal.methods.clustering.active_labelling import ActiveLabelling
from weka_ebal.methods.clustering.co_labelling import CoLabelling
from weka_ebal.methods.clustering.step import FOREST
from weka_ebal.trust.coverage import suggest


class _ClusterStepClassifier(WekaEstimator):
    then: WekaEstimator | None
    budget: int | None
    clusters: int | None
    random_state: Any

    def _following(self, seed: int) -> Method:
        return (self.then or SelfTrainingClassifier()).method(seed)

    def _jobs(self) -> int | None:
        return self.then._jobs() if self.then else 1

    def _step_options(self, seed: int) -> dict[str, Any]:
        inner = getattr(self.then, "random_state", None)
        seed = seed_from(inner if self.random_state is None else self.random_state, seed)
        then = self._following(seed)
        return {"then": then, "seed": seed, "budget": self.budget, "clusters": self.clusters}


class CoLabellingClassifier(_ClusterStepClassifier):
    """A second classifier labels one row of each cluster that has no label; then self-training.

    Parameters
    ----------
    then : estimator of this package, optional
        What follows. The default is `SelfTrainingClassifier()`.
    labeller : str
        A Weka command line.
    budget, clusters : int, optional
        How many rows to label, and how many clusters to form.
    random_state : int or RandomState, optional
        Seeds the clustering.
    unlabelled, read_options
        As for every `WekaEstimator`.

    Examples
    --------
    >>> from weka_ebal import CoLabellingClassifier, EbALClassifier
    >>> X = [[0], [1], [2], [3], [1.5], [7], [8], [9], [10], [8.5]]
    >>> y = ["low"] * 4 + [None] + ["high"] * 4 + [None]
    >>> model = CoLabellingClassifier(EbALClassifier(), budget=1).fit(X, y)
    >>> model.predict([[0], [10]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        then: WekaEstimator | None = None,
        *,
        labeller: str = FOREST,
        budget: int | None = None,
        clusters: int | None = None,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
    ) -> None:
        self.then = then
        self.labeller = labeller
        self.budget = budget
        self.clusters = clusters
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return CoLabelling(co_labeller=self.labeller, **self._step_options(seed))


class ActiveLabellingClassifier(_ClusterStepClassifier):
    """An oracle labels the most doubtful row of each cluster without a label; then self-training.

    Parameters
    ----------
    oracle : callable
        Takes positions of rows in X, best first, and returns their labels; None skips a row.
        It may name classes that y lacks. Its answers count as given labels.
    then, budget, clusters, random_state
        As for `CoLabellingClassifier`.
    unlabelled, read_options
        As for every `WekaEstimator`.

    Attributes
    ----------
    asked_ : ndarray
        The positions that the oracle was asked about.

    Examples
    --------
    >>> from weka_ebal import ActiveLabellingClassifier
    >>> X = [[0], [1], [2], [7], [8], [9], [50], [51], [52]]
    >>> y = ["low"] * 3 + ["high"] * 3 + [None] * 3
    >>> def oracle(rows):
    ...     return ["far"] * len(rows)
    >>> model = ActiveLabellingClassifier(oracle, budget=1).fit(X, y)
    >>> model.classes_.tolist()
    ['far', 'high', 'low']
    """

    def __init__(
        self,
        oracle: Callable[[Any], Any] | None = None,
        then: WekaEstimator | None = None,
        *,
        budget: int | None = None,
        clusters: int | None = None,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
    ) -> None:
        self.oracle = oracle
        self.then = then
        self.budget = budget
        self.clusters = clusters
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options

    def method(self, seed: int = DEFAULT_SEED) -> ActiveLabelling:
        return ActiveLabelling(**self._step_options(seed))

    def _fitted_method(self) -> Method:
        return self.method().following  # The oracle is asked first, since it may add classes.

    def _known_labels(self, X: Any, y: GivenLabels) -> GivenLabels:
        _, table = ArrayEncoder.fit(X, y, self.read_options, least_classes=1)
        self.asked_ = np.empty(0, dtype=np.intp)
        if not len(table.unlabelled):
            return y
        if self.oracle is None:
            raise InputError("Give an oracle: a function from row positions to their labels.")
        method = self.method()
        self.asked_ = suggest(table, method.budget, method.seed, method.clusters)
        answers = as_vector(list(self.oracle(self.asked_.copy()) if len(self.asked_) else ()))
        if len(answers) != len(self.asked_):
            raise InputError(f"The oracle gave {len(answers)} labels for {len(self.asked_)} rows.")
        return y.answered(table.unlabelled, self.asked_, answers)
