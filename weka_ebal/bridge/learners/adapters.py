"""Command lines that adapt a classifier to the data."""

import math
import re

import numpy as np

from weka_ebal.bridge.learners.capabilities import Scaling, scaling_of
from weka_ebal.bridge.learners.learner import command_line_of, layers_of, learner
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import java_class
from weka_ebal.table import Floats, Ints, Schema

_ATTRIBUTE_FILTERS = "weka.filters.unsupervised.attribute"
_NUMBERED_COLUMNS = re.compile(
    r'(weka\.filters\.[\w.]+|Distance)( [^ "]+)*? '
    r"(-[RC] (?!first-last)(first|last|\d+\b(?!\.))|-E \S*(a|ATT)\d)"
)


def on_normalised_columns(command: str) -> str:
    """The same classifier, behind a filter that scales every numeric column to [0, 1]."""
    return _behind("Normalize", command)


def on_columns(command: str, columns: Ints) -> str:
    """The same classifier, shown only these columns."""
    kept = ",".join(str(column + 1) for column in columns.tolist())
    return _behind(f"Remove -V -R {kept},last", command)


def with_rare_values_merged(command: str, rows: Subset, columns: Ints, most_values: int) -> str:
    """The same classifier, for which no column has more values. It sees only `columns`."""
    wide = np.flatnonzero(rows.schema.widths[columns] > most_values)
    if not len(wide):
        return command
    least = 2
    for column in rows.values[:, columns[wide]].T:
        counts = np.sort(np.unique(column[~np.isnan(column)], return_counts=True)[1])[::-1]
        least = max([least, *(counts[most_values - 1 : most_values] + 1)])
    listed = ",".join(str(place + 1) for place in wide.tolist())
    return _behind(f"MergeInfrequentNominalValues -N {least} -R {listed} -S", command)


def with_seed(command: str, seed: int) -> str:
    """The same classifier with another seed, if it or one that it wraps has any."""
    classifier = learner(command).untrained()
    for layer in layers_of(classifier):
        if isinstance(layer, java_class("weka.core.Randomizable")):
            layer.setSeed(seed)
    return command_line_of(classifier)


def names_columns(command: str) -> bool:
    """Whether a filter or a distance in it is told columns by their numbers."""
    return _NUMBERED_COLUMNS.search(command) is not None


def in_file_order(command: str, schema: Schema) -> str:
    """The same classifier, for which each column has the number that it has in the file.

    An empty column stands in for each that is not learned from. A text's features come late.
    """
    layout = schema.layout
    if layout is None or not names_columns(learner(command).command):
        return command
    count, plain = len(schema.features), len(layout.features)
    gaps = [n for n in range(layout.width) if n not in {*layout.features, layout.target}]
    number_of = dict(zip(layout.features, range(1, plain + 1), strict=True))
    number_of |= {layout.target: count + 1} | {n: count + 2 + k for k, n in enumerate(gaps)}
    order = [number_of[place] for place in range(layout.width)]
    order[-1:-1] = range(plain + 1, count + 1)
    filters = [f"Add -N weka_ebal_gap_{place + 1} -C last" for place in gaps]
    filters += [f"Reorder -R {','.join(map(str, order))}"]
    listed = " ".join(f'-F \\"{_ATTRIBUTE_FILTERS}.{one}\\"' for one in filters)
    return _filtered(f"weka.filters.MultiFilter {listed}", command)


def _behind(attribute_filter: str, command: str) -> str:
    return _filtered(f"{_ATTRIBUTE_FILTERS}.{attribute_filter}", command)


def _filtered(whole_filter: str, command: str) -> str:
    name, _, options = learner(command).command.partition(" ")
    return f'weka.classifiers.meta.FilteredClassifier -F "{whole_filter}" -W {name} -- {options}'


def with_bags_of_at_most(command: str, share: float) -> str:
    """The same classifier, in which each tree of a forest draws at most this share of the rows."""
    if share >= 1 or "RandomForest" not in learner(command).layers:
        return command
    classifier = learner(command).untrained()
    forest = layers_of(classifier)[learner(command).layers.index("RandomForest")]
    forest.setBagSizePercent(min(forest.getBagSizePercent(), math.ceil(100 * share)))
    return command_line_of(classifier)


def with_relative_gamma(command: str, rows: Subset, columns: Ints) -> str:
    """The same classifier, with an RBF kernel's gamma divided by the variance of its inputs."""
    if "SMO" not in learner(command).layers:
        return command
    classifier = learner(command).untrained()
    smo = layers_of(classifier)[-1]
    kernel = smo.getKernel()
    if not isinstance(kernel, java_class("weka.classifiers.functions.supportVector.RBFKernel")):
        return command
    values, is_numeric, scaling = rows.values, rows.schema.is_numeric, scaling_of(smo)
    variance = sum(_variance(values[:, column], is_numeric[column], scaling) for column in columns)
    # Rounded, so that the last bits of the variance never change the model.
    kernel.setGamma(float(f"{kernel.getGamma() / (variance or 1):.2g}"))
    return command_line_of(classifier)


def _variance(column: Floats, is_numeric: bool, scaling: Scaling) -> float:
    """Of one column, after SMO has one-hot coded and scaled it."""
    known = column[~np.isnan(column)]
    if not len(known) or known.min() == known.max():
        return 0.0
    if not is_numeric:
        shares = np.unique(known, return_counts=True)[1] / len(known)
        inputs = shares[:1] if len(shares) == 2 else shares
        return float(len(inputs) if scaling is Scaling.STANDARDISE else inputs @ (1 - inputs))
    if scaling is Scaling.STANDARDISE:
        return 1.0
    return float((known / np.ptp(known) if scaling is Scaling.NORMALISE else known).var())
