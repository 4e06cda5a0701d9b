"""Runs and scores one fold. Only this module holds the true labels of U."""

import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

import numpy as np

from weka_ebal.bridge.learners.model import most_probable
from weka_ebal.bridge.learners.rows import Subset, WekaRows
from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.text_features.featuriser import TextFeaturiser
from weka_ebal.errors import WekaEbalError
from weka_ebal.experiment.metrics import confidence_bins, scores
from weka_ebal.experiment.plan import Cell, Contestant
from weka_ebal.experiment.splits import Protocol, Splitter
from weka_ebal.methods.state import Outcome, Predictor
from weka_ebal.methods.workers import Workers
from weka_ebal.table import UNLABELLED, Ints, Table

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Fold:
    contestant: Contestant
    protocol: Protocol
    repeat: int
    number: int

    def run(self, table: Table, workers: Workers) -> Record:
        """The fold's scores, or the cause of its failure under `error`."""
        started = time.perf_counter()
        try:
            record = self._scored(table, workers)
        except CancelledError:
            raise
        except WekaEbalError as error:
            record = {"error": str(error), "message": error.message.as_json()}
        except Exception as error:  # A user's estimator may raise anything.
            record = {"error": f"{type(error).__name__}: {error}"}
        return record | {"seconds": time.perf_counter() - started} | jvm.versions()

    def _scored(self, table: Table, workers: Workers) -> Record:
        rows, splitter = _latest.prepared(table)
        split, truth = splitter.split(self.protocol, self.repeat, self.number), table.labels
        training, is_wide = (
            np.append(split.labelled, split.unlabelled),
            self.contestant.takes_wide_text,
        )
        if text := TextFeaturiser.fitted(table.features, training, is_wide=is_wide):
            rows = WekaRows(text(table.features))
        asked: list[int] = []

        def oracle(indices: Ints) -> Ints:
            asked.extend(indices)
            return truth[indices]

        labelled = rows.subset(split.labelled, truth[split.labelled])
        outcome = self.contestant.fit(labelled, rows.subset(split.unlabelled), workers, oracle)
        probabilities = np.nan_to_num(outcome.model.probabilities(rows.subset(split.test)))
        predicted, actual = most_probable(probabilities), truth[split.test]
        weights = table.features.weights[split.test]
        return scores(actual, predicted, weights, len(table.schema.classes)) | {
            "confidence_bins": confidence_bins(probabilities.max(axis=1), predicted == actual),
            "transductive_accuracy": _transductive_accuracy(
                table, outcome, rows.subset(np.setdiff1d(split.unlabelled, asked))
            ),
            "labelled": len(split.labelled),
            "unlabelled": len(split.unlabelled),
            "iterations": [
                {
                    "adopted": len(iteration.rows),
                    "checked": int((truth[iteration.rows] != UNLABELLED).sum()),
                    "right": int((truth[iteration.rows] == iteration.labels).sum()),
                }
                for iteration in outcome.history
            ],
            "stop": str(outcome.stop),
            "asked": len(asked),
            "abstentions": outcome.abstentions,
        }


def _transductive_accuracy(
    table: Table, outcome: Outcome[Predictor], blanks: Subset
) -> float | None:
    """Of the labels that `label` would give the rows of U whose true ones were hidden."""
    hidden = blanks.indices[table.labels[blanks.indices] != UNLABELLED]
    if not table.features.weights[hidden].any():
        return None
    labels = np.full(len(table.labels), UNLABELLED)
    for iteration in () if outcome.is_model_final else outcome.history:
        labels[iteration.rows] = iteration.labels
    if len(left := hidden[labels[hidden] == UNLABELLED]):
        labels[left] = most_probable(outcome.model.probabilities(blanks.rows.subset(left)))
    is_right = labels[hidden] == table.labels[hidden]
    return 100 * float(np.average(is_right, weights=table.features.weights[hidden]))


@dataclass(frozen=True, eq=False)
class Job:
    """A fold, with the cell and the key under which its record is stored."""

    cell: Cell
    key: str
    fold: Fold


class _LatestTable:
    """Folds of one dataset follow each other, so only the latest is kept in Java."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[object, tuple[WekaRows, Splitter]] = {}

    def prepared(self, table: Table) -> tuple[WekaRows, Splitter]:
        with self._lock:
            if (key := (table.digest, table.schema.layout)) not in self._kept:
                self._kept = {key: (WekaRows(table.features), Splitter(table))}
            return self._kept[key]


_latest = _LatestTable()
