"""Whether a file's labels cover it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError
from weka_ebal.labelling.outputs import require_safe_outputs
from weka_ebal.labelling.partly_labelled import (
    FileName,
    FileSummary,
    OnRead,
    PartlyLabelled,
    paths,
    warn_of_notes,
)
from weka_ebal.progress import Report, unreported
from weka_ebal.storage import write_atomically
from weka_ebal.trust import coverage
from weka_ebal.trust.coverage import Diagnosis

_PICTURE_FORMATS = ("png", "svg", "pdf")
_LISTED_GAPS = 8


@dataclass(frozen=True, eq=False)
class DiagnoseResult:
    """What `diagnose_file` found.

    Attributes
    ----------
    file : FileSummary
    diagnosis : Diagnosis
    gaps : list of (int, str)
        The largest clusters without a label: the rows in each, and where a typical one is.

    Examples
    --------
    >>> from weka_ebal import diagnose_file
    >>> result = diagnose_file("arff/wine_partly_labelled.arff")
    >>> result.file.rows, result.diagnosis.has_gaps
    (178, False)
    """

    file: FileSummary
    diagnosis: Diagnosis
    gaps: list[tuple[int, str]]


def diagnose_file(
    source: FileName,
    picture: FileName | None = None,
    *,
    answers: FileName | Sequence[FileName] = (),
    clusters: int | None = None,
    seed: int = DEFAULT_SEED,
    read_options: ReadOptions | None = None,
    on_read: OnRead = warn_of_notes,
    progress: Report = unreported,
) -> DiagnoseResult:
    """Find out whether the labelled rows cover the data, as ``weka-ebal diagnose`` does.

    Parameters
    ----------
    source, answers, read_options, on_read, progress
        As for `label_file`.
    picture : path, optional
        A .png, .svg or .pdf file to draw the clusters in.
    clusters : int, optional
        The default is about one for each label.
    seed : int

    Returns
    -------
    DiagnoseResult

    Examples
    --------
    >>> from weka_ebal import diagnose_file
    >>> diagnose_file("arff/wine_partly_labelled.arff").diagnosis.has_gaps
    False
    """
    source, answers = Path(source), paths(answers)
    picture = None if picture is None else Path(picture)
    if picture and picture.suffix.lower()[1:] not in _PICTURE_FORMATS:
        raise InputError(f"The name of the picture, {picture}, must end in .png, .svg or .pdf.")
    require_safe_outputs([picture], [source, *answers])
    data = PartlyLabelled.open(source, read_options, answers=answers, least_classes=1)
    on_read(summary := data.summary())
    found = coverage.diagnose(data.with_text_features(progress)[0], seed, clusters)
    if picture:
        from weka_ebal.report.coverage_picture import coverage_picture

        write_atomically(picture, coverage_picture(found, picture.suffix.lower()[1:]))
    clustering = found.clustering
    gaps = [
        (int(clustering.sizes[clustering.membership[n]]), data.sheet.place_of(int(found.rows[n])))
        for n in clustering.labelled + clustering.representatives()[:_LISTED_GAPS]
    ]
    return DiagnoseResult(summary, found, gaps)
