"""What `experiment` and `replicate` print while they run and when they end."""

from pathlib import Path
from typing import Any

from weka_ebal.cli.progress import Progress, aligned, duration, say
from weka_ebal.cli.wording import worded
from weka_ebal.experiment.fold import Job
from weka_ebal.experiment.plan import Cell
from weka_ebal.experiment.results import (
    DECIMALS,
    PRINTED_DECIMALS,
    TRANSDUCTIVE,
    CellResult,
    rounded,
)
from weka_ebal.experiment.run import Observer, run_cells
from weka_ebal.experiment.store import Store
from weka_ebal.report.scoreboard import shortfall
from weka_ebal.report.writer import write_report

_SUMMARY = {
    "Accuracy": ("accuracy", DECIMALS["accuracy"]),
    "On U": (TRANSDUCTIVE, DECIMALS[TRANSDUCTIVE]),
    "F-measure": ("f_measure", DECIMALS["f_measure"]),
    "Macro F1": ("macro_f1", DECIMALS["macro_f1"]),
    "U labelled %": ("adopted_share", 1),
    "Right %": ("adopted_accuracy", 1),
}
_COMPARISON = "{:<24}  {:<13}  {:>8}  {:>7}  {:>9}  {:>7}  {}"


class FoldProgress(Observer):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = self._total = 0

    def started(self, stored: int, missing: int, seconds: float) -> None:
        self._done, self._total = stored, stored + missing
        if stored:
            say(f"{stored:,} of {self._total:,} folds are already stored.")
        if missing:
            say(f"Running {missing:,} folds, which should take about {duration(seconds)}.")

    def fold_finished(self, job: Job, seconds_left: float) -> None:
        self._done += 1
        text = f"{self._done:,}/{self._total:,} folds, about {duration(seconds_left)} left"
        self._progress.show(self._done, self._total, f"{text} ({job.cell.dataset.name})")


class ReplicationProgress(FoldProgress):
    """Prints each cell beside the paper's as soon as it is finished."""

    def started(self, stored: int, missing: int, seconds: float) -> None:
        super().started(stored, missing, seconds)
        titles = ("Dataset", "Method", "Accuracy", "Printed", "F-measure", "Printed", "Verdict")
        print(_COMPARISON.format(*titles), flush=True)

    def cell_finished(self, result: CellResult) -> None:
        row = result.summary_row()
        values = [
            rounded(row.get(prefix + measure), decimals)
            for measure, decimals in PRINTED_DECIMALS.items()
            for prefix in ("", "printed_")
        ]
        verdict = (result.verdict() or "not printed") if result.is_complete else shortfall(result)
        print(_COMPARISON.format(result.dataset, result.method, *values, verdict), flush=True)


def run_and_report(
    cells: list[Cell], out: Path, observer: type[FoldProgress], **options: Any
) -> list[CellResult]:
    with Store(out, create=True) as store:
        try:
            with Progress() as progress:
                results = run_cells(cells, store, observer=observer(progress), **options)
        except KeyboardInterrupt:
            say(f"\nThe finished folds are kept in {out}. Run the same command to go on.")
            raise
        say(f"Wrote {write_report(store)}, with folds.csv and summary.csv beside it.")
    return results


def print_summary(results: list[CellResult]) -> None:
    rows = [result.summary_row() for result in results]
    columns = _SUMMARY | ({"Asked": ("asked", 1)} if any(row["asked"] for row in rows) else {})
    table = [
        [
            row["dataset"],
            row["method"],
            *(rounded(row[key], n) or "-" for key, n in columns.values()),
        ]
        for row in rows
    ]
    print(aligned([["Dataset", "Method", *columns], *table], names=2))


def report_failures(results: list[CellResult]) -> int:
    """Say what went wrong, and return the exit status."""
    for result in results:
        members = {name for fold in result.done for name in fold["abstentions"]}
        if members:
            say(
                f"{result.dataset}, {result.method}: {len(members)} of the pool's members failed "
                "in some iterations and abstained. The report says why."
            )
        if result.errors:
            say(
                f"Error: {result.dataset}, {result.method}: {shortfall(result)}. "
                f"{worded(result.first_error)}"
            )
    return int(any(result.errors for result in results))
