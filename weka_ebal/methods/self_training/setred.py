"""SETRED (Li and Zhou, 2005): self-training that refuses a label which its neighbours dispute."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np

from weka_ebal.data.matrix import NumericCoder
from weka_ebal.errors import InputError
from weka_ebal.methods.registry import register
from weka_ebal.methods.self_training.loop import SelfTrainingMethod
from weka_ebal.methods.state import Batch, State, Stop
from weka_ebal.table import Floats, Ints

POOL_FACTOR = 10  # Rows drawn from U, for each that is proposed.
NEAREST = 50  # Only these can be a row's neighbours in the graph.


@register
class Setred(SelfTrainingMethod):
    """`significance` is how rarely chance may leave so few cut edges around an accepted row."""

    name = "setred"
    default_pool = "setred"

    iterations: int = 40
    significance: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.iterations, int | np.integer) and self.iterations >= 0):
            raise InputError("SETRED's iterations are a whole number.")
        if not (isinstance(self.significance, float) and 0 < self.significance < 1):
            raise InputError("SETRED's significance is a share between 0 and 1.")

    def select(self, state: State) -> Iterator[Batch | Stop]:
        random, counts = np.random.RandomState(self.seed % 2**32), state.labelled.class_counts
        shares, limit = counts / counts.sum(), NormalDist().inv_cdf(self.significance)
        quotas = np.round(counts / counts[counts > 0].min()).astype(np.intp)
        points = _points(state)
        for _ in range(self.iterations):
            labelled, blanks = state.labelled, state.unlabelled
            pool = random.permutation(len(blanks))[: POOL_FACTOR * quotas.sum()]
            # Not the main model, which must not remember these rows if it is the last.
            answers = state.train(state.pool.main, labelled).distributions_in_order(blanks[pool])
            state.note_support(answers, pool)
            ranked, guesses = (
                np.argsort(-answers.max(axis=1), kind="stable"),
                answers.argmax(axis=1),
            )
            best = np.concatenate(
                [ranked[guesses[ranked] == n][:quota] for n, quota in enumerate(quotas)]
            )
            both = labelled.extended(blanks.indices[pool[best]], guesses[best])
            own = points[both.indices]
            cuts = [
                cut_score(own, both.labels, row, shares) for row in range(len(labelled), len(both))
            ]
            accepted = best[np.array(cuts) <= limit]
            yield Batch(pool[accepted], guesses[accepted])
        yield Stop.MAX_ITER

    def settings(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "iterations": int(self.iterations),
            "significance": self.significance,
        }


def _points(state: State) -> Floats:
    """Every row of the table, one-hot coded, and scaled by the ranges in L and U."""
    seen = state.labelled.followed_by(state.unlabelled)
    points = NumericCoder(seen.schema, seen.values)(seen.rows.features.values)
    spans = np.ptp(points[seen.indices], axis=0)
    return np.asarray(points / np.where(spans > 0, spans, np.inf))


def cut_score(points: Floats, labels: Ints, row: int, shares: Floats) -> float:
    """The weight of a row's edges to other classes, in standard deviations above chance.

    In a relative neighbourhood graph, two rows are joined unless a third is nearer to both.
    """
    distances = np.sqrt(((points - points[row]) ** 2).sum(axis=1))
    distances[row] = np.inf
    near = np.argsort(distances, kind="stable")[: min(NEAREST, len(points) - 1)]
    offsets, own = points[near] - points[row], distances[near]
    between = np.sqrt((own[:, np.newaxis] ** 2 + own**2 - 2 * offsets @ offsets.T).clip(0))
    is_joined = ~(np.maximum(own, between) < own[:, np.newaxis] - 1e-7).any(axis=1)
    weights, share = 1 / (1 + own[is_joined]), shares[labels[row]]
    cut = weights @ (labels[near[is_joined]] != labels[row])
    spread = np.sqrt(share * (1 - share) * weights @ weights)
    return float((cut - (1 - share) * weights.sum()) / spread) if spread else 0
