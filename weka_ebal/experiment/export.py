"""Writes the splits of an experiment, for other programs to use."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from weka_ebal.experiment.plan import Cell
from weka_ebal.experiment.splits import Partitioned, Splitter
from weka_ebal.storage import require_writable_folder, write_atomically


def export_splits(cells: Sequence[Cell], folder: Path) -> None:
    """A file for each dataset, in which each part's rows are in the order that methods get."""
    require_writable_folder(folder)
    for dataset in dict.fromkeys(cell.dataset for cell in cells):
        own = {cell.protocol: cell for cell in cells if cell.dataset is dataset}
        lines, splitter = ["labelled_share,repeat,fold,source_row,role"], Splitter(dataset.table)
        for protocol, cell in own.items():
            for repeat, fold in product(range(cell.repeats), range(cell.folds_run)):
                start = f"{protocol.labelled:g},{repeat},{fold}"
                for role, rows in vars(splitter.split(protocol, repeat, fold)).items():
                    lines += (f"{start},{row + 1},{role}" for row in rows.tolist())
        if not isinstance(dataset.partitions, Partitioned):  # Those are files already.
            name = "".join("_" if mark in "/\\:" else mark for mark in dataset.name)
            write_atomically(
                folder / f"{name}.csv", "\n".join([*lines, ""]).encode(), durable=False
            )
