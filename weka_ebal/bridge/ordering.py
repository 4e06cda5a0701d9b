"""Weka's shuffle and stratification, as orders of row numbers."""

import numpy as np

from weka_ebal.bridge.jvm import JavaObject, java_class
from weka_ebal.bridge.rows import WekaRows
from weka_ebal.table import Attribute, Features, Ints, Schema


class RowOrders:
    """Has Weka reorder a dataset that holds only each row's number and class."""

    def __init__(self, labels: Ints, target: Attribute) -> None:
        schema = Schema((Attribute(f"row of {target.name}"),), target)
        numbers = np.arange(len(labels), dtype=np.float64)[:, np.newaxis]
        self._rows = WekaRows(Features.unweighted(schema, numbers))
        self._labels = labels

    def shuffled(self, rows: Ints, seed: int, times: int) -> Ints:
        instances = self._instances(rows)
        for _ in range(times):
            instances.randomize(java_class("java.util.Random")(seed % 2**48))  # All that it uses.
        return _row_numbers(instances)

    def first_stratum_and_rest(self, rows: Ints, strata: int) -> tuple[Ints, Ints]:
        instances = self._instances(rows)
        instances.stratify(strata)
        return _row_numbers(instances.testCV(strata, 0)), _row_numbers(instances.trainCV(strata, 0))

    def _instances(self, rows: Ints) -> JavaObject:
        return self._rows.subset(rows, self._labels[rows]).instances()


def _row_numbers(instances: JavaObject) -> Ints:
    return np.array(instances.attributeToDoubleArray(0)).astype(np.intp)
