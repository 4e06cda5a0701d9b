"""The file of rows that a person is asked to label, on its way out and back."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from weka_ebal.data.cells import MISSING_AMONG_NUMBERS, Cells, category_codes, category_key
from weka_ebal.data.dates import looks_like_date
from weka_ebal.data.files import file_content, open_sheet
from weka_ebal.data.hints import Hints
from weka_ebal.data.numbers import parse_number
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.errors import InputError
from weka_ebal.labelling.edits import class_column

ROW_COLUMN = "source_row"
_BLANKS = {"", "?", *MISSING_AMONG_NUMBERS}


def questions_content(
    sheet: Sheet, target: int, classes: Sequence[str], rows: Sequence[int], path: Path, hints: Hints
) -> bytes:
    """The rows as they are, after a column with their numbers in the sheet."""
    chosen = sheet.rows(rows)
    columns = list(chosen.columns)
    columns[target] = class_column(columns[target].name, classes, [None] * len(rows))
    numbers = Column.of(sheet.unused_name(ROW_COLUMN), [str(row + 1) for row in rows], "numeric")
    return file_content(replace(chosen, columns=[numbers, *columns]), Edit(), path, hints)


def require_no_answers_in(path: Path, target: str) -> None:
    """A person's labels cannot be computed again, so `suggest` never writes over any."""
    if not path.is_file() or not path.stat().st_size:
        return
    sheet = open_sheet(path, Hints())
    index = sheet.find(target)
    if index is not None and any(Cells(sheet, Hints()).texts(sheet.columns[index])):
        raise InputError(f"{path} already has labels, which would be lost. Choose another name.")


def read_answers(sheet: Sheet, target: int, answers: Sheet, hints: Hints) -> dict[int, str]:
    """The label that a person gave to each row of the sheet. Rows left blank are skipped."""
    remedy = "Give the file that weka-ebal suggest wrote for this data, with labels filled in."
    column, cells = sheet.columns[target], Cells(answers, hints)
    numbers = cells.numbers(answers.columns[answers.require(sheet.unused_name(ROW_COLUMN), remedy)])
    labels = cells.texts(answers.columns[answers.require(column.name, remedy)])
    known, codes = Cells(sheet, hints).texts(column), category_codes(labels, column.values)
    shared = [
        (one, answers.columns[index])
        for one in sheet.columns
        if one is not column and (index := answers.find(one.name)) is not None
    ]
    given = {}
    for line, (number, label, code) in enumerate(zip(numbers.tolist(), labels, codes, strict=True)):
        if label is None:
            continue
        row = int(number) - 1 if 1 <= number <= len(sheet) else None
        if row is None or not all(_is_same(a.texts[row], b.texts[line]) for a, b in shared):
            raise InputError(
                f"{answers.place_of(line)} is not row {number:g} of {sheet.source}. {remedy}"
            )
        if known[row] is None:
            given[row] = label if code != code else column.values[int(code)]
        elif category_key(known[row] or "") != category_key(label):
            raise InputError(
                f"{answers.place_of(line)} says '{label}', but {sheet.place_of(row)} says "
                f"'{known[row]}'. Correct one of them."
            )
    return given


def _is_same(ours: str | None, theirs: str | None) -> bool:
    """Lenient, because a spreadsheet may round numbers and respell blanks and dates."""
    texts = [category_key(text or "") for text in (ours, theirs)]
    if texts[0] == texts[1] or any(text in _BLANKS or looks_like_date(text) for text in texts):
        return True
    first, second = (
        [n for mark in ".," if (n := parse_number(text, mark)) is not None] for text in texts
    )
    return any(math.isclose(a, b, rel_tol=1e-3, abs_tol=1e-6) for a in first for b in second)
