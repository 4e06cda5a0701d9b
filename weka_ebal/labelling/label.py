"""From a partly labelled file to a fully labelled one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from weka_ebal.bridge.learners.model import tree_text
from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.target import likely_class_column
from weka_ebal.data.files import format_of
from weka_ebal.data.own_columns import detail_columns_in
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.sheet import Edit
from weka_ebal.data.size import rough_shape
from weka_ebal.data.text import some
from weka_ebal.data.writing import file_content, output_format
from weka_ebal.errors import Message
from weka_ebal.labelling.edits import Details, require_confidence, source_names, with_details
from weka_ebal.labelling.facts import Facts, Wording, file_facts, label_facts, reasons
from weka_ebal.labelling.outputs import require_safe_outputs, write_result
from weka_ebal.labelling.partly_labelled import (
    FileName,
    FileSummary,
    OnRead,
    PartlyLabelled,
    paths,
    warn_of_notes,
)
from weka_ebal.labelling.saved_model import SavedModel, require_loadable
from weka_ebal.methods.base import Method
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.transduction import UNDECIDED, Transduction, transduce
from weka_ebal.progress import Report, unreported
from weka_ebal.storage import write_atomically
from weka_ebal.table import Floats, Ints, Table
from weka_ebal.trust.accuracy import Accuracy
from weka_ebal.trust.assessment import Assessment
from weka_ebal.trust.coverage import diagnose
from weka_ebal.trust.drift import Profile
from weka_ebal.trust.similarity import most_similar


@dataclass(frozen=True, eq=False)
class LabelResult:
    """What `label_file` wrote, row for row.

    Attributes
    ----------
    file : FileSummary
    classes : tuple of str
    labels : list
        Each row's class, or None if it was left blank.
    sources : list of str
        "given", "predicted", "undecided" or "iteration_N".
    confidence : ndarray
    accuracy : Accuracy or None
        The estimate for the new labels, from a method that makes one.
    warnings : list
        Why there is no estimate, which classes were never predicted, and the like.
    trust : object
        Has the `confusion` of the classes on held-out rows, and the number of `suspects` among
        the given labels.
    transduction : object
        The same as numbers, with the method's own `outcome`.

    Examples
    --------
    >>> from weka_ebal import label_file
    >>> result = label_file("arff/wine_partly_labelled.arff", "labelled.csv", "supervised")
    >>> sorted(set(result.sources))
    ['given', 'predicted']
    """

    file: FileSummary
    classes: tuple[str, ...]
    labels: list[str | None]
    sources: list[str]
    confidence: Floats
    accuracy: Accuracy | None
    warnings: list[Message]
    trust: Assessment
    transduction: Transduction


def label_file(
    source: FileName,
    out: FileName,
    method: str | Method = "auto",
    *,
    model: FileName | None = None,
    report: FileName | None = None,
    summary: FileName | None = None,
    details: bool = False,
    min_confidence: float = 0,
    unlabelled: FileName | None = None,
    answers: FileName | Sequence[FileName] = (),
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
    on_read: OnRead = warn_of_notes,
    progress: Report = unreported,
    wording: Wording = str,
) -> LabelResult:
    """Fill in the missing labels of a file, as ``weka-ebal label`` does.

    Parameters
    ----------
    source, out : path
        The names decide the formats. In its own format, a file changes only where it is filled.
    method : str or Method
        A name, or what `make_method` returns for a name with options.
    model : path, optional
        Where to save the model too, for `predict_file` and Weka.
    report, summary : path, optional
        Where to write an HTML page about the result, and the same facts as JSON.
    details : bool
        Add each label's source, confidence, runner-up and most similar given row as columns.
    min_confidence : float
        Leave a row blank if its label has less confidence.
    unlabelled : path, optional
        More rows, which follow those of `source` in `out`.
    answers : path or sequence of paths
        Files from `suggest_file` or `audit_file`, with labels filled in.
    read_options : ReadOptions, optional
    jobs : int, optional
        Cores to use; all by default. It never changes the result.
    on_read : callable
        Gets the `FileSummary` before training. The default gives a `DataWarning` for each note.
    progress : callable
        Gets the steps done, the steps in all, and the same in words.
    wording : callable
        Puts each note into words for the report and the summary.

    Returns
    -------
    LabelResult

    Examples
    --------
    >>> from weka_ebal import label_file
    >>> result = label_file("arff/wine_partly_labelled.arff", "labelled.csv")
    >>> len(result.labels), result.accuracy.estimate > 0.8
    (178, True)
    """
    source, out, answers = Path(source), Path(out), paths(answers)
    model, unlabelled, report, summary = (
        None if name is None else Path(name) for name in (model, unlabelled, report, summary)
    )
    method = make_method(method) if isinstance(method, str) else method
    require_confidence(min_confidence)
    format_of(out)
    inputs = [source, *filter(None, [unlabelled])]
    require_safe_outputs([out, model, report, summary], [*inputs, *answers, method.pool.file])
    jvm.expect_seconds(method.estimated_seconds(*rough_shape(inputs)))
    data = PartlyLabelled.open(source, read_options, unlabelled, answers)
    # Details that were left as they are would pass the new labels off as a person's.
    details = details or bool(detail_columns_in(data.sheet))
    explains = bool(details or report or summary)
    output_format(data.sheet, out, adds_columns=details)
    on_read(file := data.summary(_nothing_to_fill(data)))

    table, text = data.with_text_features(progress, is_wide=method.takes_wide_text)
    if model:
        require_loadable(method, table)
    method = method.with_support() if explains or min_confidence else method
    found = transduce(table, method, jobs, progress).at_least(min_confidence)
    result = _result(file, data, found, Assessment.of(table, found, min_confidence, data.is_random))
    similar_rows = _similar_rows(table, found) if explains else None
    write_result(out, _content(data, result, out, similar_rows if details else None))
    if model:
        saved = SavedModel(
            found.outcome.model, data.reading.encoder, text, Profile.of(table.features)
        )
        dates = {column.name for column in data.sheet.columns if column.kind == "date"}
        write_result(model, saved.content(model, dates if data.sheet.is_declared else ()))
    if similar_rows is not None and (report or summary):
        facts = file_facts(file, wording, result.warnings) | {"method": method.full_name}
        facts |= label_facts(table, found, result.trust) | reasons(
            data, table, found, similar_rows, jobs
        )
        if summary:
            write_atomically(summary, json.dumps(facts, indent=2).encode() + b"\n")
        if report:
            write_atomically(report, _page(facts, result, table, method.seed))
    return result


def _result(
    file: FileSummary, data: PartlyLabelled, found: Transduction, trust: Assessment
) -> LabelResult:
    classes, column = (
        data.reading.table.schema.classes,
        data.sheet.columns[data.reading.target_column],
    )
    rows = zip(found.labels.tolist(), found.iterations.tolist(), strict=True)
    labels = [None if iteration == UNDECIDED else classes[label] for label, iteration in rows]
    for row in data.reading.earlier.unverified:
        labels[row] = column.texts[row]
    sources = source_names(found.iterations)
    return LabelResult(
        file,
        classes,
        labels,
        sources,
        found.confidence,
        trust.accuracy,
        trust.warnings,
        trust,
        found,
    )


def _similar_rows(table: Table, found: Transduction) -> Ints:
    """For each row, the most similar given row."""
    similar, blanks = np.arange(len(table.labels)), table.unlabelled
    similar[blanks] = most_similar(table.features, found.labels, blanks, table.labelled)
    return similar


def _content(
    data: PartlyLabelled, result: LabelResult, out: Path, similar_rows: Ints | None
) -> bytes:
    """With `similar_rows` come the other details."""
    earlier, found = data.reading.earlier, result.transduction
    blanks = {*data.answered, *data.reading.table.unlabelled.tolist()}.difference(
        earlier.unverified
    )
    fills = dict.fromkeys(blanks.intersection(earlier.predicted), "")
    fills |= {row: label for row in blanks if (label := result.labels[row]) is not None}
    edit = Edit(data.reading.target_column, dict(sorted(fills.items())))
    if similar_rows is not None:
        details = Details(
            result.classes, found.iterations, found.labels, found.support, similar_rows
        )
        edit = with_details(data.sheet, edit, details, earlier.unverified)
    return file_content(data.sheet, edit, out, data.options, result.file.target)


def _page(facts: Facts, result: LabelResult, table: Table, seed: int) -> bytes:
    from weka_ebal.report.coverage_picture import coverage_picture
    from weka_ebal.report.label_page import label_page

    outcome = result.transduction.outcome
    picture = coverage_picture(diagnose(table, seed), "png") if len(table.unlabelled) else None
    tree = None if outcome.validation else tree_text(outcome.model)
    more = {"cross_validated": bool(outcome.validation), "reading_notes": len(result.file.notes)}
    return label_page(facts | more, picture, tree).encode(errors="replace")


def _nothing_to_fill(data: PartlyLabelled) -> list[Message]:
    table, column = data.reading.table, data.sheet.columns[data.reading.target_column]
    if len(table.unlabelled) or data.answered:
        return []
    commonest = np.argsort(-np.bincount(table.labels), kind="stable")
    classes = some([f"'{table.schema.classes[code]}'" for code in commonest])
    fact = f"Nothing was filled: no row has a blank in '{column.name}', which holds {classes}."
    advice, settings = "If one of those means no label, give {}.", [ReadOption("blank")]
    if other := likely_class_column(Cells(data.sheet, data.options), column):
        advice += " If the class is another column that is partly blank, give {}."
        settings.append(ReadOption("target", other))
    return [Message(fact, advice, *settings)]
