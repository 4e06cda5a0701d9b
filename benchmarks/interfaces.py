"""Time and memory of each interface on generated data of growing size, as whole processes."""

import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import (
    FIGURES,
    WEKA_EBAL,
    parser_with_data_dir,
    print_table,
    read_rows,
    save_row,
    timed,
)

from weka_ebal.data.registry import locate, select_datasets

RESULTS = FIGURES / "interfaces.csv"
SIZES = (500, 4000, 50_000)
MAX_EBAL_ROWS = 4000
PAPER_FILES = ("Glass", "Vehicle", "Yeast", "KrVsKp", "Adult")
REPLICATED = ("Seeds", "Wilt")
ESTIMATORS = {
    "AutoClassifier": "",
    "EbALClassifier": "",
    "SelfTrainingClassifier": "",
    "FlexConClassifier": "",
    "CoLabellingClassifier": "",
    "ActiveLabellingClassifier": "lambda rows: truth.iloc[rows]",
    "TriTrainingClassifier": "",
    "WekaClassifier": "",
}
FIT_AND_PREDICT = """
import sys, pandas, weka_ebal
X = pandas.read_pickle(sys.argv[1])
y, truth = X.pop("class"), X.pop("truth")
weka_ebal.{}({}).fit(X, y).predict(X)
"""
Case = tuple[str, int, tuple[object, ...]]


def generate(rows: int, columns: int, folder: Path) -> None:
    """6 categorical columns among numeric ones, 2% gaps, 5 classes, and a tenth labelled."""
    import numpy as np
    import pandas as pd
    from sklearn.datasets import make_classification

    X, y = make_classification(
        rows, columns, n_informative=10, n_redundant=4, n_classes=5, class_sep=1.5, random_state=7
    )
    X[np.random.RandomState(7).rand(*X.shape) < 0.02] = np.nan
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    for column in frame.columns[:6]:
        frame[column] = pd.qcut(frame[column], 5, labels=list("abcde"))
    truth = pd.Series([f"k{label}" for label in y])
    frame["class"] = truth.where(truth.index % 10 == 0)
    frame.to_csv(folder / "in.csv", index=False)
    frame.assign(truth=truth).to_pickle(folder / "in.pickle")


def generated(rows: int, columns: int, folder: Path) -> Path:
    with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts at its parent's.
        apart.submit(generate, rows, columns, folder).result()
    return folder / "in.csv"


def sized_cases(rows: int, folder: Path) -> Iterator[Case]:
    source, out = generated(rows, 24, folder), ("-o", folder / "out.csv")
    label, predict = (*WEKA_EBAL, "label", source, *out), (*WEKA_EBAL, "predict")
    yield "`label`", rows, (*label, "--model", folder / f"auto{rows}")
    explained = ("--details", "--report", folder / "report.html")
    yield "`label --details --report`", rows, (*label, *explained)
    yield "`audit`", rows, (*WEKA_EBAL, "audit", source, "-o", folder / f"audit{rows}.csv")
    yield "`predict` with its model", rows, (*predict, folder / f"auto{rows}", source, *out)
    quadratic = ("ebal-v2", "democratic") * (rows <= MAX_EBAL_ROWS)
    standard = ("tri-training", "co-forest", "setred", "dws-c")
    for method in (*quadratic, "self-training", "flexcon-c1s", "co-labelling", *standard):
        yield f"`label --method {method}`", rows, (*label, "--method", method)
    timed(*label, "--method", "supervised", "--model", folder / "tree")
    for kind in ("csv", "arff", "xlsx"):
        if kind != "csv":
            timed(*predict, folder / "tree", source, "-o", folder / f"in.{kind}")
        files = (folder / "tree", folder / f"in.{kind}", "-o", folder / f"out.{kind}")
        yield f"`predict` with a tree, {kind}", rows, (*predict, *files, "--class", "new")
    yield "`diagnose`", rows, (*WEKA_EBAL, "diagnose", source, "--picture", folder / "p.png")
    ask = ("-o", folder / f"ask{rows}.csv", "--budget", 100)
    yield "`suggest`", rows, (*WEKA_EBAL, "suggest", source, *ask)
    results = folder / f"results{rows}"
    options = ("--methods", "supervised", "--repeats", 1, "--out", results)
    yield "`experiment`, 10 supervised folds", rows, (*WEKA_EBAL, "experiment", source, *options)
    yield "`report`", rows, (*WEKA_EBAL, "report", results)
    for name, arguments in ESTIMATORS.items():
        if name != "EbALClassifier" or rows <= MAX_EBAL_ROWS:
            program = (sys.executable, "-c", FIT_AND_PREDICT.format(name, arguments))
            yield f"`{name}`, fit and predict", rows, (*program, folder / "in.pickle")


def with_a_tenth_labelled(arff: Path, folder: Path) -> Path:
    text = arff.read_text("utf-8")
    start = text.lower().rindex("@data") + len("@data")
    lines = [line for line in text[start:].splitlines() if line.strip() and line[0] != "%"]
    rows = [row.rpartition(",")[0] + ",?" if n % 10 else row for n, row in enumerate(lines)]
    (folder / arff.name).write_text("\n".join([text[:start], *rows]), "utf-8")
    return folder / arff.name


def other_cases(data_dir: Path | None, folder: Path) -> Iterator[Case]:
    yield "`--help`", 0, (*WEKA_EBAL, "--help")
    for dataset in select_datasets(PAPER_FILES):
        source = with_a_tenth_labelled(locate(dataset, data_dir), folder)
        label = (*WEKA_EBAL, "label", source, "-o", folder / "out.arff")
        yield f"`label`, {dataset.name}", dataset.rows, label
        if dataset.rows <= MAX_EBAL_ROWS:
            name = f"`label --method ebal-v2`, {dataset.name}"
            yield name, dataset.rows, (*label, "--method", "ebal-v2")
    adult = (source, "--picture", folder / "p.png")
    yield "`diagnose`, Adult", dataset.rows, (*WEKA_EBAL, "diagnose", *adult)
    adult = (source, "-o", folder / "ask.csv", "--budget", 100)
    yield "`suggest`, Adult", dataset.rows, (*WEKA_EBAL, "suggest", *adult)
    wide = (generated(100_000, 50, folder), "-o", folder / "out.csv")
    yield "`label`, 50 generated columns", 100_000, (*WEKA_EBAL, "label", *wide)
    glass = locate(select_datasets(["Glass"])[0], data_dir)
    for repeats in (10, 50):
        options = (
            "--methods",
            "ebal-v2",
            "--repeats",
            repeats,
            "--out",
            folder / f"glass{repeats}",
        )
        name = f"`experiment`, {10 * repeats} EbAL folds of Glass"
        yield name, 214, (*WEKA_EBAL, "experiment", glass, *options)
    replicate = (*WEKA_EBAL, "replicate", *(("--data-dir", data_dir) if data_dir else ()))
    for dataset in select_datasets(REPLICATED):
        options = ("--datasets", dataset.name, "--out", folder / dataset.name)
        yield f"`replicate`, {dataset.name}", dataset.rows, (*replicate, *options)


def show() -> None:
    stored = read_rows(RESULTS)
    cells = {
        (row["case"], int(row["rows"])): f"{float(row['seconds']):.1f} s, {row['peak_mb']} MB"
        for row in stored
    }
    sized = dict.fromkeys(case for case, rows in cells if rows in SIZES)
    print_table(
        ["", *(f"{size:,} rows" for size in SIZES)],
        [[case, *(cells.get((case, size), "not run") for size in SIZES)] for case in sized],
    )
    others = [row for row in stored if row["case"] not in sized]
    print_table(
        ["", "Rows", "Seconds", "Peak (MB)"],
        [[row["case"], f"{int(row['rows']):,}", row["seconds"], row["peak_mb"]] for row in others],
    )


def main() -> None:
    parser = parser_with_data_dir(__doc__)
    parser.add_argument(
        "--rows",
        nargs="*",
        type=int,
        default=[*SIZES, 0],
        help="sizes to measure; 0 for the other cases",
    )
    parser.add_argument("--only", default="", help="only the cases whose name has this text")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size in arguments.rows:
            cases = sized_cases(size, folder) if size else other_cases(arguments.data_dir, folder)
            for name, rows, command in cases:
                if arguments.only in name:
                    run = timed(*command)
                    row = {
                        "case": name,
                        "rows": str(rows),
                        "seconds": f"{run.seconds:.2f}",
                        "cores": f"{run.cpu_seconds / run.seconds:.1f}",
                        "peak_mb": f"{run.peak_megabytes:.0f}",
                    }
                    save_row(RESULTS, row, ("case", "rows"))
    show()


if __name__ == "__main__":
    main()
