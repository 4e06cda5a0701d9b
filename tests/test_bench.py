"""What researchers rely on: exact tests, shares, reuse, their own estimators, and KEEL's splits."""

import sqlite3
from contextlib import closing
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_iris
from support import IRIS, WINE, python, records, saved

from weka_ebal import (
    EbALClassifier,
    SelfTrainingClassifier,
    WekaClassifier,
    make_method,
    run_experiment,
)
from weka_ebal.bridge.learners.adapters import names_columns
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.fingerprint import checksum
from weka_ebal.methods.pool import load_pool
from weka_ebal.report.exact_tests import friedman_p, mid_ranks, wilcoxon_p
from weka_ebal.report.significance import significance

pytestmark = pytest.mark.filterwarnings("ignore::weka_ebal.DataWarning")
X, Y = load_iris(return_X_y=True)


def test_four_wins_and_ten_ties_show_no_difference():
    found = significance(np.array([[81.0, 80.0]] * 4 + [[80.0, 80.0]] * 10))
    assert found.p_value == 0.125
    assert found.statement.startswith("No difference")


@settings(max_examples=60)
@given(st.lists(st.integers(-3, 3), min_size=1, max_size=9))
def test_wilcoxons_p_is_that_of_every_choice_of_signs(differences):
    signed = np.array([one for one in differences if one], dtype=float)
    ranks = stats.rankdata(np.abs(signed))
    sums = np.abs([ranks @ signs for signs in product((-1, 1), repeat=len(signed))])
    expected = np.mean(sums >= abs(ranks @ np.sign(signed)))
    assert wilcoxon_p(np.array(differences, dtype=float)) == pytest.approx(expected)


@settings(max_examples=20)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=2, max_size=5))
def test_friedmans_p_is_that_of_every_order(scores):
    ranks = stats.rankdata(scores, axis=1)
    assert np.array_equal(mid_ranks(np.array(scores)), ranks)
    squares = [(np.sum(rows, axis=0) ** 2).sum() for rows in product(*map(permutations, ranks))]
    assert friedman_p(ranks) == pytest.approx(np.mean(squares >= (ranks.sum(axis=0) ** 2).sum()))


@pytest.mark.parametrize(("methods", "q"), [(3, 2.343), (4, 2.569), (10, 3.164)])
def test_the_critical_difference_is_demsars(methods, q):
    found = significance(np.random.RandomState(0).rand(14, methods))
    expected = q * np.sqrt(methods * (methods + 1) / (6 * 14))
    assert found.critical_difference == pytest.approx(expected, rel=1e-3)
    gaps = np.abs(found.ranks[:, np.newaxis] - found.ranks)
    assert np.array_equal(found.pairwise < 0.05, gaps > found.critical_difference)


def test_shares_are_compared_apart_and_drawn_as_curves(ebal):
    methods = ("--methods", "supervised,self-training", "--max-folds", 2, "--export-splits")
    ebal("experiment", IRIS, WINE, "--out", "out", "--labelled", "0.1,0.3", *methods)
    for share in (10, 30):
        ranks = records(f"out/tables/accuracy_labelled_{share}.csv")[-1]
        assert float(ranks["supervised"]) + float(ranks["self-training"]) == 3
    summary = pd.read_csv("out/summary.csv")
    mean = summary[summary.method == "supervised[labelled=0.3]"].accuracy.mean()
    curves = pd.read_csv("out/tables/learning_curves.csv").set_index(["method", "labelled_percent"])
    assert curves.accuracy["supervised", 30] == pytest.approx(mean)
    assert "Learning curves" in Path("out/report.html").read_text("utf-8")

    splits = pd.read_csv("out/splits/iris.csv").query("labelled_share == 0.3 and fold == 1")
    rows = {role: part.source_row.to_numpy() - 1 for role, part in splits.groupby("role")}
    model = WekaClassifier().fit(X[rows["labelled"]], Y[rows["labelled"]])
    folds = pd.read_csv("out/folds.csv").set_index(["dataset", "method", "fold"])
    fold = folds.loc["iris", "supervised[labelled=0.3]", 1]
    for role, measure in (("test", "accuracy"), ("unlabelled", "transductive_accuracy")):
        assert 100 * model.score(X[rows[role]], Y[rows[role]]) == pytest.approx(fold[measure])


def test_a_fold_from_before_the_transductive_accuracy_gets_it_when_it_is_run_again(ebal):
    command = ("experiment", IRIS, "--out", "out", "--methods", "self-training", "--max-folds", 1)
    ebal(*command)
    (fold,) = records("out/folds.csv")
    assert fold["transductive_accuracy"] == fold["adopted_accuracy"]
    with closing(sqlite3.connect("out/results.sqlite")) as store, store:
        store.execute("UPDATE folds SET record = json_remove(record, '$.transductive_accuracy')")
    for more, expected in (((), ""), (("--rerun-old",), fold["transductive_accuracy"])):
        ebal(*command, *more)
        assert records("out/summary.csv")[0]["transductive_accuracy"] == expected


PEER = """
import sys
sys.path.insert(0, ".")
sys.dont_write_bytecode = True
import helpers
from sklearn.semi_supervised import LabelSpreading
from weka_ebal import run_experiment
def prepared(X):
    return helpers.scaled(X) * {factor}
class Mine(LabelSpreading):
    def fit(self, X, y):
        return super().fit(prepared(X), y)
print(run_experiment({iris!r}, Mine(), out="out", max_folds=1).folds.seconds[0])
"""


def test_a_fold_is_reused_only_while_all_of_the_users_code_is_the_same():
    def seconds(factor, shift):
        saved("helpers.py", f"SHIFT = {shift}\ndef scaled(X):\n    return X + SHIFT\n")
        return python(PEER.format(factor=factor, iris=str(IRIS))).out

    times = [seconds(1, 0), seconds(1, 0), seconds(2, 0), seconds(1, 1)]
    assert times[0] == times[1]
    assert len(set(times)) == 3
    assert checksum(stats.norm) is None


def test_a_subclass_is_fitted_by_its_own_fit():
    class Contrary(EbALClassifier):
        def fit(self, X, y):
            return super().fit(X, np.where(y < 0, y, (y + 1) % 3))

    assert run_experiment(IRIS, Contrary(), max_folds=1, labelled=0.3).summary.accuracy[0] < 20


def test_peers_that_cannot_be_cloned_run_and_one_that_fails_fails_alone():
    from sslearn.wrapper import DemocraticCoLearning

    class Broken:
        def get_params(self, deep=True):
            raise KeyError("broken")

        fit = get_params

    methods = {"democratic": DemocraticCoLearning(), "broken": Broken(), "control": "supervised"}
    summary = run_experiment(IRIS, methods, max_folds=1, labelled=0.3).summary
    assert summary.folds_failed.tolist() == [0, 1, 0]


def test_tiny_values_score_in_an_experiment_as_they_do_in_fit():
    def accuracy(scale):
        result = run_experiment((X * scale, Y), SelfTrainingClassifier(), max_folds=3, labelled=0.3)
        return result.summary.accuracy[0]

    assert accuracy(1e-8) == accuracy(1) > 85


@pytest.mark.parametrize("order", [["id", "clue", "noise", "y"], ["y", "id", "clue", "noise"]])
@pytest.mark.parametrize("method", ["supervised", "auto"])
def test_a_filter_counts_the_columns_of_the_file(order, method):
    random = np.random.RandomState(0)
    frame = pd.DataFrame({"id": [f"r{n}" for n in range(200)], "y": ["a", "b"] * 100})
    frame = frame.assign(clue=np.arange(200) % 2 + 0.5, noise=random.rand(200))
    frame[order].to_csv("in.csv", index=False)

    def accuracy(removed):
        remove = f"weka.filters.unsupervised.attribute.Remove -R {order.index(removed) + 1}"
        command = f'FilteredClassifier -F "{remove}" -W weka.classifiers.trees.J48'
        pool = saved("pool.toml", f"main = '{command}'\nmembers = ['{command}']")
        options = {"pool": pool, "target": "y", "max_folds": 2, "labelled": 0.3}
        return run_experiment("in.csv", method, **options).summary.accuracy[0]

    assert accuracy("id") == accuracy("noise") == 100
    assert accuracy("clue") < 75


def test_no_bundled_pool_names_columns_and_no_file_shadows_one():
    saved("paper", "members = ['ZeroR']")
    assert len(make_method("ebal-v2").pool.members) == 20
    assert len(load_pool("./paper").members) == 1
    for pool in map(load_pool, ("paper", "auto")):
        assert not any(
            names_columns(learner(one).command)
            for one in (*pool.members, *pool.learners_of_adopted)
        )


def test_keels_partitions_are_a_dataset_with_its_own_splits(ebal):
    names = ["a", "b", "c"]
    attributes = "".join(f"@attribute x{n} real [0.0, 9.0]\n" for n in range(4))
    Path("keel").mkdir()

    def write(name, rows, hidden=()):
        declared = ", ".join(names + ["unlabeled"] * name.endswith("tra"))
        lines = (
            ", ".join([*map(str, X[n]), "unlabeled" if n in hidden else names[Y[n]]]) for n in rows
        )
        head = f"@relation iris\n{attributes}@attribute class {{{declared}}}\n@data\n"
        saved(f"keel/iris-ssl20-2-{name}.dat", head + "\n".join(lines))

    expected = []
    for fold in (0, 1):
        training, test = np.arange(fold, 150, 2), np.arange(1 - fold, 150, 2)
        labelled, hidden = training[::5], np.setdiff1d(training, training[::5])
        write(f"{fold + 1}tra", training, hidden)
        write(f"{fold + 1}trs", training[::-1])
        write(f"{fold + 1}tst", test)
        model = WekaClassifier().fit(X[labelled], Y[labelled])
        expected += [100 * model.score(X[rows], Y[rows]) for rows in (test, hidden)]
    command = ("--out", "out", "--methods", "supervised")
    for source in ("keel", "keel/iris-ssl20-2-2tst.dat"):
        ebal("experiment", source, *command)
        folds = pd.read_csv("out/folds.csv")
        assert folds.dataset.tolist() == ["iris-ssl20"] * 2
        assert folds[["accuracy", "transductive_accuracy"]].to_numpy().ravel() == pytest.approx(
            expected
        )
    assert "their own splits" in ebal("experiment", "keel", *command, "--folds", 5, status=2).err
    Path("keel/iris-ssl20-2-1trs.dat").unlink()
    assert "1trs.dat is missing" in ebal("experiment", "keel", *command, status=2).err
