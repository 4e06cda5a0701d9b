"""Seeded k-means, to find the parts of the data that hold no label."""

import warnings
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.table import Bools, Floats, Ints

Points = NDArray[np.float32]
MAX_CLUSTERS = 2000
# Rows times inputs times clusters, which is what one step of k-means costs.
MAX_WORK = 4e9
MAX_STEPS = 30
TEXT_SPAN = 0.3  # At which a text counts for more than a few other columns.


def default_cluster_count(rows: int, inputs: int, labelled: int, classes: int, budget: int) -> int:
    """One per label, and enough to leave `budget` without one, within what is quick."""
    affordable = min(MAX_CLUSTERS, int(MAX_WORK / (rows * inputs)), rows // 2)
    return max(classes + 1, min(max(labelled + budget, 2 * classes), affordable))


class Clustering:
    """Clusters L and U together. Its points are L's rows, then U's."""

    def __init__(
        self,
        labelled: Subset,
        unlabelled: Subset,
        seed: int,
        count: int | None = None,
        budget: int | None = None,
    ) -> None:
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits

        values, labels = np.vstack([labelled.values, unlabelled.values]), labelled.labels
        self._coder = NumericCoder(labelled.schema, values)
        coded = self._coder(values)
        self._lowest, self._span = coded.min(axis=0), np.ptp(coded, axis=0)
        # The features of a text have one scale between them, which says how much each matters.
        self._span[np.repeat(labelled.schema.is_text, labelled.schema.widths)] = TEXT_SPAN
        self.points = self._scaled(coded)
        self.labelled = len(labels)
        means = [
            self.points[: len(labels)][labels == one].mean(axis=0) for one in np.unique(labels)
        ]
        count = count or default_cluster_count(
            len(coded), coded.shape[1], len(labels), len(means), budget or 0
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

    def representatives(self) -> Ints:
        """Each unknown cluster's most central row, the largest first, as positions in U."""
        return self.ranking(np.zeros(len(self.points) - self.labelled))[: self.is_unknown.sum()]

    def ranking(self, preference: Floats) -> Ints:
        """All of U: a row of each unknown cluster, the largest first, and then each time a row of
        the cluster with the most rows per label. A cluster gives its preferred rows first, and of
        those the most central."""
        offsets = self.points - self._k_means.cluster_centers_[self.membership]
        off_centre = np.einsum("ij,ij->i", offsets, offsets)[self.labelled :]
        order = np.lexsort((off_centre, -preference, self.membership[self.labelled :]))
        clusters = self.membership[self.labelled :][order]
        earlier_picks = np.arange(len(order)) - np.searchsorted(clusters, clusters)
        labels_by_then = self.label_counts[clusters] + earlier_picks
        rows_per_label = self.sizes[clusters] / np.maximum(1, labels_by_then)
        return order[np.lexsort((-rows_per_label, labels_by_then > 0))]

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
