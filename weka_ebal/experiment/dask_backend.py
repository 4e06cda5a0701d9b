"""Runs folds on Dask workers that share nothing with this machine but a network."""

import hashlib
import logging
import threading
import warnings
from collections.abc import Generator
from concurrent.futures import CancelledError
from pathlib import Path
from pickle import loads
from typing import Any

from weka_ebal.bridge.runtime import jvm
from weka_ebal.bridge.runtime.settings import BUNDLED, JavaSettings
from weka_ebal.errors import ClusterError
from weka_ebal.experiment.fold import Fold, Job, Record
from weka_ebal.experiment.plan import runtime_identity
from weka_ebal.locations import cache_folder
from weka_ebal.methods.workers import Workers
from weka_ebal.storage import require_writable_folder, write_atomically
from weka_ebal.table import Table

CONNECT_SECONDS = 15

log = logging.getLogger(__name__)
_starting = threading.Lock()


def run_on_cluster(jobs: list[Job], address: str) -> Generator[tuple[Job, Record], None, None]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise ClusterError(
            'A scheduler needs Dask. Run pip install ".[cluster]" in this project\'s folder.'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            if not client.nthreads():
                log.info("Waiting for a worker to join %s.", address)
            running = _submitted(client, jobs)
            for future in as_completed(running, loop=client.loop):
                try:
                    record = future.result()
                except KilledWorker:
                    cause = "Each worker that ran this fold died. Give the workers more memory."
                    record = {"error": cause, "seconds": 0.0} | jvm.versions()
                yield running.pop(future), record
    except (OSError, ValueError, CancelledError) as error:
        raise ClusterError(
            f"Cannot reach the Dask scheduler at {address} ({error!r}). Check the "
            "address and that it is running, then run the same command again."
        ) from error


def _submitted(client: Any, jobs: list[Job]) -> dict[Any, Job]:
    from distributed.protocol import pickle

    settings = jvm.current_settings()
    jars = [jar.read_bytes() for jar in jvm.loaded_jars()[settings.weka == BUNDLED :]]
    tables = {job.cell.dataset.table.digest: job.cell.dataset.table for job in jobs}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # As tasks, these are sent once and stay with the scheduler; scattered data would die
        # with its worker.
        runtime = client.submit(_itself, _Runtime(settings, jars, runtime_identity()), pure=False)
        sent = {
            digest: client.submit(_itself, table, key=f"table-{digest}")
            for digest, table in tables.items()
        }
    return {
        client.submit(
            _run_fold,
            pickle.dumps(job.fold),  # Or the scheduler too would need the method's package.
            sent[job.cell.dataset.table.digest],
            runtime,
            pure=False,
            priority=job.cell.estimated_fold_seconds,
        ): job
        for job in sorted(jobs, key=lambda job: -job.cell.estimated_fold_seconds)
    }


def _itself(value: Any) -> Any:
    return value


class _Runtime:
    """The client's Weka, for a worker to start and to prove equal."""

    def __init__(self, settings: JavaSettings, jars: list[bytes], identity: dict[str, Any]) -> None:
        self._is_bundled, self._heap = settings.weka == BUNDLED, settings.heap
        self._packages, self._jars, self._identity = settings.packages, jars, identity

    def start(self) -> None:
        with _starting:
            if not jvm.is_running():
                paths = [_cached(jar) for jar in self._jars]
                weka = BUNDLED if self._is_bundled else str(paths.pop(0))
                jvm.configure(weka=weka, heap=self._heap, jars=paths, packages=self._packages)
            own = runtime_identity()
        if own != self._identity:
            raise ClusterError(
                f"A worker runs {_named(own)}, and this machine {_named(self._identity)}, so their "
                "results could differ. Install the same Weka, Weka packages and Java on both, and "
                "restart the workers."
            )


def _named(identity: dict[str, Any]) -> str:
    jars = ", ".join(checksum[:8] for checksum in identity["jars"])
    return f"Weka {identity['weka']} (jars {jars}) on Java {identity['java']}"


def _cached(jar: bytes) -> Path:
    path = cache_folder() / "jars" / f"{hashlib.sha256(jar).hexdigest()}.jar"
    if not path.is_file():
        require_writable_folder(path.parent)
        write_atomically(path, jar)
    return path


def _run_fold(pickled: bytes, table: Table, runtime: _Runtime) -> Record:
    try:
        fold: Fold = loads(pickled)
    except (ImportError, AttributeError) as error:
        raise ClusterError(
            f"A worker cannot load the method ({error}). Install its package on every worker."
        ) from None
    runtime.start()
    with Workers(1) as workers:
        return fold.run(table, workers)
