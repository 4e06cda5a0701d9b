"""Settings under which a learner trains the same model sooner. Proofs: docs/performance.md."""

import numpy as np

from weka_ebal.bridge.learners.capabilities import Scaling, scaling_of
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime.jvm import (
    JavaObject,
    available_cores,
    class_name,
    heap_bytes,
    java_field,
)

NO_CACHE = -1
FULL_CACHE = 0
WEKA_SLOTS_PER_BUCKET = 4
BYTES_PER_SLOT = 16
MAX_CACHE_BYTES = 400 << 20
MAX_LINEAR_SLOTS = 1_000_003
# With fewer inputs, a dot product costs less than a look in the cache.
WIDE = 64
# With a smaller share of non-zero inputs, walking sparse rows beats walking dense ones.
SPARSE_DENSITY = 1 / 6


def largest_pair(rows: Subset) -> int:
    """SMO trains one machine for each pair of classes."""
    return int(np.sort(rows.class_counts)[-2:].sum())


def use_full_cache(smo: JavaObject) -> None:
    """Not a neutral saving: on numeric data it changes the last bits of RBF and Puk."""
    smo.getKernel().setCacheSize(FULL_CACHE)


def tune_smo(smo: JavaObject, rows: Subset) -> bool:
    """Set the kernel's cache, and return whether to pass the rows in sparse form."""
    kernel = smo.getKernel()
    name = class_name(kernel).rpartition(".")[2]
    normalises = scaling_of(smo) is Scaling.NORMALISE
    inputs, non_zero, only_bits = _coded_inputs(rows)
    pairs_of_rows = largest_pair(rows) ** 2
    budget = min(MAX_CACHE_BYTES, heap_bytes() // (8 * available_cores()))
    is_linear = name == "PolyKernel" and kernel.getExponent() == 1
    if is_linear and inputs < WIDE:
        kernel.setCacheSize(NO_CACHE)
    elif name.endswith("PolyKernel") or (normalises and only_bits):
        # K(i, j) equals K(j, i) to the last bit, so every cache gives the same model. A linear
        # kernel needs few of its values, and under a full cache Weka 3.9.3's normalised kernel
        # repeats a dot product for each.
        prefers_lazy = is_linear or (name == "NormalizedPolyKernel" and inputs >= WIDE // 2)
        if prefers_lazy or 4 * pairs_of_rows > budget:
            most = MAX_LINEAR_SLOTS if is_linear else budget // BYTES_PER_SLOT
            _map_directly(kernel, min(pairs_of_rows, most) | 1)
        else:
            kernel.setCacheSize(FULL_CACHE)
    elif pairs_of_rows <= kernel.getCacheSize() * WEKA_SLOTS_PER_BUCKET:
        # The cache asked for never evicts, and neither does this smaller, faster one.
        _map_directly(kernel, pairs_of_rows)
    # With weights, sparse rows would change the rounding of the counts behind a column's mode.
    is_unweighted = bool((rows.weights == 1).all())
    return normalises and is_unweighted and non_zero < SPARSE_DENSITY * inputs


def tune_table(table: JavaObject, rows: Subset) -> None:
    """Let the search remember the merit of every subset that it has seen."""
    search = table.getSearch()
    merits_are_repeatable = table.getCrossVal() == 1 and (rows.weights == 1).all()
    if merits_are_repeatable and class_name(search) == "weka.attributeSelection.BestFirst":
        search.setLookupCacheSize(max(50, search.getLookupCacheSize()))


def _map_directly(kernel: JavaObject, slots: int) -> None:
    java_field("weka.classifiers.functions.supportVector.CachedKernel", "m_cacheSlots").setInt(
        kernel, 1
    )
    kernel.setCacheSize(max(1, slots))


def _coded_inputs(rows: Subset) -> tuple[int, float, bool]:
    """After SMO's one-hot coding and normalising: the number of inputs, how many of them are
    not zero in an average row, and whether all are zero or one."""
    widths = rows.schema.widths
    one_hot = widths > 2
    single = rows.values[:, ~one_hot]
    is_lowest = single == np.fmin.reduce(single, axis=0, initial=np.inf)
    is_highest = single == np.fmax.reduce(single, axis=0, initial=-np.inf)
    only_bits = (is_lowest | is_highest)[:, rows.schema.is_numeric[~one_hot]].all()
    non_zero = one_hot.sum() + (~is_lowest).sum() / max(1, len(rows))
    return int(widths[one_hot].sum() + single.shape[1]), float(non_zero), bool(only_bits)
