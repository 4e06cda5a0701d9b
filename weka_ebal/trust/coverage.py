"""Whether a table's labelled rows cover it, and which rows to label next."""

from dataclasses import dataclass

import numpy as np

from weka_ebal.bridge.learners.rows import labelled_and_blank
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError
from weka_ebal.methods.clustering.active_labelling import questions
from weka_ebal.methods.clustering.k_means import Clustering
from weka_ebal.methods.workers import Workers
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
    clustering = Clustering(*labelled_and_blank(table), seed, clusters)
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
    """Rows of the table, best first. Without a budget, as many as clusters lack a label."""
    if not len(table.unlabelled):
        raise InputError("Every row has a label already, so there is none to suggest.")
    with Workers(1) as workers:
        chosen = workers.run(lambda: questions(*labelled_and_blank(table), seed, clusters, budget))
    return table.unlabelled[chosen]
