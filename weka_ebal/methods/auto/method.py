"""`auto`: a pool weighted by cross-validation, which teaches students on unlabelled rows.

Every step is repeated in each trial of the cross-validation, so a student is judged on rows whose
labels neither it nor its teachers saw. Adopted rows therefore count only where they help.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.stacking import stacked
from weka_ebal.errors import LearnerError
from weka_ebal.methods.auto.accuracy import Validation
from weka_ebal.methods.auto.cross_fit import CrossFit, CrossFitted, opinions_of
from weka_ebal.methods.auto.features import MAX_INPUTS, narrow_columns
from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.auto.pseudo_labels import PseudoLabeller
from weka_ebal.methods.base import Method
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import Iteration, Outcome, State, Stop
from weka_ebal.table import Floats

SAMPLE_ROWS = 1200
# With more labels than this, a sample of U adds too little to pay for the students.
MOST_LABELS_TO_TEACH = 1000
FEWEST_ROWS_TO_TEACH = 20


@register
class Auto(Method):
    """Leaves L and U as they are, because its model has the last word on every row."""

    name = "auto"
    default_pool = "auto"

    def label(self, state: State) -> Outcome[Model]:
        return _Fit(state, self.seed).outcome()

    @property
    def uses_members(self) -> bool:
        return True

    def settings(self) -> dict[str, Any]:
        return {
            "students": [learner(one).command for one in self.pool.learners_of_adopted],
            "relative_gamma": self.pool.relative_gamma,
            "seed": self.seed,
        }

    def estimated_seconds(self, rows: int, columns: int) -> float:
        return 0.2 + 1e-3 * min(rows, 2000) + 4e-5 * rows * columns


class _Fit:
    def __init__(self, state: State, seed: int) -> None:
        self.state = state
        random = np.random.RandomState(seed % 2**32)
        given = len(state.labelled) - sum(len(iteration.rows) for iteration in state.history)
        rows = state.labelled.rows.numbered()  # So that spelling never changes a label.
        self._folds = Folds(replace(state.labelled, rows=rows), given, random)
        labelled = self._folds.labelled
        unlabelled = rows.subset(random.permutation(state.unlabelled.indices))
        self._narrow, self._sample = np.arange(0), unlabelled[:0]
        if rows.schema.widths.sum() <= MAX_INPUTS:
            self._narrow = narrow_columns(labelled.followed_by(unlabelled))
            if len(labelled) <= MOST_LABELS_TO_TEACH and len(unlabelled) >= FEWEST_ROWS_TO_TEACH:
                self._sample = unlabelled[: SAMPLE_ROWS if state.pool.learners_of_adopted else 0]
        asked = len(unlabelled) + len(self._sample) * len(self._folds.trials)
        self._cross_fit = CrossFit(state, self._folds, asked)

    def outcome(self) -> Outcome[Model]:
        state, folds, members = self.state, self._folds, self._members()
        students, adopted = self._students(members) if len(self._sample) else ([], [])
        tried = members + students
        blend = folds.blend(opinions_of(tried))
        kept = np.flatnonzero(blend.weights)
        models = [tried[index].models[folds.trials[-1]] for index in kept]
        state.support.fill(np.nan)  # What an earlier step noted no longer holds.
        return Outcome(
            stacked(models, blend.weights[kept], blend.bias, folds.labelled),
            state.history + adopted,
            Stop.WEIGHED,
            dict(state.abstentions),
            state.support,
            self._validation(tried, blend.weights / blend.weights.sum(), len(members)),
        )

    def _members(self) -> list[CrossFitted]:
        folds, cross_fit, pool = self._folds, self._cross_fit, self.state.pool
        every_column = np.arange(len(folds.labelled.schema.features))
        candidates = cross_fit.candidates(pool.members, every_column, folds.labelled)
        if len(self._narrow):
            candidates += cross_fit.candidates(pool.members, self._narrow, folds.labelled)
        lessons = [folds.training(trial) for trial in folds.trials]
        if tried := cross_fit.run("the pool", candidates, lessons, keep_all=bool(self._sample)):
            return tried
        too_large = "The table has too many columns or classes for them. Add a tree to the pool."
        reason = next(iter(self.state.abstentions.values()), too_large)
        raise LearnerError(f"No member of the pool can learn from these rows. {reason}")

    def _students(self, members: list[CrossFitted]) -> tuple[list[CrossFitted], list[Iteration]]:
        folds, cross_fit = self._folds, self._cross_fit
        teachers = PseudoLabeller(members, folds, self._sample, self._narrow)
        adopted = self.state.workers.map(teachers.adopted, folds.trials)
        lessons = [
            folds.training(n).extended(one.rows, one.labels) for n, one in enumerate(adopted)
        ]
        commands = self.state.pool.learners_of_adopted
        candidates = cross_fit.candidates(commands, teachers.columns, lessons[-1])
        return cross_fit.run("its students", candidates, lessons, keep_all=False), adopted[-1:]

    def _validation(self, tried: list[CrossFitted], shares: Floats, members: int) -> Validation:
        confidence, is_right = self._folds.judged(opinions_of(tried))
        # After an earlier step, which adopted rows with the help of every label, none is unseen.
        fair = slice(0 if self.state.history else None)
        commands = (learner(one.candidate.command).command for one in tried)
        return Validation(
            [pair for pair in zip(commands, shares.tolist(), strict=True) if pair[1]],
            float(shares[members:].sum()),
            confidence[fair],
            is_right[fair],
            self._folds.lone_share,
        )
