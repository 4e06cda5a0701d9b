"""A sheet with an edit, as a file: its own bytes in its own format, and else converted."""

import logging
from dataclasses import replace
from pathlib import Path

from weka_ebal.data.declaring import declared
from weka_ebal.data.files import ANY_TEXT, format_of, packed_for, sheet_of
from weka_ebal.data.formats.arff import write_arff
from weka_ebal.data.formats.delimited import write_delimited
from weka_ebal.data.formats.keel import write_keel
from weka_ebal.data.formats.libsvm import write_libsvm
from weka_ebal.data.formats.parquet import write_parquet
from weka_ebal.data.formats.text_file import encoded
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.errors import InputError

_SEPARATORS = {"csv": ",", "tsv": "\t"}

log = logging.getLogger(__name__)


def output_format(sheet: Sheet, path: Path, *, adds_columns: bool = False) -> str:
    """A name that says only "text", or that ends as the input's does, keeps the input's format."""
    named = format_of(path)
    is_same = named == format_of(Path(sheet.source))
    if is_same or (named == ANY_TEXT and sheet.format in {"spaced", "libsvm"}):
        named = sheet.format
    if named == "libsvm" and (adds_columns or sheet.format != "libsvm"):
        raise InputError(
            f"{path} would be a LIBSVM file, which holds only numbered features and a label. "
            "Write CSV, ARFF or xlsx."
        )
    return "csv" if named == ANY_TEXT else named


def file_content(sheet: Sheet, edit: Edit, path: Path, options: ReadOptions, target: str) -> bytes:
    """`target` names the column of labels."""
    file_format = output_format(sheet, path, adds_columns=bool(edit.appended))
    content = _rewritten(sheet, edit, options) if file_format == sheet.format else None
    if content is None:
        edited = replace(sheet, columns=sheet.edited_columns(edit))
        content = _converted(edited, file_format, options, target)
    return packed_for(path, content)


def _rewritten(sheet: Sheet, edit: Edit, options: ReadOptions) -> bytes | None:
    """A format changes one column at a time, so the file is read again for each other one."""
    fits = not sheet.is_declared or sheet.columns[edit.column].admits(edit.fills.values())
    content = sheet.rewrite(edit) if fits else None
    for index, texts in edit.updated.items():
        pairs = enumerate(zip(sheet.columns[index].texts, texts, strict=True))
        fills = {row: new or "" for row, (old, new) in pairs if (old or "") != (new or "")}
        if content is not None and fills:
            again = sheet_of(content, Path(sheet.source), options, sheet.encoding)
            is_same_table = len(again) == len(sheet)
            content = _rewritten(again, Edit(index, fills), options) if is_same_table else None
    return content


def _converted(sheet: Sheet, file_format: str, options: ReadOptions, target: str) -> bytes:
    is_own = file_format == sheet.format
    encoding = sheet.encoding if is_own else None
    if file_format == "arff":
        return encoded(write_arff(sheet, declared(sheet, options, target)), encoding)
    if file_format == "keel":
        return encoded(write_keel(sheet, declared(sheet, options, target), target), encoding)
    if file_format == "libsvm":
        return encoded(write_libsvm(sheet.columns), encoding)
    _warn_of_losses(sheet, target)
    if (sheet.weights != 1).any():  # Only ARFF has a place of its own for them.
        weights = [repr(weight) for weight in sheet.weights.tolist()]
        column = Column.of(sheet.unused_name("row_weight"), weights, "numeric")
        sheet = replace(sheet, columns=[column, *sheet.columns])
    if file_format == "parquet":
        return write_parquet(declared(sheet, options, target))
    if file_format == "xlsx":
        from weka_ebal.data.formats.xlsx.workbook import write_workbook

        return write_workbook(sheet.columns, declared(sheet, options, target))
    separator = sheet.separator if is_own and sheet.separator else _SEPARATORS[file_format]
    return encoded(write_delimited(sheet.columns, separator), encoding)


def _warn_of_losses(sheet: Sheet, target: str) -> None:
    if any(column.weight != 1 for column in sheet.columns):
        log.warning("Only ARFF has a place for the weights of attributes, so they are not written.")
    if any("?" in column.values for column in sheet.columns if column.name == target):
        log.warning("Outside ARFF, the class '?' will read as a blank. Rename it, or write ARFF.")
