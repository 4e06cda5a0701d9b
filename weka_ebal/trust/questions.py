"""Which rows a person should label next."""

import warnings
from dataclasses import dataclass

import numpy as np

from weka_ebal.table import Floats, Ints, Table
from weka_ebal.trust.similarity import Geometry, Points, nearest, relevant_scale

# One question in so many is drawn at random, to measure the accuracy by.
RANDOM_EVERY, RANDOM_EVERY_AT_FIRST = 12, 4
ENOUGH_FAIR_LABELS = 30
CANDIDATES_PER_QUESTION = 3
_MOST_CLUSTERS = 200
_MOST_POINTS = 5000
_USUAL_DISTANCES = 0.9  # The quantile of the labelled rows' distances to each other.
_NOTABLE_EXCESS = 0.2


@dataclass(frozen=True)
class Question:
    row: int
    is_random: bool


def random_every(fair_labels: int) -> int:
    """`fair_labels` are those that were not picked for being doubtful."""
    return RANDOM_EVERY if fair_labels >= ENOUGH_FAIR_LABELS else RANDOM_EVERY_AT_FIRST


def drawn_rows(table: Table, seed: int) -> list[int]:
    """U in a random order."""
    return list(np.random.default_rng(seed % 2**32).permutation(table.unlabelled).tolist())


def mixed(
    ranked: list[int], drawn: list[int], count: int, every: int, asked: int = 0
) -> list[Question]:
    """The ranked rows, with one of the drawn in every so many places and once they run out.

    `asked` questions came before these.
    """
    places = [(asked + place + 1) % every == 0 for place in range(count)]
    taken = set(drawn[: sum(places)])
    best, others = (row for row in ranked if row not in taken), iter(drawn)
    questions: dict[int, Question] = {}
    for is_random in places:
        row = None if is_random else next((one for one in best if one not in questions), None)
        if row is not None:
            questions[row] = Question(row, False)
        elif (row := next((one for one in others if one not in questions), None)) is not None:
            questions[row] = Question(row, True)
    return list(questions.values())


def ranked_rows(table: Table, support: Floats | None, count: int, seed: int) -> Ints:
    """Rows of U, best first. `support` is the model's for every row, if there is a model.

    Rows in parts of the data that no label is near come first, since the model cannot know what it
    lacks there. Then come those about which it is least sure, no two of them alike.
    """
    blanks, geometry = table.unlabelled, Geometry.of(table.features)
    random = np.random.RandomState(seed % 2**32)
    sample = random.permutation(blanks)[:_MOST_POINTS]
    points, known = geometry.points(sample), geometry.points(table.labelled[:_MOST_POINTS])
    if support is None:
        return sample[_varied(points, known, count, random)]
    far = _far_from_labels(points, known)
    explored = sample[
        far[_varied(points[far], known, round(count * len(far) / len(sample)), random)]
    ]

    runner_up, best = np.sort(np.partition(support[blanks], -2, axis=1)[:, -2:], axis=1).T
    by_doubt = blanks[np.argsort(best - runner_up, kind="stable")]
    wanted = min(count - len(explored), _MOST_CLUSTERS)
    candidates = by_doubt[: CANDIDATES_PER_QUESTION * wanted]
    scale = relevant_scale(geometry, support.argmax(axis=1))
    groups = _clusters(geometry.points(candidates) * scale, wanted, random)[1]
    spread = candidates[np.sort(np.unique(groups, return_index=True)[1])]
    return np.array(
        [*dict.fromkeys([*explored, *spread, *by_doubt[:count]])][:count], dtype=np.intp
    )


def _far_from_labels(points: Points, known: Points) -> Ints:
    """The rows that are farther from L than its own are from each other, if many more are."""
    own = nearest(known, known, np.arange(len(known)))[1]
    usual = np.quantile(own[own > 0], _USUAL_DISTANCES) if own.any() else np.inf
    far = np.flatnonzero(nearest(points, known)[1] > usual)
    return far if len(far) > (1 - _USUAL_DISTANCES + _NOTABLE_EXCESS) * len(points) else far[:0]


def _varied(points: Points, known: Points, count: int, random: np.random.RandomState) -> Ints:
    """The middle rows of small clusters, each time that farthest from all that is taken."""
    if not count or not len(points):
        return np.arange(0)
    centres, groups = _clusters(points, min(2 * count, 2 * _MOST_CLUSTERS), random)
    used, sizes = np.unique(groups, return_counts=True)
    middles = nearest(centres[used], points)[0]
    own, order = points[middles], list[int]()
    gaps = nearest(own, known)[1] if len(known) else np.full(len(own), np.inf)
    for _ in range(min(count, len(own))):
        # A lone outlier is seldom a class, so a cluster's size counts a little.
        order.append(int(np.argmax(np.minimum(gaps, 1e9) * sizes**0.25)))
        gaps = np.minimum(gaps, ((own - own[order[-1]]) ** 2).sum(axis=1))
    return np.array([*dict.fromkeys(middles[order])], dtype=np.intp)


def _clusters(points: Points, count: int, random: np.random.RandomState) -> tuple[Points, Ints]:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    if count < 1 or not len(points):
        return points[:0], np.arange(0)
    # Threads would add up the centres in an order that varies from run to run.
    with threadpool_limits(1, "openmp"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # About repeated rows.
        found = KMeans(min(count, len(points)), max_iter=20, random_state=random).fit(points)
    return found.cluster_centers_, found.labels_
