import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_circles
from support import (
    PARTLY_LABELLED,
    WINE,
    generated,
    hidden_after,
    records,
    save_arff,
    saved,
    subsets,
    without_similar_rows,
)

from weka_ebal import AutoClassifier
from weka_ebal.bridge.learners.adapters import with_bags_of_at_most, with_relative_gamma
from weka_ebal.bridge.learners.learner import Learner, learner
from weka_ebal.bridge.learners.restoring import model_of
from weka_ebal.bridge.learners.stacking import Stack
from weka_ebal.bridge.runtime.jvm import java_class
from weka_ebal.methods.auto.features import narrow_columns
from weka_ebal.methods.auto.folds import NEVER, Folds
from weka_ebal.methods.auto.validation import HeldOut
from weka_ebal.methods.auto.weights import Blend, Opinions
from weka_ebal.methods.pool import Pool
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.transduction import transduce
from weka_ebal.table import Attribute, Features, Schema, Table
from weka_ebal.trust.accuracy import Evidence
from weka_ebal.trust.assessment import Assessment

seeds = st.integers(0, 10_000)
RBF = 'SMO -N {} -K "weka.classifiers.functions.supportVector.RBFKernel -G 1"'


def numeric_table(values, labels):
    columns = tuple(Attribute(f"x{i}") for i in range(values.shape[1]))
    classes = tuple(f"k{i}" for i in range(labels.max() + 1))
    return Table(Features.unweighted(Schema(columns, Attribute("class", classes)), values), labels)


def accuracy(table, labelled, method):
    result = transduce(hidden_after(table, labelled), method)
    return np.mean(result.labels[labelled:] == table.labels[labelled:]), result


def forest():
    return make_method("supervised", "auto")


@pytest.mark.every_java
@settings(max_examples=15)
@given(seeds, st.integers(2, 5), st.integers(1, 3))
def test_wekas_stacking_computes_the_blend(seed, classes, size):
    labelled, blank = subsets(generated(seed, classes=classes, missing=0.1), 40)
    members = [learner(name).train(labelled) for name in ("J48", "NaiveBayes", "Logistic")[:size]]
    random = np.random.RandomState(seed)
    shares = random.dirichlet(np.full(classes, 0.3)) + 1e-8
    blend = Blend(random.exponential(size=size) ** 2, shares)
    stack = Stack(members, blend.weights, blend.bias, labelled.schema)
    expected = blend(np.array([member.probabilities(blank) for member in members]))
    assert stack.probabilities(blank) == pytest.approx(expected, abs=1e-7)
    by_weka = [stack.classifier.distributionForInstance(row) for row in blank.instances()]
    assert stack.probabilities(blank) == pytest.approx(np.array(by_weka), abs=1e-9)
    restored = model_of(stack.classifier, labelled.schema, {})
    assert np.array_equal(restored.probabilities(blank), stack.probabilities(blank))


@given(seeds, st.integers(2, 3000), st.integers(2, 6))
def test_every_trial_knows_every_class_and_hides_its_fold(seed, rows, classes):
    labelled = subsets(generated(seed, rows=rows + classes, classes=classes), rows)[0]
    holdout = Folds(labelled, rows, np.random.RandomState(seed))
    assert sorted(holdout.labelled.indices) == list(range(rows))
    assert set(holdout.labelled.labels[:classes]) == set(labelled.labels)
    for trial in holdout.trials:
        training, held_out = holdout.training(trial), holdout.held_out(trial)
        assert set(training.labels) == set(labelled.labels)
        assert sorted([*training.indices, *held_out.indices]) == list(range(rows))
        assert (held_out.labels == -1).all()
    assert len(training) == rows
    assert (holdout.of_row != NEVER).sum() >= min(2000, rows - classes)


def test_weight_goes_to_the_learner_that_is_right_and_undoes_its_overconfidence():
    random = np.random.RandomState(0)
    truth, noise = random.randint(2, size=(2, 3000))
    mostly_right = np.where(random.rand(3000) < 0.8, truth, 1 - truth)
    opinions = Opinions(np.eye(2)[[noise, mostly_right]], np.array([3, 1]), np.zeros(2, int))
    blend = Blend.fitted(opinions, truth, np.ones(3000), np.array([0.5, 0.5]))
    assert blend.weights[0] < 0.1 * blend.weights[1]
    assert blend(opinions.answers).max(axis=1).mean() == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize(("rows", "share"), [(15, 0.95), (40, 0.7), (400, 0.85)])
def test_the_interval_holds_the_truth_at_least_95_times_in_100(rows, share):
    random, held, widths = np.random.RandomState(0), [], []
    for _ in range(1000):
        is_wrong = (random.rand(rows) >= share).astype(int)
        answers = np.tile([share, *[(1 - share) / 9] * 9], (rows, 1))
        claim = Evidence(HeldOut(np.arange(rows), is_wrong, answers, answers[:, 0])).accuracy(
            np.full(200, share)
        )
        held.append(claim.low <= random.binomial(200, share) / 200 <= claim.high)
        widths.append(claim.high - claim.low)
    assert np.mean(held) >= 0.95
    assert np.mean(widths) < 5.5 * np.sqrt(share * (1 - share) * (1 / rows + 1 / 200)) + 1 / rows


def test_random_labels_get_low_confidence_and_no_leak_flatters_the_estimate():
    estimates, confidences = [], []
    for random in map(np.random.RandomState, range(4)):
        table = numeric_table(random.normal(size=(500, 4)), random.randint(2, size=500))
        result = accuracy(table, 150, make_method("auto"))[1]
        confidences.append(result.confidence[150:].mean())
        estimates.append(Assessment.of(hidden_after(table, 150), result).accuracy.estimate)
    assert np.mean(estimates) == pytest.approx(0.5, abs=0.05)
    assert np.mean(confidences) < 0.6


def test_unlabelled_rows_carry_a_few_labels_round_two_circles():
    auto = make_method("auto")
    methods = (auto, make_method("auto", replace(auto.pool, students=())), forest())
    tables = [
        numeric_table(*make_circles(600, noise=0.06, factor=0.5, random_state=seed))
        for seed in range(3)
    ]
    taught, untaught, trees = (
        np.mean([accuracy(table, 14, method)[0] for table in tables]) for method in methods
    )
    assert taught > untaught + 0.02 > trees + 0.05


def test_as_many_labels_for_a_rare_class_do_not_make_it_common():
    random = np.random.RandomState(0)
    labels = np.r_[[0, 1] * 8, random.rand(500) < 0.1].astype(np.intp)
    table = numeric_table(random.normal(size=(516, 4)) + 2 * labels[:, None], labels)
    real, result = accuracy(table, 16, make_method("auto"))
    assert real > 0.95
    assert np.mean(result.outcome.history[0].labels) < 0.15


def test_columns_that_vary_together_are_found_among_noise():
    random = np.random.RandomState(0)
    hidden = random.choice([-1, 1], (400, 2))
    values = random.normal(size=(400, 60))
    values[:, :4] = hidden[:, [0, 0, 1, 1]] + 0.4 * values[:, :4]
    table = numeric_table(values, (hidden.prod(axis=1) > 0).astype(np.intp))
    assert narrow_columns(subsets(table, 400)[0]).tolist() == [0, 1, 2, 3]
    assert (
        accuracy(table, 40, make_method("auto"))[0] > 0.9 > 0.7 > accuracy(table, 40, forest())[0]
    )


@settings(max_examples=6)
@given(seeds, st.integers(3, 40), st.sampled_from([0, 0.3]))
def test_any_small_table_gets_the_same_labels_on_any_number_of_cores(seed, labelled, missing):
    table = hidden_after(generated(seed, rows=70, missing=missing, outliers=0.02), labelled)
    one, two = (transduce(table, make_method("auto"), jobs) for jobs in (1, 2))
    assert np.array_equal(one.support, two.support)
    assert one.support.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(one.labels[:labelled], table.labels[:labelled])
    assert not one.outcome.abstentions


def test_the_spelling_of_categories_changes_nothing(ebal):
    text = save_arff(hidden_after(generated(0), 30), "lower.arff").read_text()
    saved("upper.arff", text.upper())
    for name in ("lower", "upper"):
        ebal("label", f"{name}.arff", "-o", f"{name}.csv", "--details")
    assert Path("upper.csv").read_text().lower() == Path("lower.csv").read_text()


def test_one_label_for_each_class_is_enough_but_gives_no_estimate():
    labels = np.arange(90) % 3
    values = np.eye(3)[labels] * 8 + np.random.RandomState(0).normal(size=(90, 3))
    real, result = accuracy(numeric_table(values, labels), 3, make_method("auto"))
    assert real == 1
    assert Evidence(result.outcome.validation.held_out).accuracy(result.confidence[3:]) is None


def test_a_declared_class_without_a_label_is_never_given():
    table = generated(1, classes=4)
    labels = np.where(table.labels == 1, -1, hidden_after(table, 60).labels)
    result = transduce(Table(table.features, labels), make_method("auto"))
    assert result.support[:, 1].max() < 1e-4


@pytest.mark.parametrize("scaling", [0, 1, 2])
def test_gamma_is_divided_by_the_variance_that_smo_sees(scaling):
    columns = (Attribute("x"), Attribute("constant"), Attribute("c", tuple("abc")))
    values = np.column_stack([[-10.0, 10] * 4, np.ones(8), [0] * 6 + [1, 2]])
    # x has variance 0.25, 1 or 100; the three inputs of c have 26/64 in all, or 1 each.
    expected = {0: 1 / (0.25 + 26 / 64), 1: 1 / 4, 2: 1 / (100 + 26 / 64)}[scaling]
    features = Features.unweighted(Schema(columns, Attribute("y", ("a", "b"))), values)
    rows = subsets(Table(features, np.arange(8) % 2), 8)[0]
    command = with_relative_gamma(RBF.format(scaling), rows, np.arange(3))
    assert learner(command).untrained().getKernel().getGamma() == pytest.approx(expected, rel=0.05)


def test_a_large_table_is_sampled_for_the_costly_learners(monkeypatch):
    monkeypatch.setattr("weka_ebal.methods.auto.row_limits.MOST_COMPARED_ROWS", 50)
    monkeypatch.setattr("weka_ebal.methods.auto.cross_fit.MOST_ROWS_PER_TREE", 50)
    method = make_method("auto", Pool(("IBk -K 5", "RandomForest -I 9"), students=()))
    model = transduce(hidden_after(generated(0, rows=250), 200), method).outcome.model
    neighbours, trees = model.classifier.getClassifiers()
    assert (neighbours.getNumTraining(), trees.getBagSizePercent()) == (50, 25)
    assert with_bags_of_at_most("J48", 0.1) == "J48"


@pytest.mark.every_java
@pytest.mark.parametrize("name", ["wine.model", "wine.model.gz"])
def test_predict_and_weka_itself_give_the_labels_of_label(ebal, name):
    ebal("label", PARTLY_LABELLED, "-o", "labelled.csv", "--details", "--model", name)
    ebal("predict", name, PARTLY_LABELLED, "-o", "predicted.csv", "--details")
    assert records("predicted.csv") == without_similar_rows("labelled.csv")
    kept = ebal("predict", name, WINE, "-o", "same.arff").err
    printed = java_class("weka.classifiers.Evaluation").evaluateModel(
        "weka.classifiers.meta.Stacking", ["-l", str(Path(name).absolute()), "-T", str(WINE)]
    )
    correct = printed.split("Correctly Classified Instances")[1].split()[0]
    assert f"the model agrees with {correct}." in kept
    assert "No model built yet" not in printed


def test_the_summary_estimates_the_accuracy(ebal):
    summary = ebal("label", PARTLY_LABELLED, "-o", "out.csv", "--details").err
    truth = [line.rpartition(",")[2] for line in WINE.read_text().splitlines()[-178:]]
    new = zip(records("out.csv"), truth, strict=True)
    real = np.mean([row["class"] == label for row, label in new if row["label_source"] != "given"])
    low, high = map(int, re.search(r"interval (\d+)% to (\d+)%\), from 30 ", summary).groups())
    assert 75 < low < 100 * real <= high


@pytest.mark.parametrize("method", ["auto", "ebal-v2"])
@pytest.mark.parametrize("suffix", ["csv", "arff", "xlsx"])
def test_doubtful_rows_stay_blank(ebal, method, suffix):
    label = ("label", PARTLY_LABELLED, "--method", method)
    ebal(*label, "-o", "all.csv", "--details")
    summary = ebal(*label, "-o", f"sure.{suffix}", "--min-confidence", "90%").err
    doubtful = [float(row["label_confidence"]) < 0.9 for row in records("all.csv")]
    assert 0 < sum(doubtful) < 148
    assert f"confidence: {sum(doubtful)}." in summary
    ebal("label", f"sure.{suffix}", "-o", "again.csv", "--details", "--method", "supervised")
    assert [row["label_source"] != "given" for row in records("again.csv")] == doubtful


@pytest.mark.parametrize("column", ["class", "new"])
def test_predict_leaves_doubtful_rows_blank(ebal, column):
    ebal("label", PARTLY_LABELLED, "-o", "out.csv", "--model", "m")
    options = ("--details", "--min-confidence", 0.9, "--class", column)
    ebal("predict", "m", PARTLY_LABELLED, "-o", "new.csv", *options)
    kinds = {
        (row["label_source"], row[column] == "", float(row["label_confidence"]) < 0.9)
        for row in records("new.csv")
    }
    assert kinds - {("given", False, False)} == {
        ("predicted", False, False),
        ("undecided", True, True),
    }


@pytest.mark.parametrize(
    ("options", "sign"),
    [
        ((), "Weights:"),
        (("--pool", "auto"), "Weights:"),
        (("--pool", "paper", "--method", "auto"), "Weights:"),
        (("--pool", "fast"), "Weights:"),
        (("--method", "ebal-v2", "--agreement", 0.9), "Stopped because"),
        (("--method", "co-labelling+auto"), "Too few labelled rows could be held out"),
    ],
)
def test_only_the_method_option_chooses_the_method(ebal, options, sign):
    assert sign in ebal("label", PARTLY_LABELLED, "-o", "out.csv", *options).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--min-confidence", 90), "Write 90% as 0.9"),
        (("--min-confidence", "nan"), "from 0 to 1"),
        (("--method", "auto", "--agreement", 0.9), "Leave out --agreement"),
        (("--pool", "numeric.toml"), "No member of the pool can learn"),
    ],
)
def test_a_bad_option_is_explained(ebal, options, cause):
    saved("numeric.toml", "members = ['LinearRegression']\nstudents = []")
    assert cause in ebal("label", PARTLY_LABELLED, "-o", "out.csv", *options, status=2).err
    assert not Path("out.csv").exists()


def test_a_member_that_fails_abstains_and_the_estimator_says_what_is_left():
    table = hidden_after(generated(0, nominal=0), 40)
    model = AutoClassifier(["LinearRegression", "NaiveBayes"]).fit(
        table.features.values, table.labels
    )
    assert ["LinearRegression" in command for command in model.abstentions_] == [True]
    assert "NaiveBayes" in model.weights_[0][0]
    assert sum(weight for _, weight in model.weights_) == pytest.approx(1)
    assert model.accuracy_.low < model.accuracy_.estimate <= model.accuracy_.high
    assert np.array_equal(model.transduction_[40:], model.predict(table.features.values[40:]))


def test_with_many_labels_a_useless_member_runs_only_in_the_first_folds(monkeypatch):
    trained, train = Counter(), Learner.train
    monkeypatch.setattr(
        Learner, "train", lambda one, *a, **k: trained.update([one.name]) or train(one, *a, **k)
    )
    method = make_method("auto", Pool(("Logistic", "ZeroR", "DecisionStump"), students=()))
    result = accuracy(generated(1, rows=1700, nominal=0), 1600, method)[1]
    assert (trained["Logistic"], trained["ZeroR"]) == (6, 2)
    assert len(result.outcome.validation.held_out) == 1600


def test_many_classes_and_many_values_are_left_to_the_learners_that_bear_them():
    random = np.random.RandomState(0)
    labels = np.arange(400) % 40
    values = np.column_stack([labels + random.rand(400) / 2, random.randint(300, size=400)])
    features = (Attribute("x"), Attribute("shop", tuple(map(str, range(300)))))
    schema = Schema(features, Attribute("class", tuple(map(str, range(40)))))
    real, result = accuracy(
        Table(Features.unweighted(schema, values), labels), 240, make_method("auto")
    )
    assert real > 0.7
    assert result.outcome.abstentions == {}
    assert not any("SMO" in command for command, _ in result.outcome.validation.weights)
