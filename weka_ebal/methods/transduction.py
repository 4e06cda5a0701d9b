"""Fills every blank of one table: what `label` and the estimators both do."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weka_ebal.bridge.learners.adapters import on_normalised_columns
from weka_ebal.bridge.learners.model import Trained
from weka_ebal.bridge.learners.rows import WekaRows, labelled_and_blank
from weka_ebal.errors import InputError
from weka_ebal.methods.auto.validation import HeldOut
from weka_ebal.methods.base import Method
from weka_ebal.methods.state import Outcome
from weka_ebal.methods.workers import Workers
from weka_ebal.progress import Report, unreported
from weka_ebal.table import Features, Floats, Ints, Table

GIVEN = 0
PREDICTED = -1
UNDECIDED = -2
LONG_RUN_SECONDS = 1800
FINEST_SPAN = 1e-3

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Transduction:
    """
    Parameters
    ----------
    iterations
        For each row: GIVEN, the iteration that adopted it, or PREDICTED by the final model.
        UNDECIDED marks a label that is too doubtful to write.
    support
        For each row and class: the share of votes or the probability when it was last judged.
    """

    labels: Ints
    iterations: Ints
    support: Floats
    outcome: Outcome[Trained]

    @property
    def confidence(self) -> Floats:
        return self.support[np.arange(len(self.labels)), self.labels]

    def at_least(self, confidence: float) -> Self:
        return replace(
            self, iterations=np.where(self.confidence < confidence, UNDECIDED, self.iterations)
        )


def transduce(
    table: Table,
    method: Method,
    jobs: int | None = None,
    report: Report = unreported,
) -> Transduction:
    method.describe()  # A misspelt classifier fails here, and not as an abstention.
    method = _able_to_split(table, method)
    with Workers(jobs) as workers:
        _warn_if_long(table, method, workers.jobs)
        return workers.run(lambda: _transduce(table, method, workers, report))


def cross_validated(table: Table, method: Method, jobs: int | None, report: Report) -> HeldOut:
    """For a method that cross-validates. It fills no blank."""
    method = _able_to_split(table, method)
    with Workers(jobs) as workers:
        outcome = workers.run(
            lambda: method.fit(*labelled_and_blank(table), workers, report=report)
        )
    if outcome.validation is None:
        raise InputError(f"{method.full_name} does not cross-validate. Use auto.")
    return outcome.validation.held_out


def predict_probabilities(model: Trained, features: Features, jobs: int | None = None) -> Floats:
    """Rows that sum to 1. Where the model has no answer, every class is as likely."""
    with Workers(jobs) as workers:
        rows = WekaRows(features).subset(np.arange(len(features)))
        return _normalised(workers.run(lambda: model.probabilities(rows, workers.map)))


def _transduce(table: Table, method: Method, workers: Workers, report: Report) -> Transduction:
    labelled, blank = labelled_and_blank(table)
    outcome = method.fit(labelled, blank, workers, report=report)
    given = labelled.indices
    labels, iterations = table.labels.copy(), np.full(len(table.labels), PREDICTED)
    iterations[given] = GIVEN
    for number, iteration in enumerate([] if outcome.is_model_final else outcome.history, start=1):
        labels[iteration.rows], iterations[iteration.rows] = iteration.labels, number
    support = outcome.support
    support[given] = np.eye(len(table.schema.classes))[labels[given]]
    unsettled = np.flatnonzero((iterations == PREDICTED) | np.isnan(support[:, 0]))
    final = _normalised(outcome.model.probabilities(blank.rows.subset(unsettled), workers.map))
    is_left = iterations[unsettled] == PREDICTED
    labels[unsettled[is_left]] = final[is_left].argmax(axis=1)
    support[unsettled] = np.where(np.isnan(support[unsettled]), final, support[unsettled])
    return Transduction(labels, iterations, support, outcome)


def too_fine_columns(table: Table) -> list[str]:
    """Weka's trees and discretisation take values within about 1e-5 of each other as equal."""
    values = table.features.values
    spans = np.fmax.reduce(values, axis=0) - np.fmin.reduce(values, axis=0)
    too_fine = np.flatnonzero((spans > 0) & (spans < FINEST_SPAN) & ~table.schema.is_text)
    return [table.schema.features[column].name for column in too_fine]


def _able_to_split(table: Table, method: Method) -> Method:
    names = too_fine_columns(table)
    rescaling = method.with_learners(on_normalised_columns) if names else method
    if rescaling is not method:
        log.info("'%s' varies too little for Weka, so each learner rescales its columns.", names[0])
    return rescaling


def _normalised(distributions: Floats) -> Floats:
    known = np.nan_to_num(distributions)
    known[known.sum(axis=1) == 0] = 1
    return np.asarray(known / known.sum(axis=1, keepdims=True))


def _warn_if_long(table: Table, method: Method, cores: int) -> None:
    # Three members take most of the time, so more cores than that help little.
    seconds = method.estimated_seconds(*table.features.values.shape) / min(cores, 3)
    if seconds > LONG_RUN_SECONDS and "ebal" in method.full_name and len(table.unlabelled):
        log.warning(
            "With the paper's pool, %s on %s rows takes hours (roughly %s), because its support "
            "vector machines grow with the square of the rows. The methods auto and "
            "self-training take minutes, and so does a pool without SMO or IBk.",
            *(method.full_name, f"{len(table.labels):,}", f"{max(1, seconds / 3600):,.0f}"),
        )
