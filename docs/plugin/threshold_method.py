from collections.abc import Iterator

import numpy as np

from weka_ebal import Batch, SelfTrainingMethod, State


class Threshold(SelfTrainingMethod):
    """Adopt every row that the main classifier is sure of, until there is none."""

    name = "threshold"
    least: float = 0.9

    def select(self, state: State) -> Iterator[Batch]:
        while True:
            answers = state.main_model().probabilities(state.unlabelled)
            sure = np.flatnonzero(answers.max(axis=1) >= self.least)
            if not len(sure):
                return
            yield Batch(sure, answers[sure].argmax(axis=1))
