"""Command lines that adapt a classifier to the data."""

import math

import numpy as np

from weka_ebal.bridge.learners.capabilities import Scaling, scaling_of
from weka_ebal.bridge.learners.learner import command_line_of, layers_of, learner
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import java_class
from weka_ebal.table import Floats, Ints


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


def _behind(attribute_filter: str, command: str) -> str:
    name, _, options = learner(command).command.partition(" ")
    quoted = f'"weka.filters.unsupervised.attribute.{attribute_filter}"'
    return f"weka.classifiers.meta.FilteredClassifier -F {quoted} -W {name} -- {options}"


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
