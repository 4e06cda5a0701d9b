"""Weka's shuffle and stratification, as orders of row numbers."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from weka_ebal.bridge.runtime.jvm import JavaObject, java_class
from weka_ebal.table import Ints


class RowOrder:
    """A Weka dataset that holds only each row's number and class."""

    def __init__(self, instances: JavaObject) -> None:
        self._instances = instances

    @classmethod
    def shuffled(cls, rows: Ints, labels: Ints, seed: int, times: int) -> Self:
        # One text crosses the bridge much faster than an object for each row does.
        classes = ",".join(map(str, range(labels.max() + 1)))
        header = f"@relation r\n@attribute row numeric\n@attribute class {{{classes}}}\n@data\n"
        text = header + "".join(map("{},{}\n".format, rows.tolist(), labels.tolist()))
        instances = java_class("weka.core.Instances")(java_class("java.io.StringReader")(text))
        instances.setClassIndex(1)
        for _ in range(times):
            instances.randomize(java_class("java.util.Random")(seed % 2**48))  # All that it uses.
        return cls(instances)

    @property
    def rows(self) -> Ints:
        return np.array(self._instances.attributeToDoubleArray(0)).astype(np.intp)

    def joined(self, stretches: Iterable[range]) -> "RowOrder":
        joined = java_class("weka.core.Instances")(self._instances, 0)
        for stretch in stretches:
            joined.addAll(self._instances.subList(stretch.start, stretch.stop))
        return RowOrder(joined)

    def first_stratum_and_rest(self, strata: int) -> tuple[Ints, Ints]:
        """Reorders these rows."""
        self._instances.stratify(strata)
        first = self._instances.testCV(strata, 0).numInstances()
        labelled, rest = np.split(self.rows, [first])
        return labelled, rest
