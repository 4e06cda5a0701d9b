"""Columns that only the labelled rows fill in, such as a reviewer's note, or only the others.

A model leans on the first kind, and is then lost on the rows that it is meant for.
"""

import math

import numpy as np

from weka_ebal.table import UNLABELLED, Floats, Ints

_FEWEST_ROWS = 10
_MOST_STRAYS = 0.05
_SURPRISE = 10  # The log of the odds against chance.


def why_one_sided(values: Floats, labels: Ints) -> str | None:
    """`values` has NaN for a gap."""
    is_labelled = labels != UNLABELLED
    given, others = values[is_labelled], values[~is_labelled]
    if len(others) < _FEWEST_ROWS or not len(given):
        return None
    is_filled, others_filled = ~np.isnan(given), float(np.mean(~np.isnan(others)))
    if not is_filled.any():
        is_striking = _is_striking(1, 1 - others_filled, len(given), len(others))
        return "empty in the labelled rows" if is_striking else None
    if others_filled <= _MOST_STRAYS and _is_striking(
        is_filled.mean(), others_filled, len(given), len(others)
    ):
        # A rare column that marks one rare class is a real clue. A note is on every class.
        counts = np.bincount(labels[is_labelled])
        shares = np.bincount(labels[is_labelled], is_filled)[counts > 0] / counts[counts > 0]
        if not others_filled or np.median(shares) >= 0.5 < is_filled.mean() * 0.8:
            return "only the labelled rows have it"
    is_constant = bool((others == others[0]).all())
    if (
        is_constant
        and (given != given[0]).any()
        and _is_striking(np.mean(given != others[0]), 0, len(given), len(others))
    ):
        return "it varies only in the labelled rows"
    return None


def _is_striking(share: float, usual: float, rows: int, other_rows: int) -> bool:
    """Whether so high a share of the rows is far beyond chance, where the others have `usual`."""
    pooled = (share * rows + usual * other_rows) / (rows + other_rows)
    surprise = sum(
        count * part * math.log(part / expected)
        for count, own in ((rows, share), (other_rows, usual))
        for part, expected in ((own, pooled), (1 - own, 1 - pooled))
        if part > 0
    )
    return share > usual and surprise > _SURPRISE
