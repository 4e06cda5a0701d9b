"""`auto`: a pool weighted by cross-validation, which teaches students on unlabelled rows.

Every step is repeated in each trial of the cross-validation, so a student is judged on rows whose
labels neither it nor its teachers saw. Adopted rows therefore count only where they help.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, product

import numpy as np

from weka_ebal.bridge.learner import learner
from weka_ebal.bridge.model import Model
from weka_ebal.bridge.rows import Subset
from weka_ebal.bridge.stacking import stacked
from weka_ebal.bridge.variants import on_columns, with_bags_of_at_most, with_relative_gamma
from weka_ebal.errors import LearnerError
from weka_ebal.methods.allowance import MOST_ROWS_PER_TREE, most_rows
from weka_ebal.methods.assessment import Assessment
from weka_ebal.methods.blend import Opinions
from weka_ebal.methods.holdout import Holdout
from weka_ebal.methods.loop import Iteration, Outcome, Rule, State, Stop
from weka_ebal.methods.structure import MAX_INPUTS, Neighbourhood, narrow_columns
from weka_ebal.table import Floats, Ints

SAMPLE_ROWS = 1200
# With more labels than this, a sample of U adds too little to pay for the students.
MOST_LABELS_TO_TEACH = 1000
FEWEST_ROWS_TO_TEACH = 20
ADOPTED_SHARE = 0.9
FEWEST_ROWS_PER_CLASS = 10


@dataclass(frozen=True, eq=False)
class Candidate:
    command: str
    seats: int
    most_rows: int
    is_narrow: bool


@dataclass(frozen=True, eq=False)
class Tried:
    """A candidate's models by trial, and its answer about each row of L without that row."""

    candidate: Candidate
    models: dict[int, Model]
    held_out: Floats


class Auto(Rule):
    def __init__(self, state: State, *, seed: int) -> None:
        super().__init__(state)
        random = np.random.RandomState(seed % 2**32)
        given = len(state.labelled) - sum(len(iteration.rows) for iteration in state.history)
        rows = state.labelled.rows.numbered()  # So that spelling never changes a label.
        self._holdout = Holdout(replace(state.labelled, rows=rows), given, random)
        self._labelled = self._holdout.labelled
        self._unlabelled = rows.subset(random.permutation(state.unlabelled.indices))
        self._all_columns = np.arange(len(self._labelled.schema.features))
        self._narrow = self._all_columns[:0]
        self._sample = self._unlabelled[:0]
        if self._labelled.schema.widths.sum() <= MAX_INPUTS:
            self._narrow = narrow_columns(self._labelled.followed_by(self._unlabelled))
            if len(self._labelled) <= MOST_LABELS_TO_TEACH:
                self._sample = self._unlabelled[:SAMPLE_ROWS]

    def select(self) -> Stop:
        return Stop.WEIGHED

    def outcome(self, stop: Stop) -> Outcome[Model]:
        members, history = self._members(), list(self.state.history)
        tried = members
        if len(self._sample) >= FEWEST_ROWS_TO_TEACH and self.state.pool.learners_of_adopted:
            students, adopted = self._students(members)
            tried = members + students
            history.append(adopted)
        blend = self._holdout.blend(_opinions(tried))
        kept = np.flatnonzero(blend.weights).tolist()
        models = [tried[index].models[self._holdout.trials[-1]] for index in kept]
        shares = blend.weights / blend.weights.sum()
        # After an earlier step, which adopted rows with the help of every label, none is unseen.
        fair = slice(0 if self.state.history else None)
        confidence, is_right = self._holdout.judged(_opinions(tried))
        return Outcome(
            stacked(models, blend.weights[kept], blend.bias, self._labelled),
            history,
            Stop.WEIGHED,
            dict(self.state.abstentions),
            np.full_like(self.state.support, np.nan),
            Assessment(
                [(learner(tried[n].candidate.command).command, float(shares[n])) for n in kept],
                float(shares[len(members) :].sum()),
                confidence[fair],
                is_right[fair],
                self._holdout.lone_share,
            ),
        )

    def _members(self) -> list[Tried]:
        candidates = [
            candidate
            for columns in (self._all_columns, self._narrow)
            if len(columns)
            for candidate in self._candidates(self.state.pool.members, columns, self._labelled)
        ]
        lessons = [self._holdout.training(trial) for trial in self._holdout.trials]
        if tried := self._try(candidates, lessons, "the pool"):
            return tried
        too_large = "The table has too many columns or classes for them. Add a tree to the pool."
        reason = next(iter(self.state.abstentions.values()), too_large)
        raise LearnerError(f"No member of the pool can learn from these rows. {reason}")

    def _students(self, members: list[Tried]) -> tuple[list[Tried], Iteration]:
        """The members with at least the average weight for a seat teach."""
        holdout = self._holdout
        opinions = _opinions(members)
        weights = holdout.blend(opinions).weights / opinions.seats
        teachers = [members[n] for n in np.flatnonzero(weights >= 0.99 * weights.mean())]
        blend = holdout.blend(_opinions(teachers))
        narrow_share = np.average(
            [one.candidate.is_narrow for one in teachers], None, blend.weights
        )
        columns = self._narrow if narrow_share > 0.5 else self._all_columns
        neighbourhood = Neighbourhood(self._labelled.followed_by(self._sample), columns)
        labels, held_out = (
            np.eye(len(blend.shares))[self._labelled.labels],
            blend(_opinions(teachers).answers),
        )

        def adopted_in(trial: int) -> Iteration:
            is_known = holdout.folds != trial
            answers = [one.models[trial].distributions_in_order(self._sample) for one in teachers]
            own = np.vstack(
                [np.where(is_known[:, np.newaxis], labels, held_out), blend(np.array(answers))]
            )
            support = neighbourhood.smoothed(own, np.flatnonzero(is_known))[len(labels) :]
            positions, classes = _surest(support, labels[is_known].mean(axis=0))
            return Iteration(self._sample.indices[positions], classes)

        adopted = self.state.workers.map(adopted_in, holdout.trials)
        lessons = [
            holdout.training(n).extended(one.rows, one.labels) for n, one in enumerate(adopted)
        ]
        candidates = self._candidates(self.state.pool.learners_of_adopted, columns, lessons[-1])
        return self._try(candidates, lessons, "its students"), adopted[-1]

    def _candidates(self, commands: Sequence[str], columns: Ints, rows: Subset) -> list[Candidate]:
        """Those that the table's size allows, adapted to these columns."""
        classes, is_narrow = len(rows.schema.classes), len(columns) < len(self._all_columns)
        inputs = int(rows.schema.widths[columns].sum())
        asked = len(self._unlabelled) + len(self._sample) * len(self._holdout.trials)
        candidates = []
        for command, seats in Counter(commands).items():
            allowed = int(min(len(rows), most_rows(command, inputs, classes, asked)))
            if allowed < min(len(rows), FEWEST_ROWS_PER_CLASS * classes):
                continue
            command = with_bags_of_at_most(command, MOST_ROWS_PER_TREE / allowed)
            if self.state.pool.relative_gamma:
                command = with_relative_gamma(command, rows[:allowed], columns)
            narrowed = on_columns(command, columns) if is_narrow else command
            candidates.append(Candidate(narrowed, seats, allowed, is_narrow))
        return candidates

    def _try(self, candidates: list[Candidate], lessons: list[Subset], who: str) -> list[Tried]:
        """Train each candidate on each trial's rows. One that fails in any trial abstains."""
        holdout, done = self._holdout, count(1)
        jobs = list(product(candidates, holdout.trials))
        models: dict[Candidate, dict[int, Model]] = {candidate: {} for candidate in candidates}

        def run(job: tuple[Candidate, int]) -> Floats | LearnerError:
            candidate, trial = job
            try:
                model = self.state.train(candidate.command, lessons[trial][: candidate.most_rows])
                if len(self._sample) or trial == holdout.trials[-1]:  # Else it has no further use.
                    models[candidate][trial] = model
                return model.distributions_in_order(holdout.held_out(trial))
            except LearnerError as error:
                return error
            finally:
                number = next(done)
                self.state.report(number, len(jobs), f"Training {who}: {number} of {len(jobs)}")

        results, tried = iter(self.state.workers.map(run, jobs)), []
        for candidate in candidates:
            own = list(islice(results, len(lessons)))
            answers = [one for one in own if not isinstance(one, LearnerError)]
            if len(answers) == len(lessons):
                tried.append(Tried(candidate, models[candidate], holdout.gathered(answers)))
            else:
                error = next(one for one in own if isinstance(one, LearnerError))
                self.state.abstentions[candidate.command] = str(error)
        return tried


def _opinions(tried: list[Tried]) -> Opinions:
    seats = [one.candidate.seats for one in tried]
    return Opinions(np.array([one.held_out for one in tried]), np.array(seats))


def _surest(support: Floats, shares: Floats) -> tuple[Ints, Ints]:
    """The best-supported rows of each class, after leaning towards the labelled rows' shares."""
    support = (support + 1e-9) * (shares > 0)
    for _ in range(10):
        support = support * shares / np.fmax(support.mean(axis=0), 1e-300)
        support /= support.sum(axis=1, keepdims=True)
    classes, is_adopted = support.argmax(axis=1), np.zeros(len(support), dtype=bool)
    for label in np.unique(classes):
        rows = np.flatnonzero(classes == label)
        ranked = rows[np.argsort(-support[rows, label], kind="stable")]
        is_adopted[ranked[: int(np.ceil(ADOPTED_SHARE * len(rows)))]] = True
    return np.flatnonzero(is_adopted), classes[is_adopted]
