"""Finding the mistakes in given labels, and taking the corrections back."""

import numpy as np
import pandas as pd
import pytest
from support import TICKETS, WINE, records, save_csv

from weka_ebal import audit_file, audit_labels, label_file
from weka_ebal.trust.wrong_labels import _is_slip

pytestmark = pytest.mark.filterwarnings("ignore::weka_ebal.DataWarning")
WRONG = [4, 40, 100, 140, 170]


@pytest.fixture
def wine():
    label_file(WINE, "wine.csv", "supervised")
    return pd.read_csv("wine.csv")


def test_flipped_labels_come_first_and_corrections_win(ebal, wine):
    truth, names = wine["class"].copy(), sorted(set(wine["class"]))
    wine.loc[WRONG, "class"] = [names[names.index(truth[row]) - 1] for row in WRONG]
    wine.to_csv("in.csv", index=False)
    assert "weka-ebal audit lists them" in ebal("label", "in.csv", "-o", "out.csv").err
    ebal("audit", "in.csv", "-o", "audit.csv")
    found = pd.read_csv("audit.csv")
    assert list(found)[:5] == ["source_row", "given", "suggested", "doubt", "flagged"]
    assert found.doubt.is_monotonic_decreasing
    assert found.doubt.between(0, 1).all()
    assert sorted(found.source_row[:5] - 1) == WRONG
    assert 4 <= found.flagged.sum() <= 7
    in_python = audit_labels(wine.drop(columns="class"), wine["class"])
    assert (in_python.index + 1).tolist() == found.source_row.tolist()

    found.assign(**{"class": found.suggested[:5]}).to_csv("audit.csv", index=False)
    result = ebal("label", "in.csv", "--answers", "audit.csv", "-o", "out.csv")
    assert "the answers correct: 5" in result.err
    assert [row["class"] for row in records("out.csv")] == truth.tolist()
    assert "would be lost" in ebal("audit", "in.csv", "-o", "audit.csv", status=2).err


def test_clean_labels_are_left_alone(ebal):
    assert sum(audit_file(WINE, "audit.xlsx").flagged) <= 2


def test_typos_conflicts_and_lone_classes_are_reported_in_text():
    rows = [[row["message"], row["topic"]] for row in records(TICKETS)]
    misspelt = next(n for n, row in enumerate(rows) if row[1] == "delivery")
    rows[misspelt][1] = "delivrey"
    rows += [[rows[-1][0], "login" if rows[-1][1] != "login" else "billing"], ["=1+1", "praise"]]
    result = audit_file(save_csv([["message", "topic"], *rows], "in.csv"), "audit.csv")
    assert result.typos == {"delivrey": "delivery"}
    assert (result.source_rows[0], result.suggested[0]) == (misspelt + 1, "delivery")
    assert (result.conflicts, result.unchecked) == ([[120, 121]], [122])


@pytest.mark.parametrize(
    ("rare", "common", "is_slip"),
    [
        ("postive", "positive", True),
        ("spma", "spam", True),
        ("type b", "type a", False),
        ("unapproved", "approved", False),
        ("irrelevant", "relevant", False),
        ("female", "male", False),
    ],
)
def test_what_a_typo_is(rare, common, is_slip):
    assert _is_slip(rare, common) == is_slip


def test_two_labelled_rows_are_too_few_to_doubt():
    found = audit_labels(np.arange(12.0)[:, np.newaxis], ["a", "b", *[None] * 10])
    assert found.doubt.tolist() == [0, 0]


def test_slips_are_flagged_among_classes_that_overlap_their_neighbours():
    random = np.random.RandomState(0)
    truth = np.arange(600) % 12
    X = truth[:, np.newaxis] + random.normal(scale=1.3, size=(600, 2))
    is_flipped = random.rand(600) < 0.1
    found = audit_labels(X, (truth + is_flipped * random.randint(1, 12, 600)) % 12)
    flagged = found.index[found.flagged]
    assert is_flipped[flagged].sum() > 0.3 * is_flipped.sum()
    assert is_flipped[flagged].mean() > 0.8
    assert audit_labels(X, truth).flagged.mean() < 0.01


def test_a_rare_class_that_the_columns_do_not_show_is_not_taken_for_slips():
    random = np.random.RandomState(0)
    y = np.where(np.arange(400) % 30, "ok", "fraud")
    assert not audit_labels(random.normal(size=(400, 5)), y).flagged.any()
