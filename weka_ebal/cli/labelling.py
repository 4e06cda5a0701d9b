"""`label` and `predict`."""

from pathlib import Path
from typing import Any

import click

from weka_ebal.cli.options import (
    FILE,
    NEW_FILE,
    answers_option,
    confidence,
    hint_options,
    in_argument,
    java_options,
    method_options,
    out_file_option,
    seed_option,
    share,
)
from weka_ebal.cli.outputs import require_safe_outputs
from weka_ebal.cli.progress import Progress, say
from weka_ebal.data.hints import Hints
from weka_ebal.methods.names import RULES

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


@click.command()
@in_argument
@out_file_option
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
@out_file_option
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
