"""The pool's vote on U, asking no member about a row whose outcome is already certain."""

import threading
import time
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weka_ebal.bridge.learners.capabilities import Memory
from weka_ebal.bridge.learners.decision_tables import trained_together
from weka_ebal.bridge.learners.learner import Learner, learner
from weka_ebal.bridge.learners.model import Model
from weka_ebal.errors import LearnerError
from weka_ebal.methods.state import State
from weka_ebal.table import UNLABELLED, Bools, Ints

# The order of the first iteration; later ones go by measured time.
_USUAL_ORDER = ("J48", "NaiveBayes", "IBk", "DecisionTable")


@dataclass(eq=False)
class Voter:
    """Members that are trained together, with their seats: one, or all plain decision tables."""

    seats: Counter[Learner]
    seconds_per_row: float
    was_needed: bool = False


def voters_of(state: State) -> list[Voter]:
    usual = {name: rank * 1e-9 for rank, name in enumerate(_USUAL_ORDER)}
    is_unweighted = bool((state.labelled.rows.features.weights == 1).all())
    voters: dict[str | int | None, Voter] = {}
    distinct: dict[str, Learner] = {}
    for seat, member in enumerate(map(learner, state.pool.members)):
        is_shared_table = is_unweighted and member.capabilities.search_patience
        key = seat if state.plain else None if is_shared_table else member.command
        voter = voters.setdefault(key, Voter(Counter(), usual.get(member.name, 1e-8)))
        voter.seats[distinct.setdefault(member.command, member)] += 1
    return list(voters.values())


class Voting:
    """One iteration's vote. The order of voters decides its speed and never its outcome."""

    def __init__(self, state: State, voters: list[Voter], *, count_all: bool) -> None:
        self._state = state
        # A helper may outlast this iteration, so it must not look these up in the state.
        self._labelled, self._unlabelled = state.labelled, state.unlabelled
        self._count_all = count_all or state.plain
        self._waiting = sorted(voters, key=lambda voter: voter.seconds_per_row)
        self._likely = {voter for voter in voters if voter.was_needed}
        self._seats_left = sum(voter.seats.total() for voter in voters)
        self._open: Bools = np.ones(len(self._unlabelled), dtype=bool)
        self._failure: BaseException | None = None
        self._changed = threading.Condition()
        self._votes = np.zeros((len(self._open), len(self._labelled.schema.classes)), dtype=np.intp)
        # Sharing the main classifier is safe only if being asked leaves it unchanged.
        main = learner(state.pool.main)
        is_shared = main.capabilities.memory is Memory.NOTHING and not state.plain
        self._main_voter = next(
            (v for v in voters if is_shared and [one.command for one in v.seats] == [main.command]),
            None,
        )
        self._main = state.main_model() if self._main_voter else None
        for voter in voters:
            voter.was_needed = False

    def run(self) -> Ints:
        """Votes per row and class: enough to decide each row, or all of them on request."""
        with self._state.workers.helped_by(lambda: self._collect(helping=True)):
            self._collect(helping=False)
        with self._changed:
            self._changed.wait_for(self._is_over)
            if self._failure:
                raise self._failure
            return self._votes

    def _is_over(self) -> bool:
        return self._failure is not None or not self._open.any()

    def _collect(self, *, helping: bool) -> None:
        try:
            while voter := self._next_voter(helping):
                started = time.perf_counter()
                answers = self._ask(voter)
                voter.seconds_per_row = (time.perf_counter() - started) / len(self._labelled)
                for seats, positions, classes in answers:
                    self._count(voter, seats, positions, classes)
        except BaseException as error:
            with self._changed:
                self._failure = self._failure or (None if self._is_over() else error)
                self._changed.notify_all()

    def _next_voter(self, helping: bool) -> Voter | None:
        with self._changed:
            if self._is_over() or not self._waiting:
                return None
            # A helper starts the slowest voter that will probably be needed, so none ends late.
            likely = [voter for voter in self._waiting if voter in self._likely]
            voter = likely[-1] if helping and likely else self._waiting[0]
            self._waiting.remove(voter)
            return voter

    def _ask(self, voter: Voter) -> list[tuple[int, Ints, Ints]]:
        """For each distinct model: its seats, the rows that it was shown, and its classes."""
        abstentions, nothing = self._state.abstentions, np.empty(0, dtype=np.intp)
        try:
            models = dict(zip(voter.seats, self._models_of(voter), strict=True))
        except LearnerError as error:
            abstentions |= {member.command: str(error) for member in voter.seats}
            return [(voter.seats.total(), nothing, nothing)]
        answers = []
        for model in dict.fromkeys(models.values()):
            members = [member for member in models if models[member] is model]
            positions = self._rows_to_show(model.capabilities.memory)
            classes = model.classes_in_order(self._unlabelled[positions], plain=self._state.plain)
            for member in members if (classes == UNLABELLED).any() else ():
                abstentions.setdefault(
                    member.command, f"{member.name} had no answer for some rows."
                )
            answers.append((sum(voter.seats[member] for member in members), positions, classes))
        return answers

    def _models_of(self, voter: Voter) -> list[Model]:
        if self._main and voter is self._main_voter:
            return [self._main]
        if len(voter.seats) > 1:
            return trained_together(list(voter.seats), self._labelled)
        return [self._state.train(member.command, self._labelled) for member in voter.seats]

    def _rows_to_show(self, memory: Memory) -> Ints:
        """The open rows, and before them those that the model would have learned from."""
        is_open = self._open
        if memory is Memory.NOTHING or not is_open.any():
            return np.flatnonzero(is_open)
        up_to_last = np.flatnonzero(is_open)[-1] + 1
        if memory is Memory.RANGES:
            return np.flatnonzero((is_open | self._widens_a_range)[:up_to_last])
        return np.arange(up_to_last)

    @cached_property
    def _widens_a_range(self) -> Bools:
        numeric = self._labelled.schema.is_numeric
        known, rows = self._labelled.values[:, numeric], self._unlabelled.values[:, numeric]
        widens = np.zeros(len(rows), dtype=bool)
        for sign in (1, -1):
            start = np.fmax.reduce(sign * known, axis=0, initial=-np.inf)
            bounds = np.fmax.accumulate(np.vstack([start, sign * rows]))
            widens |= (bounds[1:] > bounds[:-1]).any(axis=1)
        return widens

    def _count(self, voter: Voter, seats: int, positions: Ints, classes: Ints) -> None:
        with self._changed:
            if self._is_over():
                return
            voter.was_needed = True
            counted = (classes != UNLABELLED) & self._open[positions]
            self._votes[positions[counted], classes[counted]] += seats
            self._seats_left -= seats
            self._open = self._open & self._undecided()
            self._changed.notify_all()

    def _undecided(self) -> Bools:
        left, needed = self._seats_left, self._state.pool.votes_needed
        if self._count_all or not left:
            return np.full(len(self._open), left > 0)
        runner_up, leader = np.sort(self._votes, axis=1)[:, -2:].T
        has_won = (leader >= needed) & (leader > runner_up + left)
        undecided: Bools = ~has_won & (leader + left >= needed)
        return undecided
