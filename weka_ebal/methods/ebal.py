"""EbAL: adopt the rows on which enough of the pool agrees."""

import numpy as np

from weka_ebal.methods.ballot import Ballot, voters_of
from weka_ebal.methods.loop import Batch, Rule, State, Stop
from weka_ebal.table import UNLABELLED, Ints


class EbalV2(Rule):
    """The pool selects a row and labels it."""

    def __init__(self, state: State, *, count_all: bool = False) -> None:
        super().__init__(state)
        self._voters = voters_of(state)
        self._count_all = count_all

    def select(self) -> Batch | Stop:
        votes = Ballot(self.state, self._voters, count_all=self._count_all).run()
        if self._count_all:
            self.state.note_support(votes / len(self.state.pool.members))
        positions = np.flatnonzero(votes.max(axis=1) >= self.state.pool.votes_needed)
        labels = self.label(positions, votes[positions])
        answered = labels != UNLABELLED
        if not answered.any():
            return Stop.NO_CHANGE
        return Batch(positions[answered], labels[answered])

    def label(self, positions: Ints, votes: Ints) -> Ints:
        winners: Ints = votes.argmax(axis=1)
        return winners


class EbalV1(EbalV2):
    """The pool selects a row, and the main classifier labels it."""

    def label(self, positions: Ints, votes: Ints) -> Ints:
        state = self.state
        return state.main_model().classes_in_order(state.unlabelled[positions], plain=state.plain)
