"""The `weka-ebal` command: arguments, progress and messages.

Commands import what they need when they run, which keeps `--help` quick.
"""

import gc
import io
import logging
import os
import shlex
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NoReturn

import click

from weka_ebal import __version__
from weka_ebal.cli.audit import audit
from weka_ebal.cli.coverage import diagnose, suggest
from weka_ebal.cli.experiments import experiment, replicate, report
from weka_ebal.cli.labelling import label, predict
from weka_ebal.cli.review import review
from weka_ebal.cli.wording import WordedLog, worded
from weka_ebal.errors import WekaEbalError

INTERRUPTED = 130


@click.group(
    commands=[label, predict, review, audit, diagnose, suggest, experiment, replicate, report],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="weka-ebal")
def cli() -> None:
    """Semi-supervised labelling on real Weka classifiers."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # `docker stop` and job schedulers send SIGTERM; a shell's background jobs ignore SIGINT.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    # NumPy's own threads would exceed --jobs, and spin on the cores that Weka needs.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # A table is millions of objects, and none of them is garbage.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("weka_ebal")
    handler = logging.StreamHandler()
    handler.setFormatter(WordedLog())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    status = _run(list(sys.argv[1:] if arguments is None else arguments))
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # An ordinary exit would wait for Java, or crash in a Weka call.


def _run(arguments: list[str]) -> int:
    command = shlex.join(["weka-ebal", *arguments])
    for position, (flag, following) in enumerate(pairwise(arguments.copy())):
        if flag == "--embeddings" and os.path.isfile(following):  # noqa: PTH113
            arguments[position] += "="  # A file is no encoder, so it is the next argument.
    try:
        return int(cli.main(arguments, "weka-ebal", standalone_mode=False, obj=command) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        return INTERRUPTED
    except WekaEbalError as error:
        click.echo(f"Error: {worded(error.message)}", err=True)
        return error.exit_status
    except OSError as error:  # Such as a library's temporary file on a full disk.
        click.echo(f"Error: {error}. Check free disk space and access rights.", err=True)
        return 1
    except MemoryError:
        click.echo("Error: the machine ran out of memory. Use fewer rows or columns.", err=True)
        return 1
