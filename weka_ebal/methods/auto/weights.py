"""How much each learner's answer counts, fitted to answers on rows that it did not learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_ebal.bridge.learners.stacking import evidence
from weka_ebal.table import Bools, Floats, Ints

# Few rows leave the weights in proportion to the seats, and their sum near 1.
PULL_TO_SEATS = 25
PULL_TO_ONE = 5
# A learner with a smaller part of an equal share is not worth asking.
NEGLIGIBLE = 0.1
_LIMITS = (1e-9, 20)


@dataclass(frozen=True, eq=False)
class Opinions:
    """Probabilities by learner, row and class, and how often the pool lists each learner."""

    answers: Floats
    seats: Ints

    def about(self, rows: Bools) -> "Opinions":
        return Opinions(self.answers[:, rows], self.seats)


@dataclass(frozen=True, eq=False)
class Blend:
    """Starts from the classes' shares, and moves as far as the learners depart from them."""

    weights: Floats
    shares: Floats

    @classmethod
    def fitted(cls, opinions: Opinions, truth: Ints, row_weights: Floats, shares: Floats) -> Self:
        """The most probable weights."""
        from scipy.optimize import minimize
        from scipy.special import log_softmax

        departures = evidence(opinions.answers) - evidence(shares)
        rows, usual = np.arange(len(truth)), opinions.seats / opinions.seats.sum()

        def cost(weights: Floats) -> tuple[float, Floats]:
            scores = np.log(shares) + np.einsum("m,mrc->rc", weights, departures)
            logs = log_softmax(scores, axis=1)
            errors = np.exp(logs)
            errors[rows, truth] -= 1
            spread, size = weights - usual * weights.sum(), np.log(weights.sum())
            prior = (PULL_TO_SEATS * spread @ spread + PULL_TO_ONE * size**2) / 2
            slope = np.einsum("mrc,rc->m", departures, errors * row_weights[:, np.newaxis])
            slope += PULL_TO_SEATS * (spread - usual @ spread) + PULL_TO_ONE * size / weights.sum()
            return prior - row_weights @ logs[rows, truth], slope

        found = minimize(cost, usual, jac=True, method="L-BFGS-B", bounds=[_LIMITS] * len(usual)).x
        # Rounded, so that the last bits of the linear algebra library rarely reach the labels.
        return cls(np.where(found > NEGLIGIBLE * found.mean(), found.round(4), 0), shares)

    @property
    def bias(self) -> Floats:
        return np.asarray(np.log(self.shares) - self.weights.sum() * evidence(self.shares))

    def __call__(self, answers: Floats) -> Floats:
        from scipy.special import log_softmax

        scores = self.bias + np.einsum("m,mrc->rc", self.weights, evidence(answers))
        return np.asarray(np.exp(log_softmax(scores, axis=1)))
