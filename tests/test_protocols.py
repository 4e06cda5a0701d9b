import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score
from support import IRIS, generated, hidden_after, records, save_arff

from weka_ebal.experiment.metrics import calibration_error, confidence_bins, scores
from weka_ebal.experiment.splits import Published, Splitter, Stated


@settings(max_examples=40)
@given(
    st.integers(0, 99),
    st.integers(40, 300),
    st.integers(2, 10),
    st.sampled_from([0.01, 0.1, 0.5, 1]),
)
def test_stated_folds_partition_and_stratify(seed, rows, folds, share):
    table = hidden_after(generated(seed, rows=rows + 7, classes=5), rows)
    splits = [Splitter(table).split(Stated(seed, folds, share), 0, fold) for fold in range(folds)]
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(rows))
    per_class = np.array([np.bincount(table.labels[split.test], minlength=5) for split in splits])
    assert np.ptp(per_class, axis=0).max() <= 1
    for split in splits:
        assert sorted([*split.labelled, *split.unlabelled, *split.test]) == list(range(rows + 7))
        kept = np.bincount(table.labels[split.labelled], minlength=5)
        training = np.bincount(table.labels[:rows], minlength=5) - np.bincount(
            table.labels[split.test], minlength=5
        )
        assert (np.abs(kept - share * training) <= 1).all()
        assert ((kept > 0) == (training > 0)).all()


def test_repeats_and_seeds_give_other_folds():
    splitter = Splitter(generated(1))
    tests = [
        splitter.split(Stated(seed), repeat, 0).test for seed, repeat in ((1, 0), (1, 1), (2, 0))
    ]
    assert len({frozenset(test) for test in tests}) == 3


def test_the_published_folds_repeat_one_row_and_lose_the_last():
    splitter = Splitter(generated(1, rows=103))
    folds = [splitter.split(Published(19, shuffles=0), 0, fold).test.tolist() for fold in range(10)]
    assert [fold[10:] for fold in folds[:4]] == [[99], [100], [101], []]
    assert folds[9] == list(range(90, 100))


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 3)), min_size=1))
def test_scores_agree_with_scikit_learn(rows):
    truth, predicted, weights = np.array(rows).T
    found = scores(truth, predicted, weights.astype(float), classes=5)
    options = {"average": "macro", "zero_division": 0, "sample_weight": weights}
    precision, recall = (
        score(truth, predicted, labels=range(5), **options)
        for score in (precision_score, recall_score)
    )
    assert found == pytest.approx(
        {
            "accuracy": 100 * accuracy_score(truth, predicted, sample_weight=weights),
            "f_measure": 2 * precision * recall / (precision + recall) if precision else 0,
            "macro_f1": f1_score(truth, predicted, **options),
        }
    )


def test_calibration_error_pools_the_folds():
    sure = confidence_bins(np.array([1.0, 0.9]), np.array([True, False]))
    unsure = confidence_bins(np.array([0.5, 0.5]), np.array([True, True]))
    assert calibration_error([sure, unsure]) == pytest.approx((0.9 + 1.0) / 4)


def test_the_default_is_ten_repeats_of_ten_folds(ebal):
    result = ebal("experiment", IRIS, "--out", "out", "--methods", "supervised,self-training")
    folds = records("out/folds.csv")
    assert list(folds[0])[:6] == ["dataset", "method", "repeat", "fold", "accuracy", "f_measure"]
    assert len({(row["method"], row["repeat"], row["fold"]) for row in folds}) == len(folds) == 200
    control, trained = records("out/summary.csv")
    assert float(control["accuracy"]) == pytest.approx(
        np.mean([float(r["accuracy"]) for r in folds[:100]])
    )
    assert (control["adopted_share"], trained["adopted_share"]) == ("0.0", "100.0")
    assert 70 < float(trained["adopted_accuracy"]) < 100
    assert "left" in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--protocol", "published"], "needs 100"),
        (["--protocol", "published", "--folds", "5"], "--protocol stated"),
        (["--folds", "100"], "too few for 100 folds"),
        (["--labelled", "10"], "Write 10% as 0.1"),
        (["--methods", "ebal-v3"], "Did you mean"),
        (["--methods", "ebal-v1+ebal-v2"], "A plus joins"),
        (["--repeats", "1000000"], "Lower --repeats"),
    ],
)
def test_an_impossible_experiment_is_refused(ebal, options, cause):
    data = save_arff(generated(1, rows=99), "small.arff")
    assert cause in ebal("experiment", data, "--out", "out", *options, status=2).err
