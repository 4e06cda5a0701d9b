"""Cross-validation within the labelled rows."""

import copy
import math

import numpy as np

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.data.matrix import row_keys
from weka_ebal.methods.auto.validation import HeldOut
from weka_ebal.methods.auto.weights import Blend, Opinions
from weka_ebal.table import Bools, Floats, Ints

FOLDS = 5
ENOUGH_ROWS = 2000
NEVER = -1
_MANY_DISTINCT_ROWS = 100


class Folds:
    """Orders L so that its first rows are always a stratified sample, and deals them into folds.

    Trial n learns without fold n. The last trial learns from all of L.

    Parameters
    ----------
    given
        Only so many first rows have labels that can be trusted to judge a learner.
    copies
        For each row, a number that it shares with the rows that must stay in its fold.
    distrusted
        Rows of the table that are judged, but not learned from. With this, every fold is run.
    """

    def __init__(
        self,
        labelled: Subset,
        given: int,
        random: np.random.RandomState,
        copies: Ints | None = None,
        distrusted: Ints | None = None,
    ) -> None:
        shuffled = random.permutation(len(labelled))
        by_class = shuffled[np.argsort(labelled.labels[shuffled], kind="stable")]
        labels, counts = labelled.labels[by_class], labelled.class_counts
        groups = by_class if copies is None else copies[by_class]
        _, firsts, group_of, sizes = np.unique(groups, True, True, True)
        is_first = firsts[group_of] == np.arange(len(labels))
        distinct = np.bincount(labels[is_first], minlength=len(counts))
        # Without its only row, no learner could know a class.
        can_go = (by_class < given) & (distinct[labels] > 1) & (labelled.weights[by_class] > 0)
        dealt = can_go & is_first
        folds = np.where(dealt, (np.cumsum(dealt) - 1) % FOLDS, NEVER)[firsts[group_of]]
        enough = math.ceil(ENOUGH_ROWS * FOLDS / max(1, dealt.sum()))
        needed = min(FOLDS, dealt.sum(), enough if distrusted is None else FOLDS)
        rank = np.arange(len(labels)) - (np.cumsum(counts) - counts)[labels]
        order = np.argsort(rank / counts[labels], kind="stable")

        self.labelled = labelled[by_class[order]]
        self.of_row: Ints = np.where(folds < needed, folds, NEVER)[order]
        self.trials = range(needed + 1)
        self.lone_share = float((distinct == 1).sum() / is_first.sum())
        self.is_first_copy: Bools = is_first[order]
        self._copies = sizes[group_of][order]
        self._is_trusted = ~np.isin(self.labelled.indices, [] if distrusted is None else distrusted)

    def view(self, name: str) -> "Folds":
        viewed = copy.copy(self)
        viewed.labelled = self.labelled.view(name)
        return viewed

    @property
    def shares(self) -> Floats:
        """Of the classes. One without a label stays possible in name only."""
        rows = self.labelled
        totals = np.bincount(rows.labels, self.row_weights, len(rows.class_counts))
        shares = np.where(rows.class_counts > 0, totals + 0.5, 1e-6)
        return np.asarray(shares / shares.sum())

    @property
    def row_weights(self) -> Floats:
        return self.labelled.weights / (self.labelled.weights.mean() or 1) / self._copies

    def is_training(self, trial: int) -> Bools:
        return np.asarray((self.of_row != trial) & self._is_trusted)

    def training(self, trial: int) -> Subset:
        return self.labelled[self.is_training(trial)]

    def held_out(self, trial: int) -> Subset:
        return self.labelled[self.of_row == trial].without_labels()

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
        return Blend.fitted(opinions.about(used), truth, self.row_weights[used], self.shares)

    def judged(self, opinions: Opinions, final: Blend) -> tuple[HeldOut, Bools]:
        """The blend's answer about each held-out row, and whether the row is its first copy."""
        folds = self.trials[:-1]
        # Weights come from the other folds. A lone fold is too large for them to overfit it.
        blends = [self.blend(opinions, fold if len(folds) > 1 else NEVER) for fold in folds]
        found = self.gathered(
            [one(opinions.answers[:, self.of_row == n]) for n, one in enumerate(blends)]
        )
        is_held = self.of_row != NEVER
        held_out = HeldOut(
            self.labelled.indices, self.labelled.labels, found, final(opinions.answers).max(axis=1)
        )
        return held_out[is_held], self.is_first_copy[is_held]


def copies_in(labelled: Subset, unlabelled: Subset) -> Ints | None:
    """Identical rows of L, unless rows of U have such twins in L as often.

    If they do, as in a table of a few categories, a twin in training is what a new row has too.
    """
    keys = row_keys(labelled.values)
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    if len(sizes) == len(keys):
        return None
    if not len(unlabelled):
        return groups if len(sizes) > _MANY_DISTINCT_ROWS else None
    usual = np.isin(row_keys(unlabelled[:10_000].values), keys).mean()
    by_chance = 2.5 * math.sqrt(usual * (1 - usual) * (2 / len(keys) + 1 / len(unlabelled)))
    return groups if np.mean(sizes[groups] > 1) > usual + by_chance else None
