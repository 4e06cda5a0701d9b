"""The savings change nothing: the fast loop equals the plain one."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import generated, history, subsets

from weka_ebal.bridge.learners.capabilities import Capabilities
from weka_ebal.bridge.learners.decision_tables import trained_together
from weka_ebal.bridge.learners.learner import Learner, learner
from weka_ebal.methods.pool import Pool, load_pool
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.workers import Workers

PAPER = load_pool("paper")
KERNEL = "weka.classifiers.functions.supportVector"
OTHERS = (
    "IBk -K 4 -X",
    "IBk -K 2 -F -A weka.core.neighboursearch.LinearNNSearch",
    "DecisionTable -I",
    "DecisionTable -X 3",
    "J48 -A",
    "OneR",
    "RandomTree",
    "Logistic -R 1",
    "LinearRegression",  # Always fails.
    "weka.classifiers.meta.Bagging -I 2 -W weka.classifiers.lazy.IBk",
    f'SMO -N 1 -K "{KERNEL}.RBFKernel -G 1 -C 31"',
    f'SMO -N 2 -K "{KERNEL}.PolyKernel -E 1 -L -C 7"',
    f'SMO -M -K "{KERNEL}.Puk"',
)
tables = st.builds(
    generated,
    seed=st.integers(0, 999),
    rows=st.integers(40, 130),
    numeric=st.sampled_from([0, 2, 4]),
    nominal=st.integers(1, 3),
    classes=st.integers(2, 6),
    missing=st.sampled_from([0, 0.15]),
    outliers=st.sampled_from([0, 0.04]),
    bits=st.sampled_from([0, 0, 70]),
)
pools = st.just(PAPER) | st.builds(
    Pool,
    members=st.lists(st.sampled_from(PAPER.members + OTHERS), min_size=1, max_size=9).map(tuple),
    main=st.sampled_from([PAPER.main, PAPER.members[5], PAPER.members[3], "NaiveBayes"]),
    agreement=st.sampled_from([0.2, 0.5, 0.6, 0.75, 1]),
)


@settings(max_examples=60)
@given(
    tables, pools, st.sampled_from(["ebal-v1", "ebal-v2"]), st.integers(8, 30), st.integers(1, 4)
)
def test_the_fast_loop_equals_the_plain_loop(table, pool, name, labelled, jobs):
    method, rows = make_method(name, pool), subsets(table, labelled)
    with Workers(1) as one, Workers(jobs) as several:
        plain, fast = replace(method, plain=True).fit(*rows, one), method.fit(*rows, several)
    assert history(fast) == history(plain)
    assert fast.stop == plain.stop
    assert np.array_equal(fast.model.probabilities(rows[1]), plain.model.probabilities(rows[1]))


def fitted_numbers(smo):
    """Every machine's bias and multipliers, to the last bit."""
    numbers = []
    for machine in field(smo, "m_classifiers")[0][1:]:
        arrays = (field(machine, name) for name in ("m_alpha", "m_sparseWeights"))
        numbers += [float(field(machine, "m_b")), *(list(a) for a in arrays if a is not None)]
    return numbers


def field(owner, name):
    found = owner.getClass().getDeclaredField(name)
    found.setAccessible(True)
    return found.get(owner)


@pytest.mark.every_java
@pytest.mark.parametrize("member", [0, 2, 3, 4])
@pytest.mark.parametrize(
    "shape",
    [
        {"rows": 300, "missing": 0.1},
        {"rows": 300, "numeric": 8, "nominal": 0},
        {"rows": 1150, "classes": 2, "numeric": 8, "nominal": 0},  # Past what Weka's cache holds.
        {"rows": 1100, "classes": 2, "numeric": 0, "nominal": 9},
        {"rows": 200, "numeric": 1, "nominal": 1, "bits": 150, "missing": 0.01},  # Passed sparse.
        {"rows": 1100, "classes": 2, "numeric": 4, "bits": 60, "missing": 0.01},  # And large.
    ],
)
def test_smo_is_the_same_to_the_last_bit(member, shape):
    labelled, _ = subsets(generated(1, **shape), shape["rows"])
    smo = learner(PAPER.members[member])
    fast, plain = (smo.train(labelled, plain=plain).classifier for plain in (False, True))
    assert fitted_numbers(fast) == fitted_numbers(plain)


def test_the_fast_pools_full_cache_is_not_neutral():
    labelled, _ = subsets(generated(1, rows=300, numeric=8, nominal=0), 300)
    puk = learner(PAPER.members[4])
    usual, full = (puk.train(labelled, full_cache_rows=rows).classifier for rows in (299 // 2, 300))
    assert fitted_numbers(usual) != fitted_numbers(full)


@pytest.mark.parametrize("command", [OTHERS[0], OTHERS[2], OTHERS[5], OTHERS[9], OTHERS[12]])
def test_an_unproven_learner_gets_no_special_saving(command):
    assert learner(command).capabilities == Capabilities()


def test_members_are_not_trained_once_every_row_is_decided(monkeypatch):
    trained, train = [], Learner.train

    def counting(self, *arguments, **options):
        trained.append(self.name)
        return train(self, *arguments, **options)

    monkeypatch.setattr(Learner, "train", counting)
    pool = Pool(("J48", "J48", "J48", "SMO"), main="J48")
    with Workers(1) as one:
        make_method("ebal-v1", pool).fit(*subsets(generated(1), 30), one)
    assert trained == ["J48", "J48"]  # For the vote and the labels, then the final model.


@pytest.mark.every_java
@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(12, 150), st.integers(0, 7), st.sampled_from([0, 0.1]))
def test_tables_trained_together_are_those_trained_alone(seed, rows, numeric, missing):
    table = generated(seed, rows + 20, numeric, 5, 2 + seed % 4, missing, bits=seed % 9)
    labelled, unlabelled = subsets(table, rows)
    search = "weka.attributeSelection.BestFirst -D 1 -N"
    learners = [learner(f'DecisionTable -X 1 -S "{search} {n}"') for n in (5, 3, 7, 1)]
    assert [one.capabilities.search_patience for one in learners] == [5, 3, 7, 1]
    for one, model in zip(learners, trained_together(learners, labelled), strict=True):
        alone = one.train(labelled, plain=True)
        assert model.classifier.printFeatures() == alone.classifier.printFeatures()
        assert np.array_equal(model.probabilities(unlabelled), alone.probabilities(unlabelled))
