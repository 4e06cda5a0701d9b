"""From a partly labelled file to a fully labelled one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.target import likely_class_column
from weka_ebal.data.files import format_of, rough_shape
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.sheet import Edit
from weka_ebal.data.text import some
from weka_ebal.data.writing import file_content, output_format
from weka_ebal.errors import Message
from weka_ebal.labelling.edits import detail_columns, require_confidence, source_names
from weka_ebal.labelling.outputs import require_safe_outputs
from weka_ebal.labelling.partly_labelled import (
    FileName,
    FileSummary,
    OnRead,
    PartlyLabelled,
    paths,
    warn_of_notes,
)
from weka_ebal.labelling.saved_model import SavedModel
from weka_ebal.methods.auto.accuracy import Accuracy
from weka_ebal.methods.base import Method
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.transduction import PREDICTED, UNDECIDED, Transduction, transduce
from weka_ebal.progress import Report, unreported
from weka_ebal.storage import write_atomically
from weka_ebal.table import Floats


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
    transduction: Transduction


def label_file(
    source: FileName,
    out: FileName,
    method: str | Method = "auto",
    *,
    model: FileName | None = None,
    details: bool = False,
    min_confidence: float = 0,
    unlabelled: FileName | None = None,
    answers: FileName | Sequence[FileName] = (),
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
    on_read: OnRead = warn_of_notes,
    progress: Report = unreported,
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
    details : bool
        Add each label's source and confidence as columns.
    min_confidence : float
        Leave a row blank if its label has less confidence.
    unlabelled : path, optional
        More rows, which follow those of `source` in `out`.
    answers : path or sequence of paths
        Files from `suggest_file`, with labels filled in.
    read_options : ReadOptions, optional
    jobs : int, optional
        Cores to use; all by default. It never changes the result.
    on_read : callable
        Gets the `FileSummary` before training. The default gives a `DataWarning` for each note.
    progress : callable
        Gets the steps done, the steps in all, and the same in words.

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
    model, unlabelled = (None if name is None else Path(name) for name in (model, unlabelled))
    method = make_method(method) if isinstance(method, str) else method
    method = method.with_support() if details or min_confidence else method
    require_confidence(min_confidence)
    format_of(out)
    inputs = [source, *filter(None, [unlabelled])]
    require_safe_outputs([out, model], [*inputs, *answers, method.pool.file])
    jvm.expect_seconds(method.estimated_seconds(*rough_shape(inputs)))
    data = PartlyLabelled.open(source, read_options, unlabelled, answers)
    output_format(data.sheet, out, adds_columns=details)
    on_read(summary := data.summary(_nothing_to_fill(data)))

    table, text = data.with_text_features(progress)
    found = transduce(table, method, jobs, progress).at_least(min_confidence)
    result = _result(summary, data, found, min_confidence)
    write_atomically(out, _content(data, result, out, details=details))
    if model:
        write_atomically(
            model, SavedModel(found.outcome.model, data.reading.encoder, text).content(model)
        )
    return result


def _result(
    summary: FileSummary, data: PartlyLabelled, found: Transduction, min_confidence: float
) -> LabelResult:
    classes, validation = data.reading.table.schema.classes, found.outcome.validation
    rows = zip(found.labels.tolist(), found.iterations.tolist(), strict=True)
    new = found.confidence[found.iterations == PREDICTED]
    return LabelResult(
        summary,
        classes,
        [None if iteration == UNDECIDED else classes[label] for label, iteration in rows],
        source_names(found.iterations),
        found.confidence,
        validation.accuracy(new, min_confidence) if validation else None,
        found,
    )


def _content(data: PartlyLabelled, result: LabelResult, out: Path, *, details: bool) -> bytes:
    blanks = [*data.answered, *data.reading.table.unlabelled.tolist()]
    fills = {row: label for row in blanks if (label := result.labels[row]) is not None}
    added = detail_columns(data.sheet, result.sources, result.confidence) if details else []
    edit = Edit(data.reading.target_column, fills, added)
    return file_content(data.sheet, edit, out, data.options, result.file.target)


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
