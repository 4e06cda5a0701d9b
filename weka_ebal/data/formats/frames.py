"""The raw cells of pandas and polars frames, Arrow tables and arrays."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_ebal.data.columns.blanks import EMPTY
from weka_ebal.data.columns.spellings import in_order
from weka_ebal.data.sheet import Column, Sheet, Texts
from weka_ebal.errors import InputError
from weka_ebal.table import Floats

_NESTED = (Mapping, list, tuple, set, np.ndarray)
_NUMBERS = (int, float, Decimal, np.integer, np.floating)


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns") and hasattr(X, "shape")


def column_names(X: Any) -> list[str]:
    if not is_frame(X):
        return [f"x{index}" for index in range(X.shape[1])]
    return list(map(str, X.column_names if _is_arrow(X) else X.columns))


def frame_sheet(X: Any, names: Sequence[str]) -> Sheet:
    columns = [column_of(name, series) for name, series in zip(names, _series(X), strict=True)]
    return Sheet("X", "frame", columns, np.ones(X.shape[0]), lambda row: f"X, position {row}")


def column_of(name: str, series: Any) -> Column:
    """Of a pandas or polars series, an Arrow array or a NumPy vector."""
    values = _array(series)
    if (declared := _categories(series, values)) is not None:
        texts = [None if text in EMPTY else text for text in map(cell_text, values.tolist())]
        known = (text for text in map(cell_text, declared) if text and text not in EMPTY)
        return Column(name, lambda: texts, "nominal", tuple(dict.fromkeys(known)))
    if values.dtype.kind in "iuf":
        numbers = values.astype(np.float64)
        return Column(name, partial(number_texts, values), "numeric", numbers=numbers)
    if values.dtype.kind in "mM":
        spans = values - np.datetime64(0, "s") if values.dtype.kind == "M" else values
        numbers = spans / np.timedelta64(1, "ms")
        return Column(name, partial(_time_texts, values), "date", numbers=numbers)
    return column_of_cells(name, values.tolist())


def column_of_cells(name: str, cells: list[Any]) -> Column:
    """A cell that is a number stays one, whatever its neighbours are."""
    kinds = set(map(type, cells)) - {type(None), bool}
    if any(issubclass(kind, complex | np.complexfloating) for kind in kinds):
        raise InputError(f"Complex data not supported: column '{name}'. Split it into two columns.")

    def texts() -> Texts:
        return [cell or None if type(cell) is str else cell_text(cell) for cell in cells]

    if any(issubclass(kind, _NESTED) for kind in kinds):
        return Column(name, texts, "nested")
    if not (exact := {kind for kind in kinds if issubclass(kind, _NUMBERS)}):
        return Column(name, texts)
    numbers = np.array([cell if type(cell) in exact else None for cell in cells], dtype=np.float64)
    return Column(name, texts, numbers=numbers)


def cell_text(cell: Any) -> str | None:
    """As a file would spell it; None for no value."""
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, float | np.floating):
        return None if cell != cell else str(cell).removesuffix(".0")
    if cell is None or type(cell).__name__ in {"NAType", "NaTType"}:
        return None
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, Decimal):
        return None if cell.is_nan() else f"{cell:f}"
    return str(cell)


def number_texts(values: Floats) -> Texts:
    cells = values.tolist() if values.dtype.itemsize == 8 else list(values)  # 0.1 in float32 too.
    return list(map(cell_text, cells))


def _time_texts(values: NDArray[Any]) -> Texts:
    return list(map(cell_text, values.astype(f"{values.dtype.char}8[us]").tolist()))


def _is_arrow(X: Any) -> bool:
    return type(X).__module__.startswith("pyarrow")


def _series(X: Any) -> list[Any]:
    if not is_frame(X):
        return list(X.T)
    if hasattr(X, "iloc"):
        return [series for _, series in X.items()]
    return list(X.columns if _is_arrow(X) else X.get_columns())


def _array(series: Any) -> NDArray[Any]:
    if isinstance(series, np.ndarray):
        return series
    if _is_arrow(series):
        series = series.to_pandas(integer_object_nulls=True)
    if not hasattr(series, "iloc"):  # polars, which would turn whole numbers with gaps into floats.
        has_gaps = series.dtype.is_integer() and series.null_count()
        if has_gaps or series.dtype.is_nested():
            return np.fromiter(series.to_list(), dtype=object, count=len(series))
        return np.asarray(series.to_numpy())
    if getattr(series.dtype, "tz", None):
        series = series.dt.tz_convert(None)
    if isinstance(series.dtype, np.dtype):
        return np.asarray(series.to_numpy())
    return np.asarray(series.astype(object).to_numpy())


def _categories(series: Any, values: NDArray[Any]) -> Sequence[Any] | None:
    """What a categorical type declares. Where it has no order of its own, it gets a file's."""
    kind = getattr(series, "type", None) if _is_arrow(series) else series.dtype
    name = type(kind).__name__
    if name in {"CategoricalDtype", "Enum"}:
        return list(kind.categories) or None  # type: ignore[union-attr]
    if name in {"Categorical", "DictionaryType"}:
        return in_order(set(filter(None, map(cell_text, values.tolist())))) or None
    return None
