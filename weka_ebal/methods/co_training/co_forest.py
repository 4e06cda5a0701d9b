"""Co-Forest (Li and Zhou, 2007): each tree of a random forest is taught by all the others."""

from typing import Any

import numpy as np

from weka_ebal.bridge.learners.adapters import with_seed
from weka_ebal.bridge.learners.model import Trained
from weka_ebal.errors import InputError
from weka_ebal.methods.base import Method
from weka_ebal.methods.co_training.team import MAX_ROUNDS, Member, answers_of, bootstrap, voted
from weka_ebal.methods.registry import register
from weka_ebal.methods.state import Outcome, State, Stop
from weka_ebal.table import Bools, Floats, Ints


@register
class CoForest(Method):
    """`threshold` is the confidence that the other trees must have in a row."""

    name = "co-forest"
    default_pool = "co-forest"

    trees: int = 6
    threshold: float = 0.75

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.trees, int | np.integer) and 2 <= self.trees <= 1000):
            raise InputError("Co-Forest needs from 2 to 1,000 trees.")
        if not (isinstance(self.threshold, int | float) and 0 <= self.threshold < 1):
            raise InputError("Co-Forest's threshold is a share from 0 to below 1.")

    def label(self, state: State) -> Outcome[Trained]:
        random, labelled, blanks = (
            np.random.RandomState(self.seed % 2**32),
            state.labelled,
            state.unlabelled,
        )
        bags = [bootstrap(len(labelled), random) for _ in range(self.trees)]
        is_unseen = np.array([np.bincount(bag, minlength=len(labelled)) == 0 for bag in bags])
        seeded = (with_seed(state.pool.main, random.randint(2**31 - 1)) for _ in bags)
        members = [Member(state, one, labelled[bag]) for one, bag in zip(seeded, bags, strict=True)]
        # Each tree's last error and weight of new rows. The first round has no weight to go by.
        last = [(0.5, min(len(blanks) / 10, 100))] * self.trees
        for _ in range(MAX_ROUNDS):
            own, others = answers_of(members)
            before = members.copy()
            for tree, (last_error, last_weight) in enumerate(last):
                is_other = np.arange(self.trees) != tree
                error = _out_of_bag_error(own[is_other], is_unseen[is_other], labelled.labels)
                if error >= last_error:
                    continue
                # The expected weight of wrong labels must fall from round to round.
                allowed = last_error * last_weight / error if error else np.inf
                support = others[is_other].mean(axis=0)
                drawn = random.permutation(len(blanks))[
                    : int(min(len(blanks), np.ceil(allowed) - 1))
                ]
                chosen = np.sort(drawn[support[drawn].max(axis=1) > self.threshold])
                if len(chosen):
                    confidence, bag = support[chosen].max(axis=1), labelled[bags[tree]]
                    lesson = bag.extended(blanks.indices[chosen], support[chosen].argmax(axis=1))
                    weights = lesson.weights * np.append(np.ones(len(bag)), confidence)
                    members[tree] = Member(state, members[tree].command, lesson.weighted(weights))
                    last[tree] = error, float(confidence.sum())
            if members == before:
                return voted(state, members, Stop.NO_CHANGE)
        return voted(state, members, Stop.MAX_ITER)

    def settings(self) -> dict[str, Any]:
        return {"seed": self.seed, "trees": int(self.trees), "threshold": self.threshold}


def _out_of_bag_error(answers: Floats, is_unseen: Bools, labels: Ints) -> float:
    is_judged = is_unseen.any(axis=0)
    guesses = np.einsum("mrc,mr->rc", answers, is_unseen).argmax(axis=1)
    return float(np.mean((guesses != labels)[is_judged])) if is_judged.any() else 1
