"""A guess at a table's size, for before it has been read."""

from collections.abc import Sequence
from pathlib import Path

_PACKED = {".xlsx", ".parquet", ".gz"}


def rough_shape(paths: Sequence[Path]) -> tuple[int, int]:
    """Rows and columns that would fill these files."""
    sizes = (
        p.stat().st_size * (5 if p.suffix.lower() in _PACKED else 1) for p in paths if p.exists()
    )
    return sum(sizes) // 50, 10
