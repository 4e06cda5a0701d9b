"""From a file with few labels or none to the rows that a person should label next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from weka_ebal.bridge.runtime import jvm
from weka_ebal.data import own_columns
from weka_ebal.data.files import format_of
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column
from weka_ebal.data.size import rough_shape
from weka_ebal.data.writing import output_format
from weka_ebal.defaults import DEFAULT_SEED, STRATEGIES, USUAL_BUDGET
from weka_ebal.errors import InputError, Setting
from weka_ebal.labelling.outputs import require_safe_outputs
from weka_ebal.labelling.partly_labelled import (
    FileName,
    FileSummary,
    OnRead,
    PartlyLabelled,
    paths,
    warn_of_notes,
)
from weka_ebal.labelling.questions import picked_column, questions_content, require_no_answers_in
from weka_ebal.methods.auto.method import Auto
from weka_ebal.methods.transduction import Transduction, transduce
from weka_ebal.progress import Report, unreported
from weka_ebal.storage import write_atomically
from weka_ebal.table import Table
from weka_ebal.trust import coverage
from weka_ebal.trust.accuracy import Accuracy
from weka_ebal.trust.assessment import Assessment
from weka_ebal.trust.questions import Question, drawn_rows, mixed, random_every, ranked_rows


@dataclass(frozen=True, eq=False)
class SuggestResult:
    """What `suggest_file` wrote.

    Attributes
    ----------
    file : FileSummary
    source_rows : list of int
        The rows to label, from 1, best first. If there are none, no file was written.
    is_random : list of bool
        Whether each was drawn at random, to measure the accuracy by.
    accuracy : Accuracy or None
        The estimate for the labels that `label_file` would give now.

    Examples
    --------
    >>> from weka_ebal import suggest_file
    >>> sum(suggest_file("arff/wine_partly_labelled.arff", "ask.csv", 24).is_random)
    2
    """

    file: FileSummary
    source_rows: list[int]
    is_random: list[bool]
    accuracy: Accuracy | None


@dataclass(frozen=True, eq=False)
class Opinion:
    """What `auto` makes of a table. It needs labels of two classes."""

    found: Transduction
    trust: Assessment

    @classmethod
    def of(
        cls,
        table: Table,
        is_random: Mapping[int, bool],
        seed: int,
        jobs: int | None,
        progress: Report = unreported,
    ) -> Self | None:
        if len(np.unique(table.labels[table.labelled])) < 2:
            return None
        found = transduce(table, Auto(seed=seed), jobs, progress)
        return cls(found, Assessment.of(table, found, is_random=is_random))


def suggest_file(
    source: FileName,
    out: FileName,
    budget: int | None = None,
    *,
    strategy: str | None = None,
    answers: FileName | Sequence[FileName] = (),
    clusters: int | None = None,
    seed: int = DEFAULT_SEED,
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
    on_read: OnRead = warn_of_notes,
    progress: Report = unreported,
) -> SuggestResult:
    """Write the rows that a person should label next, as ``weka-ebal suggest`` does.

    Parameters
    ----------
    source, out, answers, read_options, jobs, on_read, progress
        As for `label_file`. `source` may have no labels yet, or lack the `target` that
        `read_options` names. An `out` that holds labels is never written over.
    budget : int, optional
        How many rows. The default is 25, or for "clusters" as many as lack a label.
    strategy : {"doubt", "clusters", "random"}, optional
        What the model most needs, with a few random rows; the clustering paper's selection; or
        random rows alone. The default is "doubt", unless `clusters` is given.
    clusters, seed
        As for `diagnose_file`.

    Returns
    -------
    SuggestResult

    Examples
    --------
    >>> from weka_ebal import suggest_file
    >>> len(suggest_file("arff/wine_partly_labelled.arff", "questions.csv", 10).source_rows)
    10
    """
    source, out, answers = Path(source), Path(out), paths(answers)
    strategy = _checked_strategy(strategy, clusters, budget)
    format_of(out)
    require_safe_outputs([out], [source, *answers])
    jvm.expect_seconds(Auto().estimated_seconds(*rough_shape([source])))
    least_classes = int(strategy == "clusters")
    data = PartlyLabelled.open(source, read_options, answers=answers, least_classes=least_classes)
    output_format(data.sheet, out, adds_columns=True)
    table, count, opinion = data.reading.table, budget or USUAL_BUDGET, None
    require_no_answers_in(out, data.sheet, table.schema.target.name)
    if not len(table.unlabelled):
        raise InputError("Every row has a label already, so there is none to suggest.")
    on_read(summary := data.summary())

    drawn = drawn_rows(table, seed)
    if strategy == "random":
        questions = [Question(row, True) for row in drawn[:count]]
    elif strategy == "clusters":
        rows = coverage.suggest(data.with_text_features(progress)[0], budget, seed, clusters)
        questions = [Question(row, False) for row in rows.tolist()]
    else:
        table, is_random = data.with_text_features(progress)[0], data.is_random
        opinion = Opinion.of(table, is_random, seed, jobs, progress)
        ranked = ranked_rows(table, opinion.found.support if opinion else None, count, seed)
        every = random_every(len(table.labelled) - [*is_random.values()].count(False))
        questions = mixed(ranked.tolist(), drawn, count, every, len(data.answered))
    if questions:
        write_atomically(out, _content(data, questions, opinion, out))
    return SuggestResult(
        summary,
        [one.row + 1 for one in questions],
        [one.is_random for one in questions],
        opinion.trust.accuracy if opinion else None,
    )


def _checked_strategy(strategy: str | None, clusters: int | None, budget: int | None) -> str:
    strategy = strategy or ("clusters" if clusters else "doubt")
    if strategy not in STRATEGIES:
        raise InputError(f"'{strategy}' is not a strategy. Use one of {', '.join(STRATEGIES)}.")
    if clusters and strategy != "clusters":
        advice = "{} belongs to {}. Leave it out."
        raise InputError("", advice, Setting("clusters"), Setting("strategy", "clusters"))
    if budget is not None and budget < 1:
        raise InputError("", "{} must be at least 1.", Setting("budget"))
    return strategy


def _content(
    data: PartlyLabelled, questions: list[Question], opinion: Opinion | None, out: Path
) -> bytes:
    rows, classes = [one.row for one in questions], data.reading.table.schema.classes
    added = [picked_column([one.is_random for one in questions])]
    if opinion:
        support = opinion.found.support[rows]
        order = np.argsort(-support, axis=1, kind="stable")
        # With its probability beside it, a class cannot be read as an answer.
        for place, name in enumerate((own_columns.QUESTION_GUESS, own_columns.QUESTION_RUNNER_UP)):
            codes = enumerate(order[:, place].tolist())
            added.append(
                Column.of(
                    name, [f"maybe {classes[c]} ({support[n, c]:.0%})" for n, c in codes], "string"
                )
            )
    return questions_content(data.sheet, data.reading, rows, added, out, data.options)
