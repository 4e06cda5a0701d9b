"""The standard methods beside sslearn's, over the same Weka learners and on the same splits."""

import logging
import warnings

import pandas as pd
from harness import FIGURES, parser_with_data_dir
from sslearn import wrapper

from weka_ebal import WekaClassifier, make_method, run_experiment
from weka_ebal.data.registry import locate, select_datasets

# All numeric and without gaps, so that both sides see the same columns.
DATASETS = (
    *("Btsc", "Ecoli", "Glass", "Leukemia", "Pima", "PlanningRelax", "Seeds", "Sonar"),
    *("SpectfHeart", "Vehicle"),
)


class SeededTree(WekaClassifier):
    """sslearn varies its trees through `random_state`."""

    def __init__(self, random_state: int | None = None) -> None:
        super().__init__()
        self.random_state = random_state

    def fit(self, X: object, y: object) -> "SeededTree":
        self.command = f"weka.classifiers.trees.RandomTree -S {self.random_state or 1}"
        return super().fit(X, y)


def pairs() -> dict[str, object]:
    def main(name: str) -> WekaClassifier:
        return WekaClassifier(make_method(name).pool.main)

    members = list(map(WekaClassifier, make_method("democratic").pool.members))
    theirs = {
        "tri-training": wrapper.TriTraining(main("tri-training")),
        "co-forest": wrapper.CoForest(SeededTree(), n_estimators=6),
        "democratic": wrapper.DemocraticCoLearning(members),
        "setred": wrapper.Setred(main("setred")),
    }
    controls = {"setred's learner alone": main("setred")}
    return {n: n for n in theirs} | {f"sslearn {n}": one for n, one in theirs.items()} | controls


def main() -> None:
    data_dir = parser_with_data_dir(__doc__).parse_args().data_dir
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    files = [locate(dataset, data_dir) for dataset in select_datasets(DATASETS)]
    folds = run_experiment(files, pairs(), repeats=1, jobs=1).folds
    print(folds.groupby("method").error.agg(["count", "first"]))
    means = folds.groupby(["method", "dataset"])[["accuracy", "seconds"]].mean()
    means.round(4).to_csv(FIGURES / "sslearn.csv")
    with pd.option_context("display.width", 100):
        print(means.groupby("method").mean().round(3))


if __name__ == "__main__":
    main()
