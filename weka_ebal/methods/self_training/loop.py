"""The self-training loop: adopt what a rule selects, until the rule stops or U is empty."""

from abc import abstractmethod
from collections.abc import Iterator

from weka_ebal.bridge.learners.model import Trained
from weka_ebal.methods.base import Method
from weka_ebal.methods.state import Batch, Outcome, State, Stop

MOST_EMPTY_BATCHES = 100  # In a row. A rule that yields more would never end.


class SelfTrainingMethod(Method):
    """A method that moves rows from U to L, and ends with the main classifier on the final L.

    A subclass sets `name`, declares its options as for `Method`, and implements `select`.

    Examples
    --------
    >>> import numpy as np
    >>> from weka_ebal import Batch, MethodClassifier, SelfTrainingMethod
    >>> class Surest(SelfTrainingMethod):
    ...     name = "surest"
    ...     def select(self, state):
    ...         while True:
    ...             answers = state.main_model().probabilities(state.unlabelled)
    ...             best = np.argsort(-answers.max(axis=1))[:1]
    ...             yield Batch(best, answers[best].argmax(axis=1))
    >>> X, y = [[0], [1], [2], [8], [9], [7]], ["low", "low", None, "high", "high", None]
    >>> MethodClassifier(Surest()).fit(X, y).labeled_iter_.tolist()
    [0, 0, 1, 0, 0, 2]
    """

    @abstractmethod
    def select(self, state: State) -> Iterator[Batch | Stop]:
        """Yield each iteration's rows. They are in L when the generator resumes.

        It is not resumed once U is empty. To stop earlier, return, or yield the reason.
        """

    def label(self, state: State) -> Outcome[Trained]:
        """Run the loop."""
        return state.outcome(self._adopt_until_stopped(state))

    def _adopt_until_stopped(self, state: State) -> Stop:
        steps, empty = self.select(state), 0
        while len(state.unlabelled):
            step = next(steps, Stop.NO_CHANGE)
            if isinstance(step, Stop):
                return step
            empty = 0 if len(step.positions) else empty + 1
            if empty > MOST_EMPTY_BATCHES:
                return Stop.NO_CHANGE
            state.adopt(step)
        return Stop.ALL_LABELLED
