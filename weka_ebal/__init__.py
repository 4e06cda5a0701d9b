"""Semi-supervised labelling in Python, on real Weka classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from weka_ebal.api import run_experiment
    from weka_ebal.bridge.jvm import configure, versions
    from weka_ebal.estimators.auto import AutoClassifier
    from weka_ebal.estimators.cluster_steps import ActiveLabellingClassifier, CoLabellingClassifier
    from weka_ebal.estimators.self_labelling import (
        EbALClassifier,
        FlexConClassifier,
        SelfTrainingClassifier,
        WekaClassifier,
    )

__version__ = "0.3.2"
__all__ = [
    "ActiveLabellingClassifier",
    "AutoClassifier",
    "CoLabellingClassifier",
    "EbALClassifier",
    "FlexConClassifier",
    "SelfTrainingClassifier",
    "WekaClassifier",
    "configure",
    "run_experiment",
    "versions",
]
# Searched in order on first use, so that the command line never pays for scikit-learn.
_HOMES = (
    "bridge.jvm",
    "estimators.auto",
    "estimators.self_labelling",
    "estimators.cluster_steps",
    "api",
)


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
