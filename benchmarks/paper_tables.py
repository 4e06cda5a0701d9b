"""Rewrites the tables of docs/replication.md from the folds in figures/."""

import re
from collections import Counter
from dataclasses import asdict, replace
from itertools import combinations

import numpy as np
from harness import DOCS, markdown_table
from paper_folds import PUBLISHED, STATED, whole_cells

from weka_ebal.data.registry import paper_datasets
from weka_ebal.defaults import EXPERIMENT_METHODS, PAPER_METHODS
from weka_ebal.experiment.replication import NOT_COMPARABLE, printed_tables
from weka_ebal.experiment.results import PRINTED_DECIMALS, CellResult, Results, rounded
from weka_ebal.report.scoreboard import Scoreboard
from weka_ebal.report.significance import significance

PAGE = DOCS / "replication.md"
VERDICTS = ("match", "accuracy only", "F-measure only", "differs", "not comparable", "not run")
Cells = dict[tuple[str, str], CellResult]


def published_cells() -> tuple[Cells, list[tuple[int, CellResult]]]:
    """Those with the listed number of shuffles, and those tried with another."""
    listed, tried, tables = {}, [], printed_tables()
    for (dataset, method, shuffles), cell in whole_cells(PUBLISHED).items():
        printed = tables[dataset, method]
        beside = asdict(printed) | {"comparable": method != NOT_COMPARABLE}
        compared = replace(cell, entry=cell.entry | {"printed": beside})
        if shuffles == printed.shuffles:
            listed[dataset, method] = compared
        else:
            tried.append((shuffles, compared))
    return listed, tried


def counts(cells: Cells) -> str:
    rows = []
    for method in PAPER_METHODS:
        found = (cells.get((one.name, method)) for one in paper_datasets())
        verdicts = Counter(cell.verdict() if cell else "not run" for cell in found)
        rows.append([f"`{method}`", *(verdicts[verdict] for verdict in VERDICTS)])
    total = ["All", *np.sum([row[1:] for row in rows], axis=0)]
    return markdown_table(["", *(one[0].upper() + one[1:] for one in VERDICTS)], [*rows, total])


def beside_printed(cells: Cells, measure: str) -> str:
    rows, tables, decimals = [], printed_tables(), PRINTED_DECIMALS[measure]
    for dataset in paper_datasets():
        row = [dataset.name]
        for method in PAPER_METHODS:
            cell = cells.get((dataset.name, method))
            ours = rounded(cell.mean(measure), decimals) if cell else "not run"
            printed = rounded(getattr(tables[dataset.name, method], measure), decimals)
            differs = cell and ours != printed and method != NOT_COMPARABLE
            row += [f"**{ours}**" if differs else ours, printed]
        rows.append(row)
    header = [title for method in PAPER_METHODS for title in (f"`{method}`", "Printed")]
    return markdown_table(["Dataset", *header], rows)


def other_shuffles(tried: list[tuple[int, CellResult]]) -> str:
    rows = [
        [
            *(cell.dataset, f"`{cell.method}`", shuffles),
            *(rounded(cell.mean(measure), n) for measure, n in PRINTED_DECIMALS.items()),
            cell.verdict(),
        ]
        for shuffles, cell in tried
    ]
    return markdown_table(["Dataset", "Method", "Shuffles", "Accuracy", "F-measure", ""], rows)


def boards(cells: Cells, methods: tuple[str, ...]) -> list[Scoreboard]:
    keys = [(dataset.name, method) for method in methods for dataset in paper_datasets()]
    results = Results([], [cells[key] for key in keys if key in cells])
    return [Scoreboard(results, measure) for measure in PRINTED_DECIMALS]


def ranks_and_tests(scoreboards: list[Scoreboard]) -> str:
    methods = [f"`{method}`" for method in scoreboards[0].results.methods]
    footers = [
        [f"{board.title}: {name.lower()}", *values]
        for board in scoreboards
        for name, values in board.footer.items()
    ]
    pairs = []
    for first, second in combinations(range(len(methods)), 2):
        row = [f"{methods[first]} against {methods[second]}"]
        for board in scoreboards:
            both, pairwise = board.complete[:, [first, second]], board.significance.pairwise
            wins, losses = ((both[:, n] > both[:, 1 - n]).sum() for n in (0, 1))
            p_values = (pairwise[first, second], significance(both).p_value)
            row += [f"{wins} to {losses}", *(f"{p_value:.4f}" for p_value in p_values)]
        pairs.append(row)
    titles = [text for board in scoreboards for text in (board.title, "Nemenyi", "Wilcoxon")]
    statements = "".join(f"- {one.title}. {one.significance.statement}\n" for one in scoreboards)
    parts = (
        markdown_table(["", *methods], footers),
        statements,
        markdown_table(["", *titles], pairs),
    )
    return "\n".join(parts)


def means(board: Scoreboard) -> str:
    rows = [[name, *(one.mean or one.note for one in row)] for name, row in board.rows.items()]
    return markdown_table(["Dataset", *(f"`{one}`" for one in board.results.methods)], rows)


def sections() -> dict[str, str]:
    listed, tried = published_cells()
    stated = boards(
        {key[:2]: cell for key, cell in whole_cells(STATED).items()}, EXPERIMENT_METHODS
    )
    return {
        "counts": counts(listed),
        **{measure: beside_printed(listed, measure) for measure in PRINTED_DECIMALS},
        "shuffles": other_shuffles(tried),
        "tests": ranks_and_tests(boards(listed, PAPER_METHODS)),
        "stated-means": means(stated[0]),
        "stated-tests": ranks_and_tests(stated),
    }


def with_current_tables(page: str) -> str:
    tables = sections()
    marked = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda found: f"{found[1]}\n{tables[found[2]]}\n{found[3]}", page)


def write_tables() -> None:
    PAGE.write_text(with_current_tables(PAGE.read_text("utf-8")), "utf-8")
