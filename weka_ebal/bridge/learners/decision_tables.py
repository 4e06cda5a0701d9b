"""Decision tables that differ only in how long they search, trained on the same rows.

Their searches score mostly the same subsets of columns. Here Weka scores each subset once, those
scores show where each search would end, and Weka builds a table for each distinct end.
Proof: docs/performance.md.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache

import jpype
import numpy as np

from weka_ebal.bridge.learners.learner import Learner
from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import JavaObject, java_class, java_field

_TABLE, _SEARCH = "weka.classifiers.rules.DecisionTable", "weka.attributeSelection.BestFirst"
_LEAST_GAIN = 0.00001  # BestFirst's.


def trained_together(learners: Sequence[Learner], rows: Subset) -> list[Model]:
    """Each must have a `search_patience`, and each row a weight of 1."""
    first = learners[0]
    with first.explaining_errors(rows):
        merit = _merits(_table_on(0, first, rows, keeps_rows=True), len(rows.schema.features))
        ends = [
            _end_of_search(merit, len(rows.schema.features), one.capabilities.search_patience)
            for one in learners
        ]
        models = {end: Model(_table_on(end, first, rows), first.capabilities) for end in set(ends)}
    return [models[end] for end in ends]


def _table_on(
    subset: int, learner: Learner, rows: Subset, *, keeps_rows: bool = False
) -> JavaObject:
    """A subset has a bit for each column. A search without patience ends where it starts."""
    table = learner.untrained()
    columns = (str(n + 1) for n in range(subset.bit_length()) if subset >> n & 1)
    table.getSearch().setStartSet(",".join(columns))
    java_field(_SEARCH, "m_maxStale").setInt(table.getSearch(), 0)
    java_field(_TABLE, "m_saveMemory").setBoolean(table, not keeps_rows)
    table.buildClassifier(rows.instances())
    return table


def _merits(table: JavaObject, columns: int) -> Callable[[int], float]:
    java_field(_TABLE, "m_numAttributes").setInt(table, columns + 1)  # As during its search.
    evaluator, bits = java_field(_TABLE, "m_evaluator").get(table), java_class("java.util.BitSet")
    binned = java_field(_TABLE, "m_theInstances").get(table)
    # A column with one bin and no gaps splits no rows, so it changes no merit.
    splitting = sum(
        1 << n
        for n in range(columns)
        if binned.attribute(n).numValues() > 1 or np.isnan(binned.attributeToDoubleArray(n)).any()
    )
    java_bytes = jpype.JArray(jpype.JByte)
    evaluate = java_class("weka.attributeSelection.SubsetEvaluator").evaluateSubset

    @cache
    def scored(subset: int) -> float:
        packed = java_bytes(subset.to_bytes(columns // 8 + 1, "little"))
        return float(evaluate(evaluator, bits.valueOf(packed)))

    return lambda subset: scored(subset & splitting)


def _end_of_search(merit: Callable[[int], float], columns: int, patience: int) -> int:
    """BestFirst keeps as many open subsets as it has patience, the earlier of equals first."""
    best, best_merit, stale = 0, merit(0), 0
    open_subsets, costs = [0], [-best_merit]
    while open_subsets and stale < patience:
        parent, stale = open_subsets.pop(0), stale + 1
        del costs[0]
        for child in (parent | 1 << n for n in range(columns) if not parent >> n & 1):
            own = merit(child)
            if (place := bisect_right(costs, -own)) < patience:
                open_subsets.insert(place, child)
                costs.insert(place, -own)
                del open_subsets[patience:], costs[patience:]
            if own - best_merit > _LEAST_GAIN:
                best, best_merit, stale = child, own, 0
    return best
