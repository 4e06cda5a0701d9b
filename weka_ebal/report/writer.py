"""Writes everything that is derived from a result store."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from weka_ebal.errors import InputError
from weka_ebal.experiment.results import MEASURES, TRANSDUCTIVE, Results, rounded
from weka_ebal.experiment.store import Store
from weka_ebal.report import latex
from weka_ebal.report.curves import Curves, learning_curves
from weka_ebal.report.effort import IterationMean, iteration_means, seconds_per_fold
from weka_ebal.report.rendering import csv_of_records, csv_text, render
from weka_ebal.report.scoreboard import Scoreboard
from weka_ebal.storage import explaining_write_errors, write_atomically

PAGE = "report.html"
# Written only for some runs, so an earlier run's must not be left standing.
_OCCASIONAL = [
    *(
        f"tables/{start}{measure}*.{kind}"
        for start in ("", "nemenyi_")
        for measure in MEASURES
        for kind in ("csv", "tex")
    ),
    *(f"figures/critical_difference_{measure}*.svg" for measure in MEASURES),
    *(f"figures/{name}.svg" for name in ("adopted", "right", "time", "learning_curves")),
    "tables/learning_curves.csv",
]
_OUR_ENDINGS = re.compile(
    r".*(accuracy|f_measure|macro_f1|adopted|right|time|curves)(_labelled_[\d_]+)?"
)


def write_report(store: Store) -> Path:
    with store.locked():  # Of two runs that end together, the later one writes last.
        results = Results.stored(store)
        if not results.cells:
            raise InputError(f"{store.folder} holds no results yet. Run the experiment first.")
        _write(store.folder, _score_files(results))
    files = _report_files(results)
    _write(store.folder, files)
    with explaining_write_errors(store.folder):
        found = {path for pattern in _OCCASIONAL for path in store.folder.glob(pattern)}
        for path in found - {store.folder / name for name in files}:
            if _OUR_ENDINGS.fullmatch(path.stem):
                path.unlink(missing_ok=True)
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
    by_share = results.by_share()
    boards = [
        Scoreboard(own, measure, share if len(by_share) > 1 else None)
        for measure in MEASURES
        for share, own in by_share.items()
        if measure != TRANSDUCTIVE or any(cell.mean(measure) is not None for cell in own.cells)
    ]
    iterations, seconds = iteration_means(results), seconds_per_fold(results)
    curves = learning_curves(by_share)
    drawn = _figures(results.methods, boards, iterations, seconds, curves)
    tables = _tables(boards) | {
        "iterations.csv": csv_of_records([asdict(mean) for mean in iterations], ("method",)),
        "time.csv": csv_text([("method", "seconds_per_fold"), *seconds.items()]),
    }
    if curves:
        points = [(method, f"{x:g}", y) for method, curve in curves.items() for x, y in curve]
        tables["learning_curves.csv"] = csv_text(
            [("method", "labelled_percent", "accuracy"), *points]
        )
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
        name, methods = board.name, board.results.methods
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
    curves: Curves,
) -> dict[str, str]:
    from weka_ebal.report import figures  # Imports matplotlib, which a refused command need not.

    drawn = {
        f"critical_difference_{board.name}": figures.critical_difference(
            board.results.methods, test
        )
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
    if curves:
        title = "Mean accuracy (%)"
        drawn["learning_curves"] = figures.lines(
            title, curves, "Rows labelled (%)", from_zero=False
        )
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
