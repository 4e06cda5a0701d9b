"""Defaults that several layers share. Imports nothing, so that `--help` can show them."""

DEFAULT_SEED = 19
PAPER_METHODS = ("ebal-v1", "ebal-v2", "self-training", "flexcon-c1s")
EXPERIMENT_METHODS = (*PAPER_METHODS, "supervised")
STRATEGIES = ("doubt", "clusters", "random")
USUAL_BUDGET = 25
