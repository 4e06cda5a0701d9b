"""One measure for every dataset and method, with ranks, wins and the significance test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weka_ebal.experiment.results import DECIMALS, TRANSDUCTIVE, CellResult, Results, rounded
from weka_ebal.report.significance import Significance, significance
from weka_ebal.table import Floats

TITLES = {
    "accuracy": "Accuracy (%)",
    "f_measure": "F-measure",
    "macro_f1": "Macro F1",
    TRANSDUCTIVE: "Transductive accuracy (%)",
}


@dataclass(frozen=True)
class Score:
    """`mean` is empty for a cell that lacks a fold, and `note` then says why."""

    mean: str = ""
    spread: str = ""
    note: str = ""
    is_best: bool = False


@dataclass(frozen=True, eq=False)
class Scoreboard:
    results: Results
    measure: str
    share: float | None = None  # Of labelled rows, where a run has several.

    @property
    def title(self) -> str:
        return TITLES[self.measure] + (f", {100 * self.share:g}% labelled" if self.share else "")

    @property
    def name(self) -> str:
        return self.measure + (
            f"_labelled_{100 * self.share:g}".replace(".", "_") if self.share else ""
        )

    @cached_property
    def rows(self) -> dict[str, list[Score]]:
        cells = {(cell.dataset, cell.method): cell for cell in self.results.cells}
        methods = self.results.methods
        return {
            dataset: self._row([cells.get((dataset, method)) for method in methods])
            for dataset in self.results.datasets
        }

    @cached_property
    def complete(self) -> Floats:
        """The datasets that every method finished, to the digits shown, so that a reader can
        recompute all that follows."""
        rows = [row for row in self.rows.values() if all(score.mean for score in row)]
        means = [[float(score.mean) for score in row] for row in rows]
        return np.array(means).reshape(len(rows), len(self.results.methods))

    @property
    def footer(self) -> dict[str, list[str]]:
        if not len(self.complete):
            return {}
        wins = (self.complete == self.complete.max(axis=1, keepdims=True)).sum(axis=0)
        return {
            "Mean": [rounded(mean, DECIMALS[self.measure]) for mean in self.complete.mean(axis=0)],
            "Wins": [str(count) for count in wins],
            "Average rank": [rounded(rank, 2) for rank in self.significance.ranks],
        }

    @cached_property
    def significance(self) -> Significance:
        return significance(self.complete)

    def _row(self, cells: list[CellResult | None]) -> list[Score]:
        decimals = DECIMALS[self.measure]
        means = [rounded(cell.mean(self.measure) if cell else None, decimals) for cell in cells]
        finished = [float(mean) for mean in means if mean]
        return [
            Score(
                mean,
                rounded(cell.spread(self.measure), decimals),
                is_best=len(finished) > 1 and float(mean) == max(finished),
            )
            if cell and mean
            else Score(note=shortfall(cell))
            for cell, mean in zip(cells, means, strict=True)
        ]


def shortfall(cell: CellResult | None) -> str:
    if cell is None:
        return "not run"
    if cell.errors:
        return f"{len(cell.errors)} of {cell.planned} failed"
    if cell.is_complete:
        return "not measured"
    return f"{len(cell.done)} of {cell.planned} folds"
