"""An estimator for any method in the registry."""

from dataclasses import replace
from typing import Any

from weka_ebal.data.given_labels import AUTO
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError
from weka_ebal.estimators.base import WekaEstimator, seed_from
from weka_ebal.methods.base import Method
from weka_ebal.methods.registry import make_method


class MethodClassifier(WekaEstimator):
    """Any method as a scikit-learn estimator, those of other packages included.

    Parameters
    ----------
    name : str or Method
        One of `method_names`, or a method that has its options already.
    options : dict, optional
        As for `make_method`.
    random_state : int or RandomState, optional
        In place of the method's seed.
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from weka_ebal import MethodClassifier
    >>> X, y = [[0], [1], [2], [8], [9], [7]], ["low", "low", None, "high", "high", None]
    >>> model = MethodClassifier("flexcon-c2", options={"stratified": True})
    >>> model.fit(X, y).predict([[0], [9]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        name: str | Method = "auto",
        *,
        options: dict[str, Any] | None = None,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.name = name
        self.options = options
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        options = dict(self.options or {})
        if isinstance(self.name, Method):
            if options:
                raise InputError("A Method has its options already. Leave out `options`.")
            return replace(self.name, seed=seed_from(self.random_state, self.name.seed))
        options["seed"] = seed_from(self.random_state, options.get("seed", seed))
        return make_method(self.name, **options)
