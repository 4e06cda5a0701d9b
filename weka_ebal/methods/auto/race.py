"""With many labels, a fold or two show which learners the model can do without."""

import numpy as np

from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.auto.weights import Blend, Opinions
from weka_ebal.table import Floats, Ints

FEWEST_LABELS = 1000
JUDGING_ROWS = 600
# What a learner must save of the mean log-loss, for each unit of its cost of answering.
PRICE = 0.001


def first_trials(folds: Folds) -> range:
    """Those after which the field is thinned. None, if the labels are too few to tell."""
    if len(folds.labelled) <= FEWEST_LABELS:
        return range(0)
    sizes = np.cumsum([np.count_nonzero(folds.of_row == trial) for trial in folds.trials[:-1]])
    return range(min(len(sizes), 1 + int(np.searchsorted(sizes, JUDGING_ROWS))))


def survivors(opinions: Opinions, costs: Floats, folds: Folds, trials: range) -> Ints:
    """Each learner goes, the dearest first, unless the rest do worse without it than it costs."""
    is_judged = np.isin(folds.of_row, trials)
    opinions, truth = opinions.about(is_judged), folds.labelled.labels[is_judged]
    weights = folds.row_weights[is_judged]

    def fitted(kept: Ints) -> tuple[float, Floats]:
        own = opinions.of(kept)
        blend = Blend.fitted(own, truth, weights, folds.shares)
        given = blend(own.answers)[np.arange(len(truth)), truth]
        return -float(np.average(np.log(given + 1e-12), weights=weights)), blend.weights

    kept = np.arange(len(costs))
    loss, shares = fitted(kept)
    for learner in np.lexsort((shares, -costs)):
        if len(others := kept[kept != learner]):
            without = fitted(others)[0]
            if without - loss < PRICE * costs[learner]:
                kept, loss = others, without
    return kept
