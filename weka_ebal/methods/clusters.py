"""Seeded k-means, to find the parts of the data that hold no label."""

import warnings
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from weka_ebal.data.matrix import NumericCoder
from weka_ebal.table import Bools, Floats, Ints, Schema

Points = NDArray[np.float32]
MAX_CLUSTERS = 2000
# Rows times inputs times clusters, which is what one step of k-means costs.
MAX_WORK = 4e9
MAX_STEPS = 30


def default_cluster_count(rows: int, inputs: int, labelled: int, classes: int, budget: int) -> int:
    """One per label, and enough to leave `budget` without one, within what is quick."""
    affordable = min(MAX_CLUSTERS, int(MAX_WORK / (rows * inputs)), rows // 2)
    return max(classes + 1, min(max(labelled + budget, 2 * classes), affordable))


class Clustering:
    """Clusters `values`, whose first rows have `labels` and whose others have none."""

    def __init__(
        self,
        schema: Schema,
        values: Floats,
        labels: Ints,
        seed: int,
        count: int | None = None,
        budget: int = 0,
    ) -> None:
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits

        self._coder = NumericCoder(schema, values)
        coded = self._coder(values)
        self._lowest, self._span = coded.min(axis=0), np.ptp(coded, axis=0)
        self.points = self._scaled(coded)
        self.labelled = len(labels)
        means = [
            self.points[: len(labels)][labels == one].mean(axis=0) for one in np.unique(labels)
        ]
        count = count or default_cluster_count(
            len(coded), coded.shape[1], len(labels), len(means), budget
        )
        centres = _spread_from(means, self.points, count, np.random.RandomState(seed % 2**32))
        # Threads would add up the centres in an order that varies from run to run.
        with threadpool_limits(1, "openmp"), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # About repeated rows.
            self._k_means = KMeans(len(centres), init=centres, max_iter=MAX_STEPS).fit(self.points)
        self.membership: Ints = self._k_means.labels_.astype(np.intp)
        self.sizes = np.bincount(self.membership, minlength=len(centres))
        self.label_counts = np.bincount(self.membership[: len(labels)], minlength=len(centres))

    @cached_property
    def is_unknown(self) -> Bools:
        """For each cluster, whether it has rows but no label."""
        return np.asarray((self.label_counts == 0) & (self.sizes > 0))

    def cluster_of(self, values: Floats) -> Ints:
        return np.asarray(self._k_means.predict(self._scaled(self._coder(values))), dtype=np.intp)

    def representatives(self, budget: int | None = None) -> Ints:
        """The rows to label, best first, as positions among the unlabelled ones.

        Each unknown cluster gives its most central row, the largest first. A budget that reaches
        further goes to whichever cluster has the most rows for each label.
        """
        offsets = self.points - self._k_means.cluster_centers_[self.membership]
        off_centre = np.einsum("ij,ij->i", offsets, offsets)[self.labelled :]
        clusters = self.membership[self.labelled :]
        order = np.lexsort((off_centre, clusters))
        clusters = clusters[order]
        earlier_picks = np.arange(len(order)) - np.searchsorted(clusters, clusters)
        labels_by_then = self.label_counts[clusters] + earlier_picks
        rows_per_label = self.sizes[clusters] / np.maximum(1, labels_by_then)
        ranking = order[np.lexsort((-rows_per_label, labels_by_then > 0))]
        return ranking[: self.is_unknown.sum() if budget is None else budget]

    def _scaled(self, coded: Floats) -> Points:
        scaled = (coded - self._lowest) / np.where(self._span > 0, self._span, 1)
        return np.asarray(scaled, dtype=np.float32)


def _spread_from(
    seeds: list[Points], points: Points, count: int, random: np.random.RandomState
) -> Points:
    """k-means++, continued from the seeds, which scikit-learn's cannot be."""
    centres = list(seeds)
    norms = np.einsum("ij,ij->i", points, points)
    nearest = np.full(len(points), np.inf)
    for index in range(max(count, len(seeds))):
        if index == len(centres):
            if not nearest.any():  # Every distinct row is a centre already.
                break
            centres.append(points[random.choice(len(points), p=nearest / nearest.sum())])
        centre = centres[index]
        distances = norms - 2 * (points @ centre) + centre @ centre
        nearest = np.minimum(nearest, np.where(distances > 1e-6 * (1 + norms), distances, 0))
    return np.array(centres[: len(points)])
