"""The questions that `suggest` asks."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PARTLY_LABELLED, records

from weka_ebal import ReadOptions, label_file, suggest_file
from weka_ebal.trust.questions import mixed

pytestmark = pytest.mark.filterwarnings("ignore::weka_ebal.DataWarning")


def test_the_questions_lie_on_the_models_boundary_and_the_estimate_stays_honest():
    values = np.random.RandomState(0).uniform(-1, 1, (1000, 2)).round(3)
    truth = np.where(values.sum(axis=1) > 0, "up", "down")
    frame = pd.DataFrame(values, columns=["x", "y"]).assign(side=truth)
    frame.assign(side=frame.side[:40]).to_csv("in.csv", index=False)
    result = suggest_file("in.csv", "ask.csv", 36)
    rows, is_random = np.array(result.source_rows) - 1, np.array(result.is_random)
    assert is_random.sum() == 3
    assert np.abs(values[rows[~is_random]].sum(axis=1)).mean() < 0.2  # Of all rows, 0.67.
    assert np.ptp(values[rows[~is_random], 0]) > 1.5
    asked = pd.read_csv("ask.csv")
    assert (asked.picked == "random").tolist() == result.is_random
    asked.assign(side=truth[rows]).to_csv("ask.csv", index=False)
    labelled = label_file("in.csv", "out.csv", answers="ask.csv")
    assert labelled.accuracy.rows == 43
    assert labelled.accuracy.low <= np.mean(labelled.labels == truth) <= labelled.accuracy.high


def test_a_guess_is_no_answer(ebal):
    ebal("suggest", PARTLY_LABELLED, "-o", "ask.csv")
    asked = records("ask.csv")
    assert len(asked) == 25
    assert all(row["model_guess"].startswith("maybe ") and not row["class"] for row in asked)
    assert label_file(PARTLY_LABELLED, "out.csv", answers="ask.csv").file.blanks == 148


@pytest.mark.parametrize("has_column", [True, False])
def test_without_labels_rare_classes_are_found_sooner_than_by_chance(has_column):
    random = np.random.RandomState(0)
    kinds = random.permutation(np.repeat(np.arange(6), [900, 900, 20, 20, 20, 20]))
    values = random.normal(size=(len(kinds), 8)) + 4 * random.normal(size=(6, 8))[kinds]
    frame = pd.DataFrame(values.round(2), columns=list("abcdefgh"))
    (frame.assign(kind=None) if has_column else frame).to_csv("in.csv", index=False)
    result = suggest_file("in.csv", "ask.csv", 20, read_options=ReadOptions(target="kind"))
    assert len(set(kinds[np.array(result.source_rows) - 1])) == 6  # By chance, under 1 in 500.


@given(st.permutations(range(30)), st.integers(0, 30), st.integers(1, 40), st.integers(2, 12))
def test_random_questions_are_the_first_of_the_draw(drawn, ranked, count, every):
    questions = mixed(list(range(ranked)), drawn, count, every)
    assert len({one.row for one in questions}) == len(questions) == min(count, 30)
    at_random = [one.row for one in questions if one.is_random]
    assert at_random[: min(count, 30) // every] == drawn[: min(count, 30) // every]
