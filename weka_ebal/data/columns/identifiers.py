"""Columns that name or count the rows, and so say nothing about a new one."""

import re

import numpy as np

from weka_ebal.data.sheet import Column
from weka_ebal.table import Attribute, Floats

MAX_CATEGORIES = 1000
# What pandas, R, polars and Excel call an unnamed column when they read it back.
_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)*|\.\.\.1|__index_level_\d+__")
_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key|index|idx|row|rowid|rownames?|no|nr|#)\.?$|^id[\W_]"
    r"|^row[\W_]?(num|number|names?)$)|[a-z](Id|ID)$"
)


def why_useless(
    column: Column, feature: Attribute, values: Floats, *, is_alone: bool
) -> str | None:
    """`is_alone` says that the table has no other column besides the class."""
    known = values[~np.isnan(values)]
    if not len(known):
        return "empty"
    is_index, is_named = _is_index(column), is_named_as_identifier(column)
    distinct = len(np.unique(known))
    if feature.values is not None:
        return "an identifier" if is_too_varied(distinct, len(known), is_named=is_named) else None
    if (known != np.round(known)).any():
        return None
    # Rows that were repeated, or two files that were joined, repeat some of their numbers.
    mostly_counts = len(known) >= 10 and np.mean(np.diff(known) == 1) > 0.8
    if is_named and (distinct >= (0.4 if is_index else 0.9) * len(values) or mostly_counts):
        return "row numbers" if is_index else "an identifier"
    is_a_run = distinct == len(values) >= 10 and np.ptp(known) == distinct - 1
    if is_a_run and not is_alone and (mostly_counts or known.min() in {0, 1}):
        return "row numbers"
    return None


def is_too_varied(distinct: int, filled: int, *, is_named: bool = False) -> bool:
    """For categories, most of which would then be seen once or never."""
    is_varied = distinct > MAX_CATEGORIES or (distinct > 20 and distinct > filled / 2)
    return is_varied or (distinct == filled > 1 and (is_named or distinct >= 8))


def is_named_as_identifier(column: Column) -> bool:
    return _is_index(column) or _IDENTIFIER_NAME.search(column.name) is not None


def _is_index(column: Column) -> bool:
    return column.is_index or _INDEX_NAME.fullmatch(column.name) is not None
