"""Which columns a model's answers depend on."""

from dataclasses import replace

import numpy as np

from weka_ebal.bridge.learners.model import Trained
from weka_ebal.methods.transduction import predict_probabilities
from weka_ebal.table import Features, Ints
from weka_ebal.trust.similarity import Geometry, relevance

MOST_COLUMNS = 30
ROWS = 150
TEXT = None


def importances(
    model: Trained, features: Features, labels: Ints, jobs: int | None
) -> dict[str | None, float]:
    """How much probability moves to other classes when a column is shuffled, largest first.

    Of many columns, those are tried that go most with the labels. All text counts as one, TEXT.
    """
    random, schema, geometry = np.random.RandomState(0), features.schema, Geometry.of(features)
    sample = random.permutation(len(features))[:2000]
    scores = np.zeros(len(schema.features))
    np.maximum.at(scores, geometry.columns, relevance(geometry.points(sample), labels[sample]))
    ranked = [n for n in np.argsort(-scores, kind="stable") if not schema.is_text[n]][:MOST_COLUMNS]
    groups: dict[str | None, Ints] = {schema.features[n].name: np.array([n]) for n in ranked}
    if schema.is_text.any():
        groups[TEXT] = np.flatnonzero(schema.is_text)

    rows = sample[:ROWS]
    others = np.roll(rows, 1)
    values = np.tile(features.values[rows], (len(groups) + 1, 1, 1))
    for block, columns in zip(values[1:], groups.values(), strict=True):
        block[:, columns] = features.values[np.ix_(others, columns)]
    texts = np.concatenate([rows, *(others if name is TEXT else rows for name in groups)])
    views = {name: matrix[texts] for name, matrix in features.views.items()}
    shuffled = replace(
        features, values=np.vstack(list(values)), weights=np.ones(len(texts)), views=views
    )
    answers = predict_probabilities(model, shuffled, jobs).reshape(len(values), len(rows), -1)
    moved = np.abs(answers[1:] - answers[0]).sum(axis=2).mean(axis=1) / 2
    return dict(sorted(zip(groups, moved.tolist(), strict=True), key=lambda pair: -pair[1]))
