"""The estimators of the EbAL paper's methods."""

from typing import Any

from weka_ebal.data.given_labels import AUTO
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError
from weka_ebal.estimators.base import WekaEstimator
from weka_ebal.methods.base import Method
from weka_ebal.methods.pool import PAPER_MAIN, PoolChoice, chosen_pool
from weka_ebal.methods.registry import make_method


class WekaClassifier(WekaEstimator):
    """Any Weka classifier, trained on the labelled rows alone.

    Parameters
    ----------
    command : str
        A Weka command line, as Weka's Explorer copies it.
    unlabelled, read_options
        As for every `WekaEstimator`.

    Examples
    --------
    >>> from weka_ebal import WekaClassifier
    >>> model = WekaClassifier("weka.classifiers.lazy.IBk -K 1")
    >>> model.fit([[0], [1], [8], [9]], ["low", "low", "high", "high"]).predict([[7]]).tolist()
    ['high']
    """

    def __init__(
        self,
        command: str = PAPER_MAIN,
        *,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
    ) -> None:
        self.command = command
        self.unlabelled = unlabelled
        self.read_options = read_options

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return make_method("supervised", chosen_pool("paper", main=self.command))


class SelfTrainingClassifier(WekaEstimator):
    """Standard self-training: each iteration adopts the most confident tenth of the rows.

    Parameters
    ----------
    main : str
        A Weka command line.
    unlabelled, read_options
        As for every `WekaEstimator`.

    Examples
    --------
    >>> from weka_ebal import SelfTrainingClassifier
    >>> X = [[0], [1], [2], [3], [1.5], [7], [8], [9], [10], [8.5]]
    >>> y = ["low"] * 4 + [None] + ["high"] * 4 + [None]
    >>> SelfTrainingClassifier().fit(X, y).labeled_iter_.tolist()
    [0, 0, 0, 0, 1, 0, 0, 0, 0, 2]
    """

    def __init__(
        self,
        main: str = PAPER_MAIN,
        *,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
    ) -> None:
        self.main = main
        self.unlabelled = unlabelled
        self.read_options = read_options

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        return make_method("self-training", chosen_pool("paper", main=self.main))


class EbALClassifier(WekaEstimator):
    """Ensemble-based automatic labelling: adopt the rows on which a pool agrees.

    Parameters
    ----------
    version : {1, 2}
        Whether the main classifier (1) or the pool's vote (2) labels a selected row.
    pool : str, path or list of str
        "paper", "fast", a pool file, or Weka command lines.
    agreement : float, optional
        The share of the pool that must agree, in place of the pool's own.
    main : str, optional
        The main classifier, in place of the pool's own.
    count_all_votes : bool
        Have every member vote on every row, so that `label_distributions_` holds vote shares
        rather than the final model's probabilities. Slower, with the same labels.
    unlabelled, read_options
        As for every `WekaEstimator`.
    n_jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Examples
    --------
    >>> from weka_ebal import EbALClassifier
    >>> X = [[0], [1], [2], [3], [1.5], [7], [8], [9], [10], [8.5]]
    >>> y = ["low"] * 4 + [None] + ["high"] * 4 + [None]
    >>> EbALClassifier().fit(X, y).transduction_[[4, 9]].tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        version: int = 2,
        *,
        pool: PoolChoice = "paper",
        agreement: float | None = None,
        main: str | None = None,
        count_all_votes: bool = False,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.version = version
        self.pool = pool
        self.agreement = agreement
        self.main = main
        self.count_all_votes = count_all_votes
        self.unlabelled = unlabelled
        self.read_options = read_options
        self.n_jobs = n_jobs

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        if self.version not in (1, 2):
            raise InputError(f"EbAL has the versions 1 and 2, not {self.version!r}.")
        pool = chosen_pool(self.pool, self.main)
        return make_method(
            f"ebal-v{self.version}",
            pool,
            agreement=self.agreement,
            count_all_votes=self.count_all_votes,
        )


class FlexConClassifier(WekaEstimator):
    """FlexCon-C: self-training with a confidence threshold that moves.

    Parameters
    ----------
    variant : {"c1s", "c1v", "c2"}
        What a row gets if its class has changed: the class with the largest summed confidence,
        that with the most predictions, or its first.
    main : str
        A Weka command line.
    stratified : bool
        Adopt rows in the class proportions of the given labels.
    unlabelled, read_options
        As for every `WekaEstimator`.

    Examples
    --------
    >>> from weka_ebal import FlexConClassifier
    >>> X = [[0], [1], [2], [3], [1.5], [7], [8], [9], [10], [8.5]]
    >>> y = ["low"] * 4 + [None] + ["high"] * 4 + [None]
    >>> FlexConClassifier("c2").fit(X, y).transduction_[[4, 9]].tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        variant: str = "c1s",
        *,
        main: str = PAPER_MAIN,
        stratified: bool = False,
        unlabelled: Any = AUTO,
        read_options: ReadOptions | None = None,
    ) -> None:
        self.variant = variant
        self.main = main
        self.stratified = stratified
        self.unlabelled = unlabelled
        self.read_options = read_options

    def method(self, seed: int = DEFAULT_SEED) -> Method:
        pool = chosen_pool("paper", main=self.main)
        return make_method(f"flexcon-{self.variant}", pool, stratified=self.stratified)
