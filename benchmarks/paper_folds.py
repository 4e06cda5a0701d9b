"""The two files of per-fold results in figures/."""

import csv
from collections import defaultdict
from pathlib import Path

from harness import FIGURES, read_rows

from weka_ebal.experiment.fold import Fold, Record
from weka_ebal.experiment.plan import Cell
from weka_ebal.experiment.results import PRINTED_DECIMALS, CellResult

PUBLISHED, STATED = FIGURES / "folds-published.csv", FIGURES / "folds-stated.csv"
STATED_REPEATS = 10
Key = tuple[str, str, int | None]  # Dataset, method and shuffles.
_COLUMNS = ("dataset", "method", "shuffles", "repeat", "fold", *PRINTED_DECIMALS)


def key_of(cell: Cell) -> Key:
    return cell.dataset.name, cell.method, getattr(cell.protocol, "shuffles", None)


def keep(path: Path, cell: Cell, fold: Fold, record: Record) -> None:
    # A published mean can fall exactly between two printed values, so its folds keep every digit.
    digits = ".17g" if path == PUBLISHED else ".6g"
    with path.open("a", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        if not file.tell():
            writer.writerow(_COLUMNS)
        scores = (format(record[measure], digits) for measure in PRINTED_DECIMALS)
        writer.writerow([*key_of(cell), fold.repeat, fold.number, *scores])


def kept_cells(path: Path) -> dict[Key, CellResult]:
    folds: dict[Key, dict] = defaultdict(dict)
    for row in read_rows(path):
        key = (row["dataset"], row["method"], int(row["shuffles"]) if row["shuffles"] else None)
        scores = {measure: float(row[measure]) for measure in PRINTED_DECIMALS}
        folds[key][int(row["repeat"]), int(row["fold"])] = scores
    shape = {
        "repeats": 1 if path == PUBLISHED else STATED_REPEATS,
        "folds_run": 10,
        "printed": None,
    }
    return {
        key: CellResult({"dataset": key[0], "method": key[1], **shape}, records)
        for key, records in folds.items()
    }


def whole_cells(path: Path) -> dict[Key, CellResult]:
    return {key: cell for key, cell in kept_cells(path).items() if cell.is_complete}
