"""A Weka command line, checked once and trained as often as needed."""

import re
import threading
from contextlib import AbstractContextManager
from functools import lru_cache

from weka_ebal.bridge.learners import speedups
from weka_ebal.bridge.learners.capabilities import capabilities_of
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import (
    JavaObject,
    class_name,
    java_class,
    java_errors,
    weka_version,
)
from weka_ebal.bridge.runtime.settings import PAPER_WEKA
from weka_ebal.errors import InputError, JavaSetting, LearnerError

# Weka's search for a class by name clears a cache that all threads share.
_class_search = threading.Lock()
_REDUCED_ERROR_PRUNING = re.compile(r"\.J48( --)?( -[A-Z])* -R\b")


class Learner:
    def __init__(self, command: str) -> None:
        prototype = _create(command)
        self.layers = [class_name(layer).rpartition(".")[2] for layer in layers_of(prototype)]
        self.name = self.layers[0]
        self.command = command_line_of(prototype)
        self.capabilities = capabilities_of(prototype)
        with java_errors(InputError, f"Weka cannot copy '{command}'"):
            self._serialised = java_class("weka.core.SerializedObject")(prototype)

    def untrained(self) -> JavaObject:
        return self._serialised.getObject()

    def explaining_errors(self, rows: Subset) -> AbstractContextManager[None]:
        what = f"{self.name} cannot learn from these {len(rows):,} labelled rows"
        if _REDUCED_ERROR_PRUNING.search(self.command) and weka_version() == "3.9.7":
            remedy = "J48 -R does not work in Weka 3.9.7. Give {}, leave out -R, or use REPTree."
            return java_errors(LearnerError, what, remedy, JavaSetting("weka", PAPER_WEKA))
        return java_errors(LearnerError, what, "Label more rows or choose another classifier.")

    def train(self, rows: Subset, *, plain: bool = False, full_cache_rows: int = 0) -> Model:
        """
        Parameters
        ----------
        plain
            Train exactly as the command line says, without the speed-ups that leave models equal.
        full_cache_rows
            Give SMO a full kernel cache up to this many rows, even where that changes the model.
        """
        with self.explaining_errors(rows):
            classifier = self.untrained()
            sparse = False
            if self.capabilities.is_plain_smo:
                if speedups.largest_pair(rows) <= full_cache_rows:
                    speedups.use_full_cache(classifier)
                sparse = not plain and speedups.tune_smo(classifier, rows)
            if self.capabilities.is_plain_table and not plain:
                speedups.tune_table(classifier, rows)
            classifier.buildClassifier(rows.instances(sparse=sparse))
        return Model(classifier, self.capabilities, sparse=sparse)


@lru_cache(maxsize=4096)  # `auto` writes new command lines for each table.
def learner(command: str) -> Learner:
    return Learner(command)


def layers_of(classifier: JavaObject) -> list[JavaObject]:
    """The classifier, then the one that it wraps, and so on."""
    wraps = isinstance(classifier, java_class("weka.classifiers.SingleClassifierEnhancer"))
    return [classifier, *(layers_of(classifier.getClassifier()) if wraps else ())]


def command_line_of(classifier: JavaObject) -> str:
    """Every option spelt out, as read back from the live object."""
    return str(java_class("weka.core.Utils").toCommandLine(classifier))


def _create(command: str) -> JavaObject:
    remedy = (
        "Copy the command line from Weka's Explorer; a classifier from a Weka package also needs "
        "{} or {}.",
        JavaSetting("packages", True),
        JavaSetting("jars"),
    )
    with _class_search, java_errors(InputError, f"Weka rejects '{command}'", *remedy):
        words = list(java_class("weka.core.Utils").splitOptions(command))
        if not words:
            raise InputError("A Weka command line is empty. Name a classifier, such as J48.")
        classifier = java_class("weka.classifiers.Classifier")
        # Weka matches the end of a name, so without the dot Logistic is also SimpleLogistic.
        name = words[0] if "." in words[0] else f".{words[0]}"
        return java_class("weka.core.Utils").forName(classifier, name, words[1:])
