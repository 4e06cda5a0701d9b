"""Estimates that hold or are withheld, the figures for each class, and second runs."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PARTLY_LABELLED, records, save_csv, subsets

from weka_ebal import AutoClassifier, DataWarning, ReadOptions, label_file, predict_file
from weka_ebal.data.columns.giveaways import why_one_sided
from weka_ebal.methods.auto.folds import Folds, copies_in
from weka_ebal.table import Attribute, Features, Schema, Table

pytestmark = pytest.mark.filterwarnings("ignore::weka_ebal.DataWarning")


def world(rows=900, shares=(0.5, 0.3, 0.2), gap=1.2):
    """Three overlapping classes, and how plainly each row belongs to its own."""
    random = np.random.RandomState(3)
    codes = random.choice(len(shares), rows, p=shares)
    values = random.normal(size=(rows, 5))
    values[np.arange(rows), codes] += gap
    frame = pd.DataFrame(values.round(3), columns=list("abcde"))
    frame["kind"] = np.array(["oak", "elm", "ash"])[codes]
    return frame, values[np.arange(rows), codes] - values[:, :3].mean(axis=1)


def labelled(frame, rows, **options):
    """The result with only these rows labelled, and its true accuracy."""
    is_given = frame.index.isin(rows)
    frame.assign(kind=frame.kind.where(is_given)).to_csv("in.csv", index=False)
    result = label_file("in.csv", "out.csv", **options)
    return result, (frame.kind == result.labels)[~is_given].mean()


def holds(result, truth):
    return result.accuracy.low <= truth <= result.accuracy.high


def said(result):
    return " ".join(map(str, result.warnings))


def test_a_random_sample_gets_an_estimate_that_holds():
    result, truth = labelled(world()[0], range(100))
    assert holds(result, truth)
    assert result.warnings == []


@pytest.mark.parametrize(("way", "cause"), [("sorted", "differ in 'a'"), ("easy", "easier")])
def test_a_biased_sample_gets_none_until_random_rows_are_labelled(ebal, way, cause):
    frame, ease = world()
    rows = np.argsort(frame.a if way == "sorted" else -ease)[:100]
    result, _ = labelled(frame, rows)
    assert result.accuracy is None
    assert cause in said(result)

    ebal("suggest", "in.csv", "-o", "ask.csv", "--strategy", "random", "--budget", 40)
    asked = pd.read_csv("ask.csv")
    asked.assign(kind=frame.kind[asked.source_row - 1].to_numpy()).to_csv("ask.csv", index=False)
    result, truth = labelled(frame, rows, answers="ask.csv")
    assert result.accuracy.rows == 40
    assert holds(result, truth)


def test_as_many_labels_of_each_class_are_weighted_to_the_real_mix():
    frame, _ = world(1500, (0.85, 0.1, 0.05), gap=2.5)
    result, truth = labelled(frame, frame.groupby("kind").head(45).index)
    assert "mix of classes" in result.trust.evidence.basis
    assert holds(result, truth)


def test_repeated_rows_count_once():
    frame, _ = world()
    frame = pd.concat([frame[:50]] * 3 + [frame[50:]], ignore_index=True)
    result, truth = labelled(frame, range(150))
    assert result.accuracy.rows == 50
    assert holds(result, truth)


@settings(max_examples=30)
@given(st.lists(st.integers(0, 30), min_size=4, max_size=60), st.integers(0, 99))
def test_copies_that_new_rows_lack_share_a_fold(numbers, seed):
    values = np.array([*numbers, *range(100, 120)], dtype=float)[:, np.newaxis]
    schema = Schema((Attribute("x"),), Attribute("class", ("a", "b")))
    table = Table(Features.unweighted(schema, values), values[:, 0].astype(int) % 2)
    given_rows, blanks = subsets(table, len(numbers))
    folds = Folds(
        given_rows, len(numbers), np.random.RandomState(seed), copies_in(given_rows, blanks)
    )
    pairs = set(zip(folds.labelled.values[:, 0], folds.of_row, strict=True))
    assert len(pairs) == len(set(numbers)) == folds.is_first_copy.sum()


@pytest.mark.parametrize("elsewhere", [None, "to do", 0])
def test_a_column_that_only_labelled_rows_fill_is_left_out(elsewhere):
    frame, _ = world(400)
    notes = frame.kind.map(
        dict(
            zip(
                ["oak", "elm", "ash"],
                [1, 2, 3] if elsewhere == 0 else ["x1", "y2", "z3"],
                strict=True,
            )
        )
    )
    noted = frame.copy()
    noted.insert(0, "note", notes.where(frame.index < 60, elsewhere))
    result, _ = labelled(noted, range(60))
    assert "labelled rows" in result.file.ignored_columns["note"]
    assert result.labels == labelled(frame, range(60))[0].labels
    model = AutoClassifier().fit(noted.drop(columns="kind"), frame.kind.where(frame.index < 60))
    assert model.predict(noted.drop(columns="kind")[60:]).tolist() == result.labels[60:]


def test_a_rare_column_that_marks_a_rare_class_is_kept():
    labels = np.array([0] * 40 + [1] * 40 + [-1] * 1000)
    values = np.where((labels == 1) | (np.arange(1080) % 100 == 99), 1, np.nan)
    assert why_one_sided(values, labels) is None


@pytest.mark.parametrize("kind", ["csv", "xlsx", "arff", "parquet"])
def test_a_second_run_learns_from_no_predicted_label(kind):
    first = label_file(PARTLY_LABELLED, f"one.{kind}", details=True)
    second = label_file(f"one.{kind}", f"two.{kind}", min_confidence=0.9)
    assert second.confidence.tolist() == first.confidence.tolist()
    assert second.sources.count("undecided") == sum(first.confidence < 0.9) > 0
    third = label_file(f"two.{kind}", "three.csv")
    assert (third.labels, third.sources, third.accuracy) == (
        first.labels,
        first.sources,
        first.accuracy,
    )
    assert len(records("three.csv")[0]) == 14 + 5
    assert label_file(f"two.{kind}", "x.csv", "supervised").file.blanks == first.file.blanks


def test_a_changed_label_is_given_and_one_that_may_be_is_never_overwritten():
    label_file(PARTLY_LABELLED, "one.csv", details=True)
    rows = records("one.csv")
    rows[1]["class"] = changed = rows[-1]["class"]
    assert rows[1]["label_guess"] not in {changed, ""}
    save_csv([list(rows[0]), *(row.values() for row in rows)], "edited.csv")
    result = label_file("edited.csv", "two.csv")
    assert (result.file.blanks, result.sources[1]) == (147, "given")
    assert records("two.csv")[1]["class"] == changed
    frame = pd.read_csv("edited.csv")
    model = AutoClassifier().fit(frame.drop(columns="class"), frame["class"])
    assert model.transduction_.tolist() == result.labels

    # Version 0.3 wrote only the source and the confidence.
    save_csv([list(rows[0])[:-3], *(list(row.values())[:-3] for row in rows)], "old.csv")
    for source, out in (("old.csv", "a.csv"), ("a.csv", "b.csv")):
        assert label_file(source, out).file.blanks == 148
        assert [row["class"] for row in records(out)] == [row["class"] for row in rows]


def test_details_give_the_runner_up_and_a_similar_given_row():
    label_file(PARTLY_LABELLED, "out.csv", details=True)
    rows = records("out.csv")
    new = [row for row in rows if row["label_source"] == "predicted"]
    similar = [rows[int(row["label_similar_row"]) - 1] for row in new]
    assert {row["label_source"] for row in similar} == {"given"}
    assert np.mean([a["class"] == b["class"] for a, b in zip(new, similar, strict=True)]) > 0.9
    assert all(row["class"] == row["label_guess"] != row["label_runner_up"] != "" for row in new)


def test_a_rare_class_that_is_never_found_is_said_plainly(ebal):
    frame, _ = world(1200, (0.97, 0.03), gap=0)
    labelled(frame, range(200), method="supervised")
    result = ebal("label", "in.csv", "-o", "out.csv", "--summary", "facts.json")
    assert "Never predicted: 'elm'" in result.err
    assert "no better than always answering 'oak'" in result.err
    facts = json.loads(Path("facts.json").read_text())
    assert {one["name"]: one["recall"] for one in facts["classes"]} == {"elm": 0, "oak": 100}
    assert facts["baseline"] == {
        "class": "oak",
        "accuracy": 100 * (frame.kind[:200] == "oak").mean(),
    }
    assert len(facts["warnings"]) == 2


def test_python_users_are_told_why_there_is_no_estimate():
    frame = world()[0].sort_values("d", ignore_index=True)
    with pytest.warns(DataWarning, match="differ in 'd'"):
        model = AutoClassifier().fit(frame.drop(columns="kind"), frame.kind.where(frame.index < 80))
    assert model.accuracy_ is None


def test_predict_says_when_rows_are_unlike_those_of_training():
    frame, _ = world()
    labelled(frame[:500], range(60), model="m.model", method="supervised")

    def notes(rows):
        rows.drop(columns="kind").to_csv("new.csv", index=False)
        result = predict_file("m.model", "new.csv", "out.csv", read_options=ReadOptions())
        return " ".join(map(str, result.file.notes))

    assert notes(frame[500:]) == notes(frame[500:520]) == ""
    assert "in 'c'." in notes(frame[500:].assign(c=frame.c * 100))
    assert "in 'e'." in notes(frame[500:530].assign(e=None))
