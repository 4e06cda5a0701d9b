"""Whether a table's labelled rows cover it, and which rows to label next."""

from dataclasses import dataclass

import numpy as np

from weka_ebal.errors import InputError
from weka_ebal.methods.clusters import Clustering
from weka_ebal.methods.names import DEFAULT_SEED
from weka_ebal.table import Ints, Table

TRIALS = 999
SIGNIFICANCE = 0.05
# An excess over chance smaller than this share of the rows is not worth acting on.
NEGLIGIBLE = 0.02


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """
    Parameters
    ----------
    rows
        The table's row behind each of the clustering's points.
    unknown_share, chance_share
        The share of rows in clusters without a label: as found, and as expected if the labels
        had been placed at random.
    p_value
        How often labels placed at random leave at least the share found.
    """

    clustering: Clustering
    rows: Ints
    unknown_share: float
    chance_share: float
    p_value: float

    @property
    def has_gaps(self) -> bool:
        return self.p_value < SIGNIFICANCE and self.unknown_share - self.chance_share > NEGLIGIBLE


def diagnose(table: Table, seed: int = DEFAULT_SEED, clusters: int | None = None) -> Diagnosis:
    clustering = _clustering(table, seed, clusters, budget=0)
    sizes, random = clustering.sizes, np.random.default_rng(seed % 2**32)
    placements = random.multivariate_hypergeometric(sizes, clustering.labelled, TRIALS)
    by_chance, found = (placements == 0) @ sizes, sizes[clustering.is_unknown].sum()
    return Diagnosis(
        clustering,
        np.append(table.labelled, table.unlabelled),
        float(found / sizes.sum()),
        float(by_chance.mean() / sizes.sum()),
        float((1 + (by_chance >= found).sum()) / (1 + TRIALS)),
    )


def suggest(
    table: Table, budget: int | None, seed: int = DEFAULT_SEED, clusters: int | None = None
) -> Ints:
    """Rows of the table, best first. Without a budget, one for each cluster that has no label."""
    if not len(table.unlabelled):
        raise InputError("Every row has a label already, so there is none to suggest.")
    return table.unlabelled[_clustering(table, seed, clusters, budget or 0).representatives(budget)]


def _clustering(table: Table, seed: int, clusters: int | None, budget: int) -> Clustering:
    values = table.features.values[np.append(table.labelled, table.unlabelled)]
    return Clustering(table.schema, values, table.labels[table.labelled], seed, clusters, budget)
