"""Mixes each text's latent features with those of the texts most like it. It uses no label."""

from typing import Any

import numpy as np

from weka_ebal.data.matrix import row_keys, unit_rows
from weka_ebal.methods.workers import Workers
from weka_ebal.table import Floats, Ints

GRAPH_ROWS = 6000  # More rows are dealt into several graphs.
NEIGHBOURS = 15
NEIGHBOURS_SAY = 0.8
HOPS = 10
_COMMON_TERMS = 1024
_ROWS_AT_ONCE = 1000


def smoothed(latent: Floats, terms: Any, workers: Workers) -> Floats:
    # Copies of one text would be each other's only neighbours.
    _, first, copy_of = np.unique(row_keys(latent), return_index=True, return_inverse=True)
    order = np.random.RandomState(0).permutation(len(first))
    groups = np.array_split(order, -(-len(first) // GRAPH_ROWS))

    def mixed(group: Ints) -> Any:
        links = _links(terms[first[group]], workers)
        current = own = latent[first[group]].astype(np.float32)
        for _ in range(HOPS):
            current = (1 - NEIGHBOURS_SAY) * own + NEIGHBOURS_SAY * (links @ current)
        return current

    smooth = np.vstack(workers.map(mixed, groups))[np.argsort(order)]
    return unit_rows(smooth - smooth.mean(axis=0))[copy_of]


def _links(terms: Any, workers: Workers) -> Any:
    """For each row, the share that each other row has in its neighbourhood."""
    from scipy import sparse

    size, count = terms.shape[0], min(NEIGHBOURS, terms.shape[0])
    # Nearly all products of two rows are of common terms, which a dense product does sooner.
    by_use = np.argsort(-np.bincount(terms.indices, minlength=terms.shape[1]), kind="stable")
    common, rare = terms[:, by_use[:_COMMON_TERMS]].toarray(), terms[:, by_use[_COMMON_TERMS:]]
    rare_by_term = rare.T.tocsr()

    def nearest(start: int) -> Any:
        part = slice(start, start + _ROWS_AT_ONCE)
        near = (rare[part] @ rare_by_term).toarray() + common[part] @ common.T
        np.fill_diagonal(near[:, part], 0)
        best = np.argpartition(near, -count, axis=1)[:, -count:]
        weights = np.take_along_axis(near, best, axis=1) ** 2
        starts = np.arange(len(near) + 1) * count
        return sparse.csr_array((weights.ravel(), best.ravel(), starts), near.shape)

    links = sparse.vstack(workers.map(nearest, range(0, size, _ROWS_AT_ONCE)), "csr")
    links = links + links.T
    links = links * (links.sum(axis=0) + 1e-3) ** -0.5  # Less for the neighbour of many.
    return (links / links.sum(axis=1)[:, np.newaxis].clip(1e-9)).tocsr().astype(np.float32)
