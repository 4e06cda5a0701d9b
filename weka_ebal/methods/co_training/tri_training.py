"""Tri-training (Zhou and Li, 2005): two classifiers that agree teach the third."""

import math
from typing import Any

import numpy as np

from weka_ebal.bridge.learners.model import Trained
from weka_ebal.methods.base import Method
from weka_ebal.methods.co_training.team import MAX_ROUNDS, Member, answers_of, bootstrap, voted
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import Outcome, State, Stop


def rows_to_adopt(offered: int, error: float, last_rows: int, last_error: float) -> int:
    """As many as keep the expected number of wrong labels below that of the last round."""
    if error >= last_error:
        return 0
    least = error / (last_error - error)
    last_rows = last_rows or math.floor(least + 1)
    if offered <= last_rows:
        return 0
    if error * offered < last_error * last_rows:
        return offered
    return math.ceil(last_error * last_rows / error - 1) if last_rows > least else 0


@register
class TriTraining(Method):
    name = "tri-training"

    def label(self, state: State) -> Outcome[Trained]:
        random, labelled = np.random.RandomState(self.seed % 2**32), state.labelled
        samples = (labelled[bootstrap(len(labelled), random)] for _ in range(3))
        members = [Member(state, state.pool.main, sample) for sample in samples]
        last = [(0, 0.5)] * 3
        for _ in range(MAX_ROUNDS):
            own, others = (answers.argmax(axis=2) for answers in answers_of(members))
            before = members.copy()
            for pupil, (first, second) in enumerate([(1, 2), (0, 2), (0, 1)]):
                agreed = own[first] == own[second]
                error = (
                    np.mean(own[first, agreed] != labelled.labels[agreed]) if agreed.any() else 1
                )
                offered = np.flatnonzero(others[first] == others[second])
                if count := rows_to_adopt(len(offered), float(error), *last[pupil]):
                    chosen = np.sort(random.permutation(offered)[:count])
                    lesson = labelled.extended(
                        state.unlabelled.indices[chosen], others[first, chosen]
                    )
                    members[pupil], last[pupil] = (
                        Member(state, state.pool.main, lesson),
                        (count, float(error)),
                    )
            if members == before:
                return voted(state, members, Stop.NO_CHANGE)
        return voted(state, members, Stop.MAX_ITER)

    def settings(self) -> dict[str, Any]:
        return {"seed": self.seed}
