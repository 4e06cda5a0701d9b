"""A user's file, opened for any of the jobs on it."""

import difflib
import os
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from weka_ebal.data.files import open_sheet, require_applicable
from weka_ebal.data.formats.libsvm import widened
from weka_ebal.data.own_columns import SOURCE, detail_columns_in
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.reading import Reading, read_sheet, target_column
from weka_ebal.data.sheet import Column, Edit, Sheet, SkippedRow, Texts
from weka_ebal.data.text_features.featuriser import TextFeaturiser, with_text_features
from weka_ebal.errors import DataWarning, Message
from weka_ebal.labelling.questions import Answer, open_answers, read_answers
from weka_ebal.progress import Report, unreported
from weka_ebal.table import UNLABELLED, Table

FileName = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class FileSummary:
    """How a file was read.

    Attributes
    ----------
    source, target : str
        The file, and its class column.
    rows, blanks : int
        The rows of its table, and those of them without a label.
    columns : dict
        Each column that is learned from, with its kind: "numbers", "dates", "categories" or "text".
    ignored_columns : dict
        Each other column, with the reason.
    skipped_rows : list of SkippedRow
        The lines that are no rows of the table.
    notes : list
        All that was guessed, skipped, merged or left out. `str` gives each in words.

    Examples
    --------
    >>> from weka_ebal import label_file
    >>> result = label_file("arff/wine_partly_labelled.arff", "labelled.csv", "supervised")
    >>> result.file.rows, result.file.ignored_columns
    (178, {})
    """

    source: str
    target: str
    rows: int
    blanks: int
    columns: dict[str, str]
    ignored_columns: dict[str, str]
    skipped_rows: list[SkippedRow]
    notes: list[Message]


OnRead = Callable[[FileSummary], None]


def warn_of_notes(summary: FileSummary) -> None:
    for note in summary.notes:
        warnings.warn(str(note), DataWarning, stacklevel=3)


def paths(names: FileName | Sequence[FileName]) -> list[Path]:
    return [Path(names)] if isinstance(names, str | os.PathLike) else list(map(Path, names))


@dataclass(frozen=True, eq=False)
class PartlyLabelled:
    sheet: Sheet
    options: ReadOptions
    reading: Reading
    answered: dict[int, Answer]  # The labels that came from files of answers.

    @classmethod
    def open(
        cls,
        path: Path,
        options: ReadOptions | None,
        unlabelled: Path | None = None,
        answers: Sequence[Path] = (),
        *,
        least_classes: int = 2,
    ) -> Self:
        options = options or ReadOptions()
        sheet = open_sheet(path, options)
        more = [open_sheet(unlabelled, options, sheet.encoding)] if unlabelled else []
        require_applicable(options, [sheet, *more])
        for other in more:
            sheet = widened(sheet, (column.name for column in other.columns))
            other = widened(other, (column.name for column in sheet.columns))
            sheet = sheet.followed_by(other, optional=target_column(sheet, options))
        if options.target and sheet.find(options.target) is None and (answers or not least_classes):
            sheet = _with_new_class_column(sheet, options.target)
        reading = read_sheet(sheet, options, least_classes=0 if answers else least_classes)
        # What marks a blank has to be known before answers can be told from given labels.
        options = replace(options, blank=(*options.blank, *reading.encoder.unlabelled))
        given: dict[int, Answer] = {}
        for file in answers:
            given |= read_answers(sheet, reading, open_answers(file, sheet), options)
        data = cls(sheet, options, reading, {})
        return data.with_answers(given, least_classes) if answers else data

    def with_answers(self, answers: dict[int, Answer], least_classes: int) -> Self:
        """For a file that has none yet."""
        sheet, before = self.sheet, self.reading
        labels = {row: answer.label for row, answer in answers.items()}
        edit = Edit(before.target_column, labels, updated=_vouching_for(sheet, labels))
        complete = replace(sheet, columns=sheet.edited_columns(edit))
        reading = read_sheet(complete, self.options, least_classes=least_classes)
        notes = {str(note): note for note in (*before.notes, *reading.notes)}
        codes, classes = before.table.labels, before.table.schema.classes
        if replaced := sum(
            codes[n] != UNLABELLED and classes[codes[n]] != labels[n] for n in labels
        ):
            notes[""] = Message(f"Given labels that the answers correct: {replaced:,}.")
        return replace(self, reading=replace(reading, notes=list(notes.values())), answered=answers)

    @property
    def is_random(self) -> dict[int, bool]:
        """The labelled rows that are known to have been picked at random, or known not to."""
        known = {
            row: one.is_random for row, one in self.answered.items() if one.is_random is not None
        }
        return dict.fromkeys(self.reading.earlier.corrected, False) | known

    def with_text_features(
        self, progress: Report = unreported, *, is_wide: bool = True
    ) -> tuple[Table, TextFeaturiser | None]:
        """The table that methods learn from."""
        table = self.reading.table
        features, text = with_text_features(
            table.features, self.options.embeddings, progress, is_wide=is_wide
        )
        return Table(features, table.labels), text

    def summary(self, more_notes: Sequence[Message] = ()) -> FileSummary:
        table = self.reading.table
        return FileSummary(
            self.sheet.source,
            table.schema.target.name,
            len(table.labels),
            len(table.unlabelled),
            {column.name: column.kind for column in self.reading.encoder.columns},
            self.reading.left_out,
            list(self.sheet.skipped),
            [*self.reading.notes, *more_notes],
        )


def _with_new_class_column(sheet: Sheet, name: str) -> Sheet:
    if difflib.get_close_matches(name.lower(), [one.name.lower() for one in sheet.columns], 1, 0.8):
        sheet.require(name, "Check the spelling, or give a new column a less similar name.")
    empty = Column.of(name, [None] * len(sheet), "nominal" if sheet.is_declared else None)

    def rewrite(edit: Edit) -> bytes | None:
        labels = [edit.fills.get(row) or None for row in range(len(sheet))]
        filled = replace(empty, kind="nominal").with_texts(labels)
        return sheet.rewrite(Edit(appended=[filled, *edit.appended]))

    note = Message(f"{sheet.source} has no column '{name}', so it starts as an empty one.")
    return replace(
        sheet, columns=[*sheet.columns, empty], rewrite=rewrite, notes=[*sheet.notes, note]
    )


def _vouching_for(sheet: Sheet, rows: Collection[int]) -> dict[int, Texts]:
    """An answer is a person's, even where an earlier run had predicted the same."""
    source = detail_columns_in(sheet).get(SOURCE)
    if source is None:
        return {}
    texts = ["given" if row in rows else text for row, text in enumerate(source.texts)]
    return {sheet.columns.index(source): texts}
