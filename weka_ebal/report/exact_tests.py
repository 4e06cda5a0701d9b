"""Exact p-values of two rank tests, which hold with ties and with few datasets."""

from itertools import permutations
from math import factorial

import numpy as np

from weka_ebal.table import Floats

_MOST_STEPS = 2_000_000


def mid_ranks(values: Floats) -> Floats:
    """Along the last axis, from 1 for the smallest. Equal values share their mean rank."""
    own, others = values[..., :, np.newaxis], values[..., np.newaxis, :]
    return np.asarray((others < own).sum(axis=-1) + ((others == own).sum(axis=-1) + 1) / 2)


def wilcoxon_p(differences: Floats) -> float:
    """Two-sided, over every choice of signs for the differences that are not 0."""
    differences = differences[differences != 0]
    doubled = (2 * mid_ranks(np.abs(differences))).astype(int)
    chances = np.ones(1)  # Of each sum of the positive differences' doubled ranks.
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[differences > 0].sum(), doubled[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def friedman_p(ranks: Floats) -> float | None:
    """Over every order of each dataset's ranks. None if those are too many to count."""
    doubled, steps = (2 * ranks).astype(int), 0
    chances = {(0,) * ranks.shape[1]: 1.0}  # Of the methods' sums of ranks, in rising order.
    for row in doubled.tolist():
        steps += len(chances) * factorial(len(row))
        if steps > _MOST_STEPS / len(row):
            return None
        orders, following = set(permutations(row)), dict[tuple[int, ...], float]()
        for sums, chance in chances.items():
            for order in orders:
                key = tuple(sorted(map(sum, zip(sums, order, strict=True))))
                following[key] = following.get(key, 0) + chance / len(orders)
        chances = following
    found = int((doubled.sum(axis=0) ** 2).sum())
    return min(1.0, sum(p for sums, p in chances.items() if sum(n * n for n in sums) >= found))
