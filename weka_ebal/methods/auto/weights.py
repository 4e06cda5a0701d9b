"""How much each learner's answer counts, fitted to answers on rows that it did not learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_ebal.bridge.learners.stacking import combined, evidence, log_softmax
from weka_ebal.table import Bools, Floats, Ints

# Few rows leave the weights in proportion to the seats, and their sum near 1.
PULL_TO_SEATS = 25
PULL_TO_ONE = 5
PULL_OF_ONE_GROUP = 1  # One of several may well say nothing.
# A learner with a smaller part of an equal share is not worth asking.
NEGLIGIBLE = 0.1
_LIMITS = (1e-9, 20)


@dataclass(frozen=True, eq=False)
class Opinions:
    """Probabilities by learner, row and class, and each learner's seats and group.

    The groups see different columns, so their evidence adds up.
    """

    answers: Floats
    seats: Ints
    groups: Ints

    def about(self, rows: Bools) -> "Opinions":
        return Opinions(self.answers[:, rows], self.seats, self.groups)


@dataclass(frozen=True, eq=False)
class Blend:
    """Starts from the classes' shares, and moves as far as the learners depart from them."""

    weights: Floats
    shares: Floats

    @classmethod
    def fitted(cls, opinions: Opinions, truth: Ints, row_weights: Floats, shares: Floats) -> Self:
        """The most probable weights."""
        from scipy.optimize import minimize

        departures = evidence(opinions.answers) - evidence(shares)
        rows, groups = np.arange(len(truth)), opinions.groups
        usual = opinions.seats / np.bincount(groups, opinions.seats)[groups]
        pull = PULL_TO_ONE if groups.max() == 0 else PULL_OF_ONE_GROUP

        def cost(weights: Floats) -> tuple[float, Floats]:
            scores = np.log(shares) + np.einsum("m,mrc->rc", weights, departures)
            logs = log_softmax(scores)
            errors = np.exp(logs)
            errors[rows, truth] -= 1
            sums = np.bincount(groups, weights)
            spread, sizes = weights - usual * sums[groups], np.log(sums)
            prior = (PULL_TO_SEATS * spread @ spread + pull * sizes @ sizes) / 2
            slope = np.einsum("mrc,rc->m", departures, errors * row_weights[:, np.newaxis])
            slope += PULL_TO_SEATS * (spread - np.bincount(groups, usual * spread)[groups])
            slope += pull * (sizes / sums)[groups]
            return prior - row_weights @ logs[rows, truth], slope

        found = minimize(cost, usual, jac=True, method="L-BFGS-B", bounds=[_LIMITS] * len(usual)).x
        usual_size = (np.bincount(groups, found) / np.bincount(groups))[groups]
        # Rounded, so that the last bits of the linear algebra library rarely reach the labels.
        return cls(np.where(found > NEGLIGIBLE * usual_size, found.round(4), 0), shares)

    @property
    def bias(self) -> Floats:
        return np.asarray(np.log(self.shares) - self.weights.sum() * evidence(self.shares))

    def __call__(self, answers: Floats) -> Floats:
        return combined(answers, self.weights, self.bias)
