"""Time and memory of each interface on generated data of growing size, as whole processes."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import FIGURES, WEKA_EBAL, print_table, read_rows, save_row, timed

from weka_ebal.data.registry import locate, select_datasets

RESULTS = FIGURES / "interfaces.csv"
SIZES = (1000, 10_000, 100_000)
MAX_EBAL_ROWS = 10_000
ESTIMATOR = """
import sys, pandas, weka_ebal
X = pandas.read_pickle(sys.argv[1])
y = X.pop("class")
getattr(weka_ebal, sys.argv[2])().fit(X, y).predict(X)
"""
Case = tuple[str, int, tuple[object, ...]]


def generate(rows: int, folder: Path) -> None:
    """16 numeric and 4 categorical columns, 4 classes, and a tenth of the rows labelled."""
    import pandas as pd
    from sklearn.datasets import make_classification

    X, y = make_classification(rows, 20, n_informative=8, n_classes=4, class_sep=2, random_state=0)
    frame = pd.DataFrame(X.round(4)).add_prefix("x")
    for column in frame.columns[:4]:
        frame[column] = pd.qcut(frame[column], 4, labels=list("abcd"))
    frame["class"] = [f"k{label}" if row % 10 == 0 else None for row, label in enumerate(y)]
    frame.to_csv(folder / "in.csv", index=False)
    frame.to_pickle(folder / "in.pickle")


def sized_cases(rows: int, folder: Path) -> Iterator[Case]:
    with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts at its parent's.
        apart.submit(generate, rows, folder).result()
    source, model = folder / "in.csv", folder / "model"
    label = (*WEKA_EBAL, "label", source, "-o", folder / "out.csv")
    if rows <= MAX_EBAL_ROWS:
        yield "`label`", rows, label
    for method in ("self-training", "flexcon-c1s", "co-labelling"):
        yield f"`label --method {method}`", rows, (*label, "--method", method)
    timed(*label, "--method", "self-training", "--model", model)
    for kind in ("arff", "xlsx"):
        timed(*WEKA_EBAL, "predict", model, source, "-o", folder / f"in.{kind}")
    for kind in ("csv", "arff", "xlsx"):
        files = (folder / f"in.{kind}", "-o", folder / f"out.{kind}")
        yield f"`predict`, {kind}", rows, (*WEKA_EBAL, "predict", model, *files, "--class", "new")
    yield from coverage_cases(source, rows, folder, "")
    for name in ["EbALClassifier"] * (rows <= MAX_EBAL_ROWS) + [
        "SelfTrainingClassifier",
        "WekaClassifier",
    ]:
        yield (
            f"`{name}`, fit and predict",
            rows,
            (sys.executable, "-c", ESTIMATOR, folder / "in.pickle", name),
        )


def coverage_cases(source: Path, rows: int, folder: Path, note: str) -> Iterator[Case]:
    yield f"`diagnose`{note}", rows, (*WEKA_EBAL, "diagnose", source, "--picture", folder / "p.png")
    yield (
        f"`suggest`{note}",
        rows,
        (*WEKA_EBAL, "suggest", source, "-o", folder / "ask.csv", "--budget", 100),
    )


def other_cases(data_dir: Path | None, folder: Path) -> Iterator[Case]:
    yield "`--help`", 0, (*WEKA_EBAL, "--help")
    adult, glass = (locate(dataset, data_dir) for dataset in select_datasets(["Adult", "Glass"]))
    header, _, body = adult.read_text().partition("@data")
    rows = [
        row if n % 10 == 0 else row.rpartition(",")[0] + ",?"
        for n, row in enumerate(body.strip().splitlines())
    ]
    (folder / "adult.arff").write_text("\n".join([header + "@data", *rows]))
    yield from coverage_cases(folder / "adult.arff", len(rows), folder, ", Adult")
    for repeats in (10, 50):
        options = (
            "--methods",
            "ebal-v2",
            "--repeats",
            repeats,
            "--out",
            folder / f"glass{repeats}",
        )
        yield (
            f"`experiment`, {10 * repeats} EbAL folds of Glass",
            214,
            (*WEKA_EBAL, "experiment", glass, *options),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, help="the paper's files (default: download)")
    parser.add_argument(
        "--rows",
        nargs="*",
        type=int,
        default=[*SIZES, 0],
        help="sizes to measure; 0 for the cases on the paper's data",
    )
    parser.add_argument("--only", default="", help="only the cases whose name has this text")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in arguments.rows:
            cases = (
                sized_cases(size, Path(scratch))
                if size
                else other_cases(arguments.data_dir, Path(scratch))
            )
            for name, rows, command in cases:
                if arguments.only not in name:
                    continue
                run = timed(*command)
                row = {
                    "case": name,
                    "rows": str(rows),
                    "seconds": f"{run.seconds:.2f}",
                    "cores": f"{run.cpu_seconds / run.seconds:.1f}",
                    "peak_mb": f"{run.peak_megabytes:.0f}",
                }
                save_row(RESULTS, row, ("case", "rows"))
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
    print_table(
        ["", "Seconds", "Peak (MB)"],
        [
            [row["case"], row["seconds"], row["peak_mb"]]
            for row in stored
            if row["case"] not in sized
        ],
    )


if __name__ == "__main__":
    main()
