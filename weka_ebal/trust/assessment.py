"""All that can be said about how far a table's new labels can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_ebal.data.text import some
from weka_ebal.errors import Message
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED, Transduction
from weka_ebal.table import Table
from weka_ebal.trust.accuracy import FEWEST_ROWS, Accuracy, Evidence, evidence_of
from weka_ebal.trust.per_class import Confusion
from weka_ebal.trust.wrong_labels import PLAINLY_WRONG, doubts


@dataclass(frozen=True, eq=False)
class Assessment:
    """Only a method that cross-validates gives `evidence`, and all that follows from it.

    Parameters
    ----------
    suspects
        How many given labels look plainly wrong.
    """

    evidence: Evidence | None
    accuracy: Accuracy | None
    confusion: Confusion | None
    suspects: int
    warnings: list[Message]

    @classmethod
    def of(
        cls,
        table: Table,
        found: Transduction,
        least_confidence: float = 0,
        is_random: Mapping[int, bool] | None = None,
    ) -> Self:
        validation, warnings = found.outcome.validation, _never_predicted(table, found)
        if validation is None:
            return cls(None, None, None, 0, warnings)
        evidence = evidence_of(table, validation, found.support[table.unlabelled], is_random or {})
        accuracy = evidence.accuracy(found.confidence[table.unlabelled], least_confidence)
        if evidence.objection:
            warnings.append(evidence.objection)
        elif accuracy is None and (found.iterations == PREDICTED).any():
            fact = "Too few held-out rows were confident enough to estimate the accuracy."
            warnings.append(Message(fact))
        held_out = validation.held_out[validation.is_first_copy]
        if len(held_out) < FEWEST_ROWS:
            return cls(evidence, accuracy, None, 0, warnings)
        # Rows that were picked for being hard would make every class look worse than it is.
        sample = evidence.sample if len(evidence.sample) >= FEWEST_ROWS else held_out
        confusion = Confusion.of(table.schema.classes, sample)
        if not confusion.beats_baseline:
            name, share = confusion.baseline
            fact = (
                f"The model is no better than always answering '{name}', as far as the held-out "
                f"rows show: {confusion.accuracy:.0%} against {share:.0%}."
            )
            warnings.append(Message(fact, "Label more rows, or add a column that tells more."))
        suspects = int((doubts(held_out) > PLAINLY_WRONG).sum())
        return cls(evidence, accuracy, confusion, suspects, warnings)


def _never_predicted(table: Table, found: Transduction) -> list[Message]:
    classes, is_new = table.schema.classes, ~np.isin(found.iterations, [GIVEN, UNDECIDED])
    given, new = (
        np.bincount(found.labels[rows], minlength=len(classes)) for rows in (table.labelled, is_new)
    )
    # Among few new rows, a class may well be absent.
    is_expected = given * is_new.sum() >= 2 * given.sum()
    names = [f"'{classes[n]}'" for n in np.flatnonzero(is_expected & (new == 0) & (given > 0))]
    advice = "Label more rows of such a class."
    return [Message(f"Never predicted: {some(names, 10)}.", advice)] if names else []
