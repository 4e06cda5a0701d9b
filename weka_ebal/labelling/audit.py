"""From a file with labels to a list of those that are probably wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from weka_ebal.bridge.runtime import jvm
from weka_ebal.data import own_columns
from weka_ebal.data.files import format_of
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column
from weka_ebal.data.size import rough_shape
from weka_ebal.data.writing import output_format
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.labelling.edits import class_column
from weka_ebal.labelling.outputs import require_safe_outputs, write_result
from weka_ebal.labelling.partly_labelled import (
    FileName,
    FileSummary,
    OnRead,
    PartlyLabelled,
    paths,
    warn_of_notes,
)
from weka_ebal.labelling.questions import questions_content, require_no_answers_in
from weka_ebal.methods.auto.method import Auto
from weka_ebal.progress import Report, unreported
from weka_ebal.table import Table
from weka_ebal.trust.wrong_labels import Audit


@dataclass(frozen=True, eq=False)
class AuditResult:
    """What `audit_file` wrote: the labelled rows, most doubtful first.

    Attributes
    ----------
    file : FileSummary
    source_rows : list of int
        Each row's number in the file, from 1.
    given, suggested : list of str
        Its label, and the class that the other rows point to.
    doubt : list of float
        From 0 to 1.
    flagged : list of bool
        Whether the label is probably wrong.
    typos : dict
        Each class that looks like a misspelling, with the class that was probably meant.
    conflicts : list of list of int
        The numbers of identical rows that have different labels.
    unchecked : list of int
        The numbers of the rows that are alone in their class.

    Examples
    --------
    >>> from weka_ebal import audit_file
    >>> result = audit_file("arff/iris.arff", "audit.csv")
    >>> len(result.source_rows), result.typos
    (150, {})
    """

    file: FileSummary
    source_rows: list[int]
    given: list[str]
    suggested: list[str]
    doubt: list[float]
    flagged: list[bool]
    typos: dict[str, str]
    conflicts: list[list[int]]
    unchecked: list[int]

    @classmethod
    def _of(cls, file: FileSummary, table: Table, audit: Audit) -> Self:
        classes = table.schema.classes
        return cls(
            file,
            (audit.rows + 1).tolist(),
            [classes[code] for code in table.labels[audit.rows]],
            [classes[code] for code in audit.suggested],
            audit.doubt.tolist(),
            audit.flagged.tolist(),
            {classes[slip]: classes[meant] for slip, meant in audit.typos.items()},
            [[row + 1 for row in rows] for rows in audit.conflicts],
            (audit.unchecked + 1).tolist(),
        )


def audit_file(
    source: FileName,
    out: FileName,
    *,
    answers: FileName | Sequence[FileName] = (),
    seed: int = DEFAULT_SEED,
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
    on_read: OnRead = warn_of_notes,
    progress: Report = unreported,
) -> AuditResult:
    """Find the given labels that are probably wrong, as ``weka-ebal audit`` does.

    A label that is typed into the empty class column of `out` replaces the one in `source`, when
    `out` is given as `answers`.

    Parameters
    ----------
    source, out, answers, read_options, jobs, on_read, progress
        As for `label_file`. An `out` that holds labels is never written over.
    seed : int

    Returns
    -------
    AuditResult

    Examples
    --------
    >>> from weka_ebal import audit_file
    >>> sum(audit_file("arff/wine_partly_labelled.arff", "checked.csv").flagged)
    0
    """
    source, out, answers = Path(source), Path(out), paths(answers)
    format_of(out)
    require_safe_outputs([out], [source, *answers])
    jvm.expect_seconds(2 * Auto().estimated_seconds(*rough_shape([source])))
    data = PartlyLabelled.open(source, read_options, answers=answers)
    output_format(data.sheet, out, adds_columns=True)
    require_no_answers_in(out, data.sheet, data.reading.table.schema.target.name)
    on_read(summary := data.summary())
    table = data.with_text_features(progress)[0]
    audit = Audit.of(table, seed, jobs, progress)
    result, classes = AuditResult._of(summary, table, audit), table.schema.classes
    columns = [
        class_column(own_columns.GIVEN, classes, result.given),
        class_column(own_columns.SUGGESTED, classes, result.suggested),
        Column.of(own_columns.DOUBT, [f"{doubt:.6f}" for doubt in result.doubt], "numeric"),
        class_column(
            own_columns.FLAGGED, ("false", "true"), [str(one).lower() for one in result.flagged]
        ),
    ]
    write_result(
        out,
        questions_content(
            data.sheet, data.reading, audit.rows.tolist(), columns, out, data.options
        ),
    )
    return result
