"""`label`, `predict`, `diagnose` and `suggest`: the commands on a user's own file."""

from pathlib import Path
from typing import Any

import click

from weka_ebal.cli.options import (
    FILE,
    NEW_FILE,
    clusters_option,
    confidence,
    hint_options,
    java_options,
    method_options,
    seed_option,
    share,
)
from weka_ebal.cli.outputs import require_safe_outputs
from weka_ebal.cli.progress import Progress, say
from weka_ebal.data.hints import Hints
from weka_ebal.methods.names import RULES

_PICTURE_FORMATS = ("png", "svg", "pdf")
in_argument = click.argument("source", metavar="IN", type=FILE)
out_option = click.option(
    "--out",
    "-o",
    type=NEW_FILE,
    required=True,
    metavar="OUT",
    help="The file to write: .arff, .csv, .tsv or .xlsx, with or without .gz.",
)
details_option = click.option(
    "--details", is_flag=True, help="Add each label's source and confidence."
)
confidence_option = click.option(
    "--min-confidence",
    type=confidence,
    default=0.0,
    metavar="SHARE",
    help="Leave a row blank if its label has less confidence, such as 0.9.",
)
answers_option = click.option(
    "--answers", type=FILE, multiple=True, help="A file from `suggest`, with labels filled in."
)


@click.command()
@in_argument
@out_option
@click.option(
    "--method",
    "method_name",
    metavar="M",
    help=f"{', '.join(RULES)}, co-labelling, or co-labelling+M.  [default: auto]",
)
@click.option(
    "--pool", metavar="FILE", help="A pool file or bundled pool.  [default: the method's]"
)
@click.option("--agreement", type=share, metavar="SHARE", help="EbAL: in place of the pool's.")
@click.option("--model", type=NEW_FILE, help="Also save the final model, for `predict` and Weka.")
@details_option
@confidence_option
@click.option("--unlabelled", type=FILE, help="More rows, which follow those of IN in OUT.")
@answers_option
@seed_option
@method_options
@hint_options()
@java_options()
def label(
    source: Path,
    out: Path,
    method_name: str | None,
    pool: str | None,
    agreement: float | None,
    model: Path | None,
    details: bool,
    min_confidence: float,
    unlabelled: Path | None,
    answers: tuple[Path, ...],
    seed: int,
    settings: dict[str, Any],
    hints: Hints,
    jobs: int | None,
) -> None:
    """Fill in the missing labels of an ARFF, CSV, TSV or xlsx file."""
    from weka_ebal.bridge import jvm
    from weka_ebal.cli import summaries
    from weka_ebal.data.files import format_of, rough_shape
    from weka_ebal.labelling.label import PartlyLabelled, chosen_method
    from weka_ebal.labelling.saved_model import SavedModel
    from weka_ebal.methods.transduction import transduce
    from weka_ebal.storage import write_atomically

    format_of(out)
    inputs = [source, *filter(None, [unlabelled])]
    require_safe_outputs([out, model], [*inputs, *answers, Path(pool) if pool else None])
    settings |= {"seed": seed, "count_all_votes": details or min_confidence > 0}
    method = chosen_method(method_name, pool, agreement, **settings)
    jvm.expect_seconds(method.estimated_seconds(*rough_shape(inputs)))
    data = PartlyLabelled.open(source, hints, unlabelled, answers)
    say(summaries.reading(data))
    with Progress() as progress:
        result = transduce(data.reading.table, method, jobs, progress.show).at_least(min_confidence)
    write_atomically(out, data.labelled_content(result, out, details=details))
    if model:
        write_atomically(
            model, SavedModel(result.outcome.model, data.reading.coding).content(model)
        )
    say(summaries.labelling(data, result, min_confidence))
    say(f"Wrote {out}" + (f" and {model}." if model else "."))


@click.command()
@click.argument("model", type=FILE)
@in_argument
@out_option
@details_option
@confidence_option
@hint_options(training=False)
@java_options()
def predict(
    model: Path,
    source: Path,
    out: Path,
    details: bool,
    min_confidence: float,
    hints: Hints,
    jobs: int | None,
) -> None:
    """Label a new file with a model saved by `label --model`.

    Labels that the file already has are kept. To predict those rows too, name a new column with
    --class.
    """
    from weka_ebal.cli import summaries
    from weka_ebal.data.files import format_of
    from weka_ebal.labelling.predict import predict_file
    from weka_ebal.labelling.saved_model import SavedModel
    from weka_ebal.storage import write_atomically

    format_of(out)
    require_safe_outputs([out], [model, source])
    saved = SavedModel.load(model)
    prediction = predict_file(
        saved, source, out, hints, details=details, least_confidence=min_confidence, jobs=jobs
    )
    write_atomically(out, prediction.content)
    say(summaries.prediction(prediction, saved.coding.schema.classes))
    say(f"Wrote {out}.")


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
@out_option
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
