"""Threads that run whole fits, and that help with a running fit when none is waiting."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Self, TypeVar

from weka_ebal.bridge.runtime import jvm
from weka_ebal.bridge.runtime.garbage import collected_by_the_clock

T = TypeVar("T")
Item = TypeVar("Item")

# Waiting in slices lets Ctrl-C through on Windows too.
POLL_SECONDS = 0.2


class Workers:
    """Weka runs on these daemon threads, so the caller's own thread stays open to Ctrl-C."""

    def __init__(self, jobs: int | None = None) -> None:
        jvm.start()
        self.jobs = jobs or jvm.available_cores()
        self._changed = threading.Condition()
        self._fits: deque[Callable[[], None]] = deque()
        self._offers: deque[Callable[[], None]] = deque()
        self._closed = False
        self._threads = [
            threading.Thread(target=self._serve, daemon=True) for _ in range(self.jobs)
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._fits.clear()
            self._changed.notify_all()
        # A thread that returns from Java while Python shuts down aborts the process. Only
        # Ctrl-C is worth that risk, because a Weka call cannot be stopped and may take hours.
        is_interrupted = error_type is not None and not issubclass(error_type, Exception)
        for thread in self._threads:
            thread.join(POLL_SECONDS / self.jobs if is_interrupted else None)

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        with self._changed:
            self._fits.append(lambda: _settle(future, work))
            self._changed.notify()
        return future

    def run(self, work: Callable[[], T]) -> T:
        future = self.submit(work)
        while not future.done():
            wait([future], POLL_SECONDS)
        return future.result()

    def stop_if_closed(self) -> None:
        """Call between Weka calls, so that an interrupted fit ends soon."""
        if self._closed:
            raise CancelledError

    @contextmanager
    def helped_by(self, helper: Callable[[], None]) -> Iterator[None]:
        """While in the block, each thread that is or becomes idle calls `helper` once."""
        with self._changed:
            self._offers.extend([helper] * (self.jobs - 1))
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._offers = deque(offer for offer in self._offers if offer is not helper)

    def map(self, work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
        """From inside a fit: the results in order, computed here and on any idle threads."""
        futures: list[Future[T]] = [Future() for _ in items]
        waiting = deque(zip(futures, items, strict=True))

        def checked(item: Item) -> T:
            self.stop_if_closed()
            return work(item)

        def drain() -> None:
            with suppress(IndexError):
                while True:
                    future, item = waiting.popleft()
                    _settle(future, partial(checked, item))

        with self.helped_by(drain):
            drain()
        return [future.result() for future in futures]

    def _serve(self) -> None:
        with collected_by_the_clock():
            while work := self._next_work():
                work()
                del work  # Or an idle thread would keep the last fit's rows alive.
        jvm.release_thread()

    def _next_work(self) -> Callable[[], None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._fits or self._offers)
            return None if self._closed else (self._fits or self._offers).popleft()


def _settle(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)
