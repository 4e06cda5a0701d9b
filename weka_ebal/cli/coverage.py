"""`diagnose` and `suggest`: whether the labels cover a file, and which rows to label next."""

from pathlib import Path

import click

from weka_ebal.cli.options import (
    NEW_FILE,
    answers_option,
    clusters_option,
    in_argument,
    java_options,
    out_file_option,
    reading_options,
    seed_option,
)
from weka_ebal.cli.progress import Progress, say
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import STRATEGIES, USUAL_BUDGET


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
@reading_options()
@java_options()
def diagnose(
    source: Path,
    picture: Path | None,
    answers: tuple[Path, ...],
    clusters: int | None,
    seed: int,
    read_options: ReadOptions,
    jobs: int | None,
) -> None:
    """Say whether the labelled rows cover the data."""
    from weka_ebal.cli import summaries
    from weka_ebal.data.files import dataset_name
    from weka_ebal.labelling.coverage import diagnose_file

    picture = picture or Path(f"{dataset_name(source)}-coverage.png")
    with Progress() as progress:
        result = diagnose_file(
            source,
            picture,
            answers=answers,
            clusters=clusters,
            seed=seed,
            read_options=read_options,
            on_read=summaries.say_how_it_was_read,
            progress=progress.show,
        )
    print(summaries.diagnosis(result))
    say(f"Wrote {picture}.")


@click.command()
@in_argument
@out_file_option
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"How many rows.  [default: {USUAL_BUDGET}]",
)
@click.option(
    "--strategy",
    type=click.Choice(STRATEGIES, case_sensitive=False),
    help="What the model needs (the default), the clustering paper's selection, or any rows.",
)
@answers_option
@clusters_option
@seed_option
@reading_options()
@java_options()
def suggest(
    source: Path,
    out: Path,
    budget: int | None,
    strategy: str | None,
    answers: tuple[Path, ...],
    clusters: int | None,
    seed: int,
    read_options: ReadOptions,
    jobs: int | None,
) -> None:
    """Write the rows that a person should label next, best first."""
    from weka_ebal.cli import summaries
    from weka_ebal.labelling.suggest import suggest_file

    with Progress() as progress:
        result = suggest_file(
            source,
            out,
            budget,
            strategy=strategy,
            jobs=jobs,
            answers=answers,
            clusters=clusters,
            seed=seed,
            read_options=read_options,
            on_read=summaries.say_how_it_was_read,
            progress=progress.show,
        )
    if not result.source_rows:
        say("Every cluster has a label, so nothing was written. Give --budget to get rows anyway.")
        return
    if result.accuracy:
        say(f"Estimated accuracy so far: {summaries.accuracy_in_words(result.accuracy)}.")
    say(
        f"Wrote {len(result.source_rows):,} rows to {out}. Fill in '{result.file.target}' for as "
        f"many as you can, from the top, then run weka-ebal label with --answers {out}."
    )
