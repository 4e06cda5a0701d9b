"""The estimators of the field's standard methods."""

from typing import Any

from weka_ebal.data.given_labels import AUTO
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError
from weka_ebal.estimators.base import WekaEstimator, seed_from
from weka_ebal.methods.base import Method
from weka_ebal.methods.pool import PAPER_MAIN, PoolChoice
from weka_ebal.methods.registry import make_method


class TriTrainingClassifier(WekaEstimator):
    """Tri-training: of three classifiers, any two that agree teach the third.

    Parameters
    ----------
    main : str
        A Weka command line.
    random_state : int or RandomState, optional
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from weka_ebal import TriTrainingClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[1::2] = -1
    >>> TriTrainingClassifier().fit(X, y).predict(X[[1, 51, 101]]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        main: str = PAPER_MAIN,
        *,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.main = main
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return make_method("tri-training", main=self.main, seed=seed_from(self.random_state, seed))


class CoForestClassifier(WekaEstimator):
    """Co-Forest: each tree of a random forest is taught by all the others.

    Parameters
    ----------
    main : str
        A Weka command line.
    trees : int
    threshold : float
        The confidence that the other trees must have in a row.
    random_state : int or RandomState, optional
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from weka_ebal import CoForestClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[1::2] = -1
    >>> CoForestClassifier().fit(X, y).predict(X[[1, 51, 101]]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        main: str = "weka.classifiers.trees.RandomTree",
        *,
        trees: int = 6,
        threshold: float = 0.75,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.main = main
        self.trees = trees
        self.threshold = threshold
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return make_method(
            "co-forest",
            main=self.main,
            trees=self.trees,
            threshold=self.threshold,
            seed=seed_from(self.random_state, seed),
        )


class DemocraticClassifier(WekaEstimator):
    """Democratic co-learning: a confident majority of different learners teaches the minority.

    Parameters
    ----------
    pool : str, path or list of str
        The learners. The default is naive Bayes, J48 and three nearest neighbours.
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from weka_ebal import DemocraticClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[1::2] = -1
    >>> DemocraticClassifier().fit(X, y).predict(X[[1, 51, 101]]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        pool: PoolChoice = "democratic",
        *,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.pool = pool
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return make_method("democratic", self.pool)


class SetredClassifier(WekaEstimator):
    """SETRED: self-training that refuses a label which the row's neighbours dispute.

    Parameters
    ----------
    main : str
        A Weka command line.
    iterations : int
    significance : float
        How rarely chance may leave so few neighbours of other classes around an accepted row.
    random_state : int or RandomState, optional
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from weka_ebal import SetredClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[1::2] = -1
    >>> SetredClassifier().fit(X, y).predict(X[[1, 51, 101]]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        main: str = "weka.classifiers.lazy.IBk -K 3 -I",
        *,
        iterations: int = 40,
        significance: float = 0.1,
        random_state: Any = None,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.main = main
        self.iterations = iterations
        self.significance = significance
        self.random_state = random_state
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return make_method(
            "setred",
            main=self.main,
            iterations=self.iterations,
            significance=self.significance,
            seed=seed_from(self.random_state, seed),
        )


class DwSClassifier(WekaEstimator):
    """Distance-weighted selection: adopt the sure rows that are near their class's centroid.

    Parameters
    ----------
    variant : {"c", "a"}
        Sure by the main classifier's probability, or by the pool's votes.
    main : str
        A Weka command line.
    pool : str, path or list of str
        The voters of "a".
    version : {1, 2}
        Whether "a" labels by the main classifier (1) or by the vote (2).
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from weka_ebal import DwSClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[1::2] = -1
    >>> DwSClassifier().fit(X, y).predict(X[[1, 51, 101]]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        variant: str = "c",
        *,
        main: str = PAPER_MAIN,
        pool: PoolChoice = "paper",
        version: int = 2,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.variant = variant
        self.main = main
        self.pool = pool
        self.version = version
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        if self.variant not in ("c", "a"):
            raise InputError(f"DwS has the variants 'c' and 'a', not {self.variant!r}.")
        own: dict[str, Any] = {"version": self.version} if self.variant == "a" else {}
        return make_method(f"dws-{self.variant}", self.pool, main=self.main, **own)
