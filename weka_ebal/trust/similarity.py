"""Rows as points, in which near means alike."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from weka_ebal.table import Features, Floats, Ints

Points = Any  # An array of float32.

_COMMONEST_VALUES = 30
_RANKED_ROWS = 5000
_DISTANCES_AT_ONCE = 20_000_000
_TEXT_LENGTH = 1.5  # Beside other columns, a text counts as much as this many of them, squared.


@dataclass(frozen=True, eq=False)
class Geometry:
    """A number becomes its rank from 0 to 1, so that outliers and units do not matter."""

    features: Features
    landmarks: list[Floats]  # For each column, sorted numbers or the commonest categories.

    @classmethod
    def of(cls, features: Features) -> Self:
        sample, landmarks = features.values[:: 1 + len(features) // _RANKED_ROWS], []
        for attribute, column in zip(features.schema.features, sample.T, strict=True):
            known = column[: 0 if attribute.is_text else None]
            known = np.sort(known[~np.isnan(known)])
            if attribute.values is not None:
                values, counts = np.unique(known, return_counts=True)
                known = values[np.argsort(-counts, kind="stable")[:_COMMONEST_VALUES]]
            landmarks.append(known)
        return cls(features, landmarks)

    @property
    def columns(self) -> Ints:
        """The column that each coordinate is from."""
        pairs = zip(self.features.schema.is_numeric, self.landmarks, strict=True)
        widths = [1 if is_numeric else len(marks) for is_numeric, marks in pairs]
        return np.repeat(np.arange(len(widths)), widths)

    def points(self, rows: Ints) -> Points:
        values, blocks = self.features.values[rows].T, []
        for one, column, marks in zip(
            self.features.schema.features, values, self.landmarks, strict=True
        ):
            if one.is_text:
                block = _TEXT_LENGTH * column
            elif one.values is None:
                ranks = np.searchsorted(marks, column) + np.searchsorted(marks, column, "right")
                block = np.where(np.isnan(column), 0.5, ranks / max(1, 2 * len(marks)))
            else:
                block = 0.5 * (column[:, np.newaxis] == marks)
            blocks.append(block.astype(np.float32))
        return np.column_stack(blocks)


def nearest(points: Points, among: Points, own: Ints | None = None) -> tuple[Ints, Floats]:
    """For each point, the nearest of `among` but the one at `own`, and the squared distance."""
    found, distances = np.zeros(len(points), dtype=np.intp), np.zeros(len(points))
    squares, step = (among * among).sum(axis=1), max(1, _DISTANCES_AT_ONCE // len(among))
    for start in range(0, len(points), step):
        part = slice(start, start + step)
        gaps = points[part] @ (-2 * among.T)
        gaps += squares
        if own is not None:
            gaps[np.arange(len(gaps)), own[part]] = np.inf
        found[part] = gaps.argmin(axis=1)
        distances[part] = ((points[part] - among[found[part]]) ** 2).sum(axis=1)
    return found, distances


def relevance(points: Points, labels: Ints) -> Floats:
    """For each coordinate, the share of its variance that lies between the classes."""
    classes, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    centred = points - points.mean(axis=0)
    sums = np.zeros((len(classes), points.shape[1]))
    np.add.at(sums, codes, centred)
    between = (sums**2 / counts[:, np.newaxis]).sum(axis=0)
    return np.asarray(between / np.maximum((centred**2).sum(axis=0), 1e-9))


def relevant_scale(geometry: Geometry, labels: Ints) -> Points:
    """A factor for each coordinate, by how far it goes with the labels of all the rows."""
    sample = np.arange(len(labels))[:: 1 + len(labels) // _RANKED_ROWS]
    scale = np.sqrt(relevance(geometry.points(sample), labels[sample]) + 0.01)
    # A text's features keep their proportions, and count as much as the best other column.
    is_text = geometry.features.schema.is_text[geometry.columns]
    return np.where(is_text, scale.max(), scale).astype(np.float32)


def most_similar(features: Features, labels: Ints, rows: Ints, among: Ints) -> Ints:
    """For each of `rows`, one of `among`."""
    geometry = Geometry.of(features)
    scale = relevant_scale(geometry, labels)
    return among[nearest(geometry.points(rows) * scale, geometry.points(among) * scale)[0]]
