"""`auto`: a pool weighted by cross-validation, which teaches students on unlabelled rows.

Every step is repeated in each trial of the cross-validation, so a student is judged on rows whose
labels neither it nor its teachers saw. Adopted rows therefore count only where they help.
"""

from dataclasses import replace

import numpy as np

from weka_ebal.bridge.learner import learner
from weka_ebal.bridge.model import Model
from weka_ebal.bridge.stacking import stacked
from weka_ebal.errors import LearnerError
from weka_ebal.methods.assessment import Assessment
from weka_ebal.methods.audition import Audition, Tried, opinions_of
from weka_ebal.methods.holdout import Holdout
from weka_ebal.methods.loop import Iteration, Outcome, Rule, State, Stop
from weka_ebal.methods.structure import MAX_INPUTS, narrow_columns
from weka_ebal.methods.teaching import Teachers
from weka_ebal.table import Floats

SAMPLE_ROWS = 1200
# With more labels than this, a sample of U adds too little to pay for the students.
MOST_LABELS_TO_TEACH = 1000
FEWEST_ROWS_TO_TEACH = 20


class Auto(Rule):
    """Leaves L and U as they are, because its model has the last word on every row."""

    def __init__(self, state: State, *, seed: int) -> None:
        super().__init__(state)
        random = np.random.RandomState(seed % 2**32)
        given = len(state.labelled) - sum(len(iteration.rows) for iteration in state.history)
        rows = state.labelled.rows.numbered()  # So that spelling never changes a label.
        self._holdout = Holdout(replace(state.labelled, rows=rows), given, random)
        labelled = self._holdout.labelled
        unlabelled = rows.subset(random.permutation(state.unlabelled.indices))
        self._narrow, self._sample = np.arange(0), unlabelled[:0]
        if rows.schema.widths.sum() <= MAX_INPUTS:
            self._narrow = narrow_columns(labelled.followed_by(unlabelled))
            if len(labelled) <= MOST_LABELS_TO_TEACH and len(unlabelled) >= FEWEST_ROWS_TO_TEACH:
                self._sample = unlabelled[: SAMPLE_ROWS if state.pool.learners_of_adopted else 0]
        asked = len(unlabelled) + len(self._sample) * len(self._holdout.trials)
        self._audition = Audition(state, self._holdout, asked)

    def select(self) -> Stop:
        return Stop.WEIGHED

    def outcome(self, stop: Stop) -> Outcome[Model]:
        state, holdout, members = self.state, self._holdout, self._members()
        students, adopted = self._students(members) if len(self._sample) else ([], [])
        tried = members + students
        blend = holdout.blend(opinions_of(tried))
        kept = np.flatnonzero(blend.weights)
        models = [tried[index].models[holdout.trials[-1]] for index in kept]
        state.support.fill(np.nan)  # What an earlier step noted no longer holds.
        return Outcome(
            stacked(models, blend.weights[kept], blend.bias, holdout.labelled),
            state.history + adopted,
            Stop.WEIGHED,
            dict(state.abstentions),
            state.support,
            self._assessment(tried, blend.weights / blend.weights.sum(), len(members)),
        )

    def _members(self) -> list[Tried]:
        holdout, audition, pool = self._holdout, self._audition, self.state.pool
        every_column = np.arange(len(holdout.labelled.schema.features))
        candidates = audition.candidates(pool.members, every_column, holdout.labelled)
        if len(self._narrow):
            candidates += audition.candidates(pool.members, self._narrow, holdout.labelled)
        lessons = [holdout.training(trial) for trial in holdout.trials]
        if tried := audition.run("the pool", candidates, lessons, keep_all=bool(self._sample)):
            return tried
        too_large = "The table has too many columns or classes for them. Add a tree to the pool."
        reason = next(iter(self.state.abstentions.values()), too_large)
        raise LearnerError(f"No member of the pool can learn from these rows. {reason}")

    def _students(self, members: list[Tried]) -> tuple[list[Tried], list[Iteration]]:
        holdout, audition = self._holdout, self._audition
        teachers = Teachers(members, holdout, self._sample, self._narrow)
        adopted = self.state.workers.map(teachers.adopted, holdout.trials)
        lessons = [
            holdout.training(n).extended(one.rows, one.labels) for n, one in enumerate(adopted)
        ]
        commands = self.state.pool.learners_of_adopted
        candidates = audition.candidates(commands, teachers.columns, lessons[-1])
        return audition.run("its students", candidates, lessons, keep_all=False), adopted[-1:]

    def _assessment(self, tried: list[Tried], shares: Floats, members: int) -> Assessment:
        confidence, is_right = self._holdout.judged(opinions_of(tried))
        # After an earlier step, which adopted rows with the help of every label, none is unseen.
        fair = slice(0 if self.state.history else None)
        commands = (learner(one.candidate.command).command for one in tried)
        return Assessment(
            [pair for pair in zip(commands, shares.tolist(), strict=True) if pair[1]],
            float(shares[members:].sum()),
            confidence[fair],
            is_right[fair],
            self._holdout.lone_share,
        )
