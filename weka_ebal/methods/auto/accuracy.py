"""What `auto` found out about its own model, and how accurate that makes the new labels."""

from dataclasses import dataclass

import numpy as np

from weka_ebal.table import Bools, Floats

FEWEST_ROWS = 10
_Z_95 = 1.96


@dataclass(frozen=True)
class Accuracy:
    """An estimate with its 95% interval, from so many labelled rows."""

    estimate: float
    low: float
    high: float
    rows: int


@dataclass(frozen=True, eq=False)
class Validation:
    """
    Parameters
    ----------
    weights
        Each learner in the model, by command line, with its share of the weight.
    students_share
        The part of that weight that is with learners that used adopted rows.
    confidence, is_right
        For each labelled row that was held out, as answered without it.
    lone_share
        The share of labelled rows that are alone in their class, and so cannot be held out.
    """

    weights: list[tuple[str, float]]
    students_share: float
    confidence: Floats
    is_right: Bools
    lone_share: float

    def accuracy(self, new_confidence: Floats, least_confidence: float = 0) -> Accuracy | None:
        """Of the new labels with at least that confidence; None if too few rows can tell."""
        like_them = self.confidence >= least_confidence
        new, rows = new_confidence[new_confidence >= least_confidence], int(like_them.sum())
        if rows < FEWEST_ROWS or not len(new):
            return None
        share = float(self.is_right[like_them].mean())
        # Confidence shows whether the new rows are harder or easier than the labelled ones.
        shifted = np.clip(share + new.mean() - self.confidence[like_them].mean(), 0, 1)
        # It is also an estimate itself, and steadier than a count of few rows.
        estimate = float(shifted + new.mean()) / 2
        # Both the held-out rows and the new ones are samples.
        effective = 1 / (1 / rows + 1 / len(new))
        low = _wilson(min(share, estimate) * (1 - self.lone_share), effective, -_Z_95)
        return Accuracy(estimate, low, _wilson(max(share, estimate), effective, _Z_95), rows)


def _wilson(share: float, rows: float, z: float) -> float:
    spread = np.sqrt(share * (1 - share) / rows + (z / rows) ** 2 / 4)
    return float(np.clip((share + z**2 / (2 * rows) + z * spread) / (1 + z**2 / rows), 0, 1))
