"""Runs the paper's cells on the authors' runtime, and keeps every fold in figures/.

A fold that is there already is not run again, so the work can go on from another machine.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import as_completed
from dataclasses import replace
from functools import partial
from itertools import islice, product
from pathlib import Path

from harness import parser_with_data_dir
from paper_folds import PUBLISHED, STATED, STATED_REPEATS, keep, kept_cells, key_of
from paper_tables import write_tables

from weka_ebal.bridge.runtime import jvm
from weka_ebal.bridge.runtime.settings import PAPER_WEKA
from weka_ebal.data.registry import paper_datasets, select_datasets
from weka_ebal.defaults import DEFAULT_SEED, EXPERIMENT_METHODS, PAPER_METHODS
from weka_ebal.experiment.fold import Fold
from weka_ebal.experiment.plan import Cell
from weka_ebal.experiment.replication import chosen_cells, paper_cells, runtime_caveat
from weka_ebal.experiment.splits import Stated
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.workers import Workers

STATED_DATASETS = 20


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


def missing_folds(cells: list[Cell], path: Path) -> Iterator[tuple[Cell, Fold]]:
    kept = kept_cells(path)
    for cell in cells:
        stored = kept.get(key_of(cell))
        for place in product(range(cell.repeats), range(cell.folds_run)):
            if not stored or place not in stored.records:
                yield cell, Fold(cell.adapted, cell.protocol, *place)


def run(arguments: argparse.Namespace) -> None:
    jvm.configure(weka=PAPER_WEKA)
    if caveat := runtime_caveat():
        sys.exit(caveat)
    path = STATED if arguments.protocol == "stated" else PUBLISHED
    missing = islice(missing_folds(planned_cells(arguments), path), arguments.folds)
    with Workers(arguments.jobs) as workers:
        running = {
            workers.submit(partial(fold.run, cell.dataset.table, workers)): (cell, fold)
            for cell, fold in missing
        }
        for future in as_completed(running):
            (cell, fold), record = running[future], future.result()
            if "error" not in record:
                keep(path, cell, fold, record)
            outcome = record.get("error") or f"{record['accuracy']:.2f}%"
            took = f"{record['seconds']:.0f} s, {len(record.get('iterations', ()))} iterations"
            print(*key_of(cell), fold.repeat, fold.number, outcome, took, flush=True)


def main() -> None:
    parser = parser_with_data_dir(__doc__)
    parser.add_argument(
        "protocol", nargs="?", choices=["published", "stated"], help="none only rewrites the tables"
    )
    parser.add_argument("--datasets", nargs="+", default=[])
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--shuffles", type=int, help="in place of the count in arff/printed.csv")
    parser.add_argument("--all", action="store_true", help="also Adult's two EbAL cells")
    parser.add_argument("--folds", type=int, help="stop after this many of the missing folds")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if arguments.protocol:
        run(arguments)
    write_tables()


if __name__ == "__main__":
    main()
