"""The facts about a labelled file as plain data, for scripts and for the report."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from weka_ebal import __version__
from weka_ebal.errors import Message
from weka_ebal.labelling.edits import runners_up
from weka_ebal.labelling.partly_labelled import FileSummary, PartlyLabelled
from weka_ebal.methods.transduction import GIVEN, UNDECIDED, Transduction
from weka_ebal.table import Ints, Table
from weka_ebal.trust.accuracy import Accuracy
from weka_ebal.trust.assessment import Assessment
from weka_ebal.trust.importance import TEXT, importances

Facts = dict[str, Any]
Wording = Callable[[Message], str]

_THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_DOUBTFUL_ROWS = 20
_SHOWN_COLUMNS = 4


def file_facts(file: FileSummary, wording: Wording, warnings: list[Message]) -> Facts:
    return {
        "weka_ebal": __version__,
        "source": file.source,
        "target": file.target,
        "rows": file.rows,
        "columns": file.columns,
        "ignored_columns": file.ignored_columns,
        "skipped_rows": list(map(asdict, file.skipped_rows)),
        "warnings": list(map(wording, [*file.notes, *warnings])),
    }


def label_facts(table: Table, found: Transduction, trust: Assessment) -> Facts:
    """Shares are in percent."""
    classes, confusion = table.schema.classes, trust.confusion
    is_given, is_undecided = found.iterations == GIVEN, found.iterations == UNDECIDED
    given, filled = (
        np.bincount(found.labels[rows], minlength=len(classes)).tolist()
        for rows in (is_given, ~is_given & ~is_undecided)
    )
    unknown = [None] * len(classes)
    recall, precision = (confusion.recall, confusion.precision) if confusion else (unknown, unknown)
    return {
        "given": sum(given),
        "filled": sum(filled),
        "undecided": int(is_undecided.sum()),
        "accuracy": _accuracy(trust.accuracy),
        "accuracy_basis": trust.evidence.basis.lstrip(", ") if trust.evidence else "",
        "classes": [
            {"name": name, "given": given[n], "filled": filled[n]}
            | {"recall": _percent(recall[n]), "precision": _percent(precision[n])}
            for n, name in enumerate(classes)
        ],
        "baseline": confusion
        and {"class": confusion.baseline[0], "accuracy": _percent(confusion.baseline[1])},
        "confusions": [
            {"true": true, "predicted": answer, "rows": rows}
            for true, answer, rows in (confusion.commonest_mistakes(10) if confusion else ())
        ],
        "confusion_matrix": confusion and confusion.counts.tolist(),
        "suspected_labels": trust.suspects,
        "coverage": _coverage(table, found, trust),
    }


def reasons(
    data: PartlyLabelled, table: Table, found: Transduction, similar_rows: Ints, jobs: int | None
) -> Facts:
    """The columns that matter, and the most doubtful rows with their cells in those."""
    classes, sheet = table.schema.classes, data.sheet
    moved = importances(found.outcome.model, table.features, found.labels, jobs)
    texts = [one.name for one in data.reading.encoder.columns if one.kind == "text"]
    names = [name for key in moved for name in (texts if key is TEXT else [key])][:_SHOWN_COLUMNS]
    shown = [sheet.columns[sheet.require(name)] for name in names]
    blanks = table.unlabelled
    rows = blanks[np.argsort(found.confidence[blanks], kind="stable")[:_DOUBTFUL_ROWS]]
    second = runners_up(found.support[rows], found.labels[rows])
    return {
        "important_columns": [
            {"column": ", ".join(texts) if name is TEXT else name, "effect": _percent(share)}
            for name, share in moved.items()
        ],
        "doubtful_rows": [
            {
                "source_row": row + 1,
                "label": classes[found.labels[row]],
                "confidence": _percent(found.confidence[row]),
                "runner_up": classes[runner_up],
                "similar_row": int(similar_rows[row]) + 1,
                "similar_label": classes[table.labels[similar_rows[row]]],
                "cells": {column.name: (column.texts[row] or "")[:300] for column in shown},
            }
            for row, runner_up in zip(rows.tolist(), second, strict=True)
        ],
    }


def _coverage(table: Table, found: Transduction, trust: Assessment) -> list[Facts]:
    confidence, evidence = found.confidence[table.unlabelled], trust.evidence
    return [
        {
            "min_confidence": least,
            "filled": _percent(np.mean(confidence >= least)),
            "accuracy": _accuracy(evidence.accuracy(confidence, least) if evidence else None),
        }
        for least in _THRESHOLDS
        if (confidence >= least).any()
    ]


def _accuracy(accuracy: Accuracy | None) -> Facts | None:
    if accuracy is None:
        return None
    shares = {name: _percent(getattr(accuracy, name)) for name in ("estimate", "low", "high")}
    return shares | {"held_out_rows": accuracy.rows}


def _percent(share: Any) -> float | None:
    return None if share is None else round(100 * float(share), 2)
