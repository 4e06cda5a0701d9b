"""Rows as plain numbers, for code outside Weka that measures distances or competes."""

import numpy as np

from weka_ebal.table import Floats, Ints, Schema, require_within_limit


class NumericCoder:
    """One-hot codes categories, and fills gaps with the training rows' mean or mode."""

    def __init__(self, schema: Schema, training: Floats) -> None:
        self._schema = schema
        require_within_limit(len(training), int(schema.widths.sum()))
        self._fills = [
            _typical(column[~np.isnan(column)], is_nominal=not is_numeric)
            for column, is_numeric in zip(training.T, schema.is_numeric, strict=True)
        ]

    def __call__(self, values: Floats) -> Floats:
        filled = np.where(np.isnan(values), self._fills, values)
        columns = zip(filled.T, self._schema.is_numeric, self._schema.widths, strict=True)
        blocks = [
            column if is_numeric else column[:, np.newaxis] == np.arange(width)
            for column, is_numeric, width in columns
        ]
        return np.column_stack(blocks or [filled]).astype(np.float64, copy=False)


def _typical(known: Floats, *, is_nominal: bool) -> float:
    if not len(known):
        return 0.0
    return float(np.bincount(known.astype(np.intp)).argmax() if is_nominal else known.mean())


def unit_rows(rows: Floats) -> Floats:
    """Each row with length 1, or else 0."""
    rows = np.ascontiguousarray(rows, dtype=np.float64)
    lengths = np.sqrt((rows * rows).sum(axis=1, keepdims=True))
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def row_keys(values: Floats) -> Ints:
    """A 64-bit hash of each row, the same for identical rows."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    factors = np.random.RandomState(0).randint(0, 2**63, values.shape[1], np.uint64) * 2 + 1
    mixed = (bits ^ (bits >> 32)) * factors
    return np.asarray((mixed ^ (mixed >> 29)).sum(axis=1).view(np.int64))
