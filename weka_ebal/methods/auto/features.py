"""What rows show without their labels: which columns vary together, and which rows are close."""

from statistics import NormalDist

import numpy as np

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.table import Floats, Ints

MAX_INPUTS = 4000
CORRELATED_ROWS = 4000
NARROW_SHARE = 0.75
FALSE_ALARMS = 0.01
NEIGHBOURS = 7
NEIGHBOURS_SAY = 0.9
ROUNDS = 25


def narrow_columns(rows: Subset) -> Ints:
    """The columns that correlate with another by more than chance explains, unless most do.

    Columns that vary together often carry the signal, and the others noise.
    """
    rows = rows[:CORRELATED_ROWS]
    inputs, columns = _scaled_inputs(rows)
    if not inputs.size:
        return columns
    inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    correlation = np.abs(inputs.T @ inputs) / len(rows)
    correlation[columns[:, np.newaxis] == columns] = 0
    by_chance = -NormalDist().inv_cdf(FALSE_ALARMS / correlation.size) / np.sqrt(len(rows))
    related = np.unique(columns[correlation.max(axis=1) > by_chance])
    return related if len(related) <= NARROW_SHARE * len(rows.schema.features) else related[:0]


class Neighbourhood:
    """Links each row with those nearest to it in the given columns."""

    def __init__(self, rows: Subset, columns: Ints) -> None:
        inputs, owners = _scaled_inputs(rows)
        inputs, size = inputs[:, np.isin(owners, columns)], len(rows)
        squares = (inputs**2).sum(axis=1)
        distances = (squares[:, np.newaxis] + squares - 2 * inputs @ inputs.T).round(6)
        distances += np.arange(size) * (1e-6 / size)  # Of equally near rows, the earlier wins.
        np.fill_diagonal(distances, np.inf)
        count = min(NEIGHBOURS, size - 1)
        nearest = np.argpartition(distances, count - 1, axis=1)[:, :count].ravel()
        own = np.repeat(np.arange(size), count)
        ends = np.append(own, nearest)  # Each link counts in both directions.
        self._others = np.append(nearest, own)[np.argsort(ends, kind="stable")]
        self._counts = np.bincount(ends)
        self._starts = np.cumsum(self._counts) - self._counts

    def smoothed(self, opinions: Floats, settled: Ints) -> Floats:
        """Each row's opinion mixed with its neighbours', except at the `settled` positions."""
        say = np.full((len(opinions), 1), NEIGHBOURS_SAY)
        say[settled] = 0
        per_link, current = say / self._counts[:, np.newaxis], opinions
        for _ in range(ROUNDS):
            current = (
                per_link * np.add.reduceat(current[self._others], self._starts)
                + (1 - say) * opinions
            )
        return current


def _scaled_inputs(rows: Subset) -> tuple[Floats, Ints]:
    """The one-hot coded inputs that vary, scaled to [0, 1], and the column that each is from."""
    values, widths = rows.values, rows.schema.widths
    inputs = NumericCoder(rows.schema, values)(values)
    spans = np.ptp(inputs, axis=0)
    is_kept = spans > 0
    is_kept[(np.cumsum(widths) - 1)[widths == 2]] = False  # It mirrors the input before it.
    scaled = (inputs - inputs.min(axis=0))[:, is_kept] / spans[is_kept]
    return scaled, np.repeat(np.arange(len(widths)), widths)[is_kept]
