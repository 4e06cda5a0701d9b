"""The file of rows that a person is asked to label, on its way out and back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from weka_ebal.data.columns.blanks import could_be_blank
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.dates import looks_like_date
from weka_ebal.data.columns.numbers import readings
from weka_ebal.data.columns.spellings import look_alike_key, matched
from weka_ebal.data.columns.target import class_texts
from weka_ebal.data.files import open_sheet
from weka_ebal.data.own_columns import GIVEN, PICKED, ROW, own_columns
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.reading import Reading
from weka_ebal.data.sheet import Column, Edit, Sheet, Texts
from weka_ebal.data.writing import file_content
from weka_ebal.errors import InputError
from weka_ebal.labelling.edits import class_column
from weka_ebal.table import UNLABELLED

AT_RANDOM = "random"


@dataclass(frozen=True)
class Answer:
    """`is_random` says how its row was picked, if that is known."""

    label: str
    is_random: bool | None


def questions_content(
    sheet: Sheet,
    reading: Reading,
    rows: Sequence[int],
    added: Sequence[Column],
    path: Path,
    options: ReadOptions,
    labels: Texts | None = None,
) -> bytes:
    """The rows after their numbers and the `added` columns. Their class is empty or `labels`."""
    chosen, target, earlier = sheet.rows(rows), reading.table.schema.target, own_columns(sheet)
    columns = list(chosen.columns)
    columns[reading.target_column] = class_column(target.name, target.values or (), []).with_texts(
        labels or [None] * len(rows)
    )
    kept = [new for new, old in zip(columns, sheet.columns, strict=True) if old not in earlier]
    numbers = Column.of(ROW, [str(row + 1) for row in rows], "numeric")
    first = [replace(one, name=sheet.unused_name(one.name)) for one in (numbers, *added)]
    return file_content(
        replace(chosen, columns=[*first, *kept]), Edit(), path, options, target.name
    )


def picked_column(is_random: Sequence[bool | None]) -> Column:
    names = {False: "doubt", True: AT_RANDOM, None: None}
    return class_column(PICKED, ("doubt", AT_RANDOM), [names[one] for one in is_random])


def open_answers(path: Path, sheet: Sheet) -> Sheet:
    return open_sheet(path, ReadOptions(), sheet.encoding)


def require_no_answers_in(path: Path, sheet: Sheet, target: str) -> None:
    """A person's labels cannot be computed again, so they are never written over."""
    if not path.is_file() or not path.stat().st_size:
        return
    old = open_answers(path, sheet)
    index = old.find(target)
    if index is not None and any(Cells(old, ReadOptions()).texts(old.columns[index])):
        raise InputError(f"{path} already has labels, which would be lost. Choose another name.")


def read_answers(
    sheet: Sheet, reading: Reading, answers: Sheet, options: ReadOptions
) -> dict[int, Answer]:
    """The label that a person gave to each row of the sheet. Rows left blank are skipped.

    Only a file from an audit, which shows the given labels, can overrule one.
    """
    remedy = "Give the file that suggest or audit wrote for this data, with labels filled in."
    column, cells = sheet.columns[reading.target_column], Cells(answers, options)
    classes, codes = reading.table.schema.classes, reading.table.labels
    numbers = Cells(answers, ReadOptions()).numbers(
        answers.columns[answers.require(sheet.unused_name(ROW), remedy)], "."
    )
    is_exact = any(sheet.find(name) == reading.target_column for name in options.nominal)
    labels = class_texts(
        cells, answers.columns[answers.require(column.name, remedy)], is_exact=is_exact
    )
    class_of = matched(filter(None, labels), classes, "exact" if is_exact else "slips")
    shared = [
        (one, answers.columns[index])
        for one in sheet.columns
        if one is not column and (index := answers.find(one.name)) is not None
    ]
    shown, picked = (
        None
        if (index := answers.find(sheet.unused_name(name))) is None
        else answers.columns[index].texts
        for name in (GIVEN, PICKED)
    )
    given = {}
    for line, (number, label) in enumerate(zip(numbers.tolist(), labels, strict=True)):
        if label is None:
            continue
        row = int(number) - 1 if 1 <= number <= len(sheet) else None
        if row is None or not all(_is_same(a.texts[row], b.texts[line]) for a, b in shared):
            raise InputError(
                f"{answers.place_of(line)} is not row {number:g} of {sheet.source}. {remedy}"
            )
        if codes[row] == UNLABELLED:
            how = ((picked[line] if picked else None) or "").strip().lower()
            is_random = {AT_RANDOM: True, "doubt": False}.get(how)
            given[row] = Answer(class_of.get(label, label), is_random)
        elif shown and (shown[line] or "").strip():
            given[row] = Answer(class_of.get(label, label), None)
        elif class_of.get(label) != classes[codes[row]]:
            raise InputError(
                f"{answers.place_of(line)} says '{label}', but {sheet.place_of(row)} says "
                f"'{classes[codes[row]]}'. Correct one of them."
            )
    return given


def _is_same(ours: str | None, theirs: str | None) -> bool:
    """Lenient, because a spreadsheet may round numbers and respell blanks and dates."""
    texts = [(text or "").strip() for text in (ours, theirs)]
    if look_alike_key(texts[0]) == look_alike_key(texts[1]):
        return True
    if any(could_be_blank(text) or looks_like_date(text) for text in texts):
        return True
    first, second = map(readings, texts)
    return any(math.isclose(a, b, rel_tol=1e-3, abs_tol=1e-6) for a in first for b in second)
