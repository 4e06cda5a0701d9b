"""Reads and writes a file in the format that its name asks for."""

import gzip
import logging
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from weka_ebal.data.arff_text import read_arff, write_arff
from weka_ebal.data.coding import read_sheet
from weka_ebal.data.declaring import declared
from weka_ebal.data.delimited import read_delimited, write_delimited
from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Column, Edit, Sheet
from weka_ebal.errors import InputError
from weka_ebal.table import Table

MAX_BYTES = 1 << 30
_FORMATS = {".arff": "arff", ".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
_ALSO_TEXT = {".tab": "tsv", ".txt": "csv", ".data": "csv"}

log = logging.getLogger(__name__)


def format_of(path: Path) -> str:
    suffix = _unzipped(path).suffix.lower()
    if file_format := (_FORMATS | _ALSO_TEXT).get(suffix):
        return file_format
    raise InputError(
        f"The name of {path} does not show a known format. "
        f"Use one of {', '.join(_FORMATS)}, with or without .gz."
    )


def dataset_name(path: Path) -> str:
    return _unzipped(path).stem


def rough_shape(paths: Sequence[Path]) -> tuple[int, int]:
    """Rows and columns that would fill these files: a guess for before Java can read them."""
    packed = [path for path in paths if format_of(path) == "xlsx" or _unzipped(path) != path]
    return sum(path.stat().st_size * (5 if path in packed else 1) for path in paths) // 50, 10


def data_files(paths: Sequence[Path]) -> list[Path]:
    """Each file, and the data files in each folder."""
    files: list[Path] = []
    for path in paths:
        found = _data_files_in(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no {', '.join(_FORMATS)} file. Name another folder.")
        files += found
    return list({file.resolve(): file for file in files}.values())


def _data_files_in(folder: Path) -> list[Path]:
    """Beside ARFF files, tables are usually indexes and notes, so they have to be named."""
    files = [
        file
        for file in sorted(folder.iterdir())
        if _unzipped(file).suffix.lower() in _FORMATS and not file.name.startswith((".", "~$"))
    ]
    arff = [file for file in files if format_of(file) == "arff"]
    if arff and (tables := [file.name for file in files if file not in arff]):
        log.info("In %s only the ARFF files are read. To add %s, name it.", folder, tables[0])
    return arff or files


def open_sheet(path: Path, hints: Hints) -> Sheet:
    file_format, content, source = format_of(path), content_of(path), str(path)
    if not content.strip():
        raise InputError(f"{path} is empty. Give a file with a header and rows.")
    if file_format == "arff":
        return read_arff(content, source)
    if file_format == "xlsx":
        from weka_ebal.data.workbook import read_workbook

        return read_workbook(content, source, hints.sheet, hints.header)
    return read_delimited(content, source, file_format, hints.header)


def read_table(path: Path, hints: Hints | None = None) -> Table:
    """For experiments, which learn from an ARFF exactly as Weka would."""
    hints = hints or Hints()
    return read_sheet(open_sheet(path, hints), hints, trust_declarations=True).table


def file_content(sheet: Sheet, edit: Edit, path: Path, hints: Hints) -> bytes:
    """The sheet with the edit applied. In its own format, nothing else changes."""
    file_format = format_of(path)
    fits = file_format == sheet.format and sheet.columns[edit.column].admits(edit.fills.values())
    content = sheet.rewrite(edit) if fits else None
    if content is None:
        content = _converted(replace(sheet, columns=sheet.edited_columns(edit)), file_format, hints)
    return packed_for(path, content)


def packed_for(path: Path, content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0) if _unzipped(path) != path else content


def _converted(sheet: Sheet, file_format: str, hints: Hints) -> bytes:
    if file_format == "arff":
        return write_arff(sheet, declared(sheet, hints))
    columns = list(sheet.columns)
    if (sheet.weights != 1).any():  # Only ARFF has a place of its own for them.
        weights = [repr(weight) for weight in sheet.weights.tolist()]
        columns.insert(0, Column.of(sheet.unused_name("row_weight"), weights))
    if file_format == "xlsx":
        from weka_ebal.data.workbook import write_workbook

        return write_workbook(columns)
    return write_delimited(columns, file_format)


def content_of(path: Path) -> bytes:
    try:
        with gzip.open(path) if _unzipped(path) != path else path.open("rb") as file:
            content = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
            is_too_large = max(path.stat().st_size, len(content)) > MAX_BYTES
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. "
            "Check that it is whole and that you may read it."
        ) from None
    if is_too_large:
        raise InputError(f"{path} holds over 1 GB, the limit. Split it, or use a sample of it.")
    return content


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path
