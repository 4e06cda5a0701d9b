"""Runs the folds that a store lacks, here or on a cluster."""

import time
from collections import Counter
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from weka_ebal.bridge.runtime import jvm
from weka_ebal.experiment.dask_backend import run_on_cluster
from weka_ebal.experiment.fold import Fold, Job, Record
from weka_ebal.experiment.plan import Cell, runtime_identity
from weka_ebal.experiment.results import TRANSDUCTIVE, CellResult, planned_folds
from weka_ebal.experiment.store import Store
from weka_ebal.methods.workers import POLL_SECONDS, Workers


class Observer:
    """Override these to show progress."""

    def started(self, stored: int, missing: int, seconds: float) -> None: ...

    def fold_finished(self, job: Job, seconds_left: float) -> None: ...

    def cell_finished(self, result: CellResult) -> None: ...


def run_cells(
    cells: list[Cell],
    store: Store,
    *,
    design: dict[str, Any],
    command: str,
    jobs: int | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
    rerun_old: bool = False,
) -> list[CellResult]:
    observer = observer or Observer()
    entries = {cell: cell.entry() for cell in cells}
    store.extend_plan(design | runtime_identity(), list(entries.values()), command)
    missing = [
        job for cell, entry in entries.items() for job in _missing(cell, entry, store, rerun_old)
    ]
    forecast = _Forecast(missing, jobs or jvm.available_cores())
    planned = sum(cell.repeats * cell.folds_run for cell in cells)
    observer.started(planned - len(missing), len(missing), forecast.seconds_left())
    for cell in cells:
        if not forecast.left[cell]:
            observer.cell_finished(CellResult.stored(store, entries[cell]))
    if scheduler and missing:
        finished = run_on_cluster(missing, scheduler)
    else:
        finished = _run_here(missing, jobs)
    with closing(finished):
        for job, record in finished:
            store.add(job.key, job.fold.repeat, job.fold.number, record)
            forecast.learn(job.cell, record["seconds"])
            observer.fold_finished(job, forecast.seconds_left())
            if not forecast.left[job.cell]:
                observer.cell_finished(CellResult.stored(store, entries[job.cell]))
    return [CellResult.stored(store, entry) for entry in entries.values()]


def _missing(cell: Cell, entry: dict[str, Any], store: Store, rerun_old: bool) -> list[Job]:
    """Failed folds count as missing: their cause may be gone."""
    needed, records = TRANSDUCTIVE if rerun_old else "accuracy", store.records(entry["key"])
    done = {fold for fold, record in records.items() if needed in record}
    return [
        Job(cell, entry["key"], Fold(cell.adapted, cell.protocol, *fold))
        for fold in planned_folds(entry)
        if fold not in done
    ]


def _run_here(missing: list[Job], jobs: int | None) -> Generator[tuple[Job, Record], None, None]:
    finished: SimpleQueue[Future[Record]] = SimpleQueue()
    with Workers(jobs) as workers:
        running = {
            workers.submit(partial(job.fold.run, job.cell.dataset.table, workers)): job
            for job in missing
        }
        for future in running:
            future.add_done_callback(finished.put)
        while running:
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            yield running.pop(future), future.result()


class _Forecast:
    """Time left: measured for cells that have begun, and scaled from those for the rest."""

    def __init__(self, missing: list[Job], cores: int) -> None:
        self.left = Counter(job.cell for job in missing)
        self._cores = cores
        self._started = time.monotonic()
        self._guess = {cell: cell.estimated_fold_seconds for cell in self.left}
        self._planned = self.left.copy()
        self._worked: dict[Cell, float] = {}
        self._seconds = self._guessed_seconds = 30.0  # Keeps the first folds from swaying it.

    def learn(self, cell: Cell, seconds: float) -> None:
        self.left[cell] -= 1
        self._worked[cell] = self._worked.get(cell, 0) + seconds
        self._seconds += seconds
        self._guessed_seconds += self._guess[cell]

    def seconds_left(self) -> float:
        # A cluster's size shows only in how fast the work comes back.
        worked = sum(self._worked.values())
        cores = max(self._cores, worked / (time.monotonic() - self._started + 1))
        return sum(n * self._fold_seconds(cell) for cell, n in self.left.items() if n) / cores

    def _fold_seconds(self, cell: Cell) -> float:
        if cell in self._worked:
            return self._worked[cell] / (self._planned[cell] - self.left[cell])
        return self._guess[cell] * self._seconds / self._guessed_seconds
