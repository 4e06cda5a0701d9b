"""Validation, fitting, predicting and pickling, for every estimator."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from weka_ebal.bridge.learners.restoring import model_of, note_on
from weka_ebal.bridge.learners.serialisation import dump_model, load_objects
from weka_ebal.bridge.runtime.jvm import available_cores
from weka_ebal.data.arrays import ArrayEncoder, as_rows, without_predicted
from weka_ebal.data.formats.frames import is_frame
from weka_ebal.data.given_labels import GivenLabels
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.text_features.featuriser import embedded, with_text_features
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import DataWarning, InputError
from weka_ebal.methods.base import Method
from weka_ebal.methods.transduction import Transduction, predict_probabilities, transduce
from weka_ebal.table import UNLABELLED, Floats, Table


class WekaEstimator(ClassifierMixin, BaseEstimator):
    """What all the estimators share. A subclass only says which method it is.

    Every estimator takes `unlabelled` and `read_options`. With ``unlabelled="auto"``, the blanks
    of y are None, NaN, '', '?' and 'nan'; and -1, if y has none of those and at least two other
    classes. A -1 whose rows look like a class is an error. Any other value is one more blank, and
    with None only None, NaN and '' are. `read_options` overrules how the columns of X are read.

    Attributes
    ----------
    classes_ : ndarray
    columns_, ignored_columns_ : dict
        Each column that is learned from, with its kind; and each other one, with the reason.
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

    Examples
    --------
    >>> from weka_ebal import WekaClassifier
    >>> X, y = [[0], [2], [1], [8], [9]], ["low", "low", "todo", "high", "high"]
    >>> WekaClassifier(unlabelled="todo").fit(X, y).transduction_.tolist()
    ['low', 'low', 'low', 'high', 'high']
    """

    unlabelled: Any
    read_options: ReadOptions | None

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        """The method that `fit` runs. `seed` stands in for a `random_state` that is unset."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the labelled rows of X and from those that y leaves unlabelled."""
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        method, X = self._fitted_method(), self._validated(X, reset=True)
        given = self._known_labels(
            X, without_predicted(X, GivenLabels(y, self.unlabelled, self.read_options))
        )
        self._encoder, table = ArrayEncoder.fit(X, given, self.read_options)
        if not len(table.unlabelled) and method.name != "supervised":
            warnings.warn(
                "y has no unlabelled rows, so none was filled.", DataWarning, stacklevel=2
            )
        features, self._text = with_text_features(
            table.features, self._encoder.options.embeddings, is_wide=method.takes_wide_text
        )
        self._schema = features.schema
        table = Table(features, table.labels)
        result = transduce(table, method, self._jobs())
        self._note(table, result)
        self._model, classes = result.outcome.model, self._encoder.classes
        self.classes_ = np.sort(classes)
        self.columns_ = {one.name: one.kind for one in self._encoder.encoder.columns}
        self.ignored_columns_ = self._encoder.left_out
        self.transduction_ = given.restored(
            classes[result.labels], table.labels, table.schema.classes
        )
        self.labeled_iter_ = result.iterations
        self.label_distributions_ = result.support[:, np.argsort(classes)]
        self.n_iter_ = len(result.outcome.history) + 1
        self.termination_condition_ = str(result.outcome.stop)
        self.abstentions_ = result.outcome.abstentions
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`. No row's answer depends on another."""
        return np.ascontiguousarray(self._probabilities(X)[:, np.argsort(self._encoder.classes)])

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's most probable class."""
        best = self._probabilities(X).argmax(axis=1)
        return np.asarray(self._encoder.classes[best])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy on the rows that have a label."""
        predicted = self._probabilities(X).argmax(axis=1)
        classes = self._encoder.encoder.schema.classes
        truth = GivenLabels(y, self.unlabelled, self.read_options).codes(classes)
        is_given = truth != UNLABELLED
        if len(truth) != len(predicted) or not is_given.any():
            raise InputError(
                "To score, y needs an entry for each row of X, and at least one label."
            )
        weights = None if sample_weight is None else np.asarray(sample_weight)[is_given]
        return float(np.average((predicted == truth)[is_given], weights=weights))

    def _probabilities(self, X: Any) -> Floats:
        """In the schema's order of classes, which is a file's."""
        check_is_fitted(self, "classes_")
        features = self._encoder.features(self._validated(X, reset=False))
        if self._text:
            encoder = self._text.encoder(self._encoder.options.embeddings)
            features = self._text(embedded(features, encoder))
        return predict_probabilities(self._model, features, self._jobs())

    def _note(self, table: Table, result: Transduction) -> None:
        """Keep what else the method found out."""

    def _fitted_method(self) -> Method:
        return self.method()

    def _known_labels(self, X: Any, y: GivenLabels) -> GivenLabels:
        return y

    def _validated(self, X: Any, *, reset: bool) -> Any:
        if is_frame(X) and 0 not in X.shape:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(
            self, as_rows(X), reset=reset, dtype=None, accept_sparse="csr", ensure_all_finite=False
        )

    def _jobs(self) -> int | None:
        jobs: int | None = getattr(self, "n_jobs", 1)
        return max(1, available_cores() + 1 + jobs) if jobs and jobs < 0 else jobs

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_model" in state:
            state["_model"] = dump_model(self._model, self._schema), note_on(self._model)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_model" in state:  # Whoever unpickles trusts the source already.
            content, note = state["_model"]
            (classifier,) = load_objects(content, "The pickle", 1, trusted=True)
            state = state | {"_model": model_of(classifier, state["_schema"], note)}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


def seed_from(random_state: Any, default: int) -> int:
    """A generator gives the next of its numbers, as in scikit-learn."""
    if random_state is None or isinstance(random_state, Integral):
        return default if random_state is None else int(random_state)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4))
    raise InputError(f"random_state is {random_state!r}. Give an int, a RandomState or None.")
