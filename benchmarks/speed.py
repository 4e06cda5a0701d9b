"""Whole-process time against a plain Java loop on the same Weka and Java. Needs javac."""

import csv
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from harness import (
    FIGURES,
    WEKA_EBAL,
    Row,
    Run,
    parser_with_data_dir,
    print_table,
    read_rows,
    save_row,
    timed,
)

from weka_ebal.bridge.runtime.installation import find_java
from weka_ebal.bridge.runtime.paper_jar import paper_jar
from weka_ebal.data.registry import locate, select_datasets

HERE = Path(__file__).parent
RESULTS = FIGURES / "speed.csv"
SEED = 19
SMALL = dict.fromkeys(("Glass", "Vehicle", "Yeast", "TicTacToeEndgame"), 10)
LARGE = dict.fromkeys(("KrVsKp", "Abalone", "Semeion", "Waveform", "Mushroom"), 2)
FOLDS = SMALL | LARGE | {"Adult": 10}
FAMILIES = ("SMO", "IBk", "J48", "NaiveBayes")


def measure(dataset: str, method: str, file: Path, scratch: Path) -> Row:
    folds = FOLDS[dataset]
    opens = ["--add-opens=java.base/java.lang=ALL-UNNAMED"] * (find_java().major != 8)
    class_path = f"{paper_jar()}{os.pathsep}{scratch}"
    java = timed("java", *opens, "-cp", class_path, "PlainWeka", method, file, SEED, 1, folds)
    expected = [float(row["accuracy"]) for row in csv.DictReader(java.output.splitlines())][:-1]

    def ours(program: tuple[object, ...], *options: object, exact: bool = True) -> Run:
        out = scratch / "out"
        shutil.rmtree(out, ignore_errors=True)
        run = timed(
            *program, "experiment", file, "--out", out, "--methods", method, "--weka", "3.9.3",
            "--protocol", "published", "--seed", SEED, "--max-folds", folds, *options,
        )  # fmt: skip
        found = [round(float(row["accuracy"]), 6) for row in read_rows(out / "folds.csv")]
        if exact and found != expected:
            sys.exit(f"{dataset}, {method}: {found} is not plain Java's {expected}")
        return run

    both = ours(WEKA_EBAL, "--jobs", 2)
    row = {"dataset": dataset, "method": method, "folds": folds, "java": java.seconds}
    row |= {"two_cores": both.seconds, "peak_mb": both.peak_megabytes}
    if method == "ebal-v2":  # v1 trains the same pool, so it would show the same profile.
        log = scratch / "log.json"
        logged = (sys.executable, HERE / "instrumented.py", log)
        row["one_core"] = ours(logged, "--jobs", 1).seconds
        exact = json.loads(log.read_text())
        row |= {family: exact["seconds"][family] for family in FAMILIES}
        row["fast_pool"] = ours(logged, "--jobs", 2, "--pool", "fast", exact=False).seconds
        fast = json.loads(log.read_text())["labels"]
        row["labels"] = sum(map(len, exact["labels"].values()))
        row["labels_changed"] = sum(
            labels.get(index) != fast[fold].get(index)
            for fold, labels in exact["labels"].items()
            for index in labels | fast[fold]
        )
    return {
        key: f"{value:.2f}" if isinstance(value, float) else str(value)
        for key, value in row.items()
    }


def speed_up(row: Row, column: str) -> float:
    return float(row["java"]) / float(row[column])


def show(rows: list[Row]) -> None:
    rows.sort(key=lambda row: (list(FOLDS).index(row["dataset"]), row["method"]))
    print_table(
        ["Dataset", "Method", "Folds", "Java (s)", "Ours (s)", "Speed-up", "Peak (MB)"],
        [
            [
                *(row[key] for key in ("dataset", "method", "folds")),
                *(f"{float(row[key]):.1f}" for key in ("java", "two_cores")),
                f"{speed_up(row, 'two_cores'):.2f}",
                f"{float(row['peak_mb']):.0f}",
            ]
            for row in rows
        ],
    )
    profiled = [row for row in rows if row.get("one_core")]
    print_table(
        ["Dataset", "`--jobs 1`", *FAMILIES, "`fast` pool", "Labels changed"],
        [
            [
                row["dataset"],
                f"{speed_up(row, 'one_core'):.2f}",
                *(f"{float(row[name]) / float(row['one_core']):.0%}" for name in FAMILIES),
                f"{speed_up(row, 'fast_pool'):.2f}",
                f"{row['labels_changed']} of {int(row['labels']):,}",
            ]
            for row in profiled
        ],
    )
    for column in ("two_cores", "one_core", "fast_pool"):
        ratios = [speed_up(r, column) for r in rows if r.get(column) and "ebal" in r["method"]]
        if ratios:
            print(f"{column}: geometric mean {geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


def main() -> None:
    parser = parser_with_data_dir(__doc__)
    parser.add_argument(
        "--datasets",
        nargs="*",
        choices=FOLDS,
        default=list(FOLDS),
        help="measure these again; none to print the stored figures",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        timed("javac", "-cp", paper_jar(), "-d", scratch, HERE / "PlainWeka.java")
        for dataset in select_datasets(arguments.datasets):
            is_adult = dataset.name == "Adult"
            for method in ("self-training", "supervised") if is_adult else ("ebal-v1", "ebal-v2"):
                row = measure(
                    dataset.name, method, locate(dataset, arguments.data_dir), Path(scratch)
                )
                save_row(RESULTS, row, ("dataset", "method"))
    show(read_rows(RESULTS))


if __name__ == "__main__":
    main()
