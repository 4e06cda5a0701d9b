"""Tri-training, Co-Forest, democratic co-learning, SETRED and distance-weighted selection."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PARTLY_LABELLED, generated, hidden_after, history, records, subsets

from weka_ebal import make_method
from weka_ebal.bridge.learners.capabilities import Capabilities
from weka_ebal.bridge.learners.committee import Committee
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Model
from weka_ebal.methods.co_training.tri_training import rows_to_adopt
from weka_ebal.methods.self_training.setred import cut_score
from weka_ebal.methods.transduction import transduce

NAMES = ("tri-training", "co-forest", "democratic", "setred", "dws-c", "dws-a")


@pytest.mark.parametrize("name", NAMES)
def test_each_learns_from_unlabelled_rows_whatever_the_number_of_jobs(name):
    table = generated(3, rows=240, missing=0.03)
    one, two = (transduce(hidden_after(table, 45), make_method(name), jobs) for jobs in (1, 2))
    assert np.array_equal(one.support, two.support)
    assert np.mean(one.labels[45:] == table.labels[45:]) > 0.75
    rows, labels = (np.concatenate(part) for part in zip(*history(one.outcome), strict=True))
    assert np.mean(labels == table.labels[rows.astype(int)]) > 0.6


@pytest.mark.parametrize("name", NAMES[:3])
def test_a_saved_committee_gives_the_labels_of_label(ebal, name):
    own = ("--main", "IBk -K 3") if name == "tri-training" else ()
    ebal("label", PARTLY_LABELLED, "-o", "a.csv", "--method", name, "--model", "m.model", *own)
    ebal("predict", "m.model", PARTLY_LABELLED, "-o", "b.csv")
    assert records("a.csv") == records("b.csv")


def test_wekas_vote_gives_the_committees_shares():
    labelled, unlabelled = subsets(generated(1), 40)
    members = [learner(one).train(labelled) for one in ("J48", "NaiveBayes", "Logistic", "OneR")]
    committee = Committee(members, 3)
    in_weka = Model(committee.classifier, Capabilities()).probabilities(unlabelled)
    assert committee.probabilities(unlabelled) == pytest.approx(in_weka)


@given(st.integers(0, 500), st.floats(0, 0.6), st.integers(0, 300), st.floats(0.001, 0.5))
def test_tri_training_never_expects_more_wrong_labels(offered, error, last_rows, last_error):
    count = rows_to_adopt(offered, error, last_rows, last_error)
    assert count <= offered
    if count and last_rows:
        assert count >= last_rows
        assert error * count < last_error * last_rows + 1e-9


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_setreds_graph_is_the_relative_neighbourhood_graph(seed):
    random = np.random.RandomState(seed)
    points, labels, shares = random.rand(25, 2), random.randint(2, size=25), np.array([0.3, 0.7])
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    joined = [
        j for j in range(1, 25) if all(gaps[0, j] <= max(gaps[0, k], gaps[j, k]) for k in range(25))
    ]
    weights, share = 1 / (1 + gaps[0, joined]), shares[labels[0]]
    excess = weights @ (labels[joined] != labels[0]) - (1 - share) * weights.sum()
    expected = excess / np.sqrt(share * (1 - share) * (weights**2).sum())
    assert cut_score(points, labels, 0, shares) == pytest.approx(expected)


def test_dws_adopts_a_tenth_by_probability_over_distance(workers):
    labelled, unlabelled = subsets(generated(2, rows=127, missing=0.05), 20)
    outcome = make_method("dws-c", main="NaiveBayes").fit(labelled, unlabelled, workers)
    assert [len(step.rows) for step in outcome.history] == [10] * 9 + [17]
    answers = learner("NaiveBayes").train(labelled).probabilities(unlabelled)
    centroids = np.array([np.nanmean(labelled.values[labelled.labels == n], 0) for n in range(3)])
    distances = np.sqrt(np.nansum((unlabelled.values - centroids[answers.argmax(1)]) ** 2, 1))
    best = np.argsort(-answers.max(1) / distances)[:10]
    assert history(outcome)[0] == ((20 + best).tolist(), answers.argmax(1)[best].tolist())
