"""The protocols: which rows are labelled, unlabelled and tested in each fold."""

import hashlib
import threading
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

import numpy as np

from weka_ebal.bridge.learners.ordering import RowOrder
from weka_ebal.errors import InputError, Setting
from weka_ebal.table import Bools, Ints, Table

PUBLISHED_FOLDS = 10
PUBLISHED_MIN_ROWS = 100


@dataclass(frozen=True)
class Stated:
    """Repeated stratified cross-validation, in which a stratified share keeps its labels."""

    seed: int
    folds: int = 10
    labelled: float = 0.1
    name: str = "stated"

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise InputError("Cross-validation needs at least 2 folds.")
        if not 0 < self.labelled <= 1:
            raise InputError(
                f"A labelled share of {self.labelled:g} is not above 0 and up to 1. "
                "Write 10% as 0.1."
            )


@dataclass(frozen=True)
class Published:
    """What the paper's code did, its slip in dealing the left-over rows included."""

    seed: int
    shuffles: int = 1
    folds: int = PUBLISHED_FOLDS
    labelled: float = 0.1
    name: str = "published"


@dataclass(frozen=True, eq=False)
class Split:
    labelled: Ints
    unlabelled: Ints
    test: Ints


@dataclass(frozen=True, eq=False)
class Partitioned:
    """Splits that came with the data."""

    folds: int
    labelled: float
    splits: tuple[Split, ...]


Protocol = Stated | Published | Partitioned


def described(protocol: Protocol) -> dict[str, Any]:
    if not isinstance(protocol, Partitioned):
        return asdict(protocol)
    rows = [[part.tolist() for part in vars(split).values()] for split in protocol.splits]
    checksum = hashlib.sha256(repr(rows).encode()).hexdigest()
    return {
        "name": "keel",
        "folds": protocol.folds,
        "labelled": protocol.labelled,
        "splits": checksum,
    }


def require_enough_rows(name: str, table: Table, protocol: Protocol) -> None:
    rows = len(table.labelled)
    if isinstance(protocol, Published) and rows < PUBLISHED_MIN_ROWS:
        raise InputError(
            f"{name} has {rows} labelled rows, and the published protocol needs "
            f"{PUBLISHED_MIN_ROWS}.",
            "Use {}.",
            Setting("protocol", "stated"),
        )
    if rows < protocol.folds:
        raise InputError(
            f"{name} has {rows} labelled rows, too few for {protocol.folds} folds.",
            "Lower {} or label more rows.",
            Setting("folds"),
        )


class Splitter:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._orders: dict[Published, RowOrder] = {}
        self._shuffling = threading.Lock()

    def split(self, protocol: Protocol, repeat: int, fold: int) -> Split:
        if isinstance(protocol, Partitioned):
            return protocol.splits[fold]
        if isinstance(protocol, Published):
            labelled, hidden, test = self._published(protocol, fold)
        else:
            labelled, hidden, test = self._stated(protocol, repeat, fold)
        # Rows that never had a label can be learned from, but not tested on.
        return Split(labelled, np.append(hidden, self._table.unlabelled), test)

    def _stated(self, protocol: Stated, repeat: int, fold: int) -> tuple[Ints, Ints, Ints]:
        labels = self._table.labels
        # NumPy promises never to change RandomState's stream.
        seed = [protocol.seed % 2**32, repeat]
        shuffled = np.random.RandomState(seed).permutation(self._table.labelled)
        by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
        is_test = np.arange(len(by_class)) % protocol.folds == fold
        training = np.random.RandomState([*seed, fold]).permutation(by_class[~is_test])
        keeps_label = stratified_share(labels[training], protocol.labelled)
        return training[keeps_label], training[~keeps_label], by_class[is_test]

    def _published(self, protocol: Published, fold: int) -> tuple[Ints, Ints, Ints]:
        rows = self._table.labelled
        with self._shuffling:
            if protocol not in self._orders:
                labels, times = self._table.labels[rows], protocol.shuffles
                self._orders[protocol] = RowOrder.shuffled(rows, labels, protocol.seed, times)
        order, size = self._orders[protocol], len(rows) // PUBLISHED_FOLDS
        left_over = range(PUBLISHED_FOLDS * size - 1, len(rows) - 1)  # One early, as published.
        folds = [
            [range(block * size, (block + 1) * size), left_over[block : block + 1]]
            for block in range(PUBLISHED_FOLDS)
        ]
        test = order.joined(folds.pop(fold)).rows
        return (*order.joined(chain(*folds)).first_stratum_and_rest(10), test)


def stratified_share(labels: Ints, share: float) -> Bools:
    """Mark each class's first rows: its share by largest remainder, and at least one."""
    counts = np.bincount(labels)
    quotas = np.minimum(counts, np.maximum(1, np.floor(share * counts + 1e-9))).astype(np.intp)
    short = max(0, round(share * len(labels)) - quotas.sum())
    quotas[np.argsort(quotas - share * counts, kind="stable")[:short]] += 1
    marked = np.zeros(len(labels), dtype=bool)
    for label, quota in enumerate(quotas):
        marked[np.flatnonzero(labels == label)[:quota]] = True
    return marked
