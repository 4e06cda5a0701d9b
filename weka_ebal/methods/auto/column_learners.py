"""The pool on a table's numbers and categories, and the students that it teaches."""

import numpy as np

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.errors import LearnerError
from weka_ebal.methods.auto import race
from weka_ebal.methods.auto.cross_fit import CrossFit, CrossFitted, Group
from weka_ebal.methods.auto.features import MAX_INPUTS, narrow_columns
from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.auto.pseudo_labels import PseudoLabeller
from weka_ebal.methods.state import Iteration, State
from weka_ebal.table import Ints

SAMPLE_ROWS = 700
MOST_ADOPTED_ROWS = 350  # More of the sample only make the neighbourhoods finer.
# With more labels than this, a sample of U adds too little to pay for the students.
MOST_LABELS_TO_TEACH = race.FEWEST_LABELS
FEWEST_ROWS_TO_TEACH = 20


def column_learners(state: State, folds: Folds, unlabelled: Subset) -> Group:
    """`unlabelled` is in a random order."""
    labelled, commands = folds.labelled, state.pool.learners_of_adopted
    narrow, sample = np.arange(0), unlabelled[:0]
    if labelled.schema.widths.sum() <= MAX_INPUTS:
        narrow = narrow_columns(labelled.followed_by(unlabelled))
        if len(labelled) <= MOST_LABELS_TO_TEACH and len(unlabelled) >= FEWEST_ROWS_TO_TEACH:
            sample = unlabelled[: SAMPLE_ROWS if commands else 0]
    cross_fit = CrossFit(state, folds, len(unlabelled) + len(sample) * len(folds.trials))
    members = _members(cross_fit, narrow, will_teach=bool(sample))
    if not sample:
        return Group(members, [], None)
    teachers = PseudoLabeller(members, folds, sample, narrow)
    adopted = state.workers.map(teachers.adopted, folds.trials)
    adopted = [
        Iteration(one.rows[:MOST_ADOPTED_ROWS], one.labels[:MOST_ADOPTED_ROWS]) for one in adopted
    ]
    lessons = [folds.training(n).extended(one.rows, one.labels) for n, one in enumerate(adopted)]
    candidates = cross_fit.candidates(commands, teachers.columns, lessons[-1])
    students = cross_fit.run("its students", candidates, lessons, keep_all=False)
    return Group(members, students, adopted[-1])


def _members(cross_fit: CrossFit, narrow: Ints, *, will_teach: bool) -> list[CrossFitted]:
    folds, state = cross_fit.folds, cross_fit.state
    every_column = np.arange(len(folds.labelled.schema.features))
    commands = state.pool.members
    candidates = cross_fit.candidates(commands, every_column, folds.labelled)
    if len(narrow):
        candidates += cross_fit.candidates(commands, narrow, folds.labelled)
    lessons = [folds.training(trial) for trial in folds.trials]
    if members := cross_fit.run("the pool", candidates, lessons, keep_all=will_teach):
        return members
    too_large = "The table has too many columns or classes for them. Add a tree to the pool."
    reason = next(iter(state.abstentions.values()), too_large)
    raise LearnerError(f"No member of the pool can learn from these rows. {reason}")
