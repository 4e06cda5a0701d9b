"""Parquet, through the extra `parquet`."""

import io
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from weka_ebal.data.formats.frames import column_of
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.data.text import unique_names
from weka_ebal.errors import InputError
from weka_ebal.table import require_within_limit


def require_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            'Parquet needs pyarrow. Run pip install ".[parquet]" in this project\'s folder.'
        ) from None
    return pyarrow


def read_parquet(content: bytes, source: str) -> Sheet:
    arrow = require_pyarrow()
    try:
        file = arrow.parquet.ParquetFile(io.BytesIO(content))
        require_within_limit(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
    except (arrow.ArrowException, OSError) as error:
        raise InputError(
            f"{source} is not a whole Parquet file ({error}). Save it again."
        ) from None
    # pandas puts its index last, where it would be taken for the class.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = [
        replace(column_of(name, cells), is_index=name in index)
        for name, cells in zip(unique_names(table.column_names), table.columns, strict=True)
    ]
    return Sheet(
        source,
        "parquet",
        columns,
        np.ones(len(table)),
        lambda row: f"{source}, row {row + 1}",
        lambda edit: _rewritten(table, columns, edit),
        target=max((n for n, column in enumerate(columns) if not column.is_index), default=0),
    )


def write_parquet(columns: Sequence[Column]) -> bytes:
    """Every column must have a declared kind."""
    names = [column.name for column in columns]
    return _content(require_pyarrow().table(list(map(_array, columns)), names=names))


def _rewritten(table: Any, columns: Sequence[Column], edit: Edit) -> bytes:
    arrow = require_pyarrow()
    if edit.fills:
        column, field = columns[edit.column], table.schema.field(edit.column)
        examples, cells = (
            column.examples(edit.fills.values()),
            table.column(edit.column).to_pylist(),
        )
        given = {value: cells[row] for value, row in examples.items()} | {"": None}
        try:
            kind = getattr(field.type, "value_type", field.type)
            new = list(set(edit.fills.values()) - given.keys())
            if new:
                given |= dict(zip(new, arrow.array(new).cast(kind).to_pylist(), strict=True))
            for row, value in edit.fills.items():
                cells[row] = given[value]
            filled = _like(table.column(edit.column), cells)
        except arrow.ArrowException:  # The column's type cannot hold a new class.
            filled = arrow.array(
                [edit.fills.get(n, text) or None for n, text in enumerate(column.texts)]
            )
            table = _without_pandas_type(table, field.name)
        table = table.set_column(edit.column, field.with_type(filled.type), filled)
    for column in edit.appended:
        table = table.append_column(column.name, _array(column))
    return _content(table)


def _like(original: Any, cells: list[Any]) -> Any:
    """Of the same type, and with the categories in the same order."""
    arrow = require_pyarrow()
    if not arrow.types.is_dictionary(original.type):
        return arrow.array(cells, original.type)
    known = original.combine_chunks().dictionary.to_pylist()
    return arrow.array(known + cells, original.type)[len(known) :]


def _without_pandas_type(table: Any, name: str) -> Any:
    if not (notes := table.schema.pandas_metadata):
        return table
    notes["columns"] = [one for one in notes["columns"] if one["field_name"] != name]
    return table.replace_schema_metadata(table.schema.metadata | {b"pandas": json.dumps(notes)})


def _array(column: Column) -> Any:
    arrow = require_pyarrow()
    if column.kind != "numeric":
        return arrow.array(column.texts, arrow.string())
    is_whole = all(text.lstrip("-").isdigit() and len(text) < 19 for text in column.texts if text)
    number, kind = (int, arrow.int64()) if is_whole else (float, arrow.float64())
    return arrow.array([text and number(text) for text in column.texts], kind)


def _content(table: Any) -> bytes:
    content = io.BytesIO()
    require_pyarrow().parquet.write_table(table, content)
    return content.getvalue()
