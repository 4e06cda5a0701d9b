"""How many rows a learner may learn from, so that `auto` takes minutes on any table.

The limits follow from the table's shape and never from a clock, so results repeat.
"""

import math

from weka_ebal.bridge.learners.learner import learner

_COMPARE_ROWS = {"SMO", "IBk"}
_ONE_MODEL_PER_CLASS = {"LogitBoost", "Logistic", "MultiClassClassifier"}

MOST_COMPARED_ROWS = 4000
MOST_ROWS_PER_TREE = 20_000  # A forest then takes under 500 MB.
# Each is about a minute of one learner's work, counted in values read.
CELLS_PER_CLASS = 1e7
TRAINING_COMPARISONS = 4e9
ANSWERING_COMPARISONS = 6e10
COMPARISONS_PER_PAIR_OF_CLASSES = 300


def most_rows(command: str, inputs: int, classes: int, asked: int) -> float:
    """For a learner that will be asked about `asked` rows."""
    layers = set(learner(command).layers)
    models = classes if classes > 2 and layers & _ONE_MODEL_PER_CLASS else 1
    if not layers & _COMPARE_ROWS:
        return CELLS_PER_CLASS / (inputs * models) if layers & _ONE_MODEL_PER_CLASS else math.inf
    per_answer = ANSWERING_COMPARISONS / max(1, asked)
    if "SMO" in layers:
        per_answer /= classes - 1
        per_answer -= COMPARISONS_PER_PAIR_OF_CLASSES * classes * (models == 1)
    trainable = math.sqrt(TRAINING_COMPARISONS / (inputs * models))
    return min(MOST_COMPARED_ROWS, trainable, per_answer / inputs)
