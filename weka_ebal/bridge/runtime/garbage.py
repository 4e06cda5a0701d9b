"""While Weka runs, Python's garbage is collected by the clock, on a thread of its own.

Left automatic, a collection can start inside JPype's allocator, which holds a lock. If it then runs
Python code, such as Dask's callback, two threads deadlock. JPype also asks for a full collection
after each of Java's, many times a second.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_COLLECTIONS = 5.0

_lock = threading.Lock()
_users = 0
_was_automatic = False
_unused = threading.Event()


@contextmanager
def collected_by_the_clock() -> Iterator[None]:
    """Blocks may overlap, on any threads. The last to end puts the collector back as it was."""
    global _users, _was_automatic, _unused
    with _lock:
        if not _users:
            _was_automatic, _unused = gc.isenabled(), threading.Event()
            if _was_automatic:
                gc.disable()
                threading.Thread(target=_collect_until, args=[_unused], daemon=True).start()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users and _was_automatic:
                _unused.set()
                gc.enable()


def _collect_until(unused: threading.Event) -> None:
    while not unused.wait(SECONDS_BETWEEN_COLLECTIONS):
        gc.collect()
