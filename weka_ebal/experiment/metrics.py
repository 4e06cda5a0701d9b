"""Scores of one fold."""

import numpy as np
from numpy.typing import ArrayLike

from weka_ebal.table import UNLABELLED, Bools, Floats, Ints

CONFIDENCE_BINS = 10


def scores(truth: Ints, predicted: Ints, weights: Floats, classes: int) -> dict[str, float]:
    """Rows count by their weights, as in Weka. An unanswered row is a wrong one for accuracy."""
    answered = predicted != UNLABELLED
    hits = np.bincount(truth, weights * (truth == predicted), classes)
    actual = np.bincount(truth[answered], weights[answered], classes)
    claimed = np.bincount(predicted[answered], weights[answered], classes)
    precision, recall = _ratio(hits, claimed).mean(), _ratio(hits, actual).mean()
    occurs = actual + claimed > 0
    return {
        "accuracy": float(_ratio(100 * hits.sum(), weights.sum())),
        # The paper's measure: the harmonic mean of two means over all declared classes.
        "f_measure": float(_ratio(2 * precision * recall, precision + recall)),
        "macro_f1": float(_ratio(_ratio(2 * hits, actual + claimed).sum(), occurs.sum())),
    }


def confidence_bins(confidence: Floats, is_right: Bools) -> list[list[float]]:
    """For each tenth of the confidence scale: rows, and confidence minus right answers."""
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(np.intp)
    return [
        np.bincount(bins, summand, CONFIDENCE_BINS).tolist()
        for summand in (np.ones(len(bins)), confidence - is_right)
    ]


def calibration_error(bins_of_folds: list[list[list[float]]]) -> float:
    """Expected calibration error, pooled because one fold has too few rows to fill the bins."""
    rows, excess = np.sum(bins_of_folds, axis=0)
    return float(np.abs(excess).sum() / rows.sum())


def _ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Zero where undefined."""
    return np.asarray(np.divide(top, np.where(np.equal(bottom, 0), np.inf, bottom)))
