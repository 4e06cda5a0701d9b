"""Trained classifiers that each cast one vote, and the same as one Weka `Vote`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from weka_ebal.bridge.learners.model import Mapper, Trained
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import JavaObject, java_class
from weka_ebal.table import Floats


class Committee:
    """With `weights`, a class scores its voters' mean weight, less if they are few.

    That is democratic co-learning's rule. `Vote` lacks it, and takes the plain majority.
    """

    def __init__(
        self, members: Sequence[Trained], classes: int, weights: Sequence[float] = ()
    ) -> None:
        self.members, self.weights, self._classes = members, list(weights), classes

    def probabilities(self, rows: Subset, mapper: Mapper = map) -> Floats:
        votes, summed = np.zeros((2, len(rows), self._classes))
        answers = mapper(lambda member: member.probabilities(rows).argmax(axis=1), self.members)
        for classes, weight in zip(answers, self.weights or [1] * len(self.members), strict=True):
            votes[np.arange(len(rows)), classes] += 1
            summed[np.arange(len(rows)), classes] += weight
        scores = (votes + 0.5) / (votes + 1) * summed / votes.clip(1) if self.weights else votes
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))

    @cached_property
    def classifier(self) -> JavaObject:
        """`Vote`'s own majority breaks ties at random, so this averages answers of 0 and 1."""
        voters = []
        for member in self.members:
            voters.append(voter := java_class("weka.classifiers.meta.CostSensitiveClassifier")())
            voter.setMinimizeExpectedCost(True)
            voter.setCostMatrix(java_class("weka.classifiers.CostMatrix")(self._classes))
            voter.setClassifier(member.classifier)
        vote = java_class("weka.classifiers.meta.Vote")()
        vote.setClassifiers(voters)
        return vote
