"""Lets Java load a method's classes while Python loads its own and reads the file."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.size import rough_shape
from weka_ebal.errors import WekaEbalError
from weka_ebal.methods.base import Method


def warm_up(method: Method, inputs: Sequence[Path]) -> None:
    """For a process that runs one job, and ends without waiting for its threads."""
    jvm.expect_seconds(method.estimated_seconds(*rough_shape(inputs)))
    jvm.start()

    def load() -> None:
        with suppress(WekaEbalError):  # The job meets it again, and reports it.
            method.describe()
        jvm.release_thread()

    threading.Thread(target=load, daemon=True).start()
