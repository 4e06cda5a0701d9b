"""Stored folds gathered into cells, and the rows of `folds.csv` and `summary.csv`."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import product
from statistics import fmean, stdev
from typing import Any

from weka_ebal.errors import Message
from weka_ebal.experiment.metrics import calibration_error
from weka_ebal.experiment.store import Entry, Record, Store

Row = dict[str, Any]
TRANSDUCTIVE = "transductive_accuracy"
DECIMALS = {"accuracy": 2, "f_measure": 3, "macro_f1": 3, TRANSDUCTIVE: 2}
MEASURES = tuple(DECIMALS)
PRINTED_DECIMALS = {measure: DECIMALS[measure] for measure in ("accuracy", "f_measure")}
_VERSIONS = ("weka", "java", "weka_ebal")


@dataclass(frozen=True, eq=False)
class CellResult:
    entry: Entry
    records: dict[tuple[int, int], Record]

    @classmethod
    def stored(cls, store: Store, entry: Entry) -> "CellResult":
        found = store.records(entry["key"])
        return cls(entry, {fold: found[fold] for fold in planned_folds(entry) if fold in found})

    @property
    def dataset(self) -> str:
        return str(self.entry["dataset"])

    @property
    def method(self) -> str:
        return str(self.entry["method"])

    @property
    def planned(self) -> int:
        return int(self.entry["repeats"] * self.entry["folds_run"])

    @property
    def done(self) -> list[Record]:
        return [record for record in self.records.values() if "error" not in record]

    @property
    def errors(self) -> list[str]:
        return [record["error"] for record in self.records.values() if "error" in record]

    @property
    def first_error(self) -> Message:
        record = next(record for record in self.records.values() if "error" in record)
        return Message.from_json(record.get("message", [record["error"], "", []]))

    @property
    def is_complete(self) -> bool:
        return len(self.done) == self.planned

    def mean(self, measure: str) -> float | None:
        """None unless every fold is there, so that no mean leaves one out."""
        return fmean(record[measure] for record in self.done) if self._has(measure) else None

    def spread(self, measure: str) -> float | None:
        has_spread = self._has(measure) and self.planned > 1
        return stdev(record[measure] for record in self.done) if has_spread else None

    def _has(self, measure: str) -> bool:
        return self.is_complete and all(record.get(measure) is not None for record in self.done)

    def verdict(self) -> str | None:
        """How the cell compares with the paper's, digit for digit."""
        printed = self.entry["printed"]
        if printed is None or not self.is_complete:
            return None
        if not printed["comparable"]:
            return "not comparable"
        equal = [
            measure
            for measure, decimals in PRINTED_DECIMALS.items()
            if rounded(self.mean(measure), decimals) == rounded(printed[measure], decimals)
        ]
        if len(equal) == 1:
            return "accuracy only" if equal == ["accuracy"] else "F-measure only"
        return "match" if equal else "differs"

    def fold_rows(self) -> list[Row]:
        return [
            {"dataset": self.dataset, "method": self.method, "repeat": repeat, "fold": fold}
            | {measure: record.get(measure) for measure in MEASURES}
            | _adoption([] if "error" in record else [record])
            | {key: record.get(key) for key in ("stop", "seconds", "error", *_VERSIONS)}
            for (repeat, fold), record in self.records.items()
        ]

    def summary_row(self) -> Row:
        done = self.done if self.is_complete else []
        bins = [record["confidence_bins"] for record in done]
        row = (
            {"dataset": self.dataset, "method": self.method}
            | {measure: self.mean(measure) for measure in MEASURES}
            | {f"{measure}_sd": self.spread(measure) for measure in MEASURES}
            | {"calibration_error": calibration_error(bins) if done else None}
            | _adoption(done)
            | {"seconds": self.mean("seconds"), "folds": len(self.done)}
            | {"folds_failed": len(self.errors), "folds_planned": self.planned}
        )
        if printed := self.entry["printed"]:
            row |= {f"printed_{measure}": printed[measure] for measure in PRINTED_DECIMALS}
            row |= {"verdict": self.verdict(), "shuffles": self.entry["protocol"]["shuffles"]}
        return row | {
            key: " ".join(sorted({record[key] for record in self.records.values()}))
            for key in _VERSIONS
        }


@dataclass(frozen=True, eq=False)
class Results:
    commands: list[str]
    cells: list[CellResult]

    @classmethod
    def stored(cls, store: Store) -> "Results":
        plan = store.plan()
        return cls(plan["commands"], [CellResult.stored(store, cell) for cell in plan["cells"]])

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(cell.dataset for cell in self.cells))

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(cell.method for cell in self.cells))

    def by_share(self) -> dict[float, "Results"]:
        """The cells of each labelled share, under names that no longer say it."""
        groups: dict[float, Results] = {}
        for cell in sorted(self.cells, key=lambda cell: cell.entry["protocol"]["labelled"]):
            share = cell.entry["protocol"]["labelled"]
            entry = cell.entry | {"method": cell.method.removesuffix(f"[labelled={share:g}]")}
            groups.setdefault(share, Results(self.commands, [])).cells.append(
                replace(cell, entry=entry)
            )
        return groups

    def fold_rows(self) -> list[Row]:
        return [row for cell in self.cells for row in cell.fold_rows()]

    def summary_rows(self) -> list[Row]:
        return [cell.summary_row() for cell in self.cells]


def planned_folds(entry: Entry) -> list[tuple[int, int]]:
    return list(product(range(entry["repeats"]), range(entry["folds_run"])))


def rounded(value: float | None, decimals: int) -> str:
    """Halves round up, as in the paper's Java. Empty for None."""
    if value is None:
        return ""
    return str(Decimal(f"{value:.10f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))


def _adoption(records: list[Record]) -> Row:
    """What became of U, over one fold or several. Shares are in percent."""
    iterations = [iteration for record in records for iteration in record["iterations"]]
    adopted, checked, right = (
        sum(iteration[key] for iteration in iterations) for key in ("adopted", "checked", "right")
    )
    unlabelled = sum(record["unlabelled"] for record in records)
    return {
        "adopted_share": 100 * adopted / unlabelled if unlabelled else None,
        "adopted_accuracy": 100 * right / checked if checked else None,
        "iterations": len(iterations) / len(records) if records else None,
        "asked": fmean(record["asked"] for record in records) if records else None,
    }
