from pathlib import Path

import numpy as np
import pytest
from support import (
    IRIS,
    generated,
    hidden_after,
    history,
    records,
    save_arff,
    save_csv,
    saved,
    subsets,
)

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.data.files import read_table
from weka_ebal.methods.clustering.step import FOREST
from weka_ebal.methods.registry import make_method
from weka_ebal.trust.coverage import diagnose, suggest


def islands(labelled_islands):
    """Three far-apart groups of 100 rows, with ten labels in each of the first few."""
    random, rows = np.random.RandomState(0), [["x", "y", "kind"]]
    for island, centre in enumerate([(0, 0), (10, 0), (5, 10)]):
        for row, (x, y) in enumerate(random.normal(centre, 1, (100, 2)).round(3)):
            rows.append([x, y, f"k{island}" if row < 10 and island < labelled_islands else ""])
    return save_csv(rows, "islands.csv")


@pytest.mark.parametrize(
    ("labelled", "verdict"), [(3, "cover the data"), (2, "miss part"), (1, "miss part")]
)
def test_the_verdict_tells_a_gap_from_chance(ebal, labelled, verdict):
    assert verdict in ebal("diagnose", islands(labelled)).out.splitlines()[-1]
    assert Path("islands-coverage.png").read_bytes().startswith(b"\x89PNG")


def test_chance_is_what_the_formula_gives():
    found = diagnose(hidden_after(generated(1, rows=1000, missing=0.05), 100))
    sizes = found.clustering.sizes
    assert found.chance_share == pytest.approx((sizes * 0.9**sizes).sum() / 1000, abs=0.01)
    assert not found.has_gaps


def test_representatives_are_the_centres_of_unknown_clusters_largest_first():
    table = hidden_after(generated(2, rows=400), 30)
    clustering = diagnose(table).clustering
    rows = 30 + clustering.representatives()
    clusters = clustering.membership[rows]
    assert sorted(clusters) == np.flatnonzero(clustering.is_unknown).tolist()
    assert (np.diff(clustering.sizes[clusters]) <= 0).all()
    for row, cluster in zip(rows, clusters, strict=True):
        members = clustering.points[clustering.membership == cluster]
        distances = np.linalg.norm(members - members.mean(axis=0), axis=1)
        own = np.linalg.norm(clustering.points[row] - members.mean(axis=0))
        assert own == pytest.approx(distances.min(), abs=1e-5)


def test_suggestions_are_the_most_doubtful_rows_of_the_same_clusters():
    table = hidden_after(generated(2, rows=400), 30)
    clustering, rows = diagnose(table).clustering, suggest(table, None)
    membership = clustering.membership[30:]
    assert membership[rows - 30].tolist() == membership[clustering.representatives()].tolist()
    labelled, unlabelled = subsets(table, 30)
    ranked = np.sort(learner(FOREST).train(labelled).probabilities(unlabelled))
    margins = ranked[:, -1] - ranked[:, -2]
    for row in rows - 30:
        assert margins[row] == pytest.approx(margins[membership == membership[row]].min())


@pytest.mark.parametrize("budget", [1, 25, 90, 500])
def test_a_budget_is_met_with_distinct_unlabelled_rows(budget):
    rows = suggest(hidden_after(generated(3, numeric=0), 30), budget)
    assert len(set(rows)) == len(rows) == min(budget, 90)
    assert rows.min() >= 30


@pytest.mark.parametrize("suffix", ["csv", "arff"])
def test_answers_come_back_to_label_and_may_add_a_class(ebal, suffix):
    data = islands(2)
    if suffix == "arff":
        data = save_arff(read_table(data), "islands.arff")
    ebal("suggest", data, "-o", "ask.csv", "--budget", 8)
    asked = records("ask.csv")
    assert len(asked) == 8
    for row in asked[:-1]:
        row["kind"] = f"k{(int(row['source_row']) - 1) // 100}"
    save_csv([list(asked[0]), *(row.values() for row in reversed(asked))], "ask.csv", delimiter=";")
    pool = saved("pool.toml", "members = ['IBk']")
    ebal(
        "label",
        data,
        "--answers",
        "ask.csv",
        "-o",
        "out.csv",
        "--details",
        "--method",
        "ebal-v2",
        "--pool",
        pool,
    )
    labelled = records("out.csv")
    assert np.mean([row["kind"] == "k2" for row in labelled[200:]]) > 0.95
    assert sum(row["label_source"] == "given" for row in labelled) == 27
    assert "would be lost" in ebal("suggest", data, "-o", "ask.csv", status=2).err


def test_answers_about_other_rows_are_refused(ebal):
    answers = save_csv([["source_row", "x", "y", "kind"], [250, 99, 99, "k2"]], "ask.csv")
    result = ebal("label", islands(2), "--answers", answers, "-o", "out.csv", status=2)
    assert "ask.csv, line 2 is not row 250" in result.err


def test_co_labelling_adopts_the_forests_labels_then_the_next_method(workers):
    table = generated(4, rows=200)
    labelled, unlabelled = subsets(table, 25)
    outcome = make_method("co-labelling+ebal-v2").fit(labelled, unlabelled, workers)
    rows, labels = history(outcome)[0]
    assert rows == (25 + diagnose(hidden_after(table, 25)).clustering.representatives()).tolist()
    forest = learner(FOREST).train(labelled)
    assert (
        labels == forest.probabilities(labelled.rows.subset(np.array(rows))).argmax(axis=1).tolist()
    )
    then = make_method("ebal-v2").fit(
        labelled.extended(np.array(rows), np.array(labels)),
        unlabelled[~np.isin(unlabelled.indices, rows)],
        workers,
    )
    assert history(outcome)[1:] == history(then)


def test_experiments_answer_from_the_hidden_labels_and_count_the_questions(ebal):
    ebal(
        "experiment",
        IRIS,
        "--out",
        "out",
        "--methods",
        "active-labelling+supervised",
        "--budget",
        7,
        "--max-folds",
        2,
    )
    (summary,) = records("out/summary.csv")
    assert (summary["asked"], summary["adopted_accuracy"]) == ("7.0", "100.0")


def test_label_sends_active_labelling_to_suggest(ebal):
    result = ebal("label", islands(3), "-o", "out.csv", "--method", "active-labelling", status=2)
    assert (
        "Have suggest write the questions, and give the filled-in file as --answers" in result.err
    )
