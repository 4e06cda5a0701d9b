"""The paper's Tables III and V as cells to compute, each with its printed values."""

import csv
import logging
import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from weka_ebal.bridge.runtime import jvm
from weka_ebal.bridge.runtime.settings import PAPER_WEKA
from weka_ebal.data.files import read_table
from weka_ebal.data.registry import PaperDataset, locate, paper_datasets, select_datasets
from weka_ebal.errors import InputError, Message, Setting
from weka_ebal.experiment.plan import Cell, Dataset
from weka_ebal.experiment.splits import PUBLISHED_FOLDS, Published
from weka_ebal.locations import bundled
from weka_ebal.methods.base import Method

PAPER_SEED = 19
QUICK_MAX_CELLS = 20_000  # Rows times columns; with the row limit, a few minutes in all.
QUICK_MAX_ROWS = 1000
# It was printed from another program and protocol.
NOT_COMPARABLE = "flexcon-c1s"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Printed:
    shuffles: int
    accuracy: float
    f_measure: float


def printed_tables() -> dict[tuple[str, str], Printed]:
    with bundled("arff", "printed.csv").open(encoding="utf-8", newline="") as file:
        return {
            (row["dataset"], row["method"]): Printed(
                int(row["shuffles"]), float(row["accuracy"]), float(row["f_measure"])
            )
            for row in csv.DictReader(file)
        }


def chosen_cells(
    names: Sequence[str], methods: Sequence[Method], *, quick: bool, everything: bool
) -> list[tuple[PaperDataset, Method]]:
    """Smallest dataset first."""
    datasets = select_datasets(names) if names else paper_datasets()
    if quick:
        datasets = [dataset for dataset in datasets if _is_quick(dataset)]
    chosen = [
        (dataset, method)
        for dataset in sorted(datasets, key=lambda dataset: (dataset.rows, dataset.columns))
        for method in methods
        if everything or not _is_costly(dataset, method)
    ]
    costly = "Adult's EbAL cells cost more than all the rest."
    remedy = "They run only with {}.", Setting("everything", True)
    if not chosen:
        raise InputError(costly, *remedy)
    if len(chosen) < len(datasets) * len(methods):
        log.info(Message(costly, *remedy))
    return chosen


def _is_costly(dataset: PaperDataset, method: Method) -> bool:
    return dataset.name == "Adult" and "ebal" in method.full_name


def paper_cells(chosen: Sequence[tuple[PaperDataset, Method]], folder: Path | None) -> list[Cell]:
    paths = {entry: locate(entry, folder) for entry, _ in chosen}
    datasets = {
        entry: Dataset(entry.name, read_table(path), entry.sha256) for entry, path in paths.items()
    }
    tables = printed_tables()
    cells = []
    for entry, method in chosen:
        printed = tables.get((entry.name, method.full_name))
        # A method that the paper lacks gets EbAL-v2's splits.
        protocol = Published(PAPER_SEED, (printed or tables[entry.name, "ebal-v2"]).shuffles)
        beside = (
            asdict(printed) | {"comparable": method.full_name != NOT_COMPARABLE}
            if printed
            else None
        )
        cells.append(
            Cell(datasets[entry], method.full_name, method, protocol, 1, PUBLISHED_FOLDS, beside)
        )
    return cells


def runtime_caveat() -> str | None:
    weka, java, processor = jvm.weka_version(), jvm.java_major_version(), platform.machine()
    if weka != PAPER_WEKA:
        difference = f"Weka {weka} changes many EbAL cells"
    elif java != 8:
        difference = f"Java {java} can change the last digits of some EbAL cells"
    elif processor.lower() not in {"x86_64", "amd64"}:
        difference = f"This processor ({processor}) may change the last digits of some EbAL cells"
    else:
        return None
    return f"{difference}. The Docker image has the authors' runtime: Weka {PAPER_WEKA} on Java 8."


def _is_quick(dataset: PaperDataset) -> bool:
    return dataset.rows <= QUICK_MAX_ROWS and dataset.rows * dataset.columns <= QUICK_MAX_CELLS
