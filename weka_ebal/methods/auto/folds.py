"""Cross-validation within the labelled rows."""

import copy
import math

import numpy as np

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.methods.auto.weights import Blend, Opinions
from weka_ebal.table import Bools, Floats, Ints

FOLDS = 5
ENOUGH_ROWS = 2000
NEVER = -1


class Folds:
    """Orders L so that its first rows are always a stratified sample, and deals them into folds.

    Trial n learns without fold n. The last trial learns from all of L.
    """

    def __init__(self, labelled: Subset, given: int, random: np.random.RandomState) -> None:
        """Only the first `given` rows have labels that can be trusted to judge a learner."""
        shuffled = random.permutation(len(labelled))
        by_class = shuffled[np.argsort(labelled.labels[shuffled], kind="stable")]
        labels, counts = labelled.labels[by_class], labelled.class_counts
        # Without its only row, no learner could know a class.
        can_go = (by_class < given) & (counts[labels] > 1) & (labelled.weights[by_class] > 0)
        folds = np.where(can_go, (np.cumsum(can_go) - 1) % FOLDS, NEVER)
        needed = min(FOLDS, can_go.sum(), math.ceil(ENOUGH_ROWS * FOLDS / max(1, can_go.sum())))
        rank = np.arange(len(labels)) - (np.cumsum(counts) - counts)[labels]
        order = np.argsort(rank / counts[labels], kind="stable")

        self.labelled = labelled[by_class[order]]
        self.of_row: Ints = np.where(folds < needed, folds, NEVER)[order]
        self.trials = range(needed + 1)
        self.lone_share = float((counts == 1).sum() / len(labelled))

    def view(self, name: str) -> "Folds":
        viewed = copy.copy(self)
        viewed.labelled = self.labelled.view(name)
        return viewed

    @property
    def shares(self) -> Floats:
        """Of the classes. One without a label stays possible in name only."""
        rows = self.labelled
        totals = np.bincount(rows.labels, self._row_weights, len(rows.class_counts))
        shares = np.where(rows.class_counts > 0, totals + 0.5, 1e-6)
        return np.asarray(shares / shares.sum())

    @property
    def _row_weights(self) -> Floats:
        return self.labelled.weights / (self.labelled.weights.mean() or 1)

    def training(self, trial: int) -> Subset:
        return self.labelled[self.of_row != trial]

    def held_out(self, trial: int) -> Subset:
        return self.labelled.rows.subset(self.labelled.indices[self.of_row == trial])

    def gathered(self, answers_by_trial: list[Floats]) -> Floats:
        """Each trial's answers about its held-out rows, in the order of L."""
        answers = np.zeros((len(self.labelled), len(self.labelled.schema.classes)))
        for trial, found in enumerate(answers_by_trial):
            answers[self.of_row == trial] = found
        return answers

    def blend(self, opinions: Opinions, without_fold: int = NEVER) -> Blend:
        """Fitted to the learners' gathered answers."""
        used = (self.of_row != NEVER) & (self.of_row != without_fold)
        truth = self.labelled.labels[used]
        return Blend.fitted(opinions.about(used), truth, self._row_weights[used], self.shares)

    def judged(self, opinions: Opinions) -> tuple[Floats, Bools]:
        """The blend's confidence in each held-out row, and whether it is right."""
        folds = self.trials[:-1]
        # Weights come from the other folds. A lone fold is too large for them to overfit it.
        blends = [self.blend(opinions, fold if len(folds) > 1 else NEVER) for fold in folds]
        found = self.gathered(
            [one(opinions.answers[:, self.of_row == n]) for n, one in enumerate(blends)]
        )
        is_right, is_held = found.argmax(axis=1) == self.labelled.labels, self.of_row != NEVER
        return found.max(axis=1)[is_held], is_right[is_held]
