"""Gives a table's columns the types that an ARFF header needs, without changing a value."""

from dataclasses import replace

from weka_ebal.data import numbers
from weka_ebal.data.cells import Cells, category_codes, distinct_categories
from weka_ebal.data.coding import MAX_CATEGORIES
from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Column, Sheet
from weka_ebal.errors import InputError


def declared(sheet: Sheet, hints: Hints) -> list[Column]:
    cells = Cells(sheet, hints)
    nominal = {sheet.find(name) for name in hints.nominal}
    return [
        column if column.kind else _declared(cells, column, is_nominal=index in nominal)
        for index, column in enumerate(sheet.columns)
    ]


def _declared(cells: Cells, column: Column, *, is_nominal: bool) -> Column:
    if not is_nominal and (numeric := _as_numeric(cells, column)):
        return numeric
    present = cells.texts(column)
    texts = [text if kept else None for text, kept in zip(column.texts, present, strict=True)]
    values = distinct_categories(present, letter_codes=True)
    if is_nominal:  # One class must not become several because of how it was typed.
        texts = [
            None if c != c else values[int(c)] for c in category_codes(present, values).tolist()
        ]
    elif len(values) > min(MAX_CATEGORIES, max(20, len(texts) // 2)):
        return Column.of(column.name, texts, "string")
    spelt = set(texts)
    return replace(
        column, kind="nominal", values=tuple(v for v in values if v in spelt)
    ).with_texts(texts)


def _as_numeric(cells: Cells, column: Column) -> Column | None:
    texts = cells.quantities(column)
    filled = list(filter(None, texts))
    if numbers.are_padded_codes(filled) or (not filled and any(cells.texts(column))):
        return None
    try:
        values = cells.numbers(column).tolist()
    except InputError:
        return None
    if any(text.isdecimal() and len(text) > 15 for text in filled):  # Weka would round it.
        return None
    kept = [
        text
        and (
            text
            if numbers.PLAIN_NUMBER.fullmatch(text) and float(text) == value
            else repr(value).replace("inf", "Infinity")
        )
        for text, value in zip(texts, values, strict=True)
    ]
    return Column.of(column.name, kept, "numeric")
