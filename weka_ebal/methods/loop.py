"""The self-training loop that every method runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from weka_ebal.bridge.learner import learner
from weka_ebal.bridge.model import Model
from weka_ebal.bridge.rows import Subset
from weka_ebal.methods.assessment import Assessment
from weka_ebal.methods.pool import Pool
from weka_ebal.methods.workers import Workers
from weka_ebal.table import Floats, Ints

Oracle = Callable[[Ints], Ints]
Report = Callable[[int, int, str], None]  # Steps done, steps in all, and the same in words.
_ALL = slice(None)


def unreported(done: int, total: int, text: str) -> None: ...


class Stop(StrEnum):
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
    """Rows to adopt, as positions in U, in the order in which they join L."""

    positions: Ints
    labels: Ints


@dataclass(frozen=True, eq=False)
class Iteration:
    rows: Ints
    labels: Ints


@dataclass(eq=False)
class State:
    """All that a method knows. The true labels of U are not here."""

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
        self.workers.stop_if_closed()
        full_cache_rows = self.pool.full_cache_rows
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
        self.support[self.unlabelled.indices[positions]] = support

    def adopt(self, batch: Batch) -> None:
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


@dataclass(frozen=True, eq=False)
class Outcome(Generic[Fitted]):
    """With an assessment, adopted rows only taught the model, which has the last word on them."""

    model: Fitted
    history: list[Iteration]
    stop: str
    abstentions: dict[str, str]
    support: Floats
    assessment: Assessment | None = None


class Rule:
    """Chooses each iteration's rows. It is created when its turn comes, with L as it then is."""

    def __init__(self, state: State) -> None:
        self.state = state

    def select(self) -> Batch | Stop:
        raise NotImplementedError

    def outcome(self, stop: Stop) -> Outcome[Model]:
        """The model is the main classifier on the final L."""
        state = self.state
        model = state.main_model()
        return Outcome(model, state.history, stop, dict(state.abstentions), state.support)


def self_train(state: State, rules: Sequence[Callable[[State], Rule]]) -> Outcome[Model]:
    """Follow each rule until it stops. The last one makes the model."""
    for make_rule in rules:
        rule = make_rule(state)
        stop = _follow(rule)
    return rule.outcome(stop)


def _follow(rule: Rule) -> Stop:
    while len(rule.state.unlabelled):
        step = rule.select()
        if isinstance(step, Stop):
            return step
        rule.state.adopt(step)
    return Stop.ALL_LABELLED
