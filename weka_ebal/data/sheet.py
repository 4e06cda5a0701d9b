"""A file's rows and columns as its owner wrote them, whatever the format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from weka_ebal.data.numbers import PLAIN_NUMBER
from weka_ebal.data.text import folded
from weka_ebal.errors import InputError
from weka_ebal.table import Floats

Texts = list[str | None]


@dataclass(frozen=True, eq=False)
class Column:
    """
    Parameters
    ----------
    read_texts
        Gives the cells, None for a missing one. Called only if they are needed.
    kind, values, date_format
        What an ARFF header declares. A table declares nothing.
    numbers
        What Weka's parser made of the cells.
    """

    name: str
    read_texts: Callable[[], Texts]
    kind: str | None = None
    values: tuple[str, ...] = ()
    date_format: str | None = None
    numbers: Floats | None = None

    @classmethod
    def of(cls, name: str, texts: Sequence[str | None], kind: str | None = None) -> "Column":
        return cls(name, lambda: list(texts), kind)

    @cached_property
    def texts(self) -> Texts:
        return self.read_texts()

    def with_texts(self, texts: Texts) -> "Column":
        """A declared nominal column gains the values that it lacks."""
        added = (text for text in texts if text is not None and self.kind == "nominal")
        values = tuple(dict.fromkeys([*self.values, *added]))
        return replace(self, read_texts=lambda: texts, values=values, numbers=None)

    def admits(self, texts: Iterable[str]) -> bool:
        """Whether the declaration, as it stands, allows these cells."""
        if self.kind == "numeric":
            return all(map(PLAIN_NUMBER.fullmatch, texts))
        return self.kind in {None, "string"} or set(texts) <= set(self.values)


@dataclass(frozen=True)
class Edit:
    """New texts for some cells of one column, and columns to append."""

    column: int = 0
    fills: Mapping[int, str] = field(default_factory=dict)
    appended: Sequence[Column] = ()


@dataclass(frozen=True, eq=False)
class Sheet:
    """
    Parameters
    ----------
    place_of
        Says where a row is, for messages.
    rewrite
        Gives the original file with an edit applied and all else untouched, or None if it cannot.
    comments, relation
        An ARFF's header comments and name.
    """

    source: str
    format: str
    columns: Sequence[Column]
    weights: Floats
    place_of: Callable[[int], str]
    rewrite: Callable[[Edit], bytes | None]
    comments: Sequence[str] = ()
    relation: str | None = None

    def __len__(self) -> int:
        return len(self.weights)

    def find(self, name: str) -> int | None:
        """The column with this name, or else the only one with it in another case or spacing."""
        names = [column.name for column in self.columns]
        if name in names:
            return names.index(name)
        alike = [index for index, other in enumerate(names) if _name_key(other) == _name_key(name)]
        return alike[0] if len(alike) == 1 else None

    def require(self, name: str, remedy: str = "Check the spelling.") -> int:
        index = self.find(name)
        if index is None:
            listed = ", ".join(column.name for column in self.columns[:30])
            more = ", …" if len(self.columns) > 30 else ""
            raise InputError(f"{self.source} has no column '{name}', only {listed}{more}. {remedy}")
        return index

    def unused_name(self, name: str) -> str:
        while self.find(name) is not None:
            name += "_new"
        return name

    def edited_columns(self, edit: Edit) -> list[Column]:
        columns = list(self.columns)
        if edit.fills:
            column = columns[edit.column]
            texts = [edit.fills.get(row, text) for row, text in enumerate(column.texts)]
            keeps_kind = column.kind == "nominal" or column.admits(edit.fills.values())
            columns[edit.column] = (
                column.with_texts(texts) if keeps_kind else Column.of(column.name, texts)
            )
        return [*columns, *edit.appended]

    def rows(self, chosen: Sequence[int]) -> "Sheet":
        columns = [
            column.with_texts([column.texts[row] for row in chosen]) for column in self.columns
        ]
        return replace(
            self,
            columns=columns,
            weights=self.weights[list(chosen)],
            place_of=lambda row: self.place_of(chosen[row]),
            rewrite=lambda _: None,
        )

    def followed_by(self, other: "Sheet", *, optional: int) -> "Sheet":
        """Both files' rows, matched by column name. `other` may lack the `optional` column."""
        remedy = f"It needs the columns of {self.source}."
        matches = [
            other.find(column.name) if index == optional else other.require(column.name, remedy)
            for index, column in enumerate(self.columns)
        ]
        if extra := [one.name for i, one in enumerate(other.columns) if i not in matches]:
            raise InputError(
                f"{other.source} has a column '{extra[0]}' that {self.source} lacks. "
                "Give both files the same columns."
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
            comments=list(dict.fromkeys([*self.comments, *other.comments])),
        )


def _joined(top: Column, bottom: Column) -> Column:
    joined = top.with_texts(top.texts + bottom.texts)
    is_alike = (top.kind, top.date_format) == (bottom.kind, bottom.date_format)
    if top.kind == "nominal" or top.numbers is None:
        return joined
    if is_alike and bottom.numbers is not None and top.kind != "string":
        return replace(joined, numbers=np.append(top.numbers, bottom.numbers))
    return replace(joined, kind=None, date_format=None)


def _name_key(name: str) -> str:
    return folded(name.replace("_", " ").replace("-", " "))
