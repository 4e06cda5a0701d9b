"""The tables and the picture of the figures that accuracy.py has stored."""

import numpy as np
import pandas as pd
from harness import DOCS, FIGURES, print_table
from matplotlib import rc_context
from matplotlib.figure import Figure

from weka_ebal.data.registry import paper_datasets
from weka_ebal.experiment.replication import printed_tables
from weka_ebal.report.figures import COLOURS
from weka_ebal.report.significance import significance

RESULTS = FIGURES / "accuracy.csv"
TENTH = 0.1
SHARES = (TENTH, 0.01, 0.05, 0.2)
WITHOUT_U = "auto without unlabelled rows"
PRINTED = "ebal-v2, as printed"
_HEADER = ["Datasets", "Accuracy (%)", "Macro F1", "Calibration error"]


def compared(stored: pd.DataFrame, method: str, control: str = "forest") -> list[str]:
    """Over the datasets that have the method's figures."""
    by_method = stored.set_index(["method", "dataset"])
    own = by_method.loc[method]
    means = own[["accuracy", "macro_f1", "calibration_error"]].mean()
    shown = ["" if np.isnan(m) else f"{m:.{n}f}" for m, n in zip(means, (2, 3, 3), strict=True)]
    if method == control:
        return [str(len(own)), *shown, "", "", "", ""]
    other = by_method.loc[control].accuracy[own.index]
    gain = own.accuracy - other
    p_value = significance(np.column_stack([own.accuracy, other])).p_value
    against = [f"{gain.mean():+.2f}", str((gain > 0).sum()), f"{gain.min():+.1f}"]
    return [str(len(own)), *shown, *against, "" if p_value is None else f"{p_value:.1g}"]


def gains(tenth: pd.DataFrame) -> pd.DataFrame:
    """Points against the forest: a row for each dataset, and the best method's column first."""
    accuracy = tenth.pivot(index="dataset", columns="method", values="accuracy")
    gain = accuracy.sub(accuracy.forest, axis=0)
    return gain[gain.mean().sort_values(ascending=False).index]


def draw(gain: pd.DataFrame) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.axvline(0, color="black", linewidth=0.8)
    for row, (method, points) in enumerate(gain.items()):
        colour = COLOURS[0] if method == "auto" else "#707880"
        spread = np.linspace(-0.2, 0.2, len(points))
        axes.scatter(points, row + spread, s=14, color=colour, alpha=0.6, linewidths=0)
        axes.vlines(points.mean(), row - 0.35, row + 0.35, color=COLOURS[1], linewidth=2)
    labels = [f"{method}  ({points.mean():+.1f})" for method, points in gain.items()]
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.set_xlabel("Points of accuracy against a random forest: each dataset, and the mean")
    axes.spines[["left", "top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(DOCS / "accuracy.svg", metadata={"Date": None, "Creator": None})


def show() -> None:
    stored = pd.read_csv(RESULTS)
    tenth, printed = stored[stored.labelled == TENTH], printed_tables()
    as_printed = [
        {"dataset": name, "method": PRINTED, "accuracy": printed[name, "ebal-v2"].accuracy}
        for name in tenth.dataset[tenth.method == "forest"]
    ]
    tenth = pd.concat([tenth, pd.DataFrame(as_printed)])
    gain, against = gains(tenth), ["Ahead on", "At worst", "p"]
    header = [*_HEADER, "Against the forest", *against]
    print_table(["Method", *header], [[one, *compared(tenth, one)] for one in gain])

    is_odd = tenth.dataset.isin([one.name for one in paper_datasets() if one.number % 2])
    halves = {"Odd-numbered": tenth[is_odd], "Even-numbered": tenth[~is_odd]}
    shares = {f"{share:.0%} labelled": stored[stored.labelled == share] for share in SHARES[1:]}
    parts = {name: part for name, part in (halves | shares).items() if len(part)}
    rows = [
        [name, one, *compared(part, one)]
        for name, part in parts.items()
        for one in ("auto", "forest")
    ]
    print_table(["", "Method", *header], rows)
    rows = [
        [name, *compared(part, "auto", WITHOUT_U)]
        for name, part in (halves | {"All": tenth}).items()
    ]
    print_table(["`auto`", *_HEADER, "Gain from unlabelled rows", *against], rows)
    intervals = stored.groupby("labelled")[["intervals", "intervals_held"]].sum()
    rows = [[f"{share:.0%}", *counts] for share, *counts in intervals.to_records().tolist()]
    print_table(["Labelled", "Intervals", "That held the truth"], rows)
    drawn = ("auto", PRINTED, "self-training")
    draw(gain[[one for one in gain if one in drawn or "learn" in one]])
