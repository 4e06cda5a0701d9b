"""Trains learners without each fold in turn, and collects their answers on the held-out rows."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, product

import numpy as np

from weka_ebal.bridge.learners.adapters import (
    in_file_order,
    names_columns,
    on_columns,
    with_bags_of_at_most,
    with_rare_values_merged,
    with_relative_gamma,
)
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.learners.stacking import Viewpoint
from weka_ebal.errors import LearnerError
from weka_ebal.methods.auto import race
from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.auto.row_limits import (
    MOST_ROWS_PER_TREE,
    ONE_HOT_CODERS,
    answering_cost,
    most_rows,
    suits,
)
from weka_ebal.methods.auto.weights import Opinions
from weka_ebal.methods.state import Iteration, State
from weka_ebal.table import Floats, Ints

FEWEST_ROWS_PER_CLASS = 10
MOST_CODED_VALUES = 60  # Of one column, for a learner that gives each value an input.


@dataclass(frozen=True, eq=False)
class Candidate:
    command: str
    seats: int
    most_rows: int
    is_narrow: bool
    cost: float = 1  # Of answering.


@dataclass(frozen=True, eq=False)
class CrossFitted:
    """A candidate's models by trial, and its answer about each row of L without that row."""

    candidate: Candidate
    models: dict[int, Model]
    held_out: Floats
    viewpoint: Viewpoint = field(default_factory=Viewpoint)


@dataclass(frozen=True, eq=False)
class Group:
    """The learners on one kind of column, and the rows of U that its students learned from."""

    members: list[CrossFitted]
    students: list[CrossFitted]
    adopted: Iteration | None

    @property
    def learners(self) -> list[CrossFitted]:
        return self.members + self.students


def opinions_of(*groups: Sequence[CrossFitted]) -> Opinions:
    learners = [one for group in groups for one in group]
    return Opinions(
        np.array([one.held_out for one in learners]),
        np.array([one.candidate.seats for one in learners]),
        np.repeat(np.arange(len(groups)), list(map(len, groups))),
        any(one.viewpoint.shares for one in learners),
    )


@dataclass(frozen=True, eq=False)
class CrossFit:
    """`asked` is how many more rows each learner may be asked about."""

    state: State
    folds: Folds
    asked: int

    def candidates(self, commands: Sequence[str], columns: Ints, rows: Subset) -> list[Candidate]:
        """Those that the table's size allows, adapted to these columns."""
        schema, classes = rows.schema, int(np.count_nonzero(rows.class_counts))
        inputs = int(np.minimum(schema.widths[columns], MOST_CODED_VALUES).sum())
        is_narrow = len(columns) < len(schema.features)
        suitable = [one for one in commands if suits(one, len(self.folds.labelled), classes)]
        candidates = []
        for command, seats in Counter(suitable or commands).items():
            allowed = int(min(len(rows), most_rows(command, inputs, max(2, classes), self.asked)))
            if allowed < min(len(rows), FEWEST_ROWS_PER_CLASS * classes):
                continue
            cost, is_coder = answering_cost(command), ONE_HOT_CODERS & set(learner(command).layers)
            if names_columns(learner(command).command):
                if is_narrow:
                    continue
                is_coder = set()
            command = with_bags_of_at_most(command, MOST_ROWS_PER_TREE / allowed)
            if self.state.pool.relative_gamma:
                command = with_relative_gamma(command, rows[:allowed], columns)
            command = in_file_order(
                command, replace(schema, layout=self.state.labelled.schema.layout)
            )
            if is_coder:
                command = with_rare_values_merged(
                    command, rows[:allowed], columns, MOST_CODED_VALUES
                )
            narrowed = on_columns(command, columns) if is_narrow else command
            candidates.append(Candidate(narrowed, seats, allowed, is_narrow, cost))
        return candidates

    def run(
        self, who: str, candidates: list[Candidate], lessons: list[Subset], *, keep_all: bool
    ) -> list[CrossFitted]:
        """`lessons` has each trial's training rows. A candidate that fails in any abstains.

        Unless `keep_all`, only the last trial's models are kept.
        """
        folds, first = self.folds, race.first_trials(self.folds)
        models: dict[Candidate, dict[int, Model]] = {candidate: {} for candidate in candidates}
        answers: dict[Candidate, dict[int, Floats]] = {candidate: {} for candidate in candidates}

        def train(candidate: Candidate, trial: int) -> None:
            model = self.state.train(candidate.command, lessons[trial][: candidate.most_rows])
            if keep_all or trial == folds.trials[-1]:
                models[candidate][trial] = model
            answers[candidate][trial] = model.distributions_in_order(folds.held_out(trial))

        def cross_fitted(field: list[Candidate], trials: range) -> list[CrossFitted]:
            return [
                CrossFitted(one, models[one], folds.gathered([answers[one][n] for n in trials]))
                for one in field
            ]

        field = self._through(who, train, candidates, first)
        if first and field:
            opinions, costs = opinions_of(cross_fitted(field, first)), [one.cost for one in field]
            field = [field[n] for n in race.survivors(opinions, np.array(costs), folds, first)]
        field = self._through(who, train, field, folds.trials[len(first) :])
        return cross_fitted(field, folds.trials)

    def _through(
        self,
        who: str,
        train: Callable[[Candidate, int], None],
        field: list[Candidate],
        trials: range,
    ) -> list[Candidate]:
        """The candidates that come through these trials without an error."""
        # The slowest start first, so that no core waits at the end.
        jobs, done = list(product(sorted(field, key=lambda one: -one.cost), trials)), count(1)

        def attempt(job: tuple[Candidate, int]) -> LearnerError | None:
            try:
                train(*job)
            except LearnerError as error:
                return error
            finally:
                number = next(done)
                self.state.report(number, len(jobs), f"Training {who}: {number} of {len(jobs)}")
            return None

        errors = zip(jobs, self.state.workers.map(attempt, jobs), strict=True)
        failed = {candidate: str(error) for (candidate, _), error in errors if error}
        self.state.abstentions |= {candidate.command: why for candidate, why in failed.items()}
        return [candidate for candidate in field if candidate not in failed]
