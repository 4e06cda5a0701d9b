import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.semi_supervised import LabelSpreading
from sklearn.semi_supervised import SelfTrainingClassifier as TheirSelfTraining
from support import IRIS, generated, save_arff, saved

from weka_ebal import EbALClassifier, run_experiment


def test_python_gives_the_commands_results_from_any_kind_of_data(ebal):
    ebal("experiment", IRIS, "--out", "out", "--methods", "ebal-v2", "--max-folds", 3)
    expected = pd.read_csv("out/folds.csv")
    iris = load_iris(as_frame=True)
    for data in (IRIS, iris.frame, (iris.data.to_numpy(), iris.target), {"named": iris.frame}):
        result = run_experiment(data, ["ebal-v2", EbALClassifier()], max_folds=3)
        assert list(result.folds) == list(expected)
        assert result.folds["accuracy"].tolist() == pytest.approx(expected["accuracy"].tolist() * 2)
        assert result.summary["method"].tolist() == ["ebal-v2", "ebal-v2_2"]


def test_other_libraries_compete_on_the_same_splits():
    from sslearn.wrapper import TriTraining

    data = save_arff(generated(1, rows=200, missing=0.1), "mixed.arff")
    methods = {
        "ours": "self-training",
        "theirs": TheirSelfTraining(RandomForestClassifier(10)),
        "spreading": LabelSpreading(kernel="knn"),
        "tri": TriTraining(),
    }
    first, again = (run_experiment(data, methods, max_folds=3, labelled=0.3) for _ in range(2))
    assert first.folds["error"].isna().all()
    assert (first.summary["accuracy"] > 55).all()
    assert first.folds["accuracy"].equals(again.folds["accuracy"])
    assert first.summary.set_index("method").loc["theirs", "adopted_accuracy"] > 60


def test_a_peer_sees_the_rows_that_our_methods_see_and_no_hidden_label():
    seen = []

    class Spy(TheirSelfTraining):
        def fit(self, X, y):
            seen.append(y)
            return super().fit(X, y)

    run_experiment(IRIS, Spy(GaussianNB()), max_folds=1)
    assert np.unique(seen[0], return_counts=True)[1].tolist() == [121, 5, 5, 4]


def test_a_changed_peer_is_not_served_stale_results():
    def seconds(neighbours):
        peer = {"peer": LabelSpreading(kernel="knn", n_neighbors=neighbours)}
        return run_experiment(IRIS, peer, max_folds=1, out="out").folds["seconds"][0]

    assert seconds(7) == seconds(7) != seconds(9)


def test_a_supervised_estimator_is_not_mistaken_for_a_peer(caplog):
    result = run_experiment(IRIS, GaussianNB(), max_folds=1)
    assert result.summary["accuracy"].isna().all()
    assert "took -1 for a class" in caplog.text


def test_one_experiment_compares_pools_agreements_and_shares():
    small = saved("small.toml", "members = ['J48', 'IBk', 'NaiveBayes']")
    result = run_experiment(
        IRIS,
        ["ebal-v2", "supervised"],
        pool=["paper", small],
        agreement=[0.3, 1],
        labelled=[0.1, 0.5],
        max_folds=1,
    )
    adopted = result.summary.set_index("method")["adopted_share"]
    assert len(adopted) == 2 * (2 * 2 + 1)
    assert adopted["ebal-v2[pool=small][agreement=0.3][labelled=0.1]"] == 100
    assert adopted["ebal-v2[pool=paper][agreement=1][labelled=0.1]"] < 100
    assert adopted["supervised[labelled=0.5]"] == 0


def test_unusable_arguments_are_named():
    with pytest.raises(ValueError, match="neither the name of a method"):
        run_experiment(IRIS, [3])
    with pytest.raises(ValueError, match="Give files, a DataFrame"):
        run_experiment(np.eye(3))
