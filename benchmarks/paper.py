"""Runs the paper's cells on the authors' runtime, and keeps every fold in figures/.

A cell that is there already is not run again, so the work can go on from another machine.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from harness import parser_with_data_dir
from paper_folds import PUBLISHED, STATED, STATED_REPEATS, keep, kept_cells
from paper_tables import write_tables

from weka_ebal.bridge.runtime import jvm
from weka_ebal.bridge.runtime.settings import PAPER_WEKA
from weka_ebal.data.registry import paper_datasets, select_datasets
from weka_ebal.defaults import DEFAULT_SEED, EXPERIMENT_METHODS, PAPER_METHODS
from weka_ebal.experiment.plan import Cell
from weka_ebal.experiment.replication import chosen_cells, paper_cells, runtime_caveat
from weka_ebal.experiment.results import CellResult
from weka_ebal.experiment.run import Observer, run_cells
from weka_ebal.experiment.splits import Stated
from weka_ebal.experiment.store import Store
from weka_ebal.methods.registry import make_method

STATED_DATASETS = 20


class Keeper(Observer):
    def __init__(self, path: Path) -> None:
        self._path = path

    def cell_finished(self, result: CellResult) -> None:
        if result.is_complete:
            keep(self._path, result)
        outcome = result.errors[0] if result.errors else result.verdict() or "done"
        print(result.dataset, result.method, outcome, flush=True)


def planned_cells(arguments: argparse.Namespace) -> list[Cell]:
    is_stated = arguments.protocol == "stated"
    names = arguments.methods or (EXPERIMENT_METHODS if is_stated else PAPER_METHODS)
    methods = [make_method(name) for name in names]
    cost = make_method("ebal-v2").estimated_seconds
    by_cost = sorted(paper_datasets(), key=lambda one: cost(one.rows, one.columns))
    usual = by_cost[:STATED_DATASETS] if is_stated else by_cost
    datasets = [one.name for one in select_datasets(arguments.datasets) or usual]
    chosen = chosen_cells(datasets, methods, quick=False, everything=arguments.all)
    cells = sorted(paper_cells(chosen, arguments.data_dir), key=lambda c: c.estimated_fold_seconds)
    if is_stated:
        stated = {"protocol": Stated(DEFAULT_SEED), "repeats": STATED_REPEATS, "printed": None}
        return [replace(cell, **stated) for cell in cells]
    if arguments.shuffles is None:
        return cells
    return [replace(c, protocol=replace(c.protocol, shuffles=arguments.shuffles)) for c in cells]


def run(arguments: argparse.Namespace) -> None:
    jvm.configure(weka=PAPER_WEKA)
    if caveat := runtime_caveat():
        sys.exit(caveat)
    path = STATED if arguments.protocol == "stated" else PUBLISHED
    kept = kept_cells(path)
    missing = [
        cell
        for cell in planned_cells(arguments)
        if (cell.dataset.name, cell.method, getattr(cell.protocol, "shuffles", None)) not in kept
    ]
    with Store(arguments.out, create=True) as store:
        design = {"protocol": arguments.protocol}
        run_cells(
            missing,
            store,
            design=design,
            command="paper.py",
            jobs=arguments.jobs,
            observer=Keeper(path),
        )


def main() -> None:
    parser = parser_with_data_dir(__doc__)
    parser.add_argument(
        "protocol", nargs="?", choices=["published", "stated"], help="none only rewrites the tables"
    )
    parser.add_argument("--out", type=Path, default=Path("results"), help="for unfinished cells")
    parser.add_argument("--datasets", nargs="+", default=[])
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--shuffles", type=int, help="in place of the count in arff/printed.csv")
    parser.add_argument("--all", action="store_true", help="also Adult's two EbAL cells")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if arguments.protocol:
        run(arguments)
    write_tables()


if __name__ == "__main__":
    main()
