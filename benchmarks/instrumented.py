"""`weka-ebal` with a stopwatch around Weka: python instrumented.py LOG.json ARGUMENTS...

The log gets the seconds inside each Weka class, and each fold's pseudo-labels.
"""

import json
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from weka_ebal import cli
from weka_ebal.bridge.learners import speedups
from weka_ebal.bridge.learners.learner import Learner
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.rows import WekaRows
from weka_ebal.bridge.runtime.jvm import class_name
from weka_ebal.methods.base import Method

PYTHON = "python"
seconds: Counter[str] = Counter()
pseudo_labels: dict[str, dict[int, int]] = {}
nested = threading.local()


def clock(owner: Any, name: str, account: Callable[[Any], str]) -> None:
    """Charge a function's time, less that of the clocked functions that it calls."""
    original = getattr(owner, name)

    def clocked(first: Any, *arguments: Any, **options: Any) -> Any:
        outer, nested.seconds = getattr(nested, "seconds", 0.0), 0.0
        started = time.perf_counter()
        try:
            return original(first, *arguments, **options)
        finally:
            elapsed = time.perf_counter() - started
            seconds[account(first)] += elapsed - nested.seconds
            nested.seconds = outer + elapsed

    setattr(owner, name, clocked)


def recording_fit(method: Method, labelled: Any, *arguments: Any) -> Any:
    outcome = fit(method, labelled, *arguments)
    pseudo_labels[str(hash(tuple(labelled.indices.tolist())))] = {
        row: label
        for step in outcome.history
        for row, label in zip(step.rows.tolist(), step.labels.tolist(), strict=True)
    }
    return outcome


def logging_exit(status: int) -> None:
    seconds.pop(PYTHON, None)
    Path(sys.argv[1]).write_text(json.dumps({"seconds": seconds, "labels": pseudo_labels}))
    leave(status)


if __name__ == "__main__":
    clock(Learner, "train", lambda learner: learner.name)
    for predictor in ("distributions_in_order", "_classify_one_by_one"):
        clock(Model, predictor, lambda model: class_name(model.classifier).rpartition(".")[2])
    for holder, helper in ((WekaRows, "instances"), (speedups, "tune_smo")):
        clock(holder, helper, lambda _: PYTHON)
    fit, Method.fit = Method.fit, recording_fit
    leave, os._exit = os._exit, logging_exit
    cli.main(sys.argv[2:])
