"""The estimator of the method `auto`."""

from typing import Any

from weka_ebal.data.arrays import warn_of
from weka_ebal.data.given_labels import AUTO
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import Message
from weka_ebal.estimators.base import WekaEstimator, seed_from
from weka_ebal.methods.base import Method
from weka_ebal.methods.pool import PoolChoice
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.transduction import Transduction
from weka_ebal.table import Table
from weka_ebal.trust.assessment import Assessment


class AutoClassifier(WekaEstimator):
    """The most accurate method: a pool weighted by cross-validation, with calibrated confidence.

    Parameters
    ----------
    pool : str, path or list of str
        "auto", a pool file, or Weka command lines.
    random_state : int or RandomState, optional
        Seeds the folds and the sample of unlabelled rows.
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Attributes
    ----------
    weights_ : list of (str, float)
        Each learner in the model, as a Weka command line, with its share of the weight.
    accuracy_ : Accuracy or None
        The `estimate` for the rows that had no label, with a 95% interval from `low` to `high`.
        None if there were no such rows, if too few labels can tell, or, with a warning, if the
        labelled rows are not like the others.
    confusion_ : Confusion or None
        On held-out rows: `counts`, and each class's `recall` and `precision`, in the order of
        its `classes`.

    Examples
    --------
    >>> from weka_ebal import AutoClassifier
    >>> X = [[0], [1], [2], [3], [1.5], [7], [8], [9], [10], [8.5]]
    >>> y = ["low"] * 4 + [None] + ["high"] * 4 + [None]
    >>> AutoClassifier().fit(X, y).transduction_[[4, 9]].tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        pool: PoolChoice = "auto",
        *,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.pool = pool
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        seed = seed_from(self.random_state, seed)
        return make_method("auto", self.pool, seed=seed)

    def _note(self, table: Table, result: Transduction) -> None:
        trust, validation = Assessment.of(table, result), result.outcome.validation
        self.weights_ = validation.weights if validation else []
        self.accuracy_, self.confusion_ = trust.accuracy, trust.confusion
        if trust.confusion and len(table.unlabelled):
            warn_of(Message(warning.fact) for warning in trust.warnings)
