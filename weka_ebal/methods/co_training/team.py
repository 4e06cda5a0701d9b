"""What the methods with several learners share."""

from collections.abc import Sequence

import numpy as np

from weka_ebal.bridge.learners.capabilities import Memory
from weka_ebal.bridge.learners.committee import Committee
from weka_ebal.bridge.learners.model import Model, Trained
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.methods.state import Iteration, Outcome, State, Stop
from weka_ebal.table import Floats, Ints

MAX_ROUNDS = 100


class Member:
    """A learner with its rows. It is trained, and asked about L and U, at most once."""

    model: Model
    on_labelled: Floats
    on_unlabelled: Floats

    def __init__(self, state: State, command: str, lesson: Subset) -> None:
        self.state, self.command, self.lesson = state, command, lesson
        self._is_ready = False

    def prepare(self) -> None:
        if not self._is_ready:
            self.model, self._is_ready = self.state.train(self.command, self.lesson), True
            self.on_labelled, self.on_unlabelled = (
                np.nan_to_num(self.model.distributions_in_order(rows.without_labels()))
                for rows in (self.state.labelled, self.state.unlabelled)
            )

    def final_model(self) -> Model:
        """A learner that remembers what it was asked about starts afresh."""
        if self._is_ready and self.model.capabilities.memory is Memory.NOTHING:
            return self.model
        return self.state.train(self.command, self.lesson)


def answers_of(members: Sequence[Member]) -> tuple[Floats, Floats]:
    """By member, row and class: about L, and about U."""
    members[0].state.workers.map(Member.prepare, members)
    own, others = [one.on_labelled for one in members], [one.on_unlabelled for one in members]
    return np.array(own), np.array(others)


def bootstrap(rows: int, random: np.random.RandomState) -> Ints:
    return random.randint(rows, size=rows)


def voted(
    state: State, members: Sequence[Member], stop: Stop, weights: Sequence[float] = ()
) -> Outcome[Trained]:
    """Its history is the rows of U that any member ended with, as the first labels them."""
    rows = np.concatenate([one.lesson.indices for one in members])
    labels = np.concatenate([one.lesson.labels for one in members])
    first = np.unique(rows, return_index=True)[1]
    first = first[np.isin(rows[first], state.unlabelled.indices)]
    state.support.fill(np.nan)  # What an earlier step noted no longer holds.
    return Outcome(
        Committee(
            [one.final_model() for one in members], len(state.labelled.schema.classes), weights
        ),
        state.history + [Iteration(rows[first], labels[first])] * bool(len(first)),
        stop,
        dict(state.abstentions),
        state.support,
        is_model_final=True,
    )
