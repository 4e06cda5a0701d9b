"""Lets any scikit-learn-style semi-supervised estimator compete on the same splits."""

import copy
import re
import sys
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.errors import InputError
from weka_ebal.fingerprint import checksum
from weka_ebal.methods.state import Iteration, Oracle, Outcome
from weka_ebal.methods.workers import Workers
from weka_ebal.table import UNLABELLED, Floats, Schema


@dataclass(frozen=True, eq=False)
class SklearnAdapter:
    """It gets one-hot coded numbers without gaps, class numbers, and -1 for unlabelled rows.

    `is_ours` marks a subclass of this package's estimators, which gets categories and gaps too.
    """

    estimator: Any
    seed: int
    is_ours: bool = False

    @property
    def takes_wide_text(self) -> bool:
        return True

    def describe(self) -> dict[str, Any]:
        try:
            return self._described()
        except Exception:  # A user's estimator may raise anything. Its folds will say what.
            return {"estimator": type(self.estimator).__name__, "own_code": uuid.uuid4().hex}

    def _described(self) -> dict[str, Any]:
        estimator = self._seeded()
        parameters = estimator.get_params() if hasattr(estimator, "get_params") else {}
        kinds = {type(part) for part in (estimator, *parameters.values()) if hasattr(part, "fit")}
        described = {"code": sorted(map(_release_of, kinds))}
        if own_code := checksum(estimator):
            # A repr may hold an address, which is new in every process.
            shown = re.sub(r" at 0x\w+", "", " ".join(repr(estimator).split()))
            return {"estimator": shown, "own_code": own_code} | described
        shown = " ".join(repr(estimator).split())
        return {"estimator": shown, "parameters": joblib.hash(_settings_of(estimator))} | described

    def estimated_seconds(self, rows: int, columns: int) -> float:
        return 0.5 + 1e-5 * rows * columns

    def fit(
        self, labelled: Subset, unlabelled: Subset, workers: Workers, oracle: Oracle
    ) -> "Outcome[_Fitted]":
        rows, estimator = labelled.followed_by(unlabelled), self._seeded()
        coder: Callable[[Floats], Any] = NumericCoder(rows.schema, rows.values)
        if self.is_ours:
            coder, estimator.unlabelled = partial(_as_given, rows.schema), UNLABELLED
        estimator.fit(coder(rows.values), rows.labels.copy())
        if UNLABELLED in list(getattr(estimator, "classes_", ())):
            raise InputError(
                f"{type(estimator).__name__} took -1 for a class, so it is not semi-supervised. "
                "Wrap it in scikit-learn's SelfTrainingClassifier (max_iter=0 makes it a control)."
            )
        adopted_in = np.asarray(getattr(estimator, "labeled_iter_", [0]))
        history = [
            Iteration(rows.indices[adopted_in == n], estimator.transduction_[adopted_in == n])
            for n in range(1, adopted_in.max() + 1)
        ]
        stop = str(getattr(estimator, "termination_condition_", ""))
        return Outcome(_Fitted(estimator, coder), history, stop, {}, np.empty((0, 0)))

    def _seeded(self) -> Any:
        try:
            estimator = clone(self.estimator)
        except (RuntimeError, TypeError):  # Its constructor does more than store its arguments.
            estimator = copy.deepcopy(self.estimator)
        _seed(estimator, self.seed % 2**32)
        return estimator


def _seed(value: Any, seed: int) -> None:
    """Reaches the estimators in lists too, which `set_params` cannot name."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            _seed(item, seed)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        parameters = value.get_params(deep=False)
        unset = [
            key for key in parameters if key.endswith("random_state") and parameters[key] is None
        ]
        value.set_params(**dict.fromkeys(unset, seed))
        _seed(parameters, seed)


@dataclass(frozen=True, eq=False)
class _Fitted:
    estimator: Any
    coder: Callable[[Floats], Any]

    def probabilities(self, rows: Subset) -> Floats:
        """Only the predicted class gets weight, so that the score is that of `predict`."""
        X = self.coder(rows.values)
        has_confidence = hasattr(self.estimator, "predict_proba")
        confidence = np.max(self.estimator.predict_proba(X), axis=1) if has_confidence else 1
        answers = np.zeros((len(rows), len(rows.schema.classes)))
        predicted = np.asarray(self.estimator.predict(X), dtype=np.intp)
        answers[np.arange(len(rows)), predicted] = np.fmax(confidence, np.finfo(float).tiny)
        return answers


def _settings_of(value: Any) -> Any:
    """What `repr` may abbreviate, in a form that needs no class to be importable."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        return type(value).__name__, _settings_of(value.get_params(deep=False))
    if isinstance(value, dict | list | tuple):
        items = sorted(value.items(), key=str) if isinstance(value, dict) else value
        return [_settings_of(item) for item in items]
    return value


def _as_given(schema: Schema, values: Floats) -> Any:
    if schema.is_numeric.all():
        return values
    import pandas as pd

    def column(names: tuple[str, ...] | None, cells: Floats) -> Any:
        codes = np.nan_to_num(cells, nan=-1).astype(int)
        return cells if names is None else pd.Categorical.from_codes(codes, names)

    pairs = zip(schema.features, values.T, strict=True)
    return pd.DataFrame({one.name: column(one.values, cells) for one, cells in pairs})


def _release_of(kind: type) -> str:
    package = kind.__module__.partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None)
    versions = (
        [version]
        if version
        else map(metadata.version, metadata.packages_distributions().get(package, ()))
    )
    return " ".join([f"{kind.__module__}.{kind.__qualname__}", *versions])
