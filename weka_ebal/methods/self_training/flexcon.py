"""FlexCon-C (Vale et al., 2018 and 2019): self-training with a confidence threshold that moves."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any, ClassVar

import numpy as np

from weka_ebal.bridge.learners.model import Model
from weka_ebal.errors import LearnerError
from weka_ebal.methods.registry import register
from weka_ebal.methods.self_training.loop import SelfTrainingMethod
from weka_ebal.methods.state import Batch, State, Stop
from weka_ebal.table import Bools, Floats, Ints

FIRST_THRESHOLD = 0.95
CHANGE = 0.05
MARGIN = 0.01
STRATIFIED_CHANGE = 0.2
MAX_ITERATIONS = 100


class Variant(Enum):
    """What decides when a row's class differs from the one it had in the first iteration."""

    SUM = auto()
    VOTES = auto()
    FIRST = auto()


def next_threshold(threshold: float, accuracy: float, reference: float) -> float:
    # Rounding keeps 0.95 - 0.05 at 0.9, and a gain of exactly 0.01 inclusive.
    gain = round(accuracy - reference, 12)
    change = -CHANGE if gain >= MARGIN else CHANGE if gain <= -MARGIN else 0
    moved = round(threshold + change, 12)
    return moved if change and 0 < moved <= 1 else threshold


def first_matching_rule(agrees: Bools, first: Floats, now: Floats, threshold: float) -> Ints:
    """Rules 1 to 4: the same class before another, both confident before either."""
    both, either = np.minimum(first, now) >= threshold, np.maximum(first, now) >= threshold
    rules = (agrees & both, agrees & either, ~agrees & both, ~agrees & either)
    return np.flatnonzero(next((rule for rule in rules if rule.any()), rules[-1]))


def in_proportion(candidates: Ints, labels: Ints, confidence: Floats, counts: Ints) -> Ints:
    """The most confident candidates of each class, in the proportions of `counts`."""
    counts = np.maximum(counts, 1)
    offered = np.bincount(labels[candidates], minlength=len(counts))
    scarcest = np.argmin(np.where(offered > 0, offered / counts, np.inf))
    quotas = np.maximum(1, offered[scarcest] * counts // counts[scarcest])
    ranked = candidates[np.argsort(-confidence[candidates], kind="stable")]
    kept = [ranked[labels[ranked] == label][:quota] for label, quota in enumerate(quotas)]
    return np.sort(np.concatenate(kept))


class FlexCon(SelfTrainingMethod):
    """`stratified` adopts rows in the class proportions of the given labels."""

    variant: ClassVar[Variant]

    stratified: bool = False

    def select(self, state: State) -> Iterator[Batch | Stop]:
        selection = MovingThreshold(state, self.variant, stratified=self.stratified)
        while True:
            yield selection.select()

    def settings(self) -> dict[str, Any]:
        return {"stratified": self.stratified}


@register
class FlexConC1s(FlexCon):
    name = "flexcon-c1s"
    variant = Variant.SUM


@register
class FlexConC1v(FlexCon):
    name = "flexcon-c1v"
    variant = Variant.VOTES


@register
class FlexConC2(FlexCon):
    name = "flexcon-c2"
    variant = Variant.FIRST


class MovingThreshold:
    """What FlexCon-C remembers from one iteration to the next."""

    def __init__(self, state: State, variant: Variant, *, stratified: bool = False) -> None:
        self.state = state
        self._variant, self._stratified = variant, stratified
        self._initial = state.labelled
        self._pending = state.labelled[:0]
        self._reference = self._accuracy(state.main_model())
        self._iterations = 0
        self.threshold = FIRST_THRESHOLD
        # Both have a row for each row that is still in U.
        self._first = state.main_model().probabilities(state.unlabelled)
        self._memory = np.zeros_like(self._first)

    def select(self) -> Batch | Stop:
        if self._iterations == MAX_ITERATIONS:
            return Stop.MAX_ITER
        now = self._predict()
        positions, labels = self._choose(now)
        if len(positions):
            self._review(positions, labels)
        else:
            self.threshold = float(now.max())
        self._first = np.delete(self._first, positions, axis=0)
        self._memory = np.delete(self._memory, positions, axis=0)
        return Batch(positions, labels)

    def _predict(self) -> Floats:
        self._iterations += 1
        now = self._first
        if self._iterations > 1:
            now = self.state.main_model().probabilities(self.state.unlabelled)
            gain = now.max(axis=1) if self._variant is Variant.SUM else 1
            self._memory[np.arange(len(now)), now.argmax(axis=1)] += gain
        self.state.note_support(now)
        return now

    def _choose(self, now: Floats) -> tuple[Ints, Ints]:
        classes, confidence = now.argmax(axis=1), now.max(axis=1)
        agrees = classes == self._first.argmax(axis=1)
        arbiter = self._first if self._variant is Variant.FIRST else self._memory
        labels = np.where(agrees, classes, arbiter.argmax(axis=1))
        candidates_at = partial(first_matching_rule, agrees, self._first.max(axis=1), confidence)
        threshold = self.threshold
        positions = candidates_at(threshold)
        if self._stratified:
            while set(classes) - set(labels[positions]) and threshold > confidence.min():
                threshold = max(round(threshold - STRATIFIED_CHANGE, 12), confidence.min())
                positions = candidates_at(threshold)
            positions = in_proportion(positions, labels, confidence, self._initial.class_counts)
        return positions, labels[positions]

    def _review(self, positions: Ints, labels: Ints) -> None:
        """Move the threshold by how well the new rows alone predict the given labels."""
        rows = self.state.unlabelled.indices[positions]
        self._pending = self._pending.extended(rows, labels)
        given = self._initial.class_counts
        least = max(1, given[given > 0].min() // 10)
        for evidence in (self._pending[-len(rows) :], self._pending):
            if (evidence.class_counts[given > 0] >= least).all():
                self._pending = self._pending[:0]
                with suppress(LearnerError):  # Too few rows for this learner say nothing.
                    accuracy = self._accuracy(self.state.train(self.state.pool.main, evidence))
                    self.threshold = next_threshold(self.threshold, accuracy, self._reference)
                return

    def _accuracy(self, model: Model) -> float:
        rows = self._initial
        predicted = model.probabilities(rows.rows.subset(rows.indices)).argmax(axis=1)
        return float(np.average(predicted == rows.labels, weights=rows.weights))
