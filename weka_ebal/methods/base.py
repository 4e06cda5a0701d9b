"""What every method is: a name, options, and a way to label."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self, dataclass_transform

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Trained
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.fingerprint import checksum
from weka_ebal.methods.pool import Pool, chosen_pool
from weka_ebal.methods.state import Oracle, Outcome, State
from weka_ebal.methods.workers import Workers
from weka_ebal.progress import Report, unreported

_ITS_OWN: Any = None


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _WithOptions:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Method(_WithOptions, ABC):
    """A way to learn from labelled and unlabelled rows, with its options.

    A subclass sets `name`, declares its own options as annotated attributes with defaults, and
    implements `label`. It is a frozen dataclass without further ado. Most methods need less:
    see `SelfTrainingMethod`.

    Parameters
    ----------
    pool : Pool, str, path or list of str, optional
        The Weka learners. The default is the bundled pool that `default_pool` names.
    seed : int
        For every random choice.
    plain : bool
        Train each learner exactly as written, without the speed-ups. The results are the same.

    Attributes
    ----------
    name : str
        What users call it, in lower case with hyphens.
    default_pool : str
    has_main : bool
        Whether it trains the pool's main classifier.

    Examples
    --------
    >>> from weka_ebal import Method, Stop
    >>> class Control(Method):
    ...     name = "control"
    ...     def label(self, state):
    ...         return state.outcome(Stop.SUPERVISED)
    >>> Control(seed=3).pool.main
    'weka.classifiers.trees.J48 -C 0.05 -M 2'
    """

    name: ClassVar[str]
    default_pool: ClassVar[str] = "paper"
    has_main: ClassVar[bool] = True

    pool: Pool = _ITS_OWN
    seed: int = DEFAULT_SEED
    plain: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.pool, Pool):
            pool = chosen_pool(self.default_pool if self.pool is None else self.pool)
            object.__setattr__(self, "pool", pool)

    @abstractmethod
    def label(self, state: State) -> Outcome[Trained]:
        """Learn from the rows in `state`, and return the model with how it came about."""

    def fit(
        self,
        labelled: Subset,
        unlabelled: Subset,
        workers: Workers,
        oracle: Oracle | None = None,
        report: Report = unreported,
    ) -> Outcome[Trained]:
        """Call `label` with a new `State`."""
        return self.label(
            State(labelled, unlabelled, self.pool, workers, self.plain, oracle, report)
        )

    @classmethod
    def option_names(cls) -> set[str]:
        """What the constructor takes."""
        return {field.name for field in fields(cls)}  # type: ignore[arg-type, unused-ignore]

    @property
    def full_name(self) -> str:
        """The name under which results are listed."""
        return self.name

    @property
    def uses_members(self) -> bool:
        """Whether the pool's members matter, and not only its main classifier."""
        return False

    @property
    def takes_wide_text(self) -> bool:
        """Whether it wants all of a text's latent features, and not only the strongest."""
        return False

    @property
    def kept_learners(self) -> tuple[str, ...]:
        """The Weka command lines that can be in its model."""
        pool = self.pool
        return (pool.main,) if self.has_main else (*pool.members, *pool.learners_of_adopted)

    def settings(self) -> dict[str, Any]:
        """What decides the result besides the learners. Outside methods need not say."""
        return {}

    def describe(self) -> dict[str, Any]:
        """All that decides the result, with each Weka option spelt out. Checks every learner."""
        described: dict[str, Any] = {"name": self.full_name}
        described["main"] = learner(self.pool.main).command
        if self.uses_members:
            described["members"] = [learner(member).command for member in self.pool.members]
        rare = {"full_cache_rows": self.pool.full_cache_rows, "plain": self.plain}
        described |= self.settings() | {key: value for key, value in rare.items() if value}
        if code := self._own_code_checksum():
            described |= {"code": code, "pool": repr(self.pool)}
        return described

    def _own_code_checksum(self) -> str | None:
        """Of a method from outside this package: its code, and all its options."""
        kinds = [one for one in type(self).__mro__ if issubclass(one, Method)]
        if all(kind.__module__.startswith("weka_ebal.") for kind in kinds):
            return None
        options = [getattr(self, name) for name in sorted(self.option_names() - {"pool", "then"})]
        return checksum([kinds, options], follows=[kind.__module__ for kind in kinds])

    def estimated_seconds(self, rows: int, columns: int) -> float:
        """One fit on one core, for progress bars. This can be far out."""
        return 0.02 + 4e-6 * rows * columns

    def with_support(self) -> Self:
        """The same method, noting its support for every row even where that takes longer."""
        return self

    def with_learners(self, adapted: Callable[[str], str]) -> Self:
        """The same method, with each Weka command line put through `adapted`."""
        pool = replace(
            self.pool,
            main=adapted(self.pool.main),
            members=tuple(map(adapted, self.pool.members)),
            students=tuple(map(adapted, self.pool.learners_of_adopted)),
        )
        return replace(self, pool=pool)
