"""Texts as weighted counts of words, pairs of words and runs of letters."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise, repeat
from typing import Any, Self

import numpy as np
from scipy import sparse

from weka_ebal.data.columns.words import words_of

MOST_TERMS = 20_000  # Of words and pairs, and as many runs of letters.
MOST_WORDS = 1000  # Of one text; the rest is not read.
_RUN_LENGTHS = (2, 3, 4)
_LONGEST_WORD = 40
_FEW_TEXTS = 500

Sparse = Any


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`rarity` is the inverse document frequency of each of `words` and then of `runs`."""

    words: list[str]
    runs: list[str]
    rarity: Any

    @classmethod
    def fitted(cls, texts: Sequence[str]) -> Self:
        rows = list(map(_words, texts))
        words = _commonest(
            Counter(chain.from_iterable(set(_with_pairs(row)) for row in rows)), len(rows)
        )
        distinct = list(dict.fromkeys(chain.from_iterable(rows)))
        runs = list(dict.fromkeys(chain.from_iterable(map(_runs, distinct))))
        found = _run_counts(rows, _positions(runs))
        spread = np.bincount(found.indices, minlength=len(runs)).tolist()
        runs_kept = _commonest(dict(zip(runs, spread, strict=True)), len(rows))
        rows_with = np.array([*words.values(), *runs_kept.values()])
        rarity = 1 + np.log((1 + len(rows)) / (1 + rows_with))
        return cls(list(words), list(runs_kept), rarity)

    def __len__(self) -> int:
        return len(self.rarity)

    def __call__(self, texts: Sequence[str]) -> Sparse:
        """Rows of length 1, in which words and runs count the same."""
        rows, (words, runs) = list(map(_words, texts)), self._positions
        parts = [_counts(map(_with_pairs, rows), words), _run_counts(rows, runs)]
        for part, rarity in zip(parts, np.split(self.rarity, [len(words)]), strict=True):
            part.data = (1 + np.log(part.data)) * rarity[part.indices]
        return _unit(sparse.hstack(list(map(_unit, parts)), "csr")).astype(np.float32)

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, int]]:
        return _positions(self.words), _positions(self.runs)


def _words(text: str) -> list[str]:
    return words_of(text[: 20 * MOST_WORDS])[:MOST_WORDS]


def _with_pairs(words: list[str]) -> list[str]:
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def _runs(word: str) -> list[str]:
    padded = f" {word[:_LONGEST_WORD]} "
    return [padded[n : n + size] for size in _RUN_LENGTHS for n in range(len(padded) - size + 1)]


def _commonest(rows_with: dict[str, int], texts: int) -> dict[str, int]:
    """A term in one row alone links it to no other, but few texts have little else."""
    terms = [term for term, rows in rows_with.items() if rows > 1 or texts < _FEW_TEXTS] or list(
        rows_with
    )
    terms.sort(key=lambda term: (-rows_with[term], term))
    return {term: rows_with[term] for term in terms[:MOST_TERMS]}


def _positions(terms: Iterable[str]) -> dict[str, int]:
    return {term: position for position, term in enumerate(terms)}


def _counts(rows: Iterable[list[str]], positions: dict[str, int]) -> Sparse:
    found = [[n for n in map(positions.get, row, repeat(-1)) if n >= 0] for row in rows]
    ends = list(accumulate(map(len, found), initial=0))
    columns = np.fromiter(chain.from_iterable(found), np.int32, ends[-1])
    counts = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(found), len(positions)))
    counts.sum_duplicates()
    return counts


def _run_counts(rows: list[list[str]], runs: dict[str, int]) -> Sparse:
    """Each distinct word is cut into runs once."""
    words = _positions(dict.fromkeys(chain.from_iterable(rows)))
    return (_counts(rows, words) @ _counts(map(_runs, words), runs)).sorted_indices()


def _unit(rows: Sparse) -> Sparse:
    lengths = np.sqrt(rows.power(2) @ np.ones(rows.shape[1]))
    rows.data = rows.data / np.repeat(lengths, np.diff(rows.indptr))
    return rows
