"""`auto` against a forest, the paper's methods and other libraries, in one 10-fold run.

With a tenth labelled, the splits are EbAL-v2's published ones. The other shares use the stated
protocol, on the datasets under 5,000 rows.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from accuracy_report import RESULTS, SHARES, TENTH, WITHOUT_U, show
from harness import Row, parser_with_data_dir, read_rows, save_row

from weka_ebal.bridge.learners.model import most_probable
from weka_ebal.bridge.learners.rows import WekaRows
from weka_ebal.data.files import read_table
from weka_ebal.data.registry import PaperDataset, locate, paper_datasets, select_datasets
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.experiment.metrics import calibration_error, confidence_bins, scores
from weka_ebal.experiment.plan import Contestant
from weka_ebal.experiment.replication import PAPER_SEED, printed_tables
from weka_ebal.experiment.sklearn_adapter import SklearnAdapter
from weka_ebal.experiment.splits import Published, Split, Splitter, Stated
from weka_ebal.methods.pool import chosen_pool
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.workers import Workers
from weka_ebal.table import Table
from weka_ebal.trust.accuracy import Evidence

KEY = ("dataset", "labelled", "method")
MAX_ROWS_AT_OTHER_SHARES = 4999
CHECKED_BLANKS = 1000


def sklearn_self_training() -> Contestant:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.semi_supervised import SelfTrainingClassifier

    return SklearnAdapter(SelfTrainingClassifier(RandomForestClassifier()), DEFAULT_SEED)


def from_sslearn(name: str) -> Contestant:
    from sslearn import wrapper

    return SklearnAdapter(getattr(wrapper, name)(), DEFAULT_SEED)


METHODS: dict[str, Callable[[], Contestant]] = {
    "auto": partial(make_method, "auto"),
    WITHOUT_U: partial(make_method, "auto"),
    "forest": lambda: make_method("supervised", chosen_pool("paper", main="RandomForest -I 100")),
    "sklearn self-training": sklearn_self_training,
    "sslearn Co-Forest": partial(from_sslearn, "CoForest"),
    "sslearn Tri-training": partial(from_sslearn, "TriTraining"),
    **{
        name: partial(make_method, name)
        for name in ("ebal-v2", "ebal-v1", "flexcon-c1s", "self-training", "supervised")
    },
}


def one_fold(table: Table, rows: WekaRows, method: str, workers: Workers, split: Split) -> Any:
    truth, blanks = table.labels, rows.subset(split.unlabelled)
    labelled = rows.subset(split.labelled, truth[split.labelled])
    seen = blanks[:0] if method == WITHOUT_U else blanks
    outcome = METHODS[method]().fit(labelled, seen, workers, truth.take)
    probabilities = np.nan_to_num(outcome.model.probabilities(rows.subset(split.test)))
    predicted, actual = most_probable(probabilities), truth[split.test]
    found: dict[str, Any] = scores(
        actual, predicted, np.ones(len(actual)), len(table.schema.classes)
    )
    found["bins"] = confidence_bins(probabilities.max(axis=1), predicted == actual)
    if method == "auto" and outcome.validation:
        # The estimate that `label` prints, against the truth about the rows that it would fill.
        checked = blanks[np.random.RandomState(0).permutation(len(blanks))[:CHECKED_BLANKS]]
        answers = outcome.model.probabilities(checked)
        evidence = Evidence(outcome.validation.held_out, outcome.validation.lone_share)
        if claim := evidence.accuracy(answers.max(axis=1)):
            real = (answers.argmax(axis=1) == truth[checked.indices]).mean()
            found["interval_held"] = claim.low <= real <= claim.high
    return found


def measure(
    dataset: PaperDataset, table: Table, share: float, method: str, workers: Workers
) -> Row:
    published = Published(PAPER_SEED, printed_tables()[dataset.name, "ebal-v2"].shuffles)
    protocol = published if share == TENTH else Stated(DEFAULT_SEED, labelled=share)
    splitter = Splitter(table)
    splits = [splitter.split(protocol, 0, fold) for fold in range(protocol.folds)]
    run = partial(one_fold, table, WekaRows(table.features), method, workers)
    folds = workers.run(partial(workers.map, run, splits))
    held = [fold["interval_held"] for fold in folds if "interval_held" in fold]
    return dict(zip(KEY, (dataset.name, str(share), method), strict=True)) | {
        "accuracy": f"{np.mean([fold['accuracy'] for fold in folds]):.3f}",
        "macro_f1": f"{np.mean([fold['macro_f1'] for fold in folds]):.4f}",
        "calibration_error": f"{calibration_error([fold['bins'] for fold in folds]):.4f}",
        "intervals": str(len(held)),
        "intervals_held": str(sum(held)),
    }


def is_measured(dataset: PaperDataset, share: float, method: str) -> bool:
    if share == TENTH:
        return not (dataset.name == "Adult" and method.startswith("ebal"))
    return method in {"auto", "forest"} and dataset.rows <= MAX_ROWS_AT_OTHER_SHARES


def main() -> None:
    parser = parser_with_data_dir(__doc__)
    parser.add_argument(
        "--datasets", nargs="*", help="default: all; none prints the stored figures"
    )
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--shares", nargs="+", type=float, choices=SHARES, default=SHARES)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--resume", action="store_true", help="keep the figures already stored")
    arguments = parser.parse_args()
    names = arguments.datasets
    datasets = paper_datasets() if names is None else select_datasets(names)
    done = {tuple(row[key] for key in KEY) for row in read_rows(RESULTS) if arguments.resume}
    with Workers(arguments.jobs) as workers:
        for dataset in sorted(datasets, key=lambda one: one.rows * one.columns):
            table = read_table(locate(dataset, arguments.data_dir))
            for share in arguments.shares:
                for method in arguments.methods:
                    is_new = (dataset.name, str(share), method) not in done
                    if is_new and is_measured(dataset, share, method):
                        save_row(RESULTS, measure(dataset, table, share, method, workers), KEY)
    show()


if __name__ == "__main__":
    main()
