"""Validation, fitting, predicting and pickling, for every estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from weka_ebal.bridge.jvm import available_cores
from weka_ebal.bridge.serialisation import dump_model, load_model
from weka_ebal.data.frames import AUTO, FrameCoding, blank_labels
from weka_ebal.errors import InputError
from weka_ebal.methods.method import Method
from weka_ebal.methods.transduction import Transduction, predict_probabilities, transduce
from weka_ebal.table import Bools, Floats


class WekaEstimator(ClassifierMixin, BaseEstimator):
    """What all the estimators share. A subclass only says which method it is.

    Every estimator takes `unlabelled`, the value of y that marks an unlabelled row besides None
    and NaN. The default, "auto", means -1 when y has no None or NaN and at least two other
    classes. With None, -1 is always a class.

    Attributes
    ----------
    classes_ : ndarray
    transduction_ : ndarray
        A label for every training row: given, adopted, or else predicted by the final model.
    labeled_iter_ : ndarray
        0 for a given label, the iteration for an adopted one, and -1 for a predicted one.
    label_distributions_ : ndarray
        Each training row's support for each class when it was last judged.
    n_iter_ : int
        Rounds of training, the final model's included.
    termination_condition_ : {"all_labeled", "no_change", "max_iter", "supervised", "weighed"}
    abstentions_ : dict
        The pool members that failed in some iteration, and why.
    """

    unlabelled: Any

    def method(self) -> Method:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the labelled rows of X and from those that y leaves unlabelled."""
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        method, X = self._fitted_method(), self._validated(X, reset=True)
        labels = as_vector(y)
        self._coding, table = FrameCoding.learn(X, *self._known_labels(X, labels))
        result = transduce(table, method, self._jobs())
        self._note(result)
        self._model = result.outcome.model
        self.classes_ = self._coding.classes
        self.transduction_ = self.classes_[result.labels]
        self.labeled_iter_ = result.iterations
        self.label_distributions_ = result.support
        self.n_iter_ = len(result.outcome.history) + 1
        self.termination_condition_ = str(result.outcome.stop)
        self.abstentions_ = result.outcome.abstentions
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "classes_")
        features = self._coding.features(self._validated(X, reset=False))
        return predict_probabilities(self._model, features, self._jobs())

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy on the rows that have a label."""
        predicted, labels = self.predict(X).astype(object), as_vector(y)
        is_blank = blank_labels(labels, None if self.unlabelled == AUTO else self.unlabelled)
        if self.unlabelled == AUTO and not blank_labels(self.classes_, -1).any():
            is_blank |= blank_labels(labels, -1)
        weights = None if sample_weight is None else np.asarray(sample_weight)[~is_blank]
        return float(np.average(predicted[~is_blank] == labels[~is_blank], weights=weights))

    def _note(self, result: Transduction) -> None:
        """Keep what else the method found out."""

    def _fitted_method(self) -> Method:
        return self.method()

    def _known_labels(self, X: Any, y: NDArray[Any]) -> tuple[NDArray[Any], Bools]:
        return y, blank_labels(y, self.unlabelled)

    def _validated(self, X: Any, *, reset: bool) -> Any:
        if isinstance(X, pd.DataFrame) and not X.empty:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan"
        )

    def _jobs(self) -> int | None:
        jobs: int | None = getattr(self, "n_jobs", 1)
        return max(1, available_cores() + 1 + jobs) if jobs and jobs < 0 else jobs

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_model" in state:
            state["_model"] = dump_model(self._model, self._coding.schema, "")
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_model" in state:  # Whoever unpickles trusts the source already.
            state = state | {"_model": load_model(state["_model"], "The pickle", trusted=True)[0]}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def as_vector(y: Any) -> NDArray[Any]:
    # NumPy would turn a NaN among strings into the class "nan".
    array = np.asarray(y, dtype=object) if isinstance(y, list | tuple) else y
    is_nullable = isinstance(y, pd.Series) and isinstance(y.dtype, pd.api.extensions.ExtensionDtype)
    return np.asarray(column_or_1d(y.to_numpy(dtype=object) if is_nullable else array, warn=True))
