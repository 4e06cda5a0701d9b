"""`diagnose` and `suggest`: whether the labels cover a file, and which rows to label next."""

from pathlib import Path

import click

from weka_ebal.cli.options import (
    NEW_FILE,
    answers_option,
    clusters_option,
    hint_options,
    in_argument,
    java_options,
    out_file_option,
    seed_option,
)
from weka_ebal.cli.outputs import require_safe_outputs
from weka_ebal.cli.progress import say
from weka_ebal.data.hints import Hints

_PICTURE_FORMATS = ("png", "svg", "pdf")


@click.command()
@in_argument
@click.option(
    "--picture",
    type=NEW_FILE,
    help="A .png, .svg or .pdf.  [default: IN's name + -coverage.png, here]",
)
@answers_option
@clusters_option
@seed_option
@hint_options()
@java_options()
def diagnose(
    source: Path,
    picture: Path | None,
    answers: tuple[Path, ...],
    clusters: int | None,
    seed: int,
    hints: Hints,
    jobs: int | None,
) -> None:
    """Say whether the labelled rows cover the data."""
    from weka_ebal.cli import summaries
    from weka_ebal.data.files import dataset_name
    from weka_ebal.labelling.label import PartlyLabelled
    from weka_ebal.methods import coverage
    from weka_ebal.report.coverage_picture import coverage_picture
    from weka_ebal.storage import write_atomically

    picture = picture or Path(f"{dataset_name(source)}-coverage.png")
    picture_format = picture.suffix.lower().removeprefix(".")
    if picture_format not in _PICTURE_FORMATS:
        raise click.UsageError("The name given to --picture must end in .png, .svg or .pdf.")
    require_safe_outputs([picture], [source, *answers])
    data = PartlyLabelled.open(source, hints, answers=answers, least_classes=1)
    say(summaries.reading(data))
    diagnosis = coverage.diagnose(data.reading.table, seed, clusters)
    print(summaries.diagnosis(data, diagnosis))
    write_atomically(picture, coverage_picture(diagnosis, picture_format))
    say(f"Wrote {picture}.")


@click.command()
@in_argument
@out_file_option
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many rows.  [default: as many as clusters lack a label]",
)
@answers_option
@clusters_option
@seed_option
@hint_options()
@java_options()
def suggest(
    source: Path,
    out: Path,
    budget: int | None,
    answers: tuple[Path, ...],
    clusters: int | None,
    seed: int,
    hints: Hints,
    jobs: int | None,
) -> None:
    """Write the rows that a person should label next, best first."""
    from weka_ebal.cli import summaries
    from weka_ebal.data.files import format_of
    from weka_ebal.labelling.label import PartlyLabelled
    from weka_ebal.labelling.questions import questions_content, require_no_answers_in
    from weka_ebal.methods import coverage
    from weka_ebal.storage import write_atomically

    format_of(out)
    require_safe_outputs([out], [source, *answers])
    data = PartlyLabelled.open(source, hints, answers=answers, least_classes=1)
    reading = data.reading
    require_no_answers_in(out, reading.table.schema.target.name)
    say(summaries.reading(data))
    rows = coverage.suggest(reading.table, budget, seed, clusters).tolist()
    if not rows:
        say("Every cluster has a label, so nothing was written. Give --budget to get rows anyway.")
        return
    classes = reading.table.schema.classes
    write_atomically(
        out, questions_content(data.sheet, reading.target_column, classes, rows, out, hints)
    )
    say(
        f"Wrote {len(rows):,} rows to {out}. Fill in '{reading.table.schema.target.name}' for as "
        f"many as you can, from the top, then run weka-ebal label with --answers {out}."
    )
