"""The two controls: no self-training at all, and the textbook kind."""

import numpy as np

from weka_ebal.methods.loop import Batch, Rule, State, Stop


class Supervised(Rule):
    def select(self) -> Stop:
        return Stop.SUPERVISED


class SelfTraining(Rule):
    """Each iteration adopts the most confident tenth of the first U."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._quota = max(1, len(state.unlabelled) // 10)

    def select(self) -> Batch:
        probabilities = self.state.main_model().probabilities(self.state.unlabelled)
        self.state.note_support(probabilities)
        ranking = np.argsort(-probabilities.max(axis=1), kind="stable")
        chosen = ranking if len(ranking) < 2 * self._quota else ranking[: self._quota]
        # A tie goes to the last class, as it did in the published runs.
        last_class = probabilities.shape[1] - 1
        return Batch(chosen, last_class - probabilities[chosen, ::-1].argmax(axis=1))
