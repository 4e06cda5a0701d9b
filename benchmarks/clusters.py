"""Tests Piroonsup and Sinthupinyo's three claims, in one 10-fold run per dataset and share."""

from functools import partial

import numpy as np
from harness import FIGURES, Row, parser_with_data_dir, print_table, read_rows, save_row

from weka_ebal.bridge.learners.rows import Subset, WekaRows
from weka_ebal.data.files import read_table
from weka_ebal.data.registry import locate, paper_datasets, select_datasets
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.experiment.splits import Splitter, Stated
from weka_ebal.methods.clustering.k_means import Clustering
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.workers import Workers
from weka_ebal.report.significance import significance
from weka_ebal.table import Bools, Floats, Table

RESULTS = FIGURES / "clusters.csv"
SHARES = (0.01, 0.1)
CLAIMS = {
    "1. Clusters with a label against those without": ("in_known", "in_unknown"),
    "2. Active labelling against as many random rows": ("active", "random"),
    "2. Active labelling against self-training": ("active", "self_training"),
    "3. Co-labelling against self-training": ("co_labelling", "self_training"),
}


def one_fold(
    table: Table, rows: WekaRows, share: float, fold: int, workers: Workers
) -> dict[str, Bools | Floats]:
    """For each question, whether each test row was right; or a share of the training rows."""
    split = Splitter(table).split(Stated(DEFAULT_SEED, labelled=share), 0, fold)
    truth = table.labels
    labelled, unlabelled = (
        rows.subset(split.labelled, truth[split.labelled]),
        rows.subset(split.unlabelled),
    )
    test = rows.subset(split.test)

    def right(name: str, given: Subset = labelled, blank: Subset = unlabelled) -> tuple[Bools, int]:
        outcome = make_method(name).fit(given, blank, workers, truth.take)
        predicted = outcome.model.probabilities(test).argmax(axis=1)
        return predicted == truth[split.test], len(outcome.history[0].rows)

    plain, (active, asked) = right("self-training")[0], right("active-labelling")
    order = np.random.RandomState(fold).permutation(len(unlabelled))
    drawn = split.unlabelled[order[:asked]]
    cluster = partial(Clustering, labelled, unlabelled, DEFAULT_SEED)
    clustering, coarse = cluster(), cluster(round((len(labelled) + len(unlabelled)) ** 0.5))
    is_unknown = clustering.is_unknown[clustering.cluster_of(test.values)]
    return {
        "self_training": plain,
        "in_known": plain[~is_unknown],
        "in_unknown": plain[is_unknown],
        "active": active,
        "random": right(
            "self-training",
            labelled.extended(drawn, truth[drawn]),
            unlabelled[np.sort(order[asked:])],
        )[0],
        "co_labelling": right("co-labelling")[0],
        "asked_per_label": np.array([asked / len(labelled)]),
        "unknown_rows": clustering.is_unknown[clustering.membership],
        "unknown_rows_at_root_n": coarse.is_unknown[coarse.membership],
    }


def show(rows: list[Row]) -> None:
    lines, sizes = [], []
    for share in SHARES:
        chosen = [row for row in rows if float(row["labelled"]) == share]
        for claim, pair in CLAIMS.items():
            scores = np.array([[float(row[key]) for key in pair] for row in chosen])
            gain, p_value = scores[:, 0] - scores[:, 1], significance(scores).p_value
            means = " against ".join(f"{mean:.1f}" for mean in scores.mean(axis=0))
            lines.append(
                [
                    claim,
                    f"{share:.0%}",
                    means,
                    f"{(gain > 0).sum()} of {len(gain)}",
                    f"{p_value:.4f}",
                ]
            )
        keys = ("unknown_rows_at_root_n", "unknown_rows", "asked_per_label")
        sizes.append(
            [f"{share:.0%}", *(f"{np.mean([float(row[k]) for row in chosen]):.1f}%" for k in keys)]
        )
    print_table(
        ["Claim", "Labelled", "Mean accuracy (%)", "Ahead on", "p"],
        sorted(lines, key=lambda line: line[0]),
    )
    print_table(
        ["Labelled", "Unknown rows, k = √n", "Unknown rows, default k", "Questions per label"],
        sizes,
    )


def main() -> None:
    usual = [
        one.name for one in paper_datasets() if 500 <= one.rows <= 10_000 and one.columns <= 300
    ]
    parser = parser_with_data_dir(__doc__)
    parser.add_argument(
        "--datasets", nargs="*", default=usual, help="none prints the stored figures"
    )
    arguments = parser.parse_args()
    with Workers() as workers:
        for dataset in select_datasets(arguments.datasets):
            table = read_table(locate(dataset, arguments.data_dir))
            for share in SHARES:
                run = partial(one_fold, table, WekaRows(table.features), share, workers=workers)
                folds = workers.run(partial(workers.map, run, range(10)))
                pooled = {key: np.concatenate([fold[key] for fold in folds]) for key in folds[0]}
                row = {key: f"{100 * values.mean():.2f}" for key, values in pooled.items()}
                save_row(
                    RESULTS,
                    {"dataset": dataset.name, "labelled": str(share)} | row,
                    ("dataset", "labelled"),
                )
    show(read_rows(RESULTS))


if __name__ == "__main__":
    main()
