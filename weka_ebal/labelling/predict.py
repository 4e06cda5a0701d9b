"""Applies a saved model to a new file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from weka_ebal.data.columns import markers, spellings
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.target import class_texts
from weka_ebal.data.encoder import Encoder
from weka_ebal.data.files import format_of, open_sheet, require_applicable
from weka_ebal.data.formats.libsvm import widened
from weka_ebal.data.own_columns import detail_columns_in
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.reading import numbers_that_mark_rows, sheet_notes
from weka_ebal.data.sheet import Edit, Sheet, Texts
from weka_ebal.data.text import some
from weka_ebal.data.text_features.featuriser import embedded, require_no_embeddings
from weka_ebal.data.writing import file_content, output_format
from weka_ebal.errors import InputError, Message
from weka_ebal.labelling.edits import (
    Details,
    appended_details,
    class_column,
    require_confidence,
    source_names,
    with_details,
)
from weka_ebal.labelling.outputs import require_safe_outputs, write_result
from weka_ebal.labelling.partly_labelled import FileName, FileSummary, OnRead, warn_of_notes
from weka_ebal.labelling.saved_model import SavedModel
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED, predict_probabilities
from weka_ebal.progress import Report, unreported
from weka_ebal.table import Floats


@dataclass(frozen=True, eq=False)
class PredictResult:
    """What `predict_file` wrote, row for row.

    Attributes
    ----------
    file : FileSummary
    classes : tuple of str
    labels : list
        Each row's label, given or predicted, or None if it was left blank.
    sources : list of str
        "given", "predicted" or "undecided".
    confidence : ndarray
    agreeing : int
        The given labels that the model would have given too.

    Examples
    --------
    >>> from weka_ebal import label_file, predict_file
    >>> sample = "arff/wine_partly_labelled.arff"
    >>> _ = label_file(sample, "labelled.csv", "supervised", model="wine.model")
    >>> result = predict_file("wine.model", sample, "predicted.csv")
    >>> result.sources.count("predicted") == result.file.blanks
    True
    """

    file: FileSummary
    classes: tuple[str, ...]
    labels: list[str | None]
    sources: list[str]
    confidence: Floats
    agreeing: int


def predict_file(
    model: FileName,
    source: FileName,
    out: FileName,
    *,
    details: bool = False,
    min_confidence: float = 0,
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
    on_read: OnRead = warn_of_notes,
    progress: Report = unreported,
) -> PredictResult:
    """Label a new file with a saved model, as ``weka-ebal predict`` does.

    The blanks of the class column are filled. If the file lacks that column, it is appended.

    Parameters
    ----------
    model : path
        Saved by `label_file`.
    source, out, details, min_confidence, read_options, jobs, on_read, progress
        As for `label_file`. The model decides how each column is used.

    Returns
    -------
    PredictResult

    Examples
    --------
    >>> from weka_ebal import label_file, predict_file
    >>> sample = "arff/wine_partly_labelled.arff"
    >>> first = label_file(sample, "labelled.csv", model="wine.model")
    >>> predict_file("wine.model", sample, "predicted.csv").labels == first.labels
    True
    """
    model, source, out = Path(model), Path(source), Path(out)
    options = read_options or ReadOptions()
    require_confidence(min_confidence)
    _require_only_reading_options(options)
    format_of(out)
    require_safe_outputs([out], [model, source])
    saved = SavedModel.load(model)
    encoder, classes = saved.encoder, saved.encoder.schema.classes
    if not saved.text:
        require_no_embeddings(options.embeddings, "The model was trained without text.")
    sentence_encoder = saved.text.encoder(options.embeddings) if saved.text else None
    own = open_sheet(source, options, encoder.encoding)
    require_applicable(options, [own])
    name = options.target or encoder.target.name
    target = own.find(name)
    details = details or (target is not None and bool(detail_columns_in(own)))
    output_format(own, out, adds_columns=details or target is None)

    class_only = [] if target is None else numbers_that_mark_rows(own.columns[target], options)
    blank = [*encoder.blank, *(text for text in options.blank if text not in class_only)]
    options = replace(options, blank=blank)
    wide = widened(own, (column.name for column in encoder.columns))
    features = encoder.features(cells := Cells(wide, options))
    given = _given(own, target, encoder, replace(options, blank=[*blank, *class_only]))
    if saved.text:
        features = saved.text(embedded(features, sentence_encoder, progress), progress)
    if differing := saved.profile.differing(features) if saved.profile else []:
        cells.note(
            f"These rows do not look like those of training, in {some(differing)}. The model's "
            "accuracy and confidences may not hold for them.",
            "Check some of the labels, or label a few of these rows and train again.",
        )
    on_read(summary := _summary(own, name, encoder, given, cells.notes))

    probabilities = predict_probabilities(saved.model, features, jobs)
    class_of = spellings.matched(filter(None, given), classes, "slips")
    # A class is filled in as this file spells it.
    spelling = {class_of[text]: text for text in reversed(given) if text in class_of and text}
    spelling |= {text: text for text in class_of if text in classes}
    answers = [classes[code] for code in probabilities.argmax(axis=1).tolist()]
    is_given = np.array([text is not None for text in given], dtype=bool)
    confidence = np.where(is_given, 1, probabilities.max(axis=1))
    sources = np.select([is_given, confidence < min_confidence], [GIVEN, UNDECIDED], PREDICTED)
    written = np.flatnonzero(sources == PREDICTED).tolist()
    fills = {row: spelling.get(answers[row], answers[row]) for row in written}
    labels = [fills.get(row, text) for row, text in enumerate(given)]
    spelt = [spelling.get(one, one) for one in classes]
    reasons = Details(spelt, sources, probabilities.argmax(axis=1), probabilities)
    if target is None:
        added = appended_details(own, reasons) if details else []
        edit = Edit(appended=[class_column(name, classes, labels), *added])
    elif details:
        edit = with_details(own, Edit(target, fills), reasons, np.flatnonzero(is_given).tolist())
    else:
        edit = Edit(target, fills)
    write_result(out, file_content(own, edit, out, options, summary.target))
    agreeing = sum(class_of.get(a or "") == b for a, b in zip(given, answers, strict=True))
    return PredictResult(summary, classes, labels, source_names(sources), confidence, agreeing)


def _require_only_reading_options(options: ReadOptions) -> None:
    for name in ("ignore", "nominal", "numeric", "text"):
        if getattr(options, name):
            fact = "A model reads each column as it did in training."
            raise InputError(fact, "Leave out {}.", ReadOption(name))


def _given(sheet: Sheet, target: int | None, encoder: Encoder, options: ReadOptions) -> Texts:
    if target is None:
        return [None] * len(sheet)
    column = sheet.columns[target]
    cells = Cells(sheet, replace(options, blank=[*options.blank, *encoder.unlabelled]))
    known = set(encoder.schema.classes)
    pairs = zip(cells.texts(column), class_texts(cells, column), strict=True)
    return [spelt if spelt in known else text for spelt, text in pairs]


def _summary(
    sheet: Sheet, name: str, encoder: Encoder, given: Texts, notes: list[Message]
) -> FileSummary:
    target = sheet.find(name)
    used = {sheet.find(column.name) for column in encoder.columns} | {target}
    notes = [*sheet_notes(sheet), *notes]
    for text in sorted(set(filter(None, given)).difference(encoder.schema.classes)):
        if markers.is_marker(text):
            fact = f"'{text}' in '{name}' is no class of the model, and was kept as a label."
            notes.append(Message(fact, "If it means no label, give {}.", ReadOption("blank", text)))
    if None not in given:
        fact = f"Nothing was filled: no row has a blank in '{name}'."
        advice = "For the model's answer in every row, name a new column with {}."
        notes.append(Message(fact, advice, ReadOption("target")))
    return FileSummary(
        sheet.source,
        name if target is None else sheet.columns[target].name,
        len(sheet),
        given.count(None),
        {column.name: column.kind for column in encoder.columns},
        {one.name: "not in the model" for n, one in enumerate(sheet.columns) if n not in used},
        list(sheet.skipped),
        notes,
    )
