"""Makes Java 8's polynomial kernels give the same values from the first model on.

Its Math.pow(x, 2) is exact in optimised code alone, and one wrong last bit can lead SMO to
another solution. So the kernels are run until they are optimised, and are kept so.
"""

import logging
import time
from itertools import product
from typing import Any

import jpype

log = logging.getLogger(__name__)

_PACKAGE = "weka.classifiers.functions.supportVector"
_KERNELS = (f"{_PACKAGE}.PolyKernel", f"{_PACKAGE}.NormalizedPolyKernel")
_FULL_CACHE = 0
_NEW_ROW = -1
_PATIENCE_SECONDS = 10

# Inlined, the methods that square would lose their optimised code along with their neighbours'.
FLAGS = (
    "-XX:CompileCommand=quiet",
    *(f"-XX:CompileCommand=dontinline,{kernel}::evaluate" for kernel in _KERNELS),
    f"-XX:CompileCommand=dontinline,{_PACKAGE}.CachedKernel::dotProd",
)


def make_squares_exact() -> None:
    value = _wrongly_squared_value()
    if value is None:
        return
    jpype.JClass(f"{_PACKAGE}.RBFKernel")  # Loaded later, any sibling would undo the optimising.
    # To both kernels, the first two rows' product is the value. It is too small to add to a length.
    rows = _rows([[1.0, 0.0], [value, 1.0], *[[0.0, 0.0], [0.0, 1.0]] * 20])
    if not all(_optimise(jpype.JClass(kernel), rows, value * value) for kernel in _KERNELS):
        log.warning(
            "Java 8 did not optimise Weka's polynomial kernels, so results may differ in the last "
            "digits. Start Java without -Xint and -XX:TieredStopAtLevel."
        )


def _wrongly_squared_value() -> float | None:
    """A tiny one. Which values go wrong depends on the processor."""
    power = jpype.JClass("java.lang.Math").pow
    values = (step * 1e-14 for step in range(1, 100_000))
    return next((value for value in values if power(value, 2.0) != value * value), None)


def _optimise(make_kernel: Any, rows: Any, square: float) -> bool:
    """Java drops optimised code that meets anything new, so it must outlast every kind of call."""
    first, probe = rows.instance(0), make_kernel(rows, _FULL_CACHE, 2.0, False)
    deadline, was_exact = time.monotonic() + _PATIENCE_SECONDS, False
    while time.monotonic() < deadline:
        for exponent, lower_order in product((1.0, 2.0, 3.0), (False, True)):
            kernel = make_kernel(rows, _FULL_CACHE, exponent, lower_order)
            kernel.buildKernel(rows)
            kernel.eval(0, 1, first)  # Fills the cache.
            kernel.eval(_NEW_ROW, 1, first)
            kernel.clean()
            kernel.eval(_NEW_ROW, 1, first)
        is_exact = probe.eval(_NEW_ROW, 1, first) == square
        if was_exact and is_exact:
            return True
        was_exact = is_exact
    return False


def _rows(values: list[list[float]]) -> Any:
    """Dense, and the last once more in sparse form."""
    columns = jpype.JClass("java.util.ArrayList")()
    for name in "xy":
        columns.add(jpype.JClass("weka.core.Attribute")(name))
    rows = jpype.JClass("weka.core.Instances")("squares", columns, len(values))
    for row in values:
        rows.add(jpype.JClass("weka.core.DenseInstance")(1.0, jpype.JDouble[:](row)))
    rows.add(jpype.JClass("weka.core.SparseInstance")(rows.lastInstance()))
    return rows
