"""KEEL's ready-made semi-supervised partitions, as one dataset with its own splits.

For each fold, NAME-ssl10-10-1tra.dat has the training rows with most labels hidden, ...trs.dat
has the same rows with all their labels, and ...tst.dat has the test rows.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np

from weka_ebal.data.files import open_sheet
from weka_ebal.data.matrix import row_keys
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.reading import read_sheet, target_column
from weka_ebal.errors import InputError
from weka_ebal.experiment.plan import Dataset
from weka_ebal.experiment.splits import Partitioned, Split
from weka_ebal.table import UNLABELLED, Ints, Table

_NAME = re.compile(r"(?i)(?P<name>.+-ssl(?P<share>\d+))-(?P<folds>\d+)-\d+(?:tra|trs|tst)\.dat")
_PARTS = ("tra", "trs", "tst")


def separated(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """One file of each set of partitions that is named or in a folder, and the other paths."""
    sets: dict[tuple[Path, str, str], Path] = {}
    others = []
    for path in paths:
        files = sorted([*path.glob("*.dat"), *path.glob("*/*.dat")]) if path.is_dir() else [path]
        found = [(file, match) for file in files if (match := _NAME.fullmatch(file.name))]
        sets |= {(file.resolve().parent, m["name"], m["folds"]): file for file, m in found}
        if not found or (path.is_dir() and any(path.glob("*.arff"))):
            others.append(path)
    return list(sets.values()), others


def read_partitions(any_file: Path, options: ReadOptions) -> Dataset:
    match = _NAME.fullmatch(any_file.name)
    if match is None:
        raise InputError(f"{any_file} is not named as KEEL's partitions are.")
    folds = int(match["folds"])
    names = (
        f"{match['name']}-{folds}-{n}{part}.dat" for n in range(1, folds + 1) for part in _PARTS
    )
    files = list(map(any_file.with_name, names))
    if missing := [file for file in files if not file.is_file()]:
        raise InputError(
            f"{missing[0]} is missing. KEEL's partitions need all three files of each fold."
        )
    sheets = [open_sheet(file, options) for file in files]
    target = target_column(sheets[0], options)
    joined = reduce(lambda top, bottom: top.followed_by(bottom, optional=target), sheets)
    whole = read_sheet(joined, options, trust_declarations=True).table
    parts = np.split(np.arange(len(joined)), np.cumsum(list(map(len, sheets)))[:-1])
    rows = _DistinctRows(whole)
    splits = tuple(rows.split(files[n], *parts[n : n + 3]) for n in range(0, len(files), 3))
    kept = np.array(rows.originals)
    return Dataset(
        match["name"],
        Table(whole.features.of_rows(kept), whole.labels[kept]),
        hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest(),
        Partitioned(folds, int(match["share"]) / 100, splits),
    )


class _DistinctRows:
    """Every fold repeats the dataset, which is kept once."""

    def __init__(self, whole: Table) -> None:
        self._keys, self._labels = row_keys(whole.features.values).tolist(), whole.labels.tolist()
        self._numbers: dict[tuple[int, int, int], int] = {}
        self.originals: list[int] = []

    def split(self, file: Path, partly: Ints, training: Ints, test: Ints) -> Split:
        seen, waiting = Counter[tuple[int, int]](), defaultdict[tuple[int, int], list[int]](list)
        numbers = []
        for row in [*training.tolist(), *test.tolist()]:
            seen[key := (self._keys[row], self._labels[row])] += 1
            numbers.append(self._numbers.setdefault((*key, seen[key]), len(self._numbers)))
            if numbers[-1] == len(self.originals):
                self.originals.append(row)
            if len(numbers) <= len(training):
                waiting[key].append(numbers[-1])
        given = [(self._keys[n], self._labels[n]) for n in partly if self._labels[n] != UNLABELLED]
        labelled = [waiting[key].pop(0) for key in given if waiting[key]]
        is_same = sorted(self._keys[n] for n in partly) == sorted(self._keys[n] for n in training)
        if not is_same or len(labelled) < len(given):
            raise InputError(f"{file} does not have the rows of its trs.dat. Unpack both again.")
        taken = set(labelled)
        hidden = [number for number in numbers[: len(training)] if number not in taken]
        return Split(
            *(np.array(one, dtype=np.intp) for one in (labelled, hidden, numbers[len(training) :]))
        )
