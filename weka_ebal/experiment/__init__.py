"""Splits, metrics, the result store, and running folds."""
