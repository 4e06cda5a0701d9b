"""ARFF in and out. Weka parses the values; this finds their text, so none is ever reformatted."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import cast

from weka_ebal.bridge.learners.arff import parse_arff
from weka_ebal.data.formats.text_file import Splice, TextFile
from weka_ebal.data.sheet import Column, Edit, Kind, Sheet, Texts
from weka_ebal.errors import InputError

# As in Java's StreamTokenizer: a line's end closes a quotation, unless a backslash precedes it.
_QUOTED = r"""'(?:[^'\\\r\n]+|\\[\s\S])*+'?|"(?:[^"\\\r\n]+|\\[\s\S])*+"?"""
_TOKEN = re.compile(rf"""{_QUOTED}|[{{}}]|%[^\r\n]*|[^\x00-\x20,{{}}%'"]+""")
# What a line holds besides its comment.
_STATEMENT = re.compile(rf"""%[^\r\n]*|(?=[^\x00-\x20,])((?:[^'"%\r\n]+|{_QUOTED})++)""")
_DATA = re.compile(r"""(?i)@data(?![^\x00-\x20,{}'"])""")
_LINE_END = re.compile(r"\r\n|\r|\n")
_NEEDS_QUOTES = re.compile(r"""[^!-~]|[,{}%'"\\]|^\??$""")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"} | {v: f"\\{k}" for k, v in _CONTROLS.items()})


def read_arff(file: TextFile) -> Sheet:
    arff = _ArffFile(file)
    columns = [
        Column(
            declared.name,
            partial(arff.texts, index),
            "nested" if declared.kind == "relational" else cast(Kind, declared.kind),
            declared.values if declared.kind == "nominal" else (),
            declared.date_format,
            None if declared.kind in {"string", "relational"} else arff.parsed.values[:, index],
            declared.weight,
        )
        for index, declared in enumerate(arff.parsed.declarations)
    ]
    return Sheet(
        file.source,
        "arff",
        columns,
        arff.parsed.weights,
        arff.place_of,
        arff.rewritten,
        notes=file.notes,
        encoding=file.encoding,
        comments=re.findall(r"(?m)^[ \t]*(%[^\r\n]*)", file.text[: arff.data_start]),
        relation=arff.parsed.relation,
    )


class _ArffFile:
    def __init__(self, file: TextFile) -> None:
        self._file, self._text = file, file.text
        self._header_end, self.data_start = 0, len(file.text)
        for start, end in self._statements(0):
            if keyword := _DATA.match(self._text, start, end):
                self.data_start = keyword.end()
                break
            self._header_end = end
        self.parsed = parse_arff(file.text, file.source, self.data_start)

    def _statements(self, start: int) -> Iterator[tuple[int, int]]:
        return (match.span() for match in _STATEMENT.finditer(self._text, start) if match[1])

    @cached_property
    def _rows(self) -> list[tuple[int, int]]:
        rows = list(self._statements(self.data_start))
        if len(rows) != len(self.parsed.weights):  # A label must never land on another row.
            raise InputError(
                f"Weka finds {len(self.parsed.weights):,} rows in the {len(rows):,} data lines of "
                f"{self._file.source}. Put each row on a line of its own."
            )
        return rows

    def place_of(self, row: int) -> str:
        line = len(_LINE_END.findall(self._text, 0, self._rows[row][0])) + 1
        return f"{self._file.source}, line {line}"

    def texts(self, index: int) -> Texts:
        declared, numbers = self.parsed.declarations[index], self.parsed.values[:, index]
        if declared.kind in {"nominal", "string"}:
            return [None if n != n else declared.values[int(n)] for n in numbers.tolist()]
        return [None if row[index] == "?" else _unquoted(row[index]) for row in self._tokens]

    @cached_property
    def _tokens(self) -> list[list[str]]:
        return [self._dense(_TOKEN.findall(self._text, *span)) for span in self._rows]

    def _dense(self, tokens: list[str]) -> list[str]:
        if tokens[0] != "{":
            return tokens
        row, end = ["0"] * len(self.parsed.declarations), tokens.index("}")
        for index, token in zip(tokens[1:end:2], tokens[2:end:2], strict=True):
            row[int(index)] = token
        return row

    def rewritten(self, edit: Edit) -> bytes | None:
        line_end = _LINE_END.search(self._text, self._header_end)
        place, newline = (line_end.end(), line_end[0]) if line_end else (0, "\n")
        changes = [Splice(place, place, declaration(one) + newline) for one in edit.appended]
        width = len(self.parsed.declarations)
        for row in range(len(self._rows)) if edit.appended else edit.fills:
            tokens = list(_TOKEN.finditer(self._text, *self._rows[row]))
            added = [quoted(column.texts[row]) for column in edit.appended]
            if tokens[0][0] == "{":
                close = next(i for i, token in enumerate(tokens) if token[0] == "}")
                cells = {int(tokens[i][0]): tokens[i + 1] for i in range(1, close, 2)}
                end = tokens[close - 1].end()
                tail = "".join(f",{width + i} {text}" for i, text in enumerate(added))
                tail, cell = tail if cells else tail[1:], cells.get(edit.column)
            else:
                end, cell = tokens[width - 1].end(), tokens[edit.column]
                tail = "".join(f",{text}" for text in added)
            if row in edit.fills:
                if cell is None:  # A sparse row leaves out its first value, which meant "blank".
                    return None
                changes.append(Splice(*cell.span(), quoted(edit.fills[row] or None)))
            if tail:
                changes.append(Splice(end, end, tail))
        return self._file.spliced(changes)


def write_arff(sheet: Sheet, columns: Sequence[Column]) -> str:
    """Every column must have a declared kind, and texts that suit it."""
    weights = ("" if weight == 1 else f",{{{weight!r}}}" for weight in sheet.weights.tolist())
    rows = zip(*(map(quoted, column.texts) for column in columns), strict=True)
    lines = [
        *sheet.comments,
        f"@relation {quoted(sheet.relation or Path(sheet.source).stem)}",
        "",
        *map(declaration, columns),
        "",
        "@data",
        *(",".join(row) + weight for row, weight in zip(rows, weights, strict=True)),
        "",
    ]
    return "\n".join(lines)


def declaration(column: Column) -> str:
    kind = "string"
    if column.kind == "nominal":
        kind = "{" + ",".join(map(quoted, column.values)) + "}"
    elif column.kind == "date" and column.date_format:
        kind = f"date {quoted(column.date_format)}"
    elif column.kind == "numeric":
        kind = "numeric"
    weight = "" if column.weight == 1 else f" {{{column.weight!r}}}"
    return f"@attribute {quoted(column.name)} {kind}{weight}"


def quoted(text: str | None) -> str:
    if text is None:
        return "?"
    return f"'{text.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(text) else text


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"(?s)\\(.)", lambda escape: _CONTROLS.get(escape[1], escape[1]), token[1:-1])
