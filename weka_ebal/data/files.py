"""Finds files, and reads each in the format that its name asks for."""

import gzip
import logging
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from weka_ebal.data.formats.arff import read_arff
from weka_ebal.data.formats.delimited import read_delimited
from weka_ebal.data.formats.keel import is_keel, read_keel
from weka_ebal.data.formats.libsvm import is_libsvm, read_libsvm
from weka_ebal.data.formats.parquet import read_parquet, require_pyarrow
from weka_ebal.data.formats.text_file import TextFile
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.reading import read_sheet
from weka_ebal.data.sheet import Sheet
from weka_ebal.errors import InputError
from weka_ebal.table import Table

MAX_BYTES = 1 << 30
ANY_TEXT = "text"  # Only the content can tell.
_FOUND_IN_FOLDERS = {".arff": "arff", ".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
_FORMATS = _FOUND_IN_FOLDERS | {
    ".tab": "tsv",
    ".parquet": "parquet",
    ".libsvm": "libsvm",
    ".svm": "libsvm",
    **dict.fromkeys([".txt", ".data", ".dat"], ANY_TEXT),
}
_DELIMITED = {"csv", "tsv", "spaced"}
_APPLIES_TO = {
    "sheet": {"xlsx"},
    "header": {"xlsx", *_DELIMITED},
    "separator": _DELIMITED,
    "encoding": {"arff", "keel", "libsvm", *_DELIMITED},
}

log = logging.getLogger(__name__)


def format_of(path: Path) -> str:
    file_format = _FORMATS.get(_unzipped(path).suffix.lower())
    if file_format is None:
        raise InputError(
            f"The name of {path} does not show a known format. "
            f"Use one of {', '.join(_FORMATS)}, with or without .gz."
        )
    if file_format == "parquet":
        require_pyarrow()
    return file_format


def dataset_name(path: Path) -> str:
    return _unzipped(path).stem


def data_files(paths: Sequence[Path]) -> list[Path]:
    """Each file, and the data files in each folder."""
    files: list[Path] = []
    for path in paths:
        found = _data_files_in(path) if path.is_dir() else [path]
        if not found:
            raise InputError(
                f"{path} holds no {', '.join(_FOUND_IN_FOLDERS)} file. Name another folder, or "
                "the files themselves."
            )
        files += found
    return list({file.resolve(): file for file in files}.values())


def _data_files_in(folder: Path) -> list[Path]:
    """Beside ARFF files, tables are usually indexes and notes, so they have to be named."""
    files = [
        file
        for file in sorted(folder.iterdir())
        if _unzipped(file).suffix.lower() in _FORMATS and not file.name.startswith((".", "~$"))
    ]
    usual = [file for file in files if _unzipped(file).suffix.lower() in _FOUND_IN_FOLDERS]
    chosen = [file for file in usual if format_of(file) == "arff"] or usual
    if chosen and (others := [file.name for file in files if file not in chosen]):
        kinds = "ARFF" if format_of(chosen[0]) == "arff" else "CSV, TSV and xlsx"
        log.info("In %s only the %s files are read. To add %s, name it.", folder, kinds, others[0])
    return chosen


def open_sheet(path: Path, options: ReadOptions, usual_encoding: str | None = None) -> Sheet:
    """`usual_encoding` is that of a file which this one belongs with."""
    format_of(path)
    return sheet_of(content_of(path), path, options, usual_encoding)


def sheet_of(content: bytes, path: Path, options: ReadOptions, usual_encoding: str | None) -> Sheet:
    file_format, source = format_of(path), str(path)
    if not content.strip():
        raise InputError(f"{path} is empty. Give a file with a header and rows.")
    if file_format == "xlsx":
        from weka_ebal.data.formats.xlsx.workbook import read_workbook

        return read_workbook(content, source, options.sheet, options.header)
    if file_format == "parquet":
        return read_parquet(content, source)
    file = TextFile.decoded(content, source, options.encoding, usual_encoding)
    if file_format == "arff":
        return read_arff(file)
    is_open = file_format == ANY_TEXT
    if is_open and is_keel(file.text):
        return read_keel(file)
    if file_format == "libsvm" or (is_open and not options.separator and is_libsvm(file.text)):
        return read_libsvm(file)
    return read_delimited(file, "csv" if is_open else file_format, options)


def inapplicable(options: ReadOptions, *sheets: Sheet) -> list[str]:
    """The options that were given and can apply to none of these sheets."""
    formats = {sheet.format for sheet in sheets}
    usable = {name for name, wanted in _APPLIES_TO.items() if wanted & formats}
    if not all(sheet.is_declared for sheet in sheets) or any(
        column.kind in {None, "string"} for sheet in sheets for column in sheet.columns
    ):
        usable |= {"dates", "decimal"}
    given = (
        name for name in (*_APPLIES_TO, "dates", "decimal") if getattr(options, name) is not None
    )
    return [name for name in given if name not in usable]


def refuse_inapplicable(names: Iterable[str], inputs: str) -> None:
    for name in sorted(names):
        fact = f"Nothing in the format of {inputs} can use this option."
        raise InputError(fact, "Leave out {}.", ReadOption(name))


def require_applicable(options: ReadOptions, sheets: Sequence[Sheet]) -> None:
    refuse_inapplicable(inapplicable(options, *sheets), " or ".join(one.source for one in sheets))


def read_table(path: Path, options: ReadOptions | None = None) -> Table:
    """Learns from an ARFF exactly as Weka would."""
    options = options or ReadOptions()
    return read_sheet(open_sheet(path, options), options, trust_declarations=True).table


def packed_for(path: Path, content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0) if _unzipped(path) != path else content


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
