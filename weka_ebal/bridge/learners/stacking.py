"""Trained classifiers and their weights as one Weka `Stacking`.

Its meta classifier gives class c the score `bias[c] + sum(weight[m] * evidence(p[m, c]))` over the
members m, and returns the softmax. `NaiveBayesMultinomial` computes just that when it has learned
from one made-up row per class.
"""

from collections.abc import Sequence

import numpy as np

from weka_ebal.bridge.learners.capabilities import Capabilities, capabilities_of
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Mapper, Model
from weka_ebal.bridge.learners.rows import Subset, WekaRows
from weka_ebal.bridge.runtime.jvm import JavaObject, class_name, java_errors
from weka_ebal.errors import LearnerError
from weka_ebal.table import Attribute, Features, Floats, Schema

# A probability of 0 counts as 1 in this many, so that no member has a veto.
_DOUBT = 50
_STACKING = "weka.classifiers.meta.Stacking"
_FILTERS = "weka.filters.unsupervised.attribute"
_META = (
    'weka.classifiers.meta.FilteredClassifier -F "weka.filters.MultiFilter'
    f' -F {_FILTERS}.ReplaceMissingValues -F \\"{_FILTERS}.Normalize -S {_DOUBT}\\"'
    f' -F \\"{_FILTERS}.NumericTransform -R first-last -C java.lang.Math -M log1p\\""'
    " -W weka.classifiers.bayes.NaiveBayesMultinomial"
)
_ANSWERS_AT_ONCE = 4_000_000


def evidence(probabilities: Floats) -> Floats:
    return np.log1p(_DOUBT * np.nan_to_num(probabilities))


class Stack(Model):
    """Answers as its `Stacking` does, but can ask the members side by side."""

    def __init__(self, stacking: JavaObject, members: Sequence[Model]) -> None:
        super().__init__(stacking, Capabilities())
        self._members = members
        self._meta = Model(stacking.getMetaClassifier(), Capabilities())

    def probabilities(self, rows: Subset, mapper: Mapper = map) -> Floats:
        classes = len(rows.schema.classes)
        size = max(1, _ANSWERS_AT_ONCE // (classes * len(self._members)))
        answers = np.empty((len(rows), classes))
        for start in range(0, len(rows), size):
            answers[start : start + size] = self._combined(rows[start : start + size], mapper)
        return answers

    def _combined(self, rows: Subset, mapper: Mapper) -> Floats:
        opinions = list(mapper(lambda member: member.probabilities(rows), self._members))
        return self._meta.probabilities(_made_up(np.hstack(opinions), rows.schema.target))


def model_of(classifier: JavaObject) -> Model:
    """A trained classifier, such as one read from a file."""
    if class_name(classifier) != _STACKING:
        return Model(classifier, capabilities_of(classifier))
    return Stack(classifier, [model_of(member) for member in classifier.getClassifiers()])


def stacked(members: Sequence[Model], weights: Floats, bias: Floats, rows: Subset) -> Stack:
    target, classes = rows.schema.target, len(bias)
    with java_errors(LearnerError, "Weka cannot combine the pool"):
        # Training on two rows is the public way to give Stacking its headers.
        stacking = learner(f"{_STACKING} -X 2").untrained()
        stacking.setClassifiers(
            [learner("weka.classifiers.rules.ZeroR").untrained() for _ in members]
        )
        stacking.buildClassifier(rows[np.zeros(2, dtype=np.intp)].instances())
        stacking.setClassifiers([member.classifier for member in members])

        meta = learner(_META).untrained()
        extremes = np.outer([0.0, 1.0], np.ones(len(members) * classes))
        meta.buildClassifier(_made_up(extremes, target, np.ones(2)).instances())
        # Naive Bayes adds 1 to every count, of rows and of words.
        row_counts = 2 * np.exp(bias - bias.min()) - 1
        word_counts = np.kron(np.expm1(weights), np.eye(classes))
        lessons = _made_up(word_counts / row_counts[:, np.newaxis], target, row_counts)
        meta.getClassifier().buildClassifier(lessons.instances())
        stacking.setMetaClassifier(meta)
    return Stack(stacking, members)


def _made_up(values: Floats, target: Attribute, weights: Floats | None = None) -> Subset:
    """Rows for the meta classifier. With weights, row n is of class n."""
    names = (f"{target.name} {column}" for column in range(values.shape[1]))
    schema, indices = Schema(tuple(map(Attribute, names)), target), np.arange(len(values))
    if weights is None:
        return WekaRows(Features.unweighted(schema, values)).subset(indices)
    return WekaRows(Features(schema, values, weights)).subset(indices, indices)
