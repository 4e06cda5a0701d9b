"""Tells a marker for "unlabelled", such as -1 or NA, from a class of that name.

Unlabelled rows lie among the labelled ones, and a class does not. So the test is how many of
the labelled rows' nearest neighbours are marked, against how many would be by chance.
"""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from weka_ebal.data.columns import blanks
from weka_ebal.data.columns.spellings import look_alike_key
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.table import LATENT, UNLABELLED, Features, Floats, Ints

_WORDS = blanks.NOT_AVAILABLE | {"-", "unlabelled", "unlabeled"}
_ROWS_OF_EACH_SIDE = 800
_MOST_CELLS = 4_000_000
_NEIGHBOURS = 10
_SHUFFLES = 100
_BEYOND_CHANCE = 3.5  # Standard deviations.
# Few classes are this common, and few labelled samples are this large.
_USUAL_UNLABELLED_SHARE = 2 / 3


class Verdict(Enum):
    BLANK = auto()
    CLASS = auto()
    UNCLEAR = auto()


def is_marker(name: str) -> bool:
    return look_alike_key(name) in _WORDS | {"-1"}


def suspects(classes: Sequence[str], *, is_libsvm: bool = False) -> list[str]:
    """The classes that are named like a marker. Neither half of -1/1 or of +/- is."""
    keys = [look_alike_key(name) for name in classes]
    markers = _WORDS - {"-"} if "+" in keys else set(_WORDS)
    if is_libsvm and set(keys) == {"-1", "0", "1"}:
        markers |= {"0"}  # As in SVMlight's transductive files.
    elif len(keys) > 2:
        markers |= {"-1"}
    return [name for name, key in zip(classes, keys, strict=True) if key in markers]


def judged(features: Features, labels: Ints, suspect: int) -> Verdict:
    """Whether the rows of the class `suspect` are unlabelled ones."""
    marked = np.flatnonzero(labels == suspect)
    others = np.flatnonzero((labels != suspect) & (labels != UNLABELLED))
    if not len(marked) or not len(others):
        return Verdict.UNCLEAR if len(marked) else Verdict.CLASS
    random = np.random.RandomState(0)
    most = min(_ROWS_OF_EACH_SIDE, max(50, _MOST_CELLS // (features.schema.widths.sum() or 1)))
    sides = [random.permutation(side)[:most] for side in (marked, others)]
    rows = random.permutation(np.concatenate(sides))
    groups, values = labels[rows], features.values[rows]
    inputs = NumericCoder(features.schema, values)(values)
    if features.documents and any((documents := features.documents[rows]).texts):
        from weka_ebal.data.text_features.space import TextSpace

        inputs = np.hstack([inputs, TextSpace.fitted(documents).views(documents)[LATENT]])
    if not inputs.size:
        return Verdict.UNCLEAR
    points, has_signal = _weighted(inputs, groups)
    nearest = _nearest(points, int(np.clip(len(others) // 4, 1, _NEIGHBOURS)))

    def marked_neighbours(groups: Ints) -> float:
        """Each class counts the same, however many of its rows were labelled."""
        is_marked, sizes = groups == suspect, np.bincount(groups)
        shares = is_marked[nearest[~is_marked]].mean(axis=1)
        return float(np.average(shares, weights=1 / sizes[groups[~is_marked]]))

    found = marked_neighbours(groups)
    by_chance = np.array([marked_neighbours(random.permutation(groups)) for _ in range(_SHUFFLES)])
    is_apart = found < by_chance.mean() - _BEYOND_CHANCE * by_chance.std()
    mixing = found / (len(sides[0]) / (len(rows) - 1))
    if len(marked) >= _USUAL_UNLABELLED_SHARE * (len(marked) + len(others)):
        # People label the first or the easy rows, which sets those somewhat apart too.
        is_class, is_blank = is_apart and mixing < 0.25, mixing >= 0.7
    else:
        is_class, is_blank = is_apart and mixing < 0.8, has_signal and not is_apart and mixing > 0.6
    return Verdict.CLASS if is_class else Verdict.BLANK if is_blank else Verdict.UNCLEAR


def _weighted(inputs: Floats, groups: Ints) -> tuple[Floats, bool]:
    """Inputs scaled by how well they tell the groups apart, and whether any does."""
    spread = inputs.std(axis=0)
    scaled = (inputs - inputs.mean(axis=0)) / np.where(spread > 0, spread, 1)
    members = groups == np.unique(groups)[:, np.newaxis]
    explained = ((members @ scaled) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    # A bound on the largest of these chi-squared values by chance.
    freedom, tail = len(members) - 1, np.log(100 * inputs.shape[1])
    is_telling = explained > freedom + 2 * np.sqrt(freedom * tail) + 2 * tail
    if not is_telling.any():
        return scaled, False
    faint = 0.3 / np.sqrt(inputs.shape[1])
    return scaled * np.where(is_telling, explained / explained.max(), faint), True


def _nearest(points: Floats, count: int) -> Ints:
    squares = np.einsum("ij,ij->i", points, points)
    distances = (squares - 2 * points @ points.T).round(9)
    np.fill_diagonal(distances, np.inf)
    return np.argpartition(distances, count - 1, axis=1)[:, :count]
