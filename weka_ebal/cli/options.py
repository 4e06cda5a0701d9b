"""Options that several commands share."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import DEFAULT_SEED

Command = Callable[..., Any]
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def bundle(
    name: str, build: Callable[..., Any], *options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """Add options to a command, which receives `build(**their values)` as `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(*arguments: Any, **values: Any) -> Any:
            own = {key: values.pop(key) for key in keys}
            return command(*arguments, **values, **{name: build(**own)})

        decorated: Any = wrapper
        for option in reversed(options):
            decorated = option(decorated)
        keys = [parameter.name for parameter in decorated.__click_params__[-len(options) :]]
        return wrapper

    return decorate


def split_commas(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def share(text: str) -> float:
    """0.75 or 75%."""
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def split_shares(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> list[float]:
    try:
        return [share(part) for part in split_commas(context, option, values)]
    except ValueError:
        raise click.BadParameter("Write shares like 0.1,0.2 or 10%,20%.") from None


def _configure_java(jobs: int | None, **settings: Any) -> int | None:
    from weka_ebal.bridge.runtime import jvm

    jvm.configure(**settings)
    return jobs


def java_options(default_weka: str | None = None) -> Callable[[Command], Command]:
    return bundle(
        "jobs",
        _configure_java,
        click.option(
            "--jobs",
            type=click.IntRange(1, 1024),
            metavar="N",
            help="Cores to use.  [default: all]",
        ),
        click.option(
            "--weka",
            metavar="VERSION|JAR",
            default=default_weka,
            help=f"3.9.3, bundled, or a weka.jar.  [default: {default_weka or 'bundled'}]",
        ),
        click.option("--heap", metavar="SIZE", help="Java's memory, such as 4g.  [default: 60%]"),
        click.option(
            "--jar", "jars", type=FILE, multiple=True, help="A jar with more classifiers."
        ),
        click.option("--packages", is_flag=True, help="Load the installed Weka packages."),
    )


def _given_settings(option: tuple[str, ...], **flags: Any) -> dict[str, Any]:
    settings = {name: value for name, value in flags.items() if value}
    for pair in option:
        name, equals, text = (part.strip() for part in pair.partition("="))
        name = name.replace("-", "_")
        if not equals:
            raise click.UsageError(f"Write --option {pair} as NAME=VALUE.")
        if name in {*flags, "name", "pool", "seed", "agreement"}:
            raise click.UsageError(f"{name} has a flag of its own. Use that, not --option.")
        try:
            settings[name] = json.loads(text)
        except ValueError:
            settings[name] = text
    return settings


class MethodOption(click.Option):
    """Lists the methods only when help is shown, since that means importing them."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from weka_ebal.methods.registry import method_names

        flags, text = super().get_help_record(ctx) or ("", "")
        return flags, f"{', '.join(method_names())}; or a labelling step+M.  {text}"


in_argument = click.argument("source", metavar="IN", type=FILE)
out_file_option = click.option(
    "--out",
    "-o",
    type=NEW_FILE,
    required=True,
    metavar="OUT",
    help="The file to write: .arff, .csv, .tsv, .xlsx, .parquet, or as IN.",
)
answers_option = click.option(
    "--answers",
    type=FILE,
    multiple=True,
    help="A file from `suggest` or `audit`, with labels filled in.",
)
seed_option = click.option(
    "--seed",
    type=int,
    metavar="N",
    default=DEFAULT_SEED,
    help=f"Seed of every random choice.  [default: {DEFAULT_SEED}]",
)
clusters_option = click.option(
    "--clusters", type=click.IntRange(1, 10_000), metavar="N", help="[default: about one per label]"
)
method_options = bundle(
    "settings",
    _given_settings,
    click.option(
        "--main", metavar="COMMAND", help="A Weka classifier, in place of the pool's main one."
    ),
    click.option("--stratified", is_flag=True, help="FlexCon-C: adopt classes in proportion."),
    clusters_option,
    click.option(
        "--budget", type=click.IntRange(min=1), metavar="N", help="Rows for the labelling step."
    ),
    click.option("--co-labeller", metavar="COMMAND", help="[default: RandomForest]"),
    click.option("--plain", is_flag=True, help="Run the plain loop: same results, no speed-ups."),
    click.option(
        "--option", metavar="NAME=VALUE", multiple=True, help="Any other option of the method."
    ),
)


def reading_options(*, training: bool = True) -> Callable[[Command], Command]:
    columns = [
        click.option(f"--{name}", metavar="COLUMN", multiple=True, help=f"{text} Repeatable.")
        for name, text in (
            ("ignore", "Do not learn from this column."),
            ("nominal", "Read this column as categories."),
            ("numeric", "Read this column as numbers."),
            ("text", "Read this column as text."),
        )
    ]
    usual = "the last" if training else "the model's"
    return bundle(
        "read_options",
        ReadOptions,
        click.option(
            "--class", "target", metavar="NAME", help=f"The class column.  [default: {usual}]"
        ),
        *(columns if training else ()),
        click.option(
            "--embeddings",
            is_flag=False,
            flag_value="",
            metavar="[MODEL|FOLDER]",
            callback=lambda _, __, name: name == "" or name,
            help="Also describe text with a sentence encoder, which is downloaded once.",
        ),
        click.option("--blank", metavar="TEXT", multiple=True, help="Also means no value."),
        click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024."),
        click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
        click.option(
            "--header",
            type=click.IntRange(min=0),
            metavar="LINE",
            help="Where the column names are; 0 for nowhere.",
        ),
        click.option("--sheet", metavar="NAME", help="The worksheet of an xlsx file."),
        click.option("--encoding", metavar="NAME", help="Of a text file, such as cp1250."),
        click.option("--separator", metavar="CHAR", help="One character, tab or space."),
    )
