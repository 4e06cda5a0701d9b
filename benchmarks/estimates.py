"""How often `label`'s interval holds the truth, by how the labelled rows were chosen.

    python benchmarks/estimates.py FILE.arff... [--seeds 0,1] [--ways random,easy]

Each file is fully labelled. At most 1,500 of its rows are used, and 100 of those keep their label.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier

from weka_ebal import make_method
from weka_ebal.data.files import read_table
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.methods.transduction import transduce
from weka_ebal.table import UNLABELLED, Features, Table
from weka_ebal.trust.assessment import Assessment

WAYS = ("random", "repeated", "sorted", "tilted", "balanced", "easy")
MOST_ROWS, LABELS = 1500, 100


def situation(table: Table, way: str, seed: int) -> tuple[Table, np.ndarray]:
    """A table whose first rows are labelled, and the true labels of the others."""
    random = np.random.RandomState(seed)
    rows = random.permutation(table.labelled)[:MOST_ROWS]
    values, labels = table.features.values[rows], table.labels[rows]
    count, X = min(LABELS, len(rows) // 4), NumericCoder(table.schema, values)(values)
    preference = random.gumbel(size=len(rows))  # With the logs of odds, it draws at those odds.
    if way in {"sorted", "tilted", "easy"}:
        forest = RandomForestClassifier(60, oob_score=True, random_state=seed).fit(X, labels)
        column = X[:, np.argsort(-forest.feature_importances_)[random.randint(3)]]
        votes = forest.oob_decision_function_
        ease = votes[np.arange(len(rows)), np.searchsorted(forest.classes_, labels)]
        preference += {
            "sorted": -1e6 * rankdata(column),
            "tilted": 2.5 * rankdata(column) / len(rows),
            "easy": 100 * (ease >= np.median(ease)),
        }[way]
    if way == "balanced":
        preference -= np.log(np.bincount(labels)[labels])
    order = np.argsort(-preference)
    given = np.repeat(order[: count // 2], 3) if way == "repeated" else order[:count]
    order = np.append(given, order[count:])
    known = np.where(np.arange(len(order)) < len(given), labels[order], UNLABELLED)
    return Table(Features.unweighted(table.schema, values[order]), known), labels[
        order[len(given) :]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seeds", default="0")
    parser.add_argument("--ways", default=",".join(WAYS))
    options = parser.parse_args()
    print("dataset,way,seed,truth,estimate,low,high,weighted")
    for path in options.files:
        for seed in map(int, options.seeds.split(",")):
            for way in options.ways.split(","):
                table, truth = situation(read_table(path), way, seed)
                if len(np.unique(table.labels[table.labelled])) < 2:
                    continue
                found = transduce(table, make_method("auto"))
                trust, true = Assessment.of(table, found), found.labels[table.unlabelled] == truth
                claim = trust.accuracy
                shares = [true.mean(), *((claim.estimate, claim.low, claim.high) if claim else ())]
                cells = [f"{100 * share:.1f}" for share in shares] + [""] * (4 - len(shares))
                print(
                    path.stem,
                    way,
                    seed,
                    *cells,
                    int(bool(trust.evidence.basis)),
                    sep=",",
                    flush=True,
                )


if __name__ == "__main__":
    main()
