"""`auto`: a pool weighted by cross-validation, which teaches students on unlabelled rows.

Every step is repeated in each trial of the cross-validation, so a student is judged on rows whose
labels neither it nor its teachers saw. Adopted rows therefore count only where they help.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Trained
from weka_ebal.bridge.learners.rows import COLUMNS
from weka_ebal.bridge.learners.stacking import Stack
from weka_ebal.methods.auto.column_learners import column_learners
from weka_ebal.methods.auto.cross_fit import Group, opinions_of
from weka_ebal.methods.auto.folds import Folds, copies_in
from weka_ebal.methods.auto.text_learners import text_learners
from weka_ebal.methods.auto.validation import Validation
from weka_ebal.methods.base import Method
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import Outcome, State, Stop
from weka_ebal.table import Ints

REVISION = 2  # Raise it when a change alters the results, so that stored folds are not reused.


@register
class Auto(Method):
    """Leaves L and U as they are, because its model has the last word on every row."""

    name = "auto"
    default_pool = "auto"
    has_main = False

    def label(self, state: State) -> Outcome[Trained]:
        random = np.random.RandomState(self.seed % 2**32)
        given = len(state.labelled) - sum(len(iteration.rows) for iteration in state.history)
        rows = state.labelled.rows.numbered()  # So that spelling never changes a label.
        labelled, copies = (
            replace(state.labelled, rows=rows),
            copies_in(state.labelled, state.unlabelled),
        )
        folds = Folds(labelled, given, random, copies, self.distrusted())
        unlabelled = rows.subset(random.permutation(state.unlabelled.indices))
        groups = []
        if not rows.schema.is_text.all():
            groups.append(column_learners(state, folds.view(COLUMNS), unlabelled.view(COLUMNS)))
        if rows.schema.is_text.any():
            groups.append(text_learners(state, folds, unlabelled))
        return _blended(state, folds, groups)

    def distrusted(self) -> Ints | None:
        """For an audit: the rows whose labels are judged, and not learned from."""
        return None

    @property
    def uses_members(self) -> bool:
        return True

    @property
    def takes_wide_text(self) -> bool:
        return True

    def settings(self) -> dict[str, Any]:
        return {
            "students": [learner(one).command for one in self.pool.learners_of_adopted],
            "relative_gamma": self.pool.relative_gamma,
            "seed": self.seed,
            "revision": REVISION,
        }

    def estimated_seconds(self, rows: int, columns: int) -> float:
        return 0.2 + 1e-3 * min(rows, 2000) + 4e-5 * rows * columns


def _blended(state: State, folds: Folds, groups: list[Group]) -> Outcome[Trained]:
    learners = [one for group in groups for one in group.learners]
    opinions = opinions_of(*(group.learners for group in groups))
    blend = folds.blend(opinions)
    kept, shares = np.flatnonzero(blend.weights), blend.weights / blend.weights.sum()
    stack = Stack(
        [learners[n].models[folds.trials[-1]] for n in kept],
        blend.weights[kept],
        blend.bias,
        folds.labelled.schema,
        [learners[n].viewpoint for n in kept],
    )
    held_out, is_first_copy = folds.judged(opinions, blend)
    # After an earlier step, which adopted rows with the help of every label, none is unseen.
    fair = slice(0 if state.history else None)
    is_student = [one in group.students for group in groups for one in group.learners]
    validation = Validation(
        [(learner(learners[n].candidate.command).command, float(shares[n])) for n in kept],
        float(shares[is_student].sum()),
        held_out[fair],
        is_first_copy[fair],
        folds.lone_share,
    )
    state.support.fill(np.nan)  # What an earlier step noted no longer holds.
    adopted = [group.adopted for group in groups if group.adopted][-1:]
    abstentions = dict(state.abstentions)
    return Outcome(
        stack,
        state.history + adopted,
        Stop.WEIGHED,
        abstentions,
        state.support,
        validation,
        is_model_final=True,
    )
