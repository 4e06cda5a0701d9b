"""ARFF in and out. Weka parses the values; this finds their text, so none is ever reformatted."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from weka_ebal.bridge.arff import ParsedArff, parse_arff
from weka_ebal.data.sheet import Column, Edit, Sheet, Texts
from weka_ebal.data.text import decoded

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|[{}]|%.*|[^\x00-\x20,{}%'"]+""")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HAS_CONTENT = re.compile(r"[\x00-\x20,]*[^\x00-\x20,%]")
_NEEDS_QUOTES = re.compile(r"""[^!-~]|[,{}%'"\\]|^\??$""")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"} | {v: f"\\{k}" for k, v in _CONTROLS.items()})


def read_arff(content: bytes, source: str) -> Sheet:
    text, _ = decoded(content, source)
    parsed = parse_arff(text, source)
    file = _ArffFile(text, parsed)
    columns = [
        Column(
            declared.name,
            partial(file.texts, index),
            declared.kind,
            declared.values if declared.kind == "nominal" else (),
            declared.date_format,
            parsed.values[:, index],
        )
        for index, declared in enumerate(parsed.declarations)
    ]
    return Sheet(
        source,
        "arff",
        columns,
        parsed.weights,
        lambda row: f"{source}, line {file.row_lines[row] + 1}",
        file.rewritten,
        re.findall(r"(?m)^[ \t]*(%[^\r\n]*)", text[: parsed.header_length]),
        parsed.relation,
    )


class _ArffFile:
    def __init__(self, text: str, parsed: ParsedArff) -> None:
        self._text, self._parsed = text, parsed

    @cached_property
    def _lines(self) -> list[str]:
        return _LINE.findall(self._text)

    @cached_property
    def _data_line(self) -> int:
        return len(re.findall(r"\r\n|\r|\n", self._text[: self._parsed.header_length]))

    @cached_property
    def row_lines(self) -> list[int]:
        after_header = islice(enumerate(self._lines), self._data_line + 1, None)
        return [number for number, line in after_header if _HAS_CONTENT.match(line)]

    def texts(self, index: int) -> Texts:
        declared, numbers = self._parsed.declarations[index], self._parsed.values[:, index]
        if declared.kind in {"nominal", "string"}:
            return [None if n != n else declared.values[int(n)] for n in numbers.tolist()]
        return [None if row[index] == "?" else _unquoted(row[index]) for row in self._tokens]

    @cached_property
    def _tokens(self) -> list[list[str]]:
        return [self._dense(_TOKEN.findall(self._lines[number])) for number in self.row_lines]

    def _dense(self, tokens: list[str]) -> list[str]:
        if tokens[0] != "{":
            return tokens
        row, end = ["0"] * len(self._parsed.declarations), tokens.index("}")
        for index, token in zip(tokens[1:end:2], tokens[2:end:2], strict=True):
            row[int(index)] = token
        return row

    def rewritten(self, edit: Edit) -> bytes:
        lines = self._lines.copy()
        for row, number in enumerate(self.row_lines):
            if row in edit.fills or edit.appended:
                added = [quoted(column.texts[row]) for column in edit.appended]
                lines[number] = self._edited(lines[number], edit.column, edit.fills.get(row), added)
        newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
        declarations = [declaration(column) + newline for column in edit.appended]
        end = max(n for n, line in enumerate(lines[: self._data_line]) if _HAS_CONTENT.match(line))
        lines[end + 1 : end + 1] = declarations
        return "".join(lines).encode()

    def _edited(self, line: str, column: int, fill: str | None, added: list[str]) -> str:
        tokens, width = list(_TOKEN.finditer(line)), len(self._parsed.declarations)
        if tokens[0][0] == "{":
            close = next(i for i, token in enumerate(tokens) if token[0] == "}")
            cells = {int(tokens[i][0]): tokens[i + 1] for i in range(1, close, 2)}
            end = tokens[close - 1].end()
            tail = "".join(f",{width + i} {text}" for i, text in enumerate(added))
            tail = tail if cells else tail[1:]
        else:
            cells, end = dict(enumerate(tokens)), tokens[width - 1].end()
            tail = "".join(f",{text}" for text in added)
        line = line[:end] + tail + line[end:]
        if fill is None:
            return line
        return line[: cells[column].start()] + quoted(fill) + line[cells[column].end() :]


def write_arff(sheet: Sheet, columns: Sequence[Column]) -> bytes:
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
    return "\n".join(lines).encode()


def declaration(column: Column) -> str:
    kind = "string" if column.kind == "relational" else column.kind
    if kind == "nominal":
        kind = "{" + ",".join(map(quoted, column.values)) + "}"
    elif kind == "date" and column.date_format:
        kind = f"date {quoted(column.date_format)}"
    return f"@attribute {quoted(column.name)} {kind}"


def quoted(text: str | None) -> str:
    if text is None:
        return "?"
    return f"'{text.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(text) else text


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _CONTROLS.get(escape[1], escape[1]), token[1:-1])
