"""A table's raw cells as its owner wrote them, whatever file or frame they came from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from weka_ebal.data.columns.numbers import PLAIN_NUMBER
from weka_ebal.data.text import folded, some
from weka_ebal.errors import InputError, Message
from weka_ebal.table import Floats

Texts = list[str | None]
Kind = Literal["numeric", "date", "nominal", "string", "nested", "unused"]


@dataclass(frozen=True, eq=False)
class Column:
    """
    Parameters
    ----------
    read_texts
        Gives the cells, None for a missing one. Called only if they are needed.
    kind, values, date_format, weight
        What a header or a frame's type declares. A text table declares nothing.
    numbers
        The source's own number for each cell that has one, which is then not read from its text.
    is_index
        Whether this is the unnamed first column, in which programs put row numbers.
    """

    name: str
    read_texts: Callable[[], Texts]
    kind: Kind | None = None
    values: tuple[str, ...] = ()
    date_format: str | None = None
    numbers: Floats | None = None
    weight: float = 1.0
    is_index: bool = False

    @classmethod
    def of(cls, name: str, texts: Sequence[str | None], kind: Kind | None = None) -> "Column":
        return cls(name, lambda: list(texts), kind)

    @cached_property
    def texts(self) -> Texts:
        return self.read_texts()

    def examples(self, values: Iterable[str]) -> dict[str, int]:
        """For each value that is here, a row that has it with its commonest padding."""
        wanted, rows = set(values) - {""}, dict[str, int]()
        first = {text: row for row, text in reversed(list(enumerate(self.texts)))} if wanted else {}
        for text, _ in Counter(filter(None, self.texts)).most_common():
            value = text if text in wanted else text.strip()
            if value in wanted and value not in rows:
                rows[value] = first[text]
        return rows

    def with_texts(self, texts: Texts) -> "Column":
        """A declared nominal column gains the values that it lacks."""
        added = (text for text in texts if text is not None and self.kind == "nominal")
        values = tuple(dict.fromkeys([*self.values, *added]))
        return replace(self, read_texts=lambda: texts, values=values, numbers=None)

    def admits(self, texts: Iterable[str]) -> bool:
        """Whether the declaration, as it stands, allows these cells."""
        texts = list(filter(None, texts))
        if self.kind == "numeric":
            return all(map(PLAIN_NUMBER.fullmatch, texts))
        return self.kind in {None, "string"} or set(texts) <= set(self.values)


@dataclass(frozen=True)
class Edit:
    """New texts for some cells of one column, columns to append, and columns to rewrite.

    An empty fill makes a cell blank.
    """

    column: int = 0
    fills: Mapping[int, str] = field(default_factory=dict)
    appended: Sequence[Column] = ()
    updated: Mapping[int, Texts] = field(default_factory=dict)


@dataclass(frozen=True)
class SkippedRow:
    """A line of a file that is no row of its table.

    Attributes
    ----------
    source : str
        The file.
    line : int
        Its line, or its row in a workbook, from 1.
    reason : str
    """

    source: str
    line: int
    reason: str


@dataclass(frozen=True, eq=False)
class Sheet:
    """
    Parameters
    ----------
    place_of
        Says where a row is, for messages.
    rewrite
        Gives the original file with an edit applied and all else untouched, or None if it cannot.
    notes
        What the reader had to decide, besides the rows that it skipped.
    target
        The class column, unless the user names another.
    comments, relation
        An ARFF's header comments and name.
    """

    source: str
    format: str
    columns: Sequence[Column]
    weights: Floats
    place_of: Callable[[int], str]
    rewrite: Callable[[Edit], bytes | None] = lambda _: None
    skipped: Sequence[SkippedRow] = ()
    notes: Sequence[Message] = ()
    encoding: str | None = None
    separator: str | None = None
    target: int = -1
    comments: Sequence[str] = ()
    relation: str | None = None

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def is_declared(self) -> bool:
        """Whether a header written for learning states each column's type."""
        return self.format in {"arff", "keel"}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {column.name: index for index, column in enumerate(self.columns)}

    def find(self, name: str) -> int | None:
        """The column with this name, or else the only one with it in another case or spacing."""
        if name in self._positions:
            return self._positions[name]
        key = _name_key(name)
        alike = [index for other, index in self._positions.items() if _name_key(other) == key]
        return alike[0] if len(alike) == 1 else None

    def require(self, name: str, remedy: str = "Check the spelling.") -> int:
        index = self.find(name)
        if index is None:
            listed = some(list(self._positions), 30)
            raise InputError(f"{self.source} has no column '{name}', only {listed}. {remedy}")
        return index

    def unused_name(self, name: str) -> str:
        while self.find(name) is not None:
            name += "_new"
        return name

    def edited_columns(self, edit: Edit) -> list[Column]:
        columns = list(self.columns)
        if edit.fills:
            column = columns[edit.column]
            examples = column.examples(edit.fills.values())
            texts = column.texts.copy()
            for row, value in edit.fills.items():
                texts[row] = column.texts[examples[value]] if value in examples else value or None
            keeps_kind = column.kind == "nominal" or column.admits(edit.fills.values())
            columns[edit.column] = (
                column.with_texts(texts) if keeps_kind else Column.of(column.name, texts)
            )
        for index, texts in edit.updated.items():
            columns[index] = columns[index].with_texts(texts)
        return [*columns, *edit.appended]

    def rows(self, chosen: Sequence[int]) -> "Sheet":
        rows = list(chosen)
        columns = [
            replace(
                column.with_texts([column.texts[row] for row in rows]),
                numbers=None if column.numbers is None else column.numbers[rows],
            )
            for column in self.columns
        ]
        return replace(
            self,
            columns=columns,
            weights=self.weights[rows],
            place_of=lambda row: self.place_of(rows[row]),
            rewrite=lambda _: None,
        )

    def followed_by(self, other: "Sheet", *, optional: int) -> "Sheet":
        """Both files' rows, matched by column name. `other` may lack the `optional` column."""
        remedy = f"It needs the columns of {self.source}."
        matches = [
            other.find(column.name) if index == optional else other.require(column.name, remedy)
            for index, column in enumerate(self.columns)
        ]
        if extra := sorted(set(range(len(other.columns))).difference(matches)):
            raise InputError(
                f"{other.source} has a column '{other.columns[extra[0]].name}' that {self.source} "
                "lacks. Give both files the same columns."
            )
        blank = Column.of("", [None] * len(other))
        return replace(
            self,
            columns=[
                _joined(column, blank if match is None else other.columns[match])
                for column, match in zip(self.columns, matches, strict=True)
            ],
            weights=np.append(self.weights, other.weights),
            place_of=lambda row: (
                self.place_of(row) if row < len(self) else other.place_of(row - len(self))
            ),
            rewrite=lambda _: None,
            skipped=[*self.skipped, *other.skipped],
            notes=[*self.notes, *other.notes],
            encoding=other.encoding if self.encoding == "ascii" else self.encoding,
            comments=list(dict.fromkeys([*self.comments, *other.comments])),
        )


def _joined(top: Column, bottom: Column) -> Column:
    below = bottom.texts
    if top.kind == "nominal" and bottom.kind is None:  # A table's blanks are no values to declare.
        below = [None if (value := (text or "").strip()) in {"", "?"} else value for text in below]
    joined = top.with_texts(top.texts + below)
    if top.kind == "nominal":
        return joined
    if (top.kind, top.date_format) != (bottom.kind, bottom.date_format):
        joined = replace(joined, kind=None, date_format=None)
    if top.numbers is None and bottom.numbers is None:
        return joined
    return replace(joined, numbers=np.append(_quantities(top), _quantities(bottom)))


def _quantities(column: Column) -> Floats:
    if column.numbers is None or column.kind == "nominal":
        return np.full(len(column.texts), np.nan)
    return column.numbers


def _name_key(name: str) -> str:
    return folded(name.replace("_", " ").replace("-", " "))
