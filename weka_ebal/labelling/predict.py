"""Applies a saved model to a new file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from weka_ebal.data.cells import Cells, category_codes
from weka_ebal.data.files import file_content, open_sheet
from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Edit
from weka_ebal.labelling.edits import class_column, detail_columns, with_class_nominal
from weka_ebal.labelling.saved_model import SavedModel
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED, predict_probabilities
from weka_ebal.table import Ints


@dataclass(frozen=True, eq=False)
class Prediction:
    content: bytes
    written: Ints  # The labels that were written.
    undecided: int
    kept: int  # Labels that the file had, which stay.
    agreeing: int  # Those of them that the model would have given too.
    unseen: dict[str, int]


def predict_file(
    saved: SavedModel,
    path: Path,
    out: Path,
    hints: Hints,
    *,
    details: bool,
    least_confidence: float,
    jobs: int | None,
) -> Prediction:
    """Fills the blanks of the class column, or appends that column if the file lacks it."""
    hints = replace(hints, blank=(*saved.coding.conventions.blank, *hints.blank))
    sheet, schema = open_sheet(path, hints), saved.coding.schema
    features, unseen = saved.coding.features(sheet, hints)
    probabilities = predict_probabilities(saved.model, features, jobs)
    labels = probabilities.argmax(axis=1)
    name = hints.target or schema.target.name
    target = sheet.find(name)
    given = (
        [None] * len(sheet) if target is None else Cells(sheet, hints).texts(sheet.columns[target])
    )
    is_given = np.array([text is not None for text in given], dtype=bool)
    confidence = np.where(is_given, 1, probabilities.max(axis=1))
    sources = np.select([is_given, confidence < least_confidence], [GIVEN, UNDECIDED], PREDICTED)
    written = np.flatnonzero(sources == PREDICTED)
    fills = {row: schema.classes[labels[row]] for row in written.tolist()}
    added = detail_columns(sheet, sources, confidence) if details else []
    if target is None:
        texts = [fills.get(row) for row in range(len(sheet))]
        edit = Edit(appended=[class_column(name, schema.classes, texts), *added])
    else:
        edit = Edit(target, fills, added)
    return Prediction(
        file_content(sheet, edit, out, with_class_nominal(hints, name)),
        labels[written],
        int((sources == UNDECIDED).sum()),
        int(is_given.sum()),
        int((category_codes(given, schema.classes) == labels).sum()),
        unseen,
    )
