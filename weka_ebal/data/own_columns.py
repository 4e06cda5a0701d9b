"""The columns that this package adds to a file, and what they say when the file comes back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from weka_ebal.data.columns.spellings import look_alike_key
from weka_ebal.data.sheet import Column, Sheet, Texts

SOURCE, CONFIDENCE = "label_source", "label_confidence"
GUESS, RUNNER_UP, SIMILAR_ROW = "label_guess", "label_runner_up", "label_similar_row"
DETAILS = (SOURCE, CONFIDENCE, GUESS, RUNNER_UP, SIMILAR_ROW)
ROW, PICKED = "source_row", "picked"
GIVEN, SUGGESTED, DOUBT, FLAGGED = "given", "suggested", "doubt", "flagged"
QUESTION_GUESS, QUESTION_RUNNER_UP = "model_guess", "model_runner_up"
STATE, CHECKSUM = "review_state", "source_checksum"
IN_QUESTIONS = (
    *(ROW, PICKED, QUESTION_GUESS, QUESTION_RUNNER_UP),
    *(GIVEN, SUGGESTED, DOUBT, FLAGGED, STATE, CHECKSUM),
)
_BY_A_MODEL = re.compile(r"predicted|iteration_\d+")
_SOURCES = re.compile(rf"given|undecided|{_BY_A_MODEL.pattern}")


def own_columns(sheet: Sheet) -> set[Column]:
    found = {column for details in _detail_sets(sheet) for column in details.values()}
    if (confidence := sheet.find(CONFIDENCE)) is not None and sheet.find(GUESS) is not None:
        found |= set(_named(sheet, DETAILS).values()) | {sheet.columns[confidence]}
    asked = _named(sheet, IN_QUESTIONS)
    if {ROW, PICKED} <= asked.keys() or {ROW, GIVEN, SUGGESTED, DOUBT} <= asked.keys():
        found |= set(asked.values())
    return found


def detail_columns_in(sheet: Sheet) -> dict[str, Column]:
    """Those that an earlier run added, by name."""
    return next(iter(_detail_sets(sheet)), {})


@dataclass(frozen=True)
class EarlierRun:
    """What the details of an earlier run say about the labels in a column.

    Parameters
    ----------
    predicted
        The rows that still have the model's label.
    unverified
        Those of them whose details do not say which that was, so that it may be a correction.
    corrected
        The rows in which a person has replaced the model's label, or filled in for it.
    """

    predicted: list[int] = field(default_factory=list)
    unverified: list[int] = field(default_factory=list)
    corrected: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, sheet: Sheet, labels: Texts) -> Self:
        predicted, unverified, corrected = set[int](), set[int](), set[int]()
        for details in _detail_sets(sheet):
            sources = [(text or "").strip().lower() for text in details[SOURCE].texts]
            guesses = details[GUESS].texts if GUESS in details else [None] * len(sheet)
            modelled = [row for row, text in enumerate(sources) if _BY_A_MODEL.fullmatch(text)]
            filled = [row for row in modelled if labels[row]]
            unknown = {row for row in filled if (guesses[row] or "").strip() in {"", "?"}}
            same = {row for row in filled if _is_same(labels[row], guesses[row])}
            if modelled and not same and 2 * len(unknown) < len(modelled) and len(filled) > 20:
                continue  # They are about another column.
            predicted |= same | unknown
            unverified |= unknown
            undecided = (row for row, text in enumerate(sources) if text == "undecided")
            corrected |= {*filled, *(row for row in undecided if labels[row])}
        return cls(sorted(predicted), sorted(unverified), sorted(corrected - predicted))


def _is_same(label: str | None, guess: str | None) -> bool:
    first, second = (label or "").strip(), (guess or "").strip()
    return first == second or (len(first) > 2 and look_alike_key(first) == look_alike_key(second))


def _detail_sets(sheet: Sheet) -> list[dict[str, Column]]:
    """A name that was taken has got the ending _new, once or more."""
    sets, ending = [], ""
    while SOURCE in (details := _named(sheet, DETAILS, ending)):
        texts = {text.strip().lower() for text in set(details[SOURCE].texts) if text} - {"", "?"}
        known = set(filter(_SOURCES.fullmatch, texts))
        if known and (known == texts or CONFIDENCE in details):
            sets.append(details)
        ending += "_new"
    return sets


def _named(sheet: Sheet, names: Sequence[str], ending: str = "") -> dict[str, Column]:
    found = {name: sheet.find(name + ending) for name in names}
    return {name: sheet.columns[index] for name, index in found.items() if index is not None}
