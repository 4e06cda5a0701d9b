"""Gives a table's columns the types that another format needs, without changing a value."""

from dataclasses import replace

from weka_ebal.data.columns import numbers
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.identifiers import MAX_CATEGORIES
from weka_ebal.data.columns.quantities import Numbers
from weka_ebal.data.columns.spellings import in_order
from weka_ebal.data.encoder import kind_of
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column, Sheet
from weka_ebal.errors import InputError

_DIGITS_OF_A_DOUBLE = 15


def declared(sheet: Sheet, options: ReadOptions, target: str) -> list[Column]:
    """The column `target` holds labels, each of which stays as it is spelt."""
    cells = Cells(sheet, replace(options, blank=()))
    nominal = {sheet.find(name) for name in options.nominal}
    columns = []
    for index, column in enumerate(sheet.columns):
        is_typed = column.kind is not None and sheet.is_declared
        if is_typed or column.kind == "nominal":
            columns.append(column)
        elif column.name == target or index in nominal:
            columns.append(_as_nominal(cells, column))
        else:
            columns.append(_as_numeric(cells, column, options) or _as_text(cells, column))
    return columns


def _as_nominal(cells: Cells, column: Column) -> Column:
    texts = cells.texts(column)
    return Column(column.name, lambda: texts, "nominal", in_order(set(filter(None, texts))))


def _as_text(cells: Cells, column: Column) -> Column:
    texts = [
        raw if kept else None for raw, kept in zip(column.texts, cells.texts(column), strict=True)
    ]
    values = set(filter(None, texts))
    if not 0 < len(values) <= min(MAX_CATEGORIES, max(20, len(texts) // 2)):
        return Column.of(column.name, texts, "string")
    return Column(column.name, lambda: texts, "nominal", in_order(values))


def _as_numeric(cells: Cells, column: Column, options: ReadOptions) -> Column | None:
    if not any(cells.texts(column)):
        return Column.of(column.name, [None] * len(column.texts), "numeric")
    # A stated blank such as "n.d." is no number, whereas -999 is written as it stands.
    if words := [text for text in options.blank if not numbers.looks_numeric(text)]:
        cells = Cells(cells.sheet, replace(options, blank=words))
    if kind_of(column, cells) is not Numbers:
        return None
    try:
        values = Numbers(column.name).encode(column, cells)[:, 0].tolist()
    except InputError:
        return None
    texts = cells.quantities(column)
    if any(text and len(text) > _DIGITS_OF_A_DOUBLE and text.isdecimal() for text in texts):
        return None
    kept = [text and _plain(text, value) for text, value in zip(texts, values, strict=True)]
    return Column.of(column.name, kept, "numeric")


def _plain(text: str, value: float) -> str:
    if numbers.PLAIN_NUMBER.fullmatch(text) and float(text) == value:
        return text
    return repr(value).replace("inf", "Infinity")
