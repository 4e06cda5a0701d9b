"""The names of the methods. Imports nothing heavy, so that `--help` can list them."""

import difflib

from weka_ebal.errors import InputError

RULES = (
    *("auto", "ebal-v1", "ebal-v2", "self-training", "supervised"),
    *("flexcon-c1s", "flexcon-c1v", "flexcon-c2"),
)
STEPS = ("co-labelling", "active-labelling")
PAPER_METHODS = ("ebal-v1", "ebal-v2", "self-training", "flexcon-c1s")
EXPERIMENT_METHODS = (*PAPER_METHODS, "supervised")
DEFAULT_SEED = 19
CO_LABELLER = "weka.classifiers.trees.RandomForest -I 100"


def canonical(name: str) -> str:
    parts = [part.strip() for part in name.lower().replace("_", "-").split("+")]
    parts = [part.replace("labeling", "labelling") for part in parts]
    for part in parts:
        if part not in RULES + STEPS:
            close = difflib.get_close_matches(part, RULES + STEPS, n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            offered = ", ".join(RULES + STEPS)
            raise InputError(f"'{part}' is not a method.{hint} The methods are {offered}.")
    if len(parts) > 1 and not (len(parts) == 2 and parts[0] in STEPS and parts[1] in RULES):
        raise InputError(
            f"'{name}' is not a method. A plus joins {' or '.join(STEPS)} to the method that "
            "follows it, as in co-labelling+ebal-v2."
        )
    return "+".join(parts)


def step_and_rule(name: str) -> tuple[str | None, str]:
    step, _, rule = name.rpartition("+")
    return (rule, "self-training") if rule in STEPS else (step or None, rule)
