"""The rows of U that the weighted pool and their own neighbours agree on."""

import numpy as np

from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.methods.auto.cross_fit import CrossFitted, opinions_of
from weka_ebal.methods.auto.features import Neighbourhood
from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.state import Iteration
from weka_ebal.table import Bools, Floats, Ints

ADOPTED_SHARE = 0.9


class PseudoLabeller:
    """The members with at least the average weight for a seat."""

    def __init__(
        self, members: list[CrossFitted], folds: Folds, sample: Subset, narrow: Ints
    ) -> None:
        opinions = opinions_of(members)
        per_seat = folds.blend(opinions).weights / opinions.seats
        self._members = [members[n] for n in np.flatnonzero(per_seat >= 0.99 * per_seat.mean())]
        own_opinions = opinions_of(self._members)
        self._blend = folds.blend(own_opinions)
        self._folds, self._sample = folds, sample
        self._held_out = self._blend(own_opinions.answers)
        is_narrow = [one.candidate.is_narrow for one in self._members]
        prefer_narrow = np.average(is_narrow, weights=self._blend.weights) > 0.5
        self.columns = narrow if prefer_narrow else np.arange(len(sample.schema.features))
        self._neighbourhood = Neighbourhood(folds.labelled.followed_by(sample), self.columns)

    def adopted(self, trial: int) -> Iteration:
        """Without any use of the labels that this trial holds out."""
        labelled, is_known = self._folds.labelled, self._folds.is_training(trial)
        labels = np.eye(len(labelled.class_counts))[labelled.labels]
        answers = [one.models[trial].distributions_in_order(self._sample) for one in self._members]
        own = np.vstack(
            [
                np.where(is_known[:, np.newaxis], labels, self._held_out),
                self._blend(np.array(answers)),
            ]
        )
        support = self._neighbourhood.smoothed(own, np.flatnonzero(is_known))[len(labelled) :]
        is_adopted = _surest_of_each_class(support)
        return Iteration(self._sample.indices[is_adopted], support[is_adopted].argmax(axis=1))


def _surest_of_each_class(support: Floats) -> Bools:
    classes, is_sure = support.argmax(axis=1), np.zeros(len(support), dtype=bool)
    for label in np.unique(classes):
        rows = np.flatnonzero(classes == label)
        ranked = rows[np.argsort(-support[rows, label], kind="stable")]
        is_sure[ranked[: int(np.ceil(ADOPTED_SHARE * len(rows)))]] = True
    return is_sure
