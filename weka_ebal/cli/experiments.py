"""`experiment`, `replicate` and `report`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from weka_ebal.bridge.runtime.settings import PAPER_WEKA
from weka_ebal.cli.options import (
    FOLDER,
    Command,
    MethodOption,
    bundle,
    java_options,
    method_options,
    reading_options,
    seed_option,
    split_commas,
    split_shares,
)
from weka_ebal.cli.progress import Progress, say
from weka_ebal.cli.wording import worded
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.defaults import EXPERIMENT_METHODS, PAPER_METHODS

_COUNT = click.IntRange(min=1)
out_option = click.option(
    "--out",
    "-o",
    type=FOLDER,
    required=True,
    envvar="WEKA_EBAL_OUT",
    metavar="DIR",
    help="Where results go. Folds already stored there are reused.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the folds on this Dask scheduler's workers."
)


def methods_option(default: tuple[str, ...]) -> Callable[[Command], Command]:
    return click.option(
        "--methods",
        cls=MethodOption,
        metavar="A,B",
        multiple=True,
        callback=split_commas,
        default=[",".join(default)],
        help=f"[default: {', '.join(default)}]",
    )


def _method_names(methods: list[str]) -> list[str]:
    from weka_ebal.methods.registry import full_name

    if not methods:
        raise click.UsageError("--methods names no method.")
    return list(dict.fromkeys(map(full_name, methods)))


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@out_option
@methods_option(EXPERIMENT_METHODS)
@bundle(
    "splits",
    dict,
    click.option(
        "--protocol",
        type=click.Choice(["stated", "published"], case_sensitive=False),
        default="stated",
        help="What the paper describes (the default), or what its code did.",
    ),
    seed_option,
    click.option("--folds", type=_COUNT, metavar="N", default=10, help="[default: 10]"),
    click.option(
        "--max-folds", type=_COUNT, metavar="N", help="Run only each repeat's first N folds."
    ),
    click.option(
        "--repeats", type=_COUNT, metavar="N", help="[default: 10, or 1 with --max-folds]"
    ),
    click.option(
        "--labelled",
        metavar="SHARES",
        multiple=True,
        callback=split_shares,
        help="Share of the training rows left labelled; several are compared.  [default: 0.1]",
    ),
    click.option(
        "--shuffles",
        type=click.IntRange(0, 1000),
        metavar="N",
        help="For the published protocol.  [default: 1]",
    ),
)
@click.option(
    "--pool",
    "pools",
    metavar="FILE",
    multiple=True,
    help="A pool file or bundled pool; repeat to compare.",
)
@click.option(
    "--agreement",
    "agreements",
    metavar="SHARES",
    multiple=True,
    callback=split_shares,
    help="In place of the pool's; several are compared.",
)
@click.option("--export-splits", is_flag=True, help="Also write the splits, in DIR/splits.")
@click.option("--rerun-old", is_flag=True, help="Run stored folds again if they lack a measure.")
@method_options
@reading_options()
@scheduler_option
@java_options()
@click.pass_obj
def experiment(
    command: str,
    data: tuple[Path, ...],
    out: Path,
    methods: list[str],
    splits: dict[str, Any],
    pools: tuple[str, ...],
    agreements: list[float],
    export_splits: bool,
    rerun_old: bool,
    settings: dict[str, Any],
    read_options: ReadOptions,
    scheduler: str | None,
    jobs: int | None,
) -> int:
    """Compare methods by cross-validation on files and folders."""
    from weka_ebal.bridge.runtime import jvm
    from weka_ebal.cli.run_output import (
        FoldProgress,
        print_summary,
        report_failures,
        run_and_report,
    )
    from weka_ebal.data.files import data_files
    from weka_ebal.data.size import rough_shape
    from weka_ebal.experiment import export
    from weka_ebal.experiment.design import Design, contestants, read_datasets, with_embeddings
    from weka_ebal.experiment.keel import separated
    from weka_ebal.methods.registry import require_known_options
    from weka_ebal.storage import require_writable_folder

    splits["labelled"] = tuple(splits["labelled"] or [0.1])
    design = Design(**splits)
    names = _method_names(methods)
    require_known_options(names, [*settings, *["agreement"] * bool(agreements)])
    named = contestants(names, pools, agreements, seed=design.seed, **settings)
    require_writable_folder(out)
    partitioned, others = separated(data)
    files = partitioned + data_files(others)
    fits = len(design.labelled) * design.repeats_run * design.folds_run
    guesses = [
        one.estimated_seconds(*rough_shape([file])) for one in named.values() for file in files
    ]
    jvm.expect_seconds(fits * sum(guesses))
    datasets = read_datasets(data, read_options, lambda note: say(worded(note)))
    with Progress() as progress:
        cells = design.cells(with_embeddings(datasets, read_options, progress.show), named)
    if export_splits:
        export.export_splits(cells, out / "splits")
    results = run_and_report(
        cells,
        out,
        FoldProgress,
        rerun_old=rerun_old,
        design=design.shared(),
        command=command,
        jobs=jobs,
        scheduler=scheduler,
    )
    print_summary(results)
    return report_failures(results)


@click.command()
@out_option
@click.option(
    "--datasets", metavar="A,B", multiple=True, callback=split_commas, help="[default: all 40]"
)
@methods_option(PAPER_METHODS)
@click.option(
    "--data-dir", type=FOLDER, metavar="DIR", help="The authors' files.  [default: download them]"
)
@click.option("--quick", is_flag=True, help="Only the small datasets: a few minutes.")
@click.option(
    "--all", "everything", is_flag=True, help="Also Adult's two EbAL cells, the costliest."
)
@scheduler_option
@java_options(default_weka=PAPER_WEKA)
@click.pass_obj
def replicate(
    command: str,
    out: Path,
    datasets: list[str],
    methods: list[str],
    data_dir: Path | None,
    quick: bool,
    everything: bool,
    scheduler: str | None,
    jobs: int | None,
) -> int:
    """Recompute the paper's tables and show them beside the printed ones."""
    from weka_ebal.cli.run_output import ReplicationProgress, report_failures, run_and_report
    from weka_ebal.experiment.replication import chosen_cells, paper_cells, runtime_caveat
    from weka_ebal.methods.registry import make_method
    from weka_ebal.storage import require_writable_folder

    if quick and everything:
        raise click.UsageError("Give --quick or --all, not both.")
    if quick and datasets:
        raise click.UsageError(
            "--quick chooses the datasets itself. Leave out --quick or --datasets."
        )
    wanted = [make_method(name) for name in _method_names(methods)]
    chosen = chosen_cells(datasets, wanted, quick=quick, everything=everything)
    require_writable_folder(out)
    cells = paper_cells(chosen, data_dir)
    if caveat := runtime_caveat():
        say(caveat)
    results = run_and_report(
        cells,
        out,
        ReplicationProgress,
        design={"protocol": "replication"},
        command=command,
        jobs=jobs,
        scheduler=scheduler,
    )
    verdicts = [result.verdict() for result in results]
    comparable = sum(verdict not in {None, "not comparable"} for verdict in verdicts)
    print(f"{verdicts.count('match')} of {comparable} comparable cells match in both measures.")
    return report_failures(results)


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def report(folder: Path) -> None:
    """Rebuild the report from stored results, finished or not."""
    from weka_ebal.experiment.store import Store
    from weka_ebal.report.writer import write_report

    with Store(folder, create=False) as store:
        say(f"Wrote {write_report(store)}.")
