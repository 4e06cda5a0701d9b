"""Columns that are learned from as text, and how they differ from categories and identifiers."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from weka_ebal.data.columns.base import ColumnEncoder
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.identifiers import is_named_as_identifier, is_too_varied
from weka_ebal.data.columns.words import UNSPACED, words_of
from weka_ebal.data.sheet import Column
from weka_ebal.table import Attribute, Floats

_MOST_PLAIN_CATEGORIES = 30
_SAMPLE = 1000
_PIECE = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_HEXADECIMAL = re.compile(r"[0-9a-f]{2,}")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Text(ColumnEncoder):
    """It gives no feature of its own: a row's texts are joined, and get theirs together."""

    kind: ClassVar[str] = "text"

    @classmethod
    def accepts(cls, column: Column, cells: Cells) -> bool:
        if column.kind not in {None, "string", "nominal"}:
            return False
        filled = list(filter(None, cells.texts(column)))
        distinct = sorted(set(filled))
        is_varied = is_too_varied(len(distinct), len(filled))
        if not is_varied and (len(distinct) <= _MOST_PLAIN_CATEGORIES or column.kind == "nominal"):
            return False
        sample = [text[:300] for text in distinct[:: 1 + len(distinct) // _SAMPLE]]
        if is_named_as_identifier(column) and np.mean([" " in text for text in sample]) < 0.5:
            return False
        wordings = list(map(_plain_words, sample))
        if _are_codes(wordings):
            return False
        return is_varied or _share_words(wordings)

    @classmethod
    def fitted(cls, column: Column, cells: Cells, *, is_stated: bool) -> Self:
        return cls(column.name)

    def encode(self, column: Column, cells: Cells) -> Floats:
        return np.empty((len(cells.sheet), 0))

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return ()


def _plain_words(text: str) -> tuple[str, ...]:
    """Those that could be in a dictionary: not the P of P-17, nor a piece of a hash."""
    pieces = _PIECE.findall(" ".join(words_of(text)))
    if len(pieces) > 1 and all(map(_HEXADECIMAL.fullmatch, pieces)):
        return ()
    words = (piece.rstrip("0123456789") for piece in pieces)
    return tuple(
        word for word in words if _IS_UNSPACED.match(word) or (len(word) > 1 and word.isalpha())
    )


def _are_codes(wordings: list[tuple[str, ...]]) -> bool:
    """Codes have no words, or the same ones in every row, as in "Invoice 17" and "Invoice 18"."""
    counts = Counter(wordings)
    letters = np.median([sum(map(len, words)) for words in wordings])
    is_short = letters < 3 and not _IS_UNSPACED.search("".join(wordings[len(wordings) // 2]))
    is_bare = len(counts) <= 2 and max(map(len, counts)) <= 1
    return bool(is_short or is_bare or max(counts.values()) > 0.9 * len(wordings))


def _share_words(wordings: list[tuple[str, ...]]) -> bool:
    """As job titles do, and countries do not."""
    values_with = Counter(word for words in wordings for word in set(words))
    sharing = sum(any(values_with[word] > 1 for word in words) for words in wordings)
    return sharing > len(wordings) / 2
