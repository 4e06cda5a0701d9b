"""How much each learner's answer counts, fitted to answers on rows that it did not learn from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weka_ebal.bridge.learners.stacking import combined, evidence, log_softmax
from weka_ebal.table import Bools, Floats, Ints

# Few rows leave the weights in proportion to the seats, and their sum near 1.
PULL_TO_SEATS = 15
PULL_TO_ONE = 5
PULL_OF_ONE_GROUP = 1  # One of several may well say nothing.
# A learner with a smaller part of an equal share is not worth asking.
NEGLIGIBLE = 0.1
_LEAST, _MOST = 1e-9, 20
_MOST_STEPS = 40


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

    def of(self, learners: Ints) -> "Opinions":
        return replace(
            self,
            answers=self.answers[learners],
            seats=self.seats[learners],
            groups=self.groups[learners],
        )


@dataclass(frozen=True, eq=False)
class Blend:
    """Starts from the classes' shares, and moves as far as the learners depart from them."""

    weights: Floats
    shares: Floats
    shares_power: float = 1

    @classmethod
    def fitted(cls, opinions: Opinions, truth: Ints, row_weights: Floats, shares: Floats) -> Self:
        """The most probable weights."""
        departures, start = evidence(opinions.answers) - evidence(shares), np.log(shares)
        groups, size = opinions.groups, len(opinions.seats)
        # After the weights comes any addition to the power of the shares.
        if opinions.were_balanced:
            departures = np.append(
                departures, np.broadcast_to(start, (1, *departures.shape[1:])), 0
            )
        prior = _Prior(opinions.seats, groups, len(departures))
        flat, rows = departures.reshape(len(departures), -1), np.arange(len(truth))

        def cost(point: Floats) -> tuple[float, Floats]:
            logs = log_softmax(start + (point @ flat).reshape(len(truth), len(shares)))
            return prior.cost(point) - float(row_weights @ logs[rows, truth]), np.exp(logs)

        def derivatives(point: Floats, answers: Floats) -> tuple[Floats, Floats]:
            slope, curvature = prior.derivatives(point)
            expected = np.einsum("mrc,rc->mr", departures, answers)
            slope += (expected - departures[:, rows, truth]) @ row_weights
            spread = flat * np.sqrt(answers * row_weights[:, np.newaxis]).ravel()
            return slope, curvature + spread @ spread.T - (expected * row_weights) @ expected.T

        point = _minimum(cost, derivatives, prior.usual)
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


class _Prior:
    """On the weights, and on any further parameter, which it pulls to 0."""

    def __init__(self, seats: Ints, groups: Ints, parameters: int) -> None:
        further = (0, parameters - len(seats))
        self._members = np.pad(np.eye(groups.max() + 1)[groups].T, ((0, 0), further))
        self.usual = np.pad(seats / np.bincount(groups, seats)[groups], further)
        spread = np.eye(parameters) - self.usual[:, np.newaxis] * (self._members.T @ self._members)
        pulls = np.pad(np.full(len(seats), PULL_TO_SEATS), further, constant_values=1)
        self._square = spread.T * pulls @ spread
        self._pull = PULL_TO_ONE if groups.max() == 0 else PULL_OF_ONE_GROUP

    def cost(self, point: Floats) -> float:
        sizes = np.log(self._members @ point)
        return float(point @ self._square @ point + self._pull * sizes @ sizes) / 2

    def derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        sums = self._members @ point
        slope = self._square @ point + self._pull * (np.log(sums) / sums) @ self._members
        bends = self._pull * np.maximum(1 - np.log(sums), 0.1) / sums**2
        return slope, self._square + self._members.T * bends @ self._members


def _minimum(
    cost: Callable[[Floats], tuple[float, Floats]],
    derivatives: Callable[[Floats, Floats], tuple[Floats, Floats]],
    start: Floats,
) -> Floats:
    """By Newton's steps within the limits. Importing SciPy's would add a quarter to a small run."""
    point = start.clip(_LEAST, _MOST)
    value, answers = cost(point)
    for _ in range(_MOST_STEPS):
        slope, curvature = derivatives(point, answers)
        is_free = np.where(slope > 0, point > 1e-6, point < _MOST)
        step = np.zeros(len(point))
        step[is_free] = np.linalg.lstsq(curvature[np.ix_(is_free, is_free)], slope[is_free])[0]
        for size in 0.5 ** np.arange(25):
            moved = (point - size * step).clip(_LEAST, _MOST)
            new_value, new_answers = cost(moved)
            if new_value < value:
                break
        else:
            break
        gain, point, value, answers = value - new_value, moved, new_value, new_answers
        if gain < 1e-7 and size == 1:
            break
    return point
