"""`review`."""

import threading
import webbrowser
from contextlib import closing
from pathlib import Path

import click

from weka_ebal.cli.options import NEW_FILE, in_argument, java_options, reading_options, seed_option
from weka_ebal.cli.progress import say
from weka_ebal.cli.wording import worded
from weka_ebal.data.read_options import ReadOptions


@click.command()
@in_argument
@click.option(
    "--answers",
    type=NEW_FILE,
    help="Where the answers are kept.  [default: IN's name + -answers.csv]",
)
@click.option(
    "--out",
    "-o",
    type=NEW_FILE,
    metavar="OUT",
    help="The labelled file.  [default: IN's name + -labelled]",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@seed_option
@reading_options()
@java_options()
def review(
    source: Path,
    answers: Path | None,
    out: Path | None,
    port: int,
    no_browser: bool,
    seed: int,
    read_options: ReadOptions,
    jobs: int | None,
) -> None:
    """Label rows on a local page, while the model learns from each answer."""
    from weka_ebal.cli import summaries
    from weka_ebal.labelling.review_session import ReviewSession
    from weka_ebal.review.server import ReviewServer

    session = ReviewSession(
        source,
        answers,
        out,
        seed=seed,
        read_options=read_options,
        jobs=jobs,
        on_read=summaries.say_how_it_was_read,
        wording=worded,
    )
    with closing(session):
        server = ReviewServer(session, port, worded)
        print(server.url, flush=True)
        say(f"Each answer is saved in {session.file.path}. Press Ctrl-C to stop.")
        if not no_browser:  # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()
        say(f"Answers in {session.file.path}: {len(session.file.answers):,}.")
        raise KeyboardInterrupt  # The server has kept it to itself.
