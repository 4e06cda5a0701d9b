"""Whether new rows look like those that a model was trained on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_ebal.table import Features, Floats

NOTICEABLE = 0.25  # The share of a column's values that would have to move.
_FEWEST_ROWS = 10
_TEXT_FEATURES = 5
_MOST_ROWS = 20_000
_QUANTILES = (0, 0.2, 0.4, 0.6, 0.8, 1)


@dataclass(frozen=True)
class Profile:
    """For each column, the edges of its bins and how many training rows are in each.

    The last bin is for gaps. A category is its own bin. Of a text, the first features count.
    """

    edges: list[list[float]]
    counts: list[list[int]]

    @classmethod
    def of(cls, features: Features) -> Self:
        schema, edges, counts = features.schema, list[list[float]](), []
        columns = _sample(features)[: np.count_nonzero(~schema.is_text) + _TEXT_FEATURES]
        for attribute, column in zip(schema.features, columns, strict=False):
            known = column[~np.isnan(column)]
            if attribute.values is None and len(known):
                own = np.quantile(known, _QUANTILES, method="lower")
                own = np.unique(np.append(own, np.nextafter(own[0], -np.inf)))
            else:
                own = np.arange(len(attribute.values or ()))
            edges.append(list(map(float, own)))
            counts.append(_binned(column, edges[-1]).tolist())
        return cls(edges, counts)

    def differing(self, features: Features) -> list[str]:
        """The columns that differ by much, and beyond chance; the worst first."""
        if len(features) < _FEWEST_ROWS:
            return []
        found: list[tuple[float, str]] = []
        bins = zip(self.edges, self.counts, strict=True)
        for attribute, column, (edges, counts) in zip(
            features.schema.features, _sample(features), bins, strict=False
        ):
            both = np.array([counts, _binned(column, edges)], dtype=float)
            both = both[:, both.any(axis=0)]
            sizes, pooled = both.sum(axis=1), both.sum(axis=0) / both.sum()
            gaps = both[0] / sizes[0] - both[1] / sizes[1]
            chi_squared = (gaps**2 / pooled).sum() / (1 / sizes).sum()
            # Laurent and Massart's bound, for one false alarm in 100 over all the columns.
            freedom, tail = len(pooled) - 1, np.log(100 * len(self.edges))
            by_chance = freedom + 2 * np.sqrt(freedom * tail) + 2 * tail
            if chi_squared > by_chance and (moved := np.abs(gaps).sum() / 2) > NOTICEABLE:
                found.append((-moved, "the text" if attribute.is_text else f"'{attribute.name}'"))
        return list(dict.fromkeys(name for _, name in sorted(found)))


def _sample(features: Features) -> Floats:
    return features.values[:: 1 + len(features) // _MOST_ROWS].T


def _binned(column: Floats, edges: list[float]) -> Floats:
    bins = np.where(np.isnan(column), len(edges) + 1, np.searchsorted(edges, column))
    return np.bincount(bins, minlength=len(edges) + 2)  # type: ignore[return-value]
