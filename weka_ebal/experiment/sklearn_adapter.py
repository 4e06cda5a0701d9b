"""Lets any scikit-learn-style semi-supervised estimator compete on the same splits."""

import inspect
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.errors import InputError
from weka_ebal.methods.state import Iteration, Oracle, Outcome
from weka_ebal.methods.workers import Workers
from weka_ebal.table import UNLABELLED, Floats


@dataclass(frozen=True, eq=False)
class SklearnAdapter:
    """It gets one-hot coded numbers without gaps, class numbers, and -1 for unlabelled rows."""

    estimator: Any
    seed: int

    def describe(self) -> dict[str, Any]:
        estimator = self._seeded()
        parts = [estimator, *estimator.get_params().values()]
        kinds = {type(part) for part in parts if hasattr(part, "fit")}
        return {
            "estimator": " ".join(repr(estimator).split()),
            "parameters": joblib.hash(_settings_of(estimator)),
            "code": sorted(map(_release_of, kinds)),
        }

    def estimated_seconds(self, rows: int, columns: int) -> float:
        return 0.5 + 1e-5 * rows * columns

    def fit(
        self, labelled: Subset, unlabelled: Subset, workers: Workers, oracle: Oracle
    ) -> "Outcome[_Fitted]":
        rows = labelled.followed_by(unlabelled)
        coder = NumericCoder(rows.schema, rows.values)
        estimator = self._seeded()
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
        estimator = clone(self.estimator)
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
    coder: NumericCoder

    def probabilities(self, rows: Subset) -> Floats:
        """Only the predicted class gets weight, so that the score is that of `predict`."""
        X = self.coder(rows.values)
        has_confidence = hasattr(self.estimator, "predict_proba")
        confidence = np.max(self.estimator.predict_proba(X), axis=1) if has_confidence else 1
        answers = np.zeros((len(X), len(rows.schema.classes)))
        predicted = np.asarray(self.estimator.predict(X), dtype=np.intp)
        answers[np.arange(len(X)), predicted] = np.fmax(confidence, np.finfo(float).tiny)
        return answers


def _settings_of(value: Any) -> Any:
    """What `repr` may abbreviate, in a form that needs no class to be importable."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        return type(value).__name__, _settings_of(value.get_params(deep=False))
    if isinstance(value, dict | list | tuple):
        items = sorted(value.items(), key=str) if isinstance(value, dict) else value
        return [_settings_of(item) for item in items]
    return _code_of(value) if inspect.isfunction(value) else value


def _code_of(function: Any) -> Any:
    code = function.__code__
    return code.co_code, code.co_names, [c for c in code.co_consts if not inspect.iscode(c)]


def _release_of(kind: type) -> str:
    """The library's version; for a user's own class, a checksum of its code."""
    version = getattr(import_module(kind.__module__.partition(".")[0]), "__version__", None)
    if version is None:
        methods = filter(inspect.isfunction, vars(kind).values())
        version = joblib.hash([_code_of(method) for method in methods])
    return f"{kind.__module__}.{kind.__qualname__} {version}"
