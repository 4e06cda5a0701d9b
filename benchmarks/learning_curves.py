"""What 100 suggested labels do, beside random ones and scikit-activeml's margin sampling.

    python benchmarks/learning_curves.py FILE... [--seed 0]

It needs scikit-activeml. From 50 random labels among at most 2,000 rows, each strategy adds four
rounds of 25. Accuracy is `auto`'s on all the rows. The peer asks a random forest.
Without files, it draws the figures that are stored in figures/learning_curves.csv.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DOCS, FIGURES
from matplotlib import rc_context
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestClassifier

from weka_ebal.data.files import read_table
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.data.text_features.featuriser import with_text_features
from weka_ebal.labelling.suggest import Opinion
from weka_ebal.report.figures import COLOURS
from weka_ebal.table import UNLABELLED, Table
from weka_ebal.trust.questions import RANDOM_EVERY, drawn_rows, mixed, ranked_rows

MOST_ROWS, FIRST, ROUND, ROUNDS = 2000, 50, 25, 4


def curves(path: Path, seed: int) -> None:
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import UncertaintySampling

    whole = read_table(path)
    rows = np.random.RandomState(seed).permutation(whole.labelled)[:MOST_ROWS]
    features, truth = with_text_features(whole.features.of_rows(rows), None)[0], whole.labels[rows]
    first = np.arange(len(rows)) < FIRST

    def scored(
        strategy: str, known: np.ndarray, is_random: dict[int, bool]
    ) -> tuple[Table, Opinion]:
        table = Table(features, np.where(known, truth, UNLABELLED))
        opinion = Opinion.of(table, is_random, seed, None)
        is_right, claim = opinion.found.labels == truth, opinion.trust.accuracy
        held = int(claim.low <= is_right[~known].mean() <= claim.high) if claim else ""
        added = known.sum() - FIRST
        print(path.stem, strategy, added, f"{100 * is_right.mean():.1f}", held, sep=",", flush=True)
        return table, opinion

    for added in (50, 100, 200, 300):
        scored("random", np.arange(len(rows)) < FIRST + added, {})

    known, is_random = first.copy(), {}
    table, opinion = scored("suggest", known, is_random)
    for _ in range(ROUNDS):
        ranked = ranked_rows(table, opinion.found.support, ROUND, seed).tolist()
        for one in mixed(ranked, drawn_rows(table, seed), ROUND, RANDOM_EVERY, len(is_random)):
            known[one.row], is_random[one.row] = True, one.is_random
        table, opinion = scored("suggest", known, is_random)

    known, X = first.copy(), NumericCoder(features.schema, features.values)(features.values)
    forest = SklearnClassifier(RandomForestClassifier(random_state=seed), classes=np.unique(truth))
    peer = UncertaintySampling("margin_sampling", random_state=seed)
    for number in range(1, ROUNDS + 1):
        known[peer.query(X, np.where(known, truth, np.nan), forest, batch_size=ROUND)] = True
        if number % 2 == 0:
            scored("peer", known, dict.fromkeys(np.flatnonzero(known & ~first).tolist(), False))


def draw() -> None:
    stored = pd.read_csv(FIGURES / "learning_curves.csv")
    figure = Figure(figsize=(8, 3), layout="constrained")
    parts = stored.groupby(stored.dataset.str.islower().map({False: "tables", True: "text sets"}))
    for axes, (kind, part) in zip(figure.subplots(1, 2), parts, strict=True):
        start = part[part.added == 0]
        for strategy, colour in zip(("suggest", "peer", "random"), COLOURS, strict=False):
            curve = pd.concat([start, part[part.strategy == strategy]]).groupby("added").accuracy
            axes.plot(curve.mean(), marker="o", markersize=4, color=colour, label=strategy)
        axes.set(xlabel="Labels added", ylabel="Accuracy (%)")
        axes.set_title(f"Mean of {part.dataset.nunique()} {kind}", loc="left", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(DOCS / "learning-curves.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not options.files:
        draw()
        return
    print("dataset,strategy,added,accuracy,interval_held")
    for path in options.files:
        curves(path, options.seed)


if __name__ == "__main__":
    main()
