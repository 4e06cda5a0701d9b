"""The two controls: no self-training at all, and the textbook kind."""

from collections.abc import Callable, Iterator
from typing import Self

import numpy as np

from weka_ebal.methods.registry import register
from weka_ebal.methods.self_training.loop import SelfTrainingMethod
from weka_ebal.methods.state import Batch, State, Stop


@register
class Supervised(SelfTrainingMethod):
    """The main classifier on the labelled rows alone."""

    name = "supervised"

    def select(self, state: State) -> Iterator[Stop]:
        yield Stop.SUPERVISED

    def estimated_seconds(self, rows: int, columns: int) -> float:
        return 0.1 * super().estimated_seconds(rows, columns)

    def with_learners(self, adapted: Callable[[str], str]) -> Self:
        return self  # It is the control, so it answers as Weka itself would.


@register
class SelfTraining(SelfTrainingMethod):
    """Each iteration adopts the most confident tenth of the first U."""

    name = "self-training"

    def select(self, state: State) -> Iterator[Batch]:
        quota = max(1, len(state.unlabelled) // 10)
        while True:
            probabilities = state.main_model().probabilities(state.unlabelled)
            state.note_support(probabilities)
            ranking = np.argsort(-probabilities.max(axis=1), kind="stable")
            chosen = ranking if len(ranking) < 2 * quota else ranking[:quota]
            # A tie goes to the last class, as it did in the published runs.
            last_class = probabilities.shape[1] - 1
            yield Batch(chosen, last_class - probabilities[chosen, ::-1].argmax(axis=1))
