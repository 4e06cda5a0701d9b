"""Trained classifiers with their weights, and the same as one Weka `Stacking`.

Class c gets the score `bias[c] + sum(weight[m] * evidence(p[m, c]))` over the members m, and the
answer is the softmax. For plain Weka, `NaiveBayesMultinomial` computes just that as the meta
classifier, when it has learned from one made-up row per class.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from weka_ebal.bridge.learners.capabilities import Capabilities
from weka_ebal.bridge.learners.learner import command_line_of, learner
from weka_ebal.bridge.learners.model import Mapper, Model, Trained
from weka_ebal.bridge.learners.rows import COLUMNS, Subset, WekaRows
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
_LEAST_BIAS = -300  # The meta classifier holds its exponential.
_DECIMALS = 8  # Few enough to be read back exactly from the meta classifier.


def evidence(probabilities: Floats) -> Floats:
    return np.log1p(_DOUBT * np.nan_to_num(probabilities))


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def combined(answers: Sequence[Floats] | Floats, weights: Floats, bias: Floats) -> Floats:
    terms = (weight * evidence(one) for weight, one in zip(weights, answers, strict=True))
    return np.exp(log_softmax(bias + sum(terms)))


@dataclass(frozen=True)
class Viewpoint:
    """Which features a member sees, and how its answers are put on the others' scale.

    Parameters
    ----------
    power, shares
        With shares, each probability is raised to the power and multiplied by its class's share.
    """

    view: str = COLUMNS
    power: float = 1
    shares: Sequence[float] | None = None

    def adjusted(self, answers: Floats) -> Floats:
        if self.shares is None:
            return answers
        logs = self.power * np.log(np.nan_to_num(answers) + 1e-300) + np.log(self.shares)
        return np.exp(log_softmax(logs))


class Stack:
    def __init__(
        self,
        members: Sequence[Trained],
        weights: Floats,
        bias: Floats,
        schema: Schema,
        viewpoints: Sequence[Viewpoint] = (),
    ) -> None:
        self.members, self._schema = members, schema
        self.viewpoints = viewpoints or [Viewpoint()] * len(members)
        self._weights, self._bias = (
            weights.round(_DECIMALS),
            (bias - bias.max()).clip(_LEAST_BIAS).round(_DECIMALS),
        )

    @classmethod
    def restored(
        cls,
        stacking: JavaObject,
        members: Sequence[Trained],
        schema: Schema,
        viewpoints: Sequence[Viewpoint],
    ) -> Self:
        """The meta classifier's log-odds are linear, so a row for each member shows its weight."""
        meta = Model(stacking.getMetaClassifier(), Capabilities())
        probes = np.kron(np.eye(len(members) + 1)[:, 1:], np.eye(len(schema.classes))[0])
        logs = np.log(meta.probabilities(_made_up(probes, schema.target)))
        odds = logs[:, 0] - logs[:, 1]
        stack = cls(
            members, (odds[1:] - odds[0]) / evidence(np.ones(1)), logs[0], schema, viewpoints
        )
        stack.classifier = stacking
        return stack

    def probabilities(self, rows: Subset, mapper: Mapper = map) -> Floats:
        size = max(1, _ANSWERS_AT_ONCE // (len(self._bias) * len(self.members)))
        answers = np.empty((len(rows), len(self._bias)))
        for start in range(0, len(rows), size):
            opinions = self.opinions(rows[start : start + size], mapper)
            answers[start : start + size] = combined(opinions, self._weights, self._bias)
        return answers

    def opinions(self, rows: Subset, mapper: Mapper = map) -> list[Floats]:
        def ask(number: int) -> Floats:
            viewpoint = self.viewpoints[number]
            return viewpoint.adjusted(
                self.members[number].probabilities(rows.view(viewpoint.view), mapper)
            )

        return list(mapper(ask, range(len(self.members))))

    @cached_property
    def classifier(self) -> JavaObject:
        """Without text, it answers in plain Weka as this does."""
        target, bias, classes = self._schema.target, self._bias, len(self._bias)
        zeros, first = np.zeros((1, len(self._schema.features))), np.zeros(2, dtype=np.intp)
        with java_errors(LearnerError, "Weka cannot combine the pool"):
            # Training on two rows is the public way to give Stacking its headers.
            stacking = learner(f"{_STACKING} -X 2").untrained()
            stacking.setClassifiers(
                [learner("weka.classifiers.rules.ZeroR").untrained() for _ in self.members]
            )
            two = WekaRows(Features.unweighted(self._schema, zeros)).subset(first, first)
            stacking.buildClassifier(two.instances())
            stacking.setClassifiers([member.classifier for member in self.members])

            meta = learner(_META).untrained()
            extremes = np.outer([0.0, 1.0], np.ones(len(self.members) * classes))
            meta.buildClassifier(_made_up(extremes, target, np.ones(2)).instances())
            # Naive Bayes adds 1 to every count, of rows and of words.
            row_counts = 2 * np.exp(bias - bias.min()) - 1
            word_counts = np.kron(np.expm1(self._weights), np.eye(classes))
            lessons = _made_up(word_counts / row_counts[:, np.newaxis], target, row_counts)
            meta.getClassifier().buildClassifier(lessons.instances())
            stacking.setMetaClassifier(meta)
        return stacking


def is_a_stack(classifier: JavaObject) -> bool:
    if class_name(classifier) != _STACKING:
        return False
    return _unseeded(command_line_of(classifier.getMetaClassifier())) == _unseeded(
        learner(_META).command
    )


def _unseeded(command: str) -> str:
    """Weka's FilteredClassifier changes seeds as it trains."""
    return "".join(character for character in command if character not in "-0123456789")


def _made_up(values: Floats, target: Attribute, weights: Floats | None = None) -> Subset:
    """Rows for the meta classifier. With weights, row n is of class n."""
    names = (f"{target.name} {column}" for column in range(values.shape[1]))
    schema, indices = Schema(tuple(map(Attribute, names)), target), np.arange(len(values))
    if weights is None:
        return WekaRows(Features.unweighted(schema, values)).subset(indices)
    return WekaRows(Features(schema, values, weights)).subset(indices, indices)
