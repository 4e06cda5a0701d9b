"""What Weka's source proves about a classifier. An unlisted one is assumed to do anything."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from weka_ebal.bridge.runtime.jvm import JavaObject, class_name, java_class, weka_version

# The releases whose source these facts were checked against.
PROVEN_RELEASES = {"3.9.3", "3.9.7"}

_SMO = "weka.classifiers.functions.SMO"
_J48 = "weka.classifiers.trees.J48"
_FORGETFUL = {
    "weka.classifiers.bayes.NaiveBayes",
    "weka.classifiers.bayes.NaiveBayesMultinomial",
    "weka.classifiers.functions.Logistic",
    "weka.classifiers.rules.ZeroR",
    "weka.classifiers.trees.DecisionStump",
    "weka.classifiers.trees.RandomForest",
    "weka.classifiers.trees.RandomTree",
    "weka.classifiers.trees.REPTree",
}
_KERNELS = {
    f"weka.classifiers.functions.supportVector.{name}"
    for name in ("PolyKernel", "NormalizedPolyKernel", "RBFKernel", "Puk")
}
_RANGE_DISTANCES = {"weka.core.EuclideanDistance", "weka.core.ManhattanDistance"}


class Memory(Enum):
    """What predicting one row leaves behind for the next."""

    NOTHING = auto()
    RANGES = auto()
    UNKNOWN = auto()


class Choice(Enum):
    """How `classifyInstance` follows from the class distribution."""

    LARGEST = auto()
    LARGEST_UNLESS_CLOSE = auto()
    UNKNOWN = auto()


class Scaling(Enum):
    """What SMO does to its inputs, by the number of its option -N."""

    NORMALISE = 0
    STANDARDISE = 1
    NONE = 2


@dataclass(frozen=True)
class Capabilities:
    memory: Memory = Memory.UNKNOWN
    choice: Choice = Choice.UNKNOWN
    is_plain_smo: bool = False
    is_plain_table: bool = False
    search_patience: int = 0  # A decision table's, if all else about it is Weka's default.


def capabilities_of(classifier: JavaObject) -> Capabilities:
    name = class_name(classifier)
    if weka_version() not in PROVEN_RELEASES:
        return Capabilities()
    if name == _J48:
        choice = Choice.UNKNOWN if classifier.getUseLaplace() else Choice.LARGEST_UNLESS_CLOSE
        return Capabilities(Memory.NOTHING, choice)
    if name == _SMO and _is_plain_smo(classifier):
        return Capabilities(Memory.NOTHING, Choice.LARGEST, is_plain_smo=True)
    if name == "weka.classifiers.lazy.IBk" and _is_plain_ibk(classifier):
        return Capabilities(Memory.RANGES, Choice.LARGEST)
    if name == "weka.classifiers.rules.DecisionTable" and not classifier.getUseIBk():
        return Capabilities(
            Memory.NOTHING,
            Choice.LARGEST,
            is_plain_table=True,
            search_patience=_patience(classifier),
        )
    if name in _FORGETFUL:
        return Capabilities(Memory.NOTHING, Choice.LARGEST)
    return Capabilities()


def scaling_of(smo: JavaObject) -> Scaling:
    return Scaling(int(smo.getFilterType().getSelectedTag().getID()))


def _is_plain_smo(smo: JavaObject) -> bool:
    return (
        class_name(smo.getKernel()) in _KERNELS
        and not smo.getBuildCalibrationModels()
        and not smo.getChecksTurnedOff()
    )


def _patience(table: JavaObject) -> int:
    usual = r'-X 1 -S "weka\.attributeSelection\.BestFirst -D 1 -N (\d+)"'
    found = re.fullmatch(usual, java_class("weka.core.Utils").joinOptions(table.getOptions()))
    return int(found[1]) if found else 0


def _is_plain_ibk(ibk: JavaObject) -> bool:
    search = ibk.getNearestNeighbourSearchAlgorithm()
    return (
        class_name(search) == "weka.core.neighboursearch.LinearNNSearch"
        and class_name(search.getDistanceFunction()) in _RANGE_DISTANCES
        and not ibk.getCrossValidate()
        and ibk.getWindowSize() == 0
    )
