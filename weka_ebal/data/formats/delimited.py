"""Tables with a separator between the cells: CSV, TSV, and columns set apart by spaces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from weka_ebal.data.columns.numbers import looks_numeric
from weka_ebal.data.formats.records import SPACES, Records, find_separator, quoted
from weka_ebal.data.formats.table_bounds import Bounds, find_bounds
from weka_ebal.data.formats.text_file import Splice, TextFile
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.sheet import Column, Edit, Sheet, Texts
from weka_ebal.errors import InputError


def read_delimited(file: TextFile, file_format: str, options: ReadOptions) -> Sheet:
    records = Records(file, options.separator or find_separator(file.text))
    rows, lines, source = records.rows.copy(), records.lines, file.source
    if has_row_names := options.header is None and _has_row_names(records):
        rows[0] = ["", *rows[0]]
    bounds = find_bounds(rows, lines, source, 1 if has_row_names else options.header)
    _require_whole_rows(records, rows, bounds)
    columns = bounds.columns(rows)
    if _quotes_all_text(records, bounds):
        columns = [
            replace(column, read_texts=partial(_without_bare_na, records, bounds, cell, column))
            for column, cell in zip(columns, bounds.cells, strict=True)
        ]

    def rewritten(edit: Edit) -> bytes:
        changes = list(row_splices(records, bounds, columns, edit))
        if bounds.header is not None and edit.appended:
            names = [column.name for column in edit.appended]
            last = bounds.cells[-1] - has_row_names
            changes.append(_appended(records, bounds.header, last, names))
        return file.spliced(changes)

    return Sheet(
        source,
        "spaced" if records.separator == SPACES else file_format,
        columns,
        np.ones(len(bounds.rows)),
        lambda row: f"{source}, line {lines[bounds.rows[row]]}",
        rewritten,
        bounds.skipped,
        [*file.notes, *bounds.notes],
        file.encoding,
        records.separator,
    )


def write_delimited(columns: Sequence[Column], separator: str) -> str:
    rows = zip(*([column.name, *column.texts] for column in columns), strict=True)
    return "".join(
        separator.join([quoted(text or "", separator) for text in row]) + "\n" for row in rows
    )


def row_splices(
    records: Records, bounds: Bounds, columns: Sequence[Column], edit: Edit
) -> Iterator[Splice]:
    """A fill is a copy of a cell that has that label, so it has the same quotes and bytes."""
    cell, last, separator = bounds.cells[edit.column], bounds.cells[-1], records.separator
    values = set(edit.fills.values())
    spelt: dict[str, str | slice] = {value: records.quoted(value) for value in values}
    for value, row in columns[edit.column].examples(values).items():
        spelt[value] = slice(*records.span(bounds.rows[row], cell))
    for number in range(len(bounds.rows)) if edit.appended else edit.fills:
        row, width = bounds.rows[number], len(records.rows[bounds.rows[number]])
        if number in edit.fills and cell < width:
            yield Splice(*records.span(row, cell), spelt[edit.fills[number]])
        elif number in edit.fills:
            end = records.span(row, width - 1)[1]
            yield Splice(end, end, separator * (cell + 1 - width))
            yield Splice(end, end, spelt[edit.fills[number]])
        if edit.appended:
            texts = [column.texts[number] or "" for column in edit.appended]
            yield _appended(records, row, last, texts, cell + 1 if number in edit.fills else 0)


def _appended(records: Records, row: int, last: int, texts: list[str], filled: int = 0) -> Splice:
    """After the cell `last`, which a short row lacks unless a fill has made it `filled` wide."""
    width = len(records.rows[row])
    end = records.span(row, min(last, width - 1))[1]
    cells = [""] * (last + 1 - max(width, filled)) + texts
    return Splice(end, end, "".join(records.separator + records.quoted(text) for text in cells))


def _has_row_names(records: Records) -> bool:
    """R's write.table starts each row with its name, and has no cell for that in the header."""
    header, *below = records.rows
    below = list(filter(None, below))
    if len(header) < 2 or not below or any(len(row) != len(header) + 1 for row in below):
        return False
    names = [row[0] for row in below]
    if len(set(names)) < len(names) or any(map(looks_numeric, header)):
        return False
    if records.is_quoted(0, 0) and records.is_quoted(0, 1):
        return records.rows[1] != [] and records.is_quoted(1, 0)
    has_title = not any(map(looks_numeric, below[0]))
    return not has_title and all(map(str.isdecimal, names)) and any(row[-1] for row in below)


def _quotes_all_text(records: Records, bounds: Bounds) -> bool:
    header = bounds.header
    if header is None or '"' not in records.file.text:
        return False
    return all(records.is_quoted(header, cell) for cell in range(len(records.rows[header]))[:20])


def _without_bare_na(records: Records, bounds: Bounds, cell: int, column: Column) -> Texts:
    """R quotes every text, so its NA without quotes is no text."""
    texts = list(zip(bounds.rows, column.texts, strict=True))
    words = (row for row, text in texts if text not in {None, "NA", "TRUE", "FALSE"})
    if not all(records.is_quoted(row, cell) for row in islice(words, 50)):
        return column.texts
    return [
        None if text == "NA" and not records.is_quoted(row, cell) else text for row, text in texts
    ]


def _require_whole_rows(records: Records, rows: list[list[str]], bounds: Bounds) -> None:
    source, lines = records.file.source, records.lines
    if len(bounds.cells) < 2:
        raise InputError(
            f"{source} has one column.",
            "Separate its cells with commas, semicolons or tabs, or give {}.",
            ReadOption("separator"),
        )
    names = rows[bounds.rows[0] if bounds.header is None else bounds.header]
    if bounds.header is None:  # The first row too may leave off its last cell.
        names = max((rows[i] for i in bounds.rows[:200] if len(rows[i]) <= len(names) + 1), key=len)
    least = max(cell for cell, name in enumerate(names) if name.strip()) + 1
    # People leave off the blank at the end of a row, but one short last row is a cut file.
    short = [index for index in bounds.rows if len(rows[index]) < least]
    is_cut = short == bounds.rows[-1:] and not records.file.text.endswith(("\n", "\r"))
    for index in bounds.rows:
        row = rows[index]
        is_long = len(row) > len(names) and any(map(str.strip, row[len(names) :]))
        if is_long or len(row) < least - 1 or (is_cut and index == short[0]):
            raise InputError(
                f"{source}, line {lines[index]} has {len(row)} cells, not {least}.",
                "Correct it, put quotes around cells that hold the separator, or save the file "
                "again if it was cut short. If the table was misread, give {} or {}.",
                *map(ReadOption, ("header", "separator")),
            )
        if records.separator == "\t" and lines[index + 1] > lines[index] + 1:
            _require_no_swallowed_rows(records, index)


def _require_no_swallowed_rows(records: Records, row: int) -> None:
    """Many TSV files quote nothing, so a quotation mark in their text can seem to open a cell."""
    lines = re.split(r"\r\n|\r|\n", records.raw(row))
    if all(line.count("\t") == len(records.rows[row]) - 1 for line in lines):
        raise InputError(
            f"{records.file.source}, line {records.lines[row]}: a quotation mark opens a cell that "
            f"takes in the next {len(lines) - 1:,} rows. Remove it, or quote that cell and double "
            "the marks inside it."
        )
