"""Rows as plain numbers, for the scikit-learn code that clusters or competes."""

import numpy as np

from weka_ebal.table import Floats, Schema, require_within_limit


class NumericCoder:
    """One-hot codes categories, and fills gaps with the training rows' mean or mode."""

    def __init__(self, schema: Schema, training: Floats) -> None:
        self._widths = [len(feature.values or ()) for feature in schema.features]
        require_within_limit(len(training), sum(max(1, width) for width in self._widths))
        self._fills = [
            _typical(column[~np.isnan(column)], is_nominal=width > 0)
            for column, width in zip(training.T, self._widths, strict=True)
        ]

    def __call__(self, values: Floats) -> Floats:
        filled = np.where(np.isnan(values), self._fills, values)
        blocks = [
            column[:, np.newaxis] == np.arange(width) if width else column
            for column, width in zip(filled.T, self._widths, strict=True)
        ]
        return np.column_stack(blocks).astype(np.float64, copy=False)


def _typical(known: Floats, *, is_nominal: bool) -> float:
    if not len(known):
        return 0.0
    return float(np.bincount(known.astype(np.intp)).argmax() if is_nominal else known.mean())
