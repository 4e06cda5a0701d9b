"""How many rows a learner may learn from, so that `auto` takes minutes on any table.

The limits follow from the table's shape and never from a clock, so results repeat.
"""

import math

from weka_ebal.bridge.learners.learner import learner

_COMPARE_ROWS = {"SMO", "IBk"}
_ONE_MODEL_PER_CLASS = {"LogitBoost", "Logistic", "MultiClassClassifier"}
_NETWORK = "MultilayerPerceptron"
# With more classes, these would take most of the time.
_MOST_CLASSES = {"SMO": 26, "LogitBoost": 16, "MultiClassClassifier": 16}
ONE_HOT_CODERS = {"SMO", "Logistic", _NETWORK}

FEWEST_ROWS_FOR_A_NETWORK = 1000
MOST_COMPARED_ROWS = 4000
MOST_ROWS_PER_TREE = 20_000  # A forest then takes under 500 MB.
# Each is well under a minute of one learner's work, counted in values read.
CELLS_PER_CLASS = 5e6
CELLS_FOR_A_NETWORK = 6e5
TRAINING_COMPARISONS = 1e9
ANSWERING_COMPARISONS = 3e10
COMPARISONS_PER_PAIR_OF_CLASSES = 300


def suits(command: str, rows: int, classes: int) -> bool:
    layers = set(learner(command).layers)
    if _NETWORK in layers:
        return rows > FEWEST_ROWS_FOR_A_NETWORK
    return all(classes <= _MOST_CLASSES.get(layer, classes) for layer in layers)


def answering_cost(command: str) -> float:
    """Beside a tree's."""
    layers = set(learner(command).layers)
    return 12 if layers & _COMPARE_ROWS else 2 if "RandomForest" in layers else 1


def most_rows(command: str, inputs: int, classes: int, asked: int) -> float:
    """For a learner that will be asked about `asked` rows."""
    layers = set(learner(command).layers)
    if _NETWORK in layers:
        return CELLS_FOR_A_NETWORK / (inputs + classes)
    models = classes if classes > 2 and layers & _ONE_MODEL_PER_CLASS else 1
    if not layers & _COMPARE_ROWS:
        return CELLS_PER_CLASS / (inputs * models) if layers & _ONE_MODEL_PER_CLASS else math.inf
    per_answer = ANSWERING_COMPARISONS / max(1, asked)
    if "SMO" in layers:
        per_answer /= classes - 1
        per_answer -= COMPARISONS_PER_PAIR_OF_CLASSES * classes * (models == 1)
    trainable = math.sqrt(TRAINING_COMPARISONS / (inputs * models))
    return min(MOST_COMPARED_ROWS, trainable, per_answer / inputs)
