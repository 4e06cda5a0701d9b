"""`label` and `predict`."""

from pathlib import Path
from typing import Any

import click

from weka_ebal.cli.options import (
    FILE,
    NEW_FILE,
    MethodOption,
    answers_option,
    in_argument,
    java_options,
    method_options,
    out_file_option,
    reading_options,
    seed_option,
    share,
)
from weka_ebal.cli.progress import Progress, say
from weka_ebal.cli.wording import worded
from weka_ebal.data.read_options import ReadOptions

details_option = click.option(
    "--details", is_flag=True, help="Add each label's source, confidence and runner-up."
)
confidence_option = click.option(
    "--min-confidence",
    type=share,
    default="0",
    metavar="SHARE",
    help="Leave a row blank if its label has less confidence, such as 0.9.",
)


@click.command()
@in_argument
@out_file_option
@click.option(
    "--method",
    "method_name",
    metavar="M",
    cls=MethodOption,
    default="auto",
    help="[default: auto]",
)
@click.option(
    "--pool", metavar="FILE", help="A pool file or bundled pool.  [default: the method's]"
)
@click.option("--agreement", type=share, metavar="SHARE", help="EbAL: in place of the pool's.")
@click.option("--model", type=NEW_FILE, help="Also save the final model, for `predict` and Weka.")
@click.option(
    "--report", type=NEW_FILE, metavar="FILE.html", help="Also write a page about the result."
)
@click.option(
    "--summary", type=NEW_FILE, metavar="FILE.json", help="Also write its facts, for scripts."
)
@details_option
@confidence_option
@click.option("--unlabelled", type=FILE, help="More rows, which follow those of IN in OUT.")
@answers_option
@seed_option
@method_options
@reading_options()
@java_options()
def label(
    source: Path,
    out: Path,
    method_name: str,
    pool: str | None,
    agreement: float | None,
    model: Path | None,
    report: Path | None,
    summary: Path | None,
    details: bool,
    min_confidence: float,
    unlabelled: Path | None,
    answers: tuple[Path, ...],
    seed: int,
    settings: dict[str, Any],
    read_options: ReadOptions,
    jobs: int | None,
) -> None:
    """Fill in the missing labels of a table: ARFF, CSV, xlsx, Parquet, KEEL or LIBSVM."""
    from weka_ebal.labelling.warm_up import warm_up
    from weka_ebal.methods.registry import make_method

    if agreement is not None:
        settings["agreement"] = agreement
    method = make_method(method_name, pool, seed=seed, **settings)
    warm_up(method, [source, *filter(None, [unlabelled])])

    from weka_ebal.cli import summaries
    from weka_ebal.labelling.label import label_file

    with Progress() as progress:
        result = label_file(
            source,
            out,
            method,
            model=model,
            report=report,
            summary=summary,
            wording=worded,
            details=details,
            min_confidence=min_confidence,
            unlabelled=unlabelled,
            answers=answers,
            read_options=read_options,
            jobs=jobs,
            on_read=summaries.say_how_it_was_read,
            progress=progress.show,
        )
    say(summaries.labelling(result))
    say(f"Wrote {' and '.join(str(path) for path in (out, model, report, summary) if path)}.")


@click.command()
@click.argument("model", type=FILE)
@in_argument
@out_file_option
@details_option
@confidence_option
@reading_options(training=False)
@java_options()
def predict(
    model: Path,
    source: Path,
    out: Path,
    details: bool,
    min_confidence: float,
    read_options: ReadOptions,
    jobs: int | None,
) -> None:
    """Label a new file with a model saved by `label --model`.

    Labels that the file already has are kept. To predict those rows too, name a new column with
    --class.
    """
    from weka_ebal.cli import summaries
    from weka_ebal.labelling.predict import predict_file

    with Progress() as progress:
        result = predict_file(
            model,
            source,
            out,
            details=details,
            min_confidence=min_confidence,
            read_options=read_options,
            jobs=jobs,
            on_read=summaries.say_notes,
            progress=progress.show,
        )
    say(summaries.prediction(result))
    say(f"Wrote {out}.")
