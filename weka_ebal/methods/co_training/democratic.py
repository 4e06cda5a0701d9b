"""Democratic co-learning (Zhou and Goldman, 2004): a confident majority teaches the minority."""

import math

import numpy as np

from weka_ebal.bridge.learners.model import Trained
from weka_ebal.methods.base import Method
from weka_ebal.methods.co_training.team import MAX_ROUNDS, Member, answers_of, voted
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import Outcome, State, Stop
from weka_ebal.table import Bools, Floats

_Z_95 = 1.96


@register
class Democratic(Method):
    """Its learners are the pool's members."""

    name = "democratic"
    default_pool = "democratic"
    has_main = False

    def label(self, state: State) -> Outcome[Trained]:
        members = [Member(state, command, state.labelled) for command in state.pool.members]
        mistakes, stop = [0.0] * len(members), Stop.MAX_ITER  # As estimated for each one's rows.
        for _ in range(MAX_ROUNDS):
            own, others = answers_of(members)
            classes, before = others.argmax(axis=2), members.copy()
            casts = classes[..., np.newaxis] == np.arange(others.shape[2])
            majority = casts.sum(axis=0).argmax(axis=1)
            confidence = np.einsum("m,mrc->rc", _weights(state, own), casts)
            in_majority = confidence[np.arange(len(majority)), majority]
            is_clear = (confidence >= in_majority[:, np.newaxis]).sum(axis=1) == 1
            noise = 1 - float(np.mean([_interval(_fit_to_lesson(one))[0] for one in members]))
            for n, member in enumerate(before):
                is_new = ~np.isin(state.unlabelled.indices, member.lesson.indices)
                offered = np.flatnonzero(is_clear & is_new & (classes[n] != majority))
                lesson = member.lesson.extended(
                    state.unlabelled.indices[offered], majority[offered]
                )
                more = mistakes[n] + noise * len(offered)
                if _worth(len(lesson), more) > _worth(len(member.lesson), mistakes[n]):
                    members[n], mistakes[n] = Member(state, member.command, lesson), more
            if members == before:
                stop = Stop.NO_CHANGE
                break
        weights = _weights(state, answers_of(members)[0])
        kept = np.flatnonzero(weights > 0.5) if weights.max() > 0.5 else np.arange(len(members))
        return voted(state, [members[n] for n in kept], stop, weights[kept].clip(1e-6).tolist())

    @property
    def uses_members(self) -> bool:
        return True

    def estimated_seconds(self, rows: int, columns: int) -> float:
        # Its nearest-neighbour learner compares every row with every row it was taught.
        return super().estimated_seconds(rows, columns) + 4e-8 * rows**2 * columns


def _weights(state: State, answers: Floats) -> Floats:
    """The middle of each learner's interval of accuracy on the given labels."""
    return np.array(
        [np.mean(_interval(one == state.labelled.labels)) for one in answers.argmax(axis=2)]
    )


def _fit_to_lesson(member: Member) -> Bools:
    state, lesson = member.state, member.lesson
    answers = np.zeros(len(lesson.rows.features), dtype=np.intp)
    answers[state.labelled.indices] = member.on_labelled.argmax(axis=1)
    answers[state.unlabelled.indices] = member.on_unlabelled.argmax(axis=1)
    return np.asarray(answers[lesson.indices] == lesson.labels)


def _interval(is_right: Bools) -> tuple[float, float]:
    share = float(is_right.mean())
    reach = _Z_95 * math.sqrt(share * (1 - share) / len(is_right))
    return max(0, share - reach), min(1, share + reach)


def _worth(rows: int, mistakes: float) -> float:
    """Angluin and Laird's: the number of clean rows that these noisy ones are as good as."""
    return rows * max(0, 1 - 2 * mistakes / rows) ** 2
