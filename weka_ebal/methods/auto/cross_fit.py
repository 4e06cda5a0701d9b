"""Trains learners without each fold in turn, and collects their answers on the held-out rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, islice, product

import numpy as np

from weka_ebal.bridge.learners.adapters import on_columns, with_bags_of_at_most, with_relative_gamma
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.learners.stacking import Viewpoint
from weka_ebal.errors import LearnerError
from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.auto.row_limits import MOST_ROWS_PER_TREE, most_rows
from weka_ebal.methods.auto.weights import Opinions
from weka_ebal.methods.state import Iteration, State
from weka_ebal.table import Floats, Ints

FEWEST_ROWS_PER_CLASS = 10


@dataclass(frozen=True, eq=False)
class Candidate:
    command: str
    seats: int
    most_rows: int
    is_narrow: bool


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
        schema = rows.schema
        classes, inputs = len(schema.classes), int(schema.widths[columns].sum())
        is_narrow = len(columns) < len(schema.features)
        candidates = []
        for command, seats in Counter(commands).items():
            allowed = int(min(len(rows), most_rows(command, inputs, classes, self.asked)))
            if allowed < min(len(rows), FEWEST_ROWS_PER_CLASS * classes):
                continue
            command = with_bags_of_at_most(command, MOST_ROWS_PER_TREE / allowed)
            if self.state.pool.relative_gamma:
                command = with_relative_gamma(command, rows[:allowed], columns)
            narrowed = on_columns(command, columns) if is_narrow else command
            candidates.append(Candidate(narrowed, seats, allowed, is_narrow))
        return candidates

    def run(
        self, who: str, candidates: list[Candidate], lessons: list[Subset], *, keep_all: bool
    ) -> list[CrossFitted]:
        """`lessons` has each trial's training rows. A candidate that fails in any abstains.

        Unless `keep_all`, only the last trial's models are kept.
        """
        state, folds, done = self.state, self.folds, count(1)
        jobs = list(product(candidates, folds.trials))
        models: dict[Candidate, dict[int, Model]] = {candidate: {} for candidate in candidates}

        def answers(job: tuple[Candidate, int]) -> Floats | LearnerError:
            candidate, trial = job
            try:
                model = state.train(candidate.command, lessons[trial][: candidate.most_rows])
                if keep_all or trial == folds.trials[-1]:
                    models[candidate][trial] = model
                return model.distributions_in_order(folds.held_out(trial))
            except LearnerError as error:
                return error
            finally:
                number = next(done)
                state.report(number, len(jobs), f"Training {who}: {number} of {len(jobs)}")

        results, tried = iter(state.workers.map(answers, jobs)), []
        for candidate in candidates:
            own = list(islice(results, len(lessons)))
            given = [one for one in own if not isinstance(one, LearnerError)]
            if len(given) == len(lessons):
                tried.append(CrossFitted(candidate, models[candidate], folds.gathered(given)))
            else:
                error = next(one for one in own if isinstance(one, LearnerError))
                state.abstentions[candidate.command] = str(error)
        return tried
