import numpy as np
import pytest
from support import RULES, generated, history, subsets

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.rows import WekaRows
from weka_ebal.experiment.fold import Fold
from weka_ebal.experiment.splits import Split, Splitter, Stated
from weka_ebal.methods.pool import Pool
from weka_ebal.methods.registry import make_method
from weka_ebal.table import Attribute, Features, Schema, Table

ENSEMBLES = {"auto", "co-forest", "democratic", "tri-training"}
METHODS = (*RULES, "co-labelling", "co-labelling+ebal-v1")


@pytest.mark.parametrize("name", METHODS)
def test_the_hidden_labels_of_u_change_no_pseudo_label(name, workers, monkeypatch):
    table, order = generated(1, missing=0.05), np.arange(120)
    split = Split(order[:25], order[25:100], order[100:])
    monkeypatch.setattr(Splitter, "split", lambda *_: split)
    scrambled = table.labels.copy()
    scrambled[split.unlabelled] = (scrambled[split.unlabelled] + 1) % 3
    histories = []

    class Watched:
        takes_wide_text = False

        def fit(self, labelled, unlabelled, *rest):
            assert np.isnan(unlabelled.instances().attributeToDoubleArray(5)).all()
            outcome = make_method(name).fit(labelled, unlabelled, *rest)
            histories.append(history(outcome))
            return outcome

    fold = Fold(Watched(), Stated(1), 0, 0)
    honest, other = (fold.run(Table(table.features, y), workers) for y in (table.labels, scrambled))
    assert histories[0] == histories[1]
    assert honest["accuracy"] == other["accuracy"]
    assert (honest["iterations"] != other["iterations"]) == (name != "supervised")


@pytest.mark.parametrize("name", METHODS)
def test_each_row_of_u_is_adopted_at_most_once(name, workers):
    outcome = make_method(name).fit(*subsets(generated(2), 20), workers)
    adopted = [row for rows, _ in history(outcome) for row in rows]
    assert len(adopted) == len(set(adopted))
    assert set(adopted) <= set(range(20, 120))
    assert (outcome.stop == "all_labeled") == (len(adopted) == 100)


@pytest.mark.parametrize("name", [name for name in METHODS if name not in ENSEMBLES])
def test_without_unlabelled_rows_every_method_is_supervised(name, workers):
    labelled, unlabelled = subsets(generated(3), 120)
    method = make_method(name)
    outcome = method.fit(labelled, unlabelled, workers)
    assert outcome.history == []
    assert str(outcome.model.classifier) == str(
        learner(method.pool.main).train(labelled).classifier
    )


def test_self_training_moves_a_tenth_and_then_the_rest(workers):
    outcome = make_method("self-training").fit(*subsets(generated(4, rows=127), 20), workers)
    assert [len(step.rows) for step in outcome.history] == [10] * 9 + [17]


def test_v1_takes_the_main_classifiers_label_and_v2_the_pools(workers):
    labelled, unlabelled = subsets(generated(5), 30)
    pool = Pool(("NaiveBayes",), main="ZeroR")
    v1, v2 = (
        make_method(name, pool).fit(labelled, unlabelled, workers)
        for name in ("ebal-v1", "ebal-v2")
    )
    assert set(v1.history[0].labels) == {labelled.class_counts.argmax()}
    bayes = learner("NaiveBayes").train(labelled).probabilities(unlabelled).argmax(axis=1)
    assert v2.history[0].labels.tolist() == bayes.tolist()


@pytest.mark.parametrize(("agreement", "adopted"), [(0.75, 90), (1.0, 0)])
def test_a_failing_member_abstains_and_the_votes_needed_stay(agreement, adopted, workers):
    pool = Pool(("ZeroR", "ZeroR", "ZeroR", "LinearRegression"), agreement=agreement)
    method = make_method("ebal-v2", pool, count_all_votes=True)
    outcome = method.fit(*subsets(generated(6), 30), workers)
    assert sum(len(step.rows) for step in outcome.history) == adopted
    assert "nominal class" in " ".join(outcome.abstentions.values())


def test_vote_shares_are_computed_only_on_request(workers):
    rows = subsets(generated(7), 30)
    lazy = make_method("ebal-v2").fit(*rows, workers)
    full = make_method("ebal-v2", count_all_votes=True).fit(*rows, workers)
    assert history(lazy) == history(full)
    assert np.isnan(lazy.support).all()
    assert full.support[30:].sum(axis=1) == pytest.approx(1)


@pytest.mark.every_java
@pytest.mark.parametrize(
    "command",
    [
        "IBk -K 3 -I",
        "IBk -K 3 -I -A weka.core.neighboursearch.KDTree",
        "weka.classifiers.meta.Bagging -I 3 -W weka.classifiers.lazy.IBk -- -I",
        'weka.classifiers.meta.Vote -B "weka.classifiers.lazy.IBk -I" -B J48',
        "weka.classifiers.lazy.LWL",
    ],
)
def test_a_prediction_depends_on_no_other_row_or_call(command):
    labelled, unlabelled = subsets(generated(8, rows=70, outliers=0.02), 30)
    model = learner(command).train(labelled)
    alone = [
        learner(command).train(labelled).probabilities(unlabelled[i : i + 1])[0] for i in range(40)
    ]
    assert np.array_equal(model.probabilities(unlabelled), alone)
    assert np.array_equal(model.probabilities(unlabelled[::-1])[::-1], alone)


def test_j48_keeps_the_earlier_class_within_its_tolerance():
    schema = Schema((Attribute("x"),), Attribute("class", ("first", "second")))
    rows = WekaRows(Features(schema, np.zeros((2, 1)), np.array([1, 1 + 1e-7])))
    model = learner("J48").train(rows.subset(np.arange(2), np.arange(2)))
    asked = rows.subset(np.arange(1))
    assert model.probabilities(asked).argmax() == 1
    assert model.classes_in_order(asked).tolist() == [0]


def test_a_duplicate_bin_range_makes_four_members_abstain(workers):
    table = generated(2, rows=200, numeric=4, nominal=0)
    tiny = Features.unweighted(table.schema, (table.features.values + 9) * 1e-8)
    method = make_method("ebal-v2", count_all_votes=True)
    outcome = method.fit(*subsets(Table(tiny, table.labels), 120), workers)
    assert ["duplicate bin range" in why for why in outcome.abstentions.values()] == [True] * 4
