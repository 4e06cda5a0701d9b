"""EbAL: adopt the rows on which enough of the pool agrees."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

from weka_ebal.methods.registry import register
from weka_ebal.methods.self_training.loop import SelfTrainingMethod
from weka_ebal.methods.self_training.voting import Voting, voters_of
from weka_ebal.methods.state import Batch, State
from weka_ebal.table import UNLABELLED, Ints


class Ebal(SelfTrainingMethod):
    """
    Parameters
    ----------
    agreement
        The share of the pool that must agree, in place of the pool's own.
    count_all_votes
        Have every member vote on every row, so that the outcome holds the vote shares.
    """

    agreement: float | None = None
    count_all_votes: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.agreement is not None:
            object.__setattr__(self, "pool", replace(self.pool, agreement=self.agreement))

    def select(self, state: State) -> Iterator[Batch]:
        voters = voters_of(state)
        while True:
            votes = Voting(state, voters, count_all=self.count_all_votes).run()
            if self.count_all_votes:
                state.note_support(votes / len(state.pool.members))
            positions = np.flatnonzero(votes.max(axis=1) >= state.pool.votes_needed)
            labels = self.labels_of(state, positions, votes[positions])
            answered = labels != UNLABELLED
            if not answered.any():
                return
            yield Batch(positions[answered], labels[answered])

    @abstractmethod
    def labels_of(self, state: State, positions: Ints, votes: Ints) -> Ints: ...

    @property
    def uses_members(self) -> bool:
        return True

    def settings(self) -> dict[str, Any]:
        return {"votes_needed": self.pool.votes_needed}

    def estimated_seconds(self, rows: int, columns: int) -> float:
        one_member = 0.005 + 8e-8 * rows**2 * (1 + rows / 10_000) + 4e-6 * rows * columns
        return one_member * len(self.pool.members)

    def with_support(self) -> Self:
        return replace(self, count_all_votes=True)


@register
class EbalV1(Ebal):
    """The pool selects a row, and the main classifier labels it."""

    name = "ebal-v1"

    def labels_of(self, state: State, positions: Ints, votes: Ints) -> Ints:
        return state.main_model().classes_in_order(state.unlabelled[positions], plain=state.plain)


@register
class EbalV2(Ebal):
    """The pool selects a row and labels it."""

    name = "ebal-v2"

    def labels_of(self, state: State, positions: Ints, votes: Ints) -> Ints:
        return np.asarray(votes.argmax(axis=1))
