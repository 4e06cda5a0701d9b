"""How much each learner's answer counts, fitted to answers on rows that it did not learn from."""

from dataclasses import dataclass, replace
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
    """
    Parameters
    ----------
    answers
        Probabilities by learner, row and class.
    seats, groups
        Of each learner. The groups see different columns, so their evidence adds up.
    were_balanced
        Whether some were trained on classes of equal weight, and so may favour the rare ones.
    """

    answers: Floats
    seats: Ints
    groups: Ints
    were_balanced: bool = False

    def about(self, rows: Bools) -> "Opinions":
        return replace(self, answers=self.answers[:, rows])


@dataclass(frozen=True, eq=False)
class Blend:
    """Starts from the classes' shares, and moves as far as the learners depart from them."""

    weights: Floats
    shares: Floats
    shares_power: float = 1

    @classmethod
    def fitted(cls, opinions: Opinions, truth: Ints, row_weights: Floats, shares: Floats) -> Self:
        """The most probable weights."""
        from scipy.optimize import minimize

        departures, start = evidence(opinions.answers) - evidence(shares), np.log(shares)
        rows, groups, size = np.arange(len(truth)), opinions.groups, len(opinions.seats)
        usual = opinions.seats / np.bincount(groups, opinions.seats)[groups]
        pull = PULL_TO_ONE if groups.max() == 0 else PULL_OF_ONE_GROUP

        def cost(point: Floats) -> tuple[float, Floats]:
            """After the weights comes any addition to the power of the shares."""
            weights, extra = point[:size], point[size:]
            logs = log_softmax(
                (1 + extra.sum()) * start + np.einsum("m,mrc->rc", weights, departures)
            )
            errors = np.exp(logs)
            errors[rows, truth] -= 1
            errors *= row_weights[:, np.newaxis]
            sums = np.bincount(groups, weights)
            spread, sizes = weights - usual * sums[groups], np.log(sums)
            prior = (PULL_TO_SEATS * spread @ spread + pull * sizes @ sizes + extra @ extra) / 2
            slope = np.einsum("mrc,rc->m", departures, errors)
            slope += PULL_TO_SEATS * (spread - np.bincount(groups, usual * spread)[groups])
            slope += pull * (sizes / sums)[groups]
            slope = np.append(slope, extra + errors.sum(axis=0) @ start)
            return prior - row_weights @ logs[rows, truth], slope

        first = np.append(usual, [0] * opinions.were_balanced)
        point = minimize(cost, first, jac=True, method="L-BFGS-B", bounds=[_LIMITS] * len(first)).x
        found = point[:size]
        usual_size = (np.bincount(groups, found) / np.bincount(groups))[groups]
        # Rounded, so that the last bits of the linear algebra library rarely reach the labels.
        weights = np.where(found > NEGLIGIBLE * usual_size, found.round(4), 0)
        return cls(weights, shares, 1 + float(point[size:].sum().round(4)))

    @property
    def bias(self) -> Floats:
        start = self.shares_power * np.log(self.shares)
        return np.asarray(start - self.weights.sum() * evidence(self.shares))

    def __call__(self, answers: Floats) -> Floats:
        return combined(answers, self.weights, self.bias)
