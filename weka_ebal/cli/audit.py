"""`audit`."""

from pathlib import Path

import click

from weka_ebal.cli.options import (
    answers_option,
    in_argument,
    java_options,
    out_file_option,
    reading_options,
    seed_option,
)
from weka_ebal.cli.progress import Progress, say
from weka_ebal.data.read_options import ReadOptions


@click.command()
@in_argument
@out_file_option
@answers_option
@seed_option
@reading_options()
@java_options()
def audit(
    source: Path,
    out: Path,
    answers: tuple[Path, ...],
    seed: int,
    read_options: ReadOptions,
    jobs: int | None,
) -> None:
    """Write the labelled rows, those with the most doubtful labels first."""
    from weka_ebal.cli import summaries
    from weka_ebal.labelling.audit import audit_file

    with Progress() as progress:
        result = audit_file(
            source,
            out,
            answers=answers,
            seed=seed,
            read_options=read_options,
            jobs=jobs,
            on_read=summaries.say_how_it_was_read,
            progress=progress.show,
        )
    say(summaries.audit(result))
    say(
        f"Wrote {out}. Type each correction in its empty column '{result.file.target}', then give "
        f"it as --answers {out}: a correction wins over the label in {source}."
    )
