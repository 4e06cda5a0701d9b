"""How many of the new labels are right: an estimate that holds, or the reason for none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from weka_ebal.errors import Message, Setting
from weka_ebal.methods.auto.validation import HeldOut, Validation
from weka_ebal.table import Floats, Table
from weka_ebal.trust.shift import Comparison, Difference, Sign

FEWEST_ROWS = 10
FEWEST_WEIGHTED_ROWS = 20  # In effect, since unequal weights waste some.
MOST_UNCOVERED = 0.03  # Of U, in a stratum that has no labelled row.
_BALANCED_LEVEL = 0.05
_Z_95 = 1.96


@dataclass(frozen=True)
class Accuracy:
    """An estimate with its 95% interval, from so many labelled rows."""

    estimate: float
    low: float
    high: float
    rows: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """The held-out rows that stand for the new ones.

    Parameters
    ----------
    weights
        Those at which they do, if they needed any.
    basis
        Which rows they are, in words that follow "from 40 held-out rows".
    objection
        Why they cannot stand for the new rows, if so.
    """

    sample: HeldOut
    lone_share: float = 0
    weights: Floats | None = None
    basis: str = ""
    objection: Message | None = None

    def accuracy(self, new_confidence: Floats, least_confidence: float = 0) -> Accuracy | None:
        """Of the new labels with at least that confidence; None if too few rows can tell."""
        like_them = self.sample.confidence >= least_confidence
        sample, new = self.sample[like_them], new_confidence[new_confidence >= least_confidence]
        weights = np.ones(len(sample)) if self.weights is None else self.weights[like_them]
        if self.objection or _effective_rows(weights) < FEWEST_ROWS or not len(new):
            return None
        share = float(np.average(sample.is_right, weights=weights))
        # Confidence shows whether the new rows are harder or easier than the labelled ones.
        shifted = np.clip(sample.is_right.mean() + new.mean() - sample.confidence.mean(), 0, 1)
        # It is also an estimate itself, and steadier than a count of few rows.
        by_confidence = float(shifted + new.mean()) / 2
        # Both the held-out rows and the new ones are samples.
        rows = 1 / (1 / _effective_rows(weights) + 1 / len(new))
        low = _wilson(min(share, by_confidence) * (1 - self.lone_share), rows, -_Z_95)
        high = _wilson(max(share, by_confidence), rows, _Z_95)
        return Accuracy(by_confidence if self.weights is None else share, low, high, len(sample))


def evidence_of(
    table: Table, validation: Validation, support: Floats, is_random: Mapping[int, bool]
) -> Evidence:
    """
    Parameters
    ----------
    support
        The model's probabilities for each row of U.
    is_random
        The labelled rows that are known to have been picked at random, or known not to.
    """
    held_out = validation.held_out[validation.is_first_copy]
    picks = [is_random.get(row) for row in held_out.rows.tolist()]
    fair = held_out[np.array([pick is not False for pick in picks], dtype=bool)]
    drawn = held_out[np.array([pick is True for pick in picks], dtype=bool)]
    if len(fair) < FEWEST_ROWS:
        fact = "Too few labelled rows could be held out to estimate the accuracy of the new labels."
        return Evidence(fair, objection=_with_remedy(fact) if len(support) else None)
    if len(support) < FEWEST_ROWS:
        return Evidence(fair, validation.lone_share)
    comparison = Comparison(table, fair, support.max(axis=1))
    # With random rows to fall back on, a false alarm costs little.
    has_fallback = len(drawn) >= FEWEST_WEIGHTED_ROWS
    difference = comparison.difference(level=0.1) if has_fallback else comparison.difference()
    if not difference.signs:
        return Evidence(fair, validation.lone_share)
    if len(drawn) >= FEWEST_ROWS:
        return Evidence(drawn, weights=np.ones(len(drawn)), basis=" that were picked at random")
    # Whoever picks easy rows picks those that the model gets right, which no weight undoes.
    if Sign.EASIER not in difference.signs:
        for basis, weights in _corrections(table, fair, support[comparison.new], difference):
            is_enough = _effective_rows(weights) >= FEWEST_WEIGHTED_ROWS
            if is_enough and not comparison.difference(weights, _BALANCED_LEVEL).signs:
                return Evidence(fair, validation.lone_share, weights, basis)
    fact = (
        f"The labelled rows are not like the others: {_in_words(table, difference)}. So there is "
        "no estimate of accuracy, and the confidences may be too high."
    )
    return Evidence(fair, objection=_with_remedy(fact))


def _corrections(
    table: Table, sample: HeldOut, support: Floats, difference: Difference
) -> Iterator[tuple[str, Floats]]:
    """Weights that give the sample the new rows' mix of classes, or of one column's values."""
    given = np.bincount(table.labels[table.labelled], minlength=support.shape[1]) + 1e-9
    mix = given = given / given.sum()
    for _ in range(30):  # Saerens, Latinne and Decaestecker's EM, 2002.
        adjusted = support * (mix / given)
        mix = (adjusted / adjusted.sum(axis=1, keepdims=True)).mean(axis=0)
    counts = np.bincount(sample.labels, minlength=len(mix))
    if mix[counts == 0].sum() <= MOST_UNCOVERED:
        yield (
            ", weighted to the other rows' mix of classes",
            mix[sample.labels] / counts[sample.labels],
        )

    own, new = np.split(difference.input, [len(sample)])
    edges = np.unique(np.quantile(new, [0.2, 0.4, 0.6, 0.8], method="lower"))
    strata = np.searchsorted(edges, own)
    counts = np.bincount(strata, minlength=len(edges) + 1)
    mix = np.bincount(np.searchsorted(edges, new), minlength=len(counts)) / len(new)
    if mix[counts == 0].sum() <= MOST_UNCOVERED:
        basis = f", weighted to be like the other rows in {_name(table, difference.column)}"
        yield basis, mix[strata] / counts[strata]


def _in_words(table: Table, difference: Difference) -> str:
    name = _name(table, difference.column)
    words = {
        Sign.EASIER: "they are easier to classify",
        Sign.COLUMN: f"they differ in {name}",
        Sign.COLUMNS: f"they differ in many columns, most in {name}",
        Sign.FARTHER: "many of the others are far from all of them",
    }
    repeats = {Sign.COLUMNS} if Sign.COLUMN in difference.signs else set()
    return ", and ".join(words[sign] for sign in difference.signs if sign not in repeats)


def _name(table: Table, column: int) -> str:
    attribute = table.schema.features[column]
    return "their text" if attribute.is_text else f"'{attribute.name}'"


def _with_remedy(fact: str) -> Message:
    advice = "To get one, label the rows from suggest with {}, and give them as {}."
    return Message(fact, advice, Setting("strategy", "random"), Setting("answers"))


def _effective_rows(weights: Floats) -> float:
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0


def _wilson(share: float, rows: float, z: float) -> float:
    spread = np.sqrt(share * (1 - share) / rows + (z / rows) ** 2 / 4)
    return float(np.clip((share + z**2 / (2 * rows) + z * spread) / (1 + z**2 / rows), 0, 1))
