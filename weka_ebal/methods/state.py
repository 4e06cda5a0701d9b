"""What a method works on, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from weka_ebal.bridge.learners.adapters import in_file_order
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Model, Trained
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.methods.auto.validation import Validation
from weka_ebal.methods.pool import Pool
from weka_ebal.methods.workers import Workers
from weka_ebal.progress import Report, unreported
from weka_ebal.table import Floats, Ints

Oracle = Callable[[Ints], Ints]
_ALL = slice(None)


class Stop(StrEnum):
    """Why a method stopped.

    Examples
    --------
    >>> from weka_ebal import Stop
    >>> str(Stop.NO_CHANGE)
    'no_change'
    """

    ALL_LABELLED = "all_labeled"  # As scikit-learn spells it.
    NO_CHANGE = "no_change"
    MAX_ITER = "max_iter"
    SUPERVISED = "supervised"
    WEIGHED = "weighed"


class Predictor(Protocol):
    def probabilities(self, rows: Subset) -> Floats: ...


Fitted = TypeVar("Fitted", bound=Predictor, covariant=True)


@dataclass(frozen=True, eq=False)
class Batch:
    """Rows to adopt, in the order in which they join L.

    Parameters
    ----------
    positions : ndarray of int
        In `State.unlabelled` as it is now.
    labels : ndarray of int
        Each row's class, as a column of the models' probabilities.

    Examples
    --------
    >>> import numpy as np
    >>> from weka_ebal import Batch
    >>> answers = np.array([[0.6, 0.4], [0.1, 0.9]])
    >>> sure = np.flatnonzero(answers.max(axis=1) > 0.8)
    >>> Batch(sure, answers[sure].argmax(axis=1))
    Batch(positions=array([1]), labels=array([1]))
    """

    positions: Ints
    labels: Ints


@dataclass(frozen=True, eq=False)
class Iteration:
    rows: Ints
    labels: Ints


@dataclass(eq=False)
class State:
    """All that a method knows. The true labels of U are not here.

    Attributes
    ----------
    labelled, unlabelled : Subset
        L and U. Each has a length, `values` and `labels` as arrays, and can be indexed.
    pool : Pool
        Weka command lines: `main` and `members`.
    workers : Workers
        Its `map` runs a function on the cores that are free.
    oracle : callable or None
        Gives the true labels of rows, where someone can be asked.

    Examples
    --------
    >>> from weka_ebal import Method, MethodClassifier, Stop
    >>> class Counting(Method):
    ...     name = "counting"
    ...     def label(self, state):
    ...         print(len(state.labelled), len(state.unlabelled))
    ...         return state.outcome(Stop.SUPERVISED)
    >>> X, y = [[0], [1], [2], [8], [9]], ["low", "low", None, "high", "high"]
    >>> _ = MethodClassifier(Counting()).fit(X, y)
    4 1
    """

    labelled: Subset
    unlabelled: Subset
    pool: Pool
    workers: Workers
    plain: bool = False
    oracle: Oracle | None = None
    report: Report = unreported
    history: list[Iteration] = field(default_factory=list)
    abstentions: dict[str, str] = field(default_factory=dict)  # Member, and why it failed.
    _main: Model | None = None

    def train(self, command: str, rows: Subset) -> Model:
        """Train a Weka classifier. The model's `probabilities(rows)` has a column per class."""
        self.workers.stop_if_closed()
        full_cache_rows = self.pool.full_cache_rows
        command = in_file_order(command, rows.schema)
        return learner(command).train(rows, plain=self.plain, full_cache_rows=full_cache_rows)

    def main_model(self) -> Model:
        """The main classifier on the current L, trained once."""
        if self._main is None:
            self._main = self.train(self.pool.main, self.labelled)
        return self._main

    @cached_property
    def support(self) -> Floats:
        """For each row of the table and each class, the latest support noted; else NaN."""
        return np.full(
            (len(self.labelled.rows.features), len(self.labelled.schema.classes)), np.nan
        )

    def note_support(self, support: Floats, positions: Ints | slice = _ALL) -> None:
        """Keep the support for these rows of U, which users see as confidence."""
        self.support[self.unlabelled.indices[positions]] = support

    def adopt(self, batch: Batch) -> None:
        """Move rows from U to L, as one iteration."""
        rows = self.unlabelled.indices[batch.positions]
        self.history.append(Iteration(rows, batch.labels))
        if len(rows):
            self.labelled = self.labelled.extended(rows, batch.labels)
            self.unlabelled = self.unlabelled[
                np.delete(np.arange(len(self.unlabelled)), batch.positions)
            ]
            self._main = None
        done = sum(len(iteration.rows) for iteration in self.history)
        blanks = done + len(self.unlabelled)
        self.report(
            done, blanks, f"Iteration {len(self.history)}: {done:,} of {blanks:,} rows adopted"
        )

    def outcome(self, stop: Stop) -> "Outcome[Trained]":
        """The usual end: the main classifier on L as it is now."""
        return Outcome(self.main_model(), self.history, stop, dict(self.abstentions), self.support)


@dataclass(frozen=True, eq=False)
class Outcome(Generic[Fitted]):
    """What a method returns.

    Attributes
    ----------
    model : Model
    history : list
        The `rows` and `labels` that each iteration adopted.
    stop : Stop
    abstentions : dict
        The learners that failed, and why.
    support : ndarray
    validation : Validation or None
        What cross-validation showed.
    is_model_final : bool
        Whether adopted rows only taught the model, which has the last word on them.

    Examples
    --------
    >>> from weka_ebal import label_file
    >>> result = label_file("arff/wine_partly_labelled.arff", "out.csv", "self-training")
    >>> str(result.transduction.outcome.stop)
    'all_labeled'
    """

    model: Fitted
    history: list[Iteration]
    stop: str
    abstentions: dict[str, str]
    support: Floats
    validation: Validation | None = None
    is_model_final: bool = False
