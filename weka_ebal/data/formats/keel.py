"""KEEL's .dat files: a header like ARFF's, in which the class `unlabeled` marks a blank."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from weka_ebal.data.formats.delimited import row_splices
from weka_ebal.data.formats.records import Records, quoted
from weka_ebal.data.formats.table_bounds import Bounds
from weka_ebal.data.formats.text_file import Splice, TextFile
from weka_ebal.data.sheet import Column, Edit, Sheet, SkippedRow, Texts
from weka_ebal.data.text import unique_names
from weka_ebal.errors import InputError
from weka_ebal.table import require_within_limit

_START = re.compile(r"(?i)\s*(?:%.*\s+)*@(?:relation|attribute)\b")
_ATTRIBUTE = re.compile(
    r"(?i)@attribute\s+('[^']*'|.+?)(?:\s*\{(.*)\}|\s+(?:real|integer|numeric)\s*(?:\[.*\])?)"
)
_UNLABELLED = "unlabeled"
_MISSING = {"", "?", "<null>"}


def is_keel(text: str) -> bool:
    return _START.match(text) is not None


def read_keel(file: TextFile) -> Sheet:
    records, source = Records(file, ","), file.source
    header = _Header(records)
    below = range(header.data + 1, len(records.rows))
    firsts = {row: "".join(records.rows[row]).strip()[:1] for row in below}
    body = [row for row in below if firsts[row] not in {"", "%"}]
    require_within_limit(len(body), len(header.declared))
    for row in body:
        if len(records.rows[row]) != len(header.declared):
            raise InputError(
                f"{source}, line {records.lines[row]} has {len(records.rows[row])} cells, not "
                f"{len(header.declared)}. Correct it, or save the file again if it was cut short."
            )
    names = unique_names([name for name, _ in header.declared])
    bounds = Bounds(None, body, list(range(len(names))), names)
    raw = bounds.columns(records.rows)
    columns = [
        _column(one, values, is_class=index == header.target)
        for index, (one, (_, values)) in enumerate(zip(raw, header.declared, strict=True))
    ]
    columns = [replace(one, kind="unused") if one.name in header.unused else one for one in columns]

    def rewritten(edit: Edit) -> bytes:
        place = records.start(header.last_attribute + 1)
        added = "".join(_declaration(column) + file.newline for column in edit.appended)
        appended = [one.with_texts([text or "?" for text in one.texts]) for one in edit.appended]
        fills = {row: text or "?" for row, text in edit.fills.items()}
        changes = row_splices(records, bounds, raw, replace(edit, fills=fills, appended=appended))
        return file.spliced([Splice(place, place, added), *changes])

    return Sheet(
        source,
        "keel",
        columns,
        np.ones(len(body)),
        lambda row: f"{source}, line {records.lines[body[row]]}",
        rewritten,
        [SkippedRow(source, records.lines[row], "a note") for row in below if firsts[row] == "%"],
        file.notes,
        file.encoding,
        target=header.target,
        relation=header.relation,
    )


def write_keel(sheet: Sheet, columns: Sequence[Column], target: str) -> str:
    """Every column must have a declared kind."""
    inputs = [one.name for one in columns if one.name != target and one.kind != "unused"]
    columns = [
        one.with_texts(
            [text or (_UNLABELLED if one.name == target else None) for text in one.texts]
        )
        for one in columns
    ]
    rows = zip(*(column.texts for column in columns), strict=True)
    lines = [
        f"@relation {sheet.relation}",
        *map(_declaration, columns),
        f"@inputs {', '.join(inputs)}",
        f"@outputs {target}",
        "@data",
        *(", ".join(quoted(text or "?", ",") for text in row) for row in rows),
    ]
    return "\n".join(lines) + "\n"


class _Header:
    def __init__(self, records: Records) -> None:
        source = records.file.source
        self.declared: list[tuple[str, list[str] | None]] = []
        stated: dict[str, str] = {}
        for row in range(len(records.rows)):
            line = records.raw(row).strip()
            keyword, rest = [*line.split(maxsplit=1), "", ""][:2]
            if line.lower() == "@data":
                self.data = row
                break
            if match := _ATTRIBUTE.fullmatch(line):
                self.declared.append(
                    (match[1].strip("'"), None if match[2] is None else _listed(match[2]))
                )
                self.last_attribute = row
            elif (key := keyword.lower().rstrip("s")) in {"@relation", "@input", "@output"}:
                stated[key] = rest
            elif line and not line.startswith("%"):
                raise InputError(
                    f"{source}, line {records.lines[row]} is no part of a KEEL header. Correct it, "
                    "or end the file's name in .arff if it is Weka's."
                )
        else:
            raise InputError(f"{source} has no @data line. Check that it is whole.")
        names = [name for name, _ in self.declared]
        outputs = [name.strip("'") for name in _listed(stated.get("@output", ""))] or names[-1:]
        if len(outputs) != 1 or outputs[0] not in names:
            raise InputError(f"{source} must name one of its attributes after @outputs.")
        self.target, self.relation = names.index(outputs[0]), stated.get("@relation", "data")
        inputs = {name.strip("'") for name in _listed(stated.get("@input", ""))}
        self.unused = (
            set(names) - inputs - set(outputs) if inputs and inputs <= set(names) else set()
        )


def _listed(text: str) -> list[str]:
    return [value.strip() for value in text.split(",") if value.strip()]


def _column(raw: Column, values: list[str] | None, *, is_class: bool) -> Column:
    missing = _MISSING | ({_UNLABELLED} if is_class else set())
    if values is None:  # Read as a table's cells are, so that a bad one is named.
        return Column(raw.name, partial(_texts, raw, missing))
    kept = tuple(value for value in values if value not in missing)
    return Column(raw.name, list, "nominal", kept).with_texts(_texts(raw, missing))


def _texts(raw: Column, missing: set[str]) -> Texts:
    stripped = ((text or "").strip() for text in raw.texts)
    return [None if text in missing else text for text in stripped]


def _declaration(column: Column) -> str:
    if column.kind != "numeric":
        values = column.values or dict.fromkeys(filter(None, column.texts))
        return f"@attribute {column.name} {{{', '.join(values)}}}"
    numbers = [float(text) for text in column.texts if text] or [0.0]
    return f"@attribute {column.name} real [{min(numbers)!r}, {max(numbers)!r}]"
