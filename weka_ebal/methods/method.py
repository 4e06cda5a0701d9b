"""A method with its options: what is fitted, described in results and sent to workers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from weka_ebal.bridge.learner import learner
from weka_ebal.bridge.model import Model
from weka_ebal.bridge.rows import Subset
from weka_ebal.errors import InputError
from weka_ebal.methods.auto import Auto
from weka_ebal.methods.baselines import SelfTraining, Supervised
from weka_ebal.methods.ebal import EbalV1, EbalV2
from weka_ebal.methods.flexcon import FlexCon, Variant
from weka_ebal.methods.loop import Oracle, Outcome, Report, Rule, State, self_train, unreported
from weka_ebal.methods.names import CO_LABELLER, DEFAULT_SEED, canonical, step_and_rule
from weka_ebal.methods.pool import Pool, load_pool
from weka_ebal.methods.steps import ActiveLabelling, CoLabelling
from weka_ebal.methods.workers import Workers


@dataclass(frozen=True)
class Method:
    """
    Parameters
    ----------
    plain
        Run the plain loop, without the savings. The results are the same.
    count_all_votes
        Have every member vote on every row, so that the outcome holds EbAL's vote shares.
    stratified
        FlexCon-C's class-stratified selection.
    seed
        For `auto`, and for the step before self-training.
    clusters, budget, co_labeller
        For the step before self-training.
    """

    name: str
    pool: Pool
    seed: int = DEFAULT_SEED
    plain: bool = False
    count_all_votes: bool = False
    stratified: bool = False
    clusters: int | None = None
    budget: int | None = None
    co_labeller: str = CO_LABELLER

    def __post_init__(self) -> None:
        if any(count is not None and count < 1 for count in (self.clusters, self.budget)):
            raise InputError("The number of clusters and the budget must be at least 1.")

    @classmethod
    def named(cls, name: str, pool: str | Path | Pool | None = None, **options: Any) -> Self:
        """With the method's own pool, unless another is given."""
        name = canonical(name)
        own = "auto" if step_and_rule(name)[1] == "auto" else "paper"
        return cls(name, pool if isinstance(pool, Pool) else load_pool(pool or own), **options)

    @property
    def is_ebal(self) -> bool:
        return step_and_rule(self.name)[1].startswith("ebal")

    @property
    def is_auto(self) -> bool:
        return step_and_rule(self.name)[1] == "auto"

    def describe(self) -> dict[str, Any]:
        """All that decides the result, with each Weka option spelt out. Checks every learner."""
        step, rule = step_and_rule(self.name)
        description: dict[str, Any] = {"name": self.name, "main": learner(self.pool.main).command}
        if self.is_ebal or self.is_auto:
            description["members"] = [learner(member).command for member in self.pool.members]
        if self.is_ebal:
            description["votes_needed"] = self.pool.votes_needed
        if self.is_auto:
            description |= {
                "students": [learner(one).command for one in self.pool.learners_of_adopted],
                "relative_gamma": self.pool.relative_gamma,
                "seed": self.seed,
            }
        if rule.startswith("flexcon"):
            description["stratified"] = self.stratified
        if step:
            description |= {"seed": self.seed, "clusters": self.clusters, "budget": self.budget}
        if step == "co-labelling":
            description["co_labeller"] = learner(self.co_labeller).command
        rare = {"full_cache_rows": self.pool.full_cache_rows, "plain": self.plain}
        return description | {key: value for key, value in rare.items() if value}

    def estimated_seconds(self, rows: int, columns: int) -> float:
        """One fit on one core. The data decides the iterations, so this can be far out."""
        if self.is_auto:
            return 0.2 + 1e-3 * min(rows, 2000) + 4e-5 * rows * columns
        if self.is_ebal:
            one_member = 0.005 + 8e-8 * rows**2 * (1 + rows / 10_000) + 4e-6 * rows * columns
            return one_member * len(self.pool.members)
        return (0.02 + 4e-6 * rows * columns) * (0.1 if self.name == "supervised" else 1)

    def fit(
        self,
        labelled: Subset,
        unlabelled: Subset,
        workers: Workers,
        oracle: Oracle | None = None,
        report: Report = unreported,
    ) -> Outcome[Model]:
        state = State(labelled, unlabelled, self.pool, workers, self.plain, oracle, report)
        return self_train(state, [self._rule(name) for name in step_and_rule(self.name) if name])

    def _rule(self, name: str) -> Callable[[State], Rule]:
        step: dict[str, Any] = {"seed": self.seed, "clusters": self.clusters, "budget": self.budget}
        flexcon = partial(FlexCon, stratified=self.stratified)
        rules: dict[str, Callable[[State], Rule]] = {
            "auto": partial(Auto, seed=self.seed),
            "ebal-v1": partial(EbalV1, count_all=self.count_all_votes),
            "ebal-v2": partial(EbalV2, count_all=self.count_all_votes),
            "self-training": SelfTraining,
            "supervised": Supervised,
            "flexcon-c1s": partial(flexcon, variant=Variant.SUM),
            "flexcon-c1v": partial(flexcon, variant=Variant.VOTES),
            "flexcon-c2": partial(flexcon, variant=Variant.FIRST),
            "co-labelling": partial(CoLabelling, labeller=self.co_labeller, **step),
            "active-labelling": partial(ActiveLabelling, **step),
        }
        return rules[name]
