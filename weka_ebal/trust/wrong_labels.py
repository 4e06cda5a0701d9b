"""Finds the given labels that are probably wrong."""

import difflib
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weka_ebal.data.matrix import row_keys
from weka_ebal.data.text import folded
from weka_ebal.methods.auto.method import Auto
from weka_ebal.methods.auto.validation import HeldOut
from weka_ebal.methods.transduction import cross_validated
from weka_ebal.progress import Report
from weka_ebal.table import Bools, Floats, Ints, Table

PROBABLY_WRONG = 0.5
PLAINLY_WRONG = 0.8
_SURE_TYPO = 0.99
_RULED_OUT_SHARE = 0.4
_MOST_SLIPS = 0.12
_BEYOND_CHANCE = 1.5  # Standard deviations.


def doubts(held_out: HeldOut) -> Floats:
    """For each row, roughly the probability that its label is a slip.

    The model's probabilities, fitted to the given labels, include the slips.
    """
    to_each_class = _slips_to_each_class(held_out)
    given = held_out.probabilities[np.arange(len(held_out)), held_out.labels]
    as_slip = to_each_class * (1 - given)
    doubt = as_slip / (as_slip + given**2 / (given + to_each_class) + 1e-300)
    # A rare class that the columns do not show would otherwise be taken for slips, all of it.
    unknown = [one for one in np.unique(held_out.labels) if not _is_recognised(held_out, one)]
    return np.asarray(doubt * np.where(np.isin(held_out.labels, unknown), PROBABLY_WRONG, 1))


def _is_recognised(held_out: HeldOut, label: int) -> bool:
    """Whether the model finds a row of this class, or ranks them higher than chance would."""
    is_own = held_out.labels == label
    if held_out.is_right[is_own].any():
        return True
    own, others = held_out.probabilities[is_own, label], held_out.probabilities[~is_own, label]
    ahead = np.searchsorted(np.sort(others), own).mean() / max(1, len(others))
    return bool((ahead - 0.5) * np.sqrt(12 * len(own)) > _BEYOND_CHANCE)


def _slips_to_each_class(held_out: HeldOut) -> float:
    """Even a weak model can rule classes out. A label among those shows how often slips happen."""
    classes = np.union1d(held_out.labels, held_out.answers)
    is_other = classes != held_out.answers[:, np.newaxis]
    chances, others = held_out.probabilities[:, classes][is_other], len(classes) - 1
    if not others:
        return 1e-6
    ruled_out = np.argsort(chances, kind="stable")[: 1 + int(_RULED_OUT_SHARE * len(chances))]
    slips = np.count_nonzero((classes == held_out.labels[:, np.newaxis])[is_other][ruled_out])
    rate = min(_MOST_SLIPS, (slips + 1) / (len(ruled_out) / others + 30))
    # What an unsure model rules out is mostly its own mistake. A sure one errs towards caution.
    sureness = max(0.1, 1 - others * float(np.median(chances)))
    return 2.5 * rate * sureness**4 / others


@dataclass(frozen=True, eq=False)
class Audit:
    """The labelled rows of a table, most doubtful first.

    Parameters
    ----------
    typos
        Each class that looks like a misspelling, with the class that was probably meant.
    conflicts
        Sets of identical rows that have different labels.
    unchecked
        The rows that are alone in their class, so that nothing can confirm them.
    """

    rows: Ints
    suggested: Ints
    doubt: Floats
    typos: dict[int, int]
    conflicts: list[list[int]]
    unchecked: Ints

    @property
    def flagged(self) -> Bools:
        return self.doubt > PROBABLY_WRONG

    @classmethod
    def of(cls, table: Table, seed: int, jobs: int | None, progress: Report) -> Self:
        """Cross-validates twice, the second time without learning from the first's suspects."""
        first = cross_validated(table, _Auditor(seed=seed), jobs, progress)
        held_out = first
        if len(first):
            auditor = _Auditor(seed=seed + 1, suspects=_distrusted(table, first))
            held_out = _averaged(first, cross_validated(table, auditor, jobs, progress))
        doubt, suggested = np.zeros(len(table.labels)), table.labels.copy()
        if len(held_out):
            # A label that is the best guess is not flagged, however weak that guess is.
            doubt[held_out.rows] = doubts(held_out) * np.where(held_out.is_right, PROBABLY_WRONG, 1)
            suggested[held_out.rows] = held_out.answers
        typos = _typos(table, held_out)
        for slip, meant in typos.items():
            doubt[table.labels == slip], suggested[table.labels == slip] = _SURE_TYPO, meant
        rows = table.labelled[np.argsort(-doubt[table.labelled], kind="stable")]
        alone = rows[~np.isin(rows, held_out.rows) & (doubt[rows] == 0)]
        return cls(rows, suggested[rows], doubt[rows], typos, _conflicts(table), alone)


class _Auditor(Auto):
    suspects: tuple[int, ...] = ()

    def distrusted(self) -> Ints:
        return np.array(self.suspects, dtype=np.intp)


def _distrusted(table: Table, held_out: HeldOut) -> tuple[int, ...]:
    """The likeliest slips, but never so many of a class that it could not be learned."""
    doubt, left = doubts(held_out), np.bincount(table.labels[table.labelled]) // 3
    found = []
    for position in np.argsort(-doubt, kind="stable"):
        label = held_out.labels[position]
        if doubt[position] > PROBABLY_WRONG and not held_out.is_right[position] and left[label]:
            left[label] -= 1
            found.append(int(held_out.rows[position]))
    return tuple(found)


def _averaged(first: HeldOut, second: HeldOut) -> HeldOut:
    _, ours, theirs = np.intersect1d(first.rows, second.rows, return_indices=True)
    probabilities = first.probabilities.copy()
    probabilities[ours] = (probabilities[ours] + 2 * second.probabilities[theirs]) / 3
    return replace(first, probabilities=probabilities)


def _typos(table: Table, held_out: HeldOut) -> dict[int, int]:
    """A rare class, named almost as a common one is, that the data does not set apart."""
    names = [folded(name) for name in table.schema.classes]
    counts = np.bincount(table.labels[table.labelled], minlength=len(names))
    typos = {}
    for rare in np.flatnonzero(counts).tolist():
        answers = held_out.answers[held_out.labels == rare]
        if len(answers) and np.mean(answers == rare) > 0.25:
            continue
        # "grade 1" and "grade 2" are no slips of each other.
        digits = re.findall(r"\d+", names[rare])
        common = {
            names[other]: other
            for other in np.flatnonzero(counts >= 3 * counts[rare]).tolist()
            if re.findall(r"\d+", names[other]) == digits and _is_slip(names[rare], names[other])
        }
        for name in difflib.get_close_matches(names[rare], common, 1, 0):
            typos[rare] = common[name]
    return typos


def _is_slip(rare: str, common: str) -> bool:
    """One letter wrong, missing, added or swapped; two in a long name. Not "type a", "type b"."""
    if len(common) < 3 or abs(len(rare) - len(common)) > 2:
        return False
    if any(
        len(word) == 1 for word in set(re.split(r"[\W_]+", rare)) ^ set(re.split(r"[\W_]+", common))
    ):
        return False
    matcher = difflib.SequenceMatcher(None, rare, common)
    unmatched = max(len(rare), len(common)) - sum(b.size for b in matcher.get_matching_blocks())
    is_affixed = rare.endswith(common) or common.endswith(rare)  # As "unpaid" is.
    return unmatched <= (2 if len(common) >= 9 and not is_affixed else 1)


def _conflicts(table: Table) -> list[list[int]]:
    rows = table.labelled
    keys = row_keys(table.features.values[rows])
    order = np.argsort(keys, kind="stable")
    groups = np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1)
    return sorted(one.tolist() for one in groups if len(one) > 1 and np.ptp(table.labels[one]))
