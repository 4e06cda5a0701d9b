"""Tests whether some labelled rows could be a random sample of the rows to label.

Four tests share the risk of a false alarm: on the column that differs most, on all columns
together, on the model's confidence, and on the distance to the nearest labelled row.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import NormalDist

import numpy as np

from weka_ebal.data.matrix import row_keys
from weka_ebal.methods.auto.validation import HeldOut
from weka_ebal.table import Floats, Ints, Table
from weka_ebal.trust.similarity import Geometry, nearest

FALSE_ALARMS = 0.01  # Of each test.
# With many labels, differences too small to matter are beyond chance. In standard deviations.
NEGLIGIBLE = 0.15
_NEGLIGIBLE_CONFIDENCE = 0.02
_SHUFFLES = 400
_MOST_NEW_ROWS = 1500
_MOST_LABELLED_ROWS = 4000
_MOST_CELLS = 2_000_000
_TEXT_FEATURES = 30


class Sign(Enum):
    EASIER = auto()
    COLUMN = auto()
    COLUMNS = auto()
    FARTHER = auto()


@dataclass(frozen=True, eq=False)
class Difference:
    """`signs` is empty if chance explains all. `input` differs most, and is from `column`."""

    signs: list[Sign]
    column: int
    input: Floats


class Comparison:
    """Of a sample of L with a sample of U. Its rows are the first's and then the second's."""

    def __init__(self, table: Table, sample: HeldOut, confidence: Floats) -> None:
        """`confidence` is the model's in each row of U."""
        random, geometry = np.random.RandomState(0), Geometry.of(table.features)
        columns = geometry.columns
        most = int(np.clip(_MOST_CELLS // max(1, len(columns)), 300, _MOST_NEW_ROWS))
        self.new = random.permutation(len(confidence))[:most]  # Positions in U.
        self._size = len(sample)
        rows = np.append(sample.rows, table.unlabelled[self.new])
        points = geometry.points(rows)
        self._confidence = np.append(sample.final_confidence, confidence[self.new])

        others = random.permutation(np.setdiff1d(table.labelled, sample.rows))
        values, others = table.features.values, others[:_MOST_LABELLED_ROWS]
        others = others[~np.isin(row_keys(values[others]), row_keys(values[sample.rows]))]
        known = np.vstack([points[: self._size], geometry.points(others)])
        own = nearest(points[: self._size], known, np.arange(self._size))[1]
        self._distance = _scores(np.append(own, nearest(points[self._size :], known)[1]))

        schema = table.schema
        is_text = schema.is_text[columns]
        is_used = np.cumsum(is_text) <= _TEXT_FEATURES
        is_ranked = schema.is_numeric[columns] & ~is_text
        gaps = np.isnan(values[rows])
        # Beside each level: how far a number is from the middle, and whether a cell is empty.
        inputs = np.hstack([points[:, is_used], np.abs(points[:, is_ranked] - 0.5), gaps])
        owners = np.concatenate([columns[is_used], columns[is_ranked], np.arange(gaps.shape[1])])
        varies = inputs.max(axis=0) > inputs.min(axis=0)
        self._inputs, self._owners = inputs[:, varies], owners[varies]

    def difference(self, weights: Floats | None = None, level: float = FALSE_ALARMS) -> Difference:
        """With `weights` for the rows of the sample."""
        own, new = np.ones(self._size) if weights is None else weights, len(self.new)
        contrast = np.append(own / own.sum(), np.full(new, -1 / new)).astype(np.float32)
        limit = NormalDist().inv_cdf(1 - level) * np.linalg.norm(contrast)
        random = np.random.default_rng(0)
        shuffled = random.permuted(np.tile(contrast, (_SHUFFLES, 1)), axis=1)
        gaps = np.abs(np.vstack([contrast, shuffled]) @ self._standard)
        largest, overall = (
            gaps.max(axis=1, initial=0),
            (gaps**2).sum(axis=1) / max(1, gaps.shape[1]),
        )
        found = {
            Sign.EASIER: contrast @ _scores(self._confidence) > max(limit, NEGLIGIBLE)
            and contrast @ self._confidence > _NEGLIGIBLE_CONFIDENCE,
            Sign.COLUMN: largest[0] > max(np.quantile(largest, 1 - level), NEGLIGIBLE),
            Sign.COLUMNS: overall[0] > max(np.quantile(overall, 1 - level), (NEGLIGIBLE / 2) ** 2),
            # Two rows are often each other's nearest, so distances vary more than chance alone.
            Sign.FARTHER: -contrast @ self._distance > max(1.3 * limit, 2 * NEGLIGIBLE),
        }
        signs = [sign for sign, is_found in found.items() if is_found]
        if not gaps.shape[1]:
            return Difference(signs, 0, np.zeros(len(contrast)))
        worst = int(gaps[0].argmax())
        return Difference(signs, int(self._owners[worst]), self._inputs[:, worst])

    @cached_property
    def _standard(self) -> Floats:
        inputs = self._inputs
        return np.asarray((inputs - inputs.mean(axis=0)) / inputs.std(axis=0))


def _scores(values: Floats) -> Floats:
    """Ranks, with mean 0 and variance 1."""
    ordered = np.sort(values)
    ranks: Ints = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return np.asarray((ranks - ranks.mean()) / (ranks.std() or 1))
