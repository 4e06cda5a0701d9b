"""Writes everything that is derived from a result store."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from weka_ebal.errors import InputError
from weka_ebal.experiment.results import MEASURES, Results, rounded
from weka_ebal.experiment.store import Store
from weka_ebal.report import latex
from weka_ebal.report.effort import IterationMean, iteration_means, seconds_per_fold
from weka_ebal.report.rendering import csv_of_records, csv_text, render
from weka_ebal.report.scoreboard import Scoreboard
from weka_ebal.storage import explaining_write_errors, write_atomically

PAGE = "report.html"
# Written only for some runs, so an earlier run's must not be left standing.
_OCCASIONAL = [
    *(f"tables/nemenyi_{measure}.{kind}" for measure in MEASURES for kind in ("csv", "tex")),
    *(f"figures/critical_difference_{measure}.svg" for measure in MEASURES),
    *(f"figures/{name}.svg" for name in ("adopted", "right", "time")),
]


def write_report(store: Store) -> Path:
    with store.locked():  # Of two runs that end together, the later one writes last.
        results = Results.stored(store)
        if not results.cells:
            raise InputError(f"{store.folder} holds no results yet. Run the experiment first.")
        _write(store.folder, _score_files(results))
    files = _report_files(results)
    _write(store.folder, files)
    with explaining_write_errors(store.folder):
        for name in set(_OCCASIONAL) - set(files):
            (store.folder / name).unlink(missing_ok=True)
    return store.folder / PAGE


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        with explaining_write_errors(folder / name):
            (folder / name).parent.mkdir(exist_ok=True)
        write_atomically(folder / name, text.encode(errors="replace"), durable=False)


def _score_files(results: Results) -> dict[str, str]:
    fold_columns = ("dataset", "method", "repeat", "fold", *MEASURES)
    return {
        "folds.csv": csv_of_records(results.fold_rows(), fold_columns),
        "summary.csv": csv_of_records(results.summary_rows(), ()),
    }


def _report_files(results: Results) -> dict[str, str]:
    boards = [Scoreboard(results, measure) for measure in MEASURES]
    iterations, seconds = iteration_means(results), seconds_per_fold(results)
    drawn = _figures(results.methods, boards, iterations, seconds)
    tables = _tables(boards) | {
        "iterations.csv": csv_of_records([asdict(mean) for mean in iterations], ("method",)),
        "time.csv": csv_text([("method", "seconds_per_fold"), *seconds.items()]),
    }
    page = render(
        "page.html", results=results, boards=boards, iterations=iterations, figures=drawn,
        **_provenance(results),
    )  # fmt: skip
    return (
        {f"tables/{name}": text for name, text in tables.items()}
        | {f"figures/{name}.svg": text for name, text in drawn.items()}
        | {PAGE: page}
    )


def _tables(boards: list[Scoreboard]) -> dict[str, str]:
    files, captions = {}, {}
    for board in boards:
        name, methods = board.measure, board.results.methods
        means = {
            key: [score.mean or score.note for score in row] for key, row in board.rows.items()
        }
        files[f"{name}.csv"] = _csv("dataset", methods, means, board.footer)
        files[f"{name}.tex"] = latex.score_table(board)
        captions[name] = f"{board.title}. {board.significance.statement}"
        if (pairwise := board.significance.pairwise) is not None:
            p_values = {
                method: [rounded(p_value, 6) for p_value in row]
                for method, row in zip(methods, pairwise, strict=True)
            }
            files[f"nemenyi_{name}.csv"] = _csv("method", methods, p_values)
            files[f"nemenyi_{name}.tex"] = latex.tabular("", methods, p_values)
            captions[f"nemenyi_{name}"] = f"{board.title}: p-values of Nemenyi's test."
    return files | {"all.tex": latex.document(captions)}


def _csv(corner: str, columns: list[str], *sections: dict[str, list[str]]) -> str:
    rows = [[name, *cells] for section in sections for name, cells in section.items()]
    return csv_text([[corner, *columns], *rows])


def _figures(
    methods: list[str],
    boards: list[Scoreboard],
    iterations: list[IterationMean],
    seconds: dict[str, float],
) -> dict[str, str]:
    from weka_ebal.report import figures  # Imports matplotlib, which a refused command need not.

    drawn = {
        f"critical_difference_{board.measure}": figures.critical_difference(methods, test)
        for board in boards
        if (test := board.significance).pairwise is not None
    }
    for name, field, title in (
        ("adopted", "share_of_unlabelled", "Share of the unlabelled rows adopted (%)"),
        ("right", "share_right", "Share of the adopted labels that were right (%)"),
    ):
        series: dict[str, list[tuple[int, float]]] = {method: [] for method in methods}
        for mean in iterations:
            if (value := getattr(mean, field)) is not None:
                series[mean.method].append((mean.iteration, value))
        if any(series.values()):
            drawn[name] = figures.lines(title, series)
    if seconds:
        drawn["time"] = figures.bars("Seconds per fold", seconds)
    return drawn


def _provenance(results: Results) -> dict[str, Any]:
    folds = [(cell, fold) for cell in results.cells for fold in cell.done]
    return {
        "compared": [cell.summary_row() for cell in results.cells if cell.entry["printed"]],
        "entries_by_dataset": {
            dataset: [cell.entry for cell in results.cells if cell.dataset == dataset]
            for dataset in results.datasets
        },
        "versions": sorted(
            {f"Weka {f['weka']}, Java {f['java']}, weka_ebal {f['weka_ebal']}" for _, f in folds}
        ),
        "abstentions": {
            (cell.dataset, member): reason
            for cell, fold in folds
            for member, reason in fold["abstentions"].items()
        },
    }
