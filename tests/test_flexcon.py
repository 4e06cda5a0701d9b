import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import generated, subsets

from weka_ebal.methods.pool import Pool
from weka_ebal.methods.registry import make_method
from weka_ebal.methods.self_training.flexcon import (
    MovingThreshold,
    Variant,
    first_matching_rule,
    in_proportion,
    next_threshold,
)
from weka_ebal.methods.state import State
from weka_ebal.table import Attribute, Features, Schema, Table


@pytest.mark.parametrize(
    ("threshold", "accuracy", "expected"),
    [
        (0.95, 0.81, 0.9),  # Exactly the margin better.
        (0.95, 0.79, 1.0),
        (0.95, 0.805, 0.95),
        (0.95, 0.795, 0.95),
        (1.0, 0.5, 1.0),
        (0.97, 0.5, 0.97),
        (0.05, 1.0, 0.05),
        (2 / 3, 0.8, 2 / 3),
    ],
)
def test_the_threshold_moves_by_one_step_inside_its_bounds(threshold, accuracy, expected):
    assert next_threshold(threshold, accuracy, reference=0.8) == expected


def test_only_the_first_rule_that_matches_any_row_is_used():
    rows = {  # Same class as at first, first confidence, confidence now.
        "rule 1": (True, 0.9, 0.95),
        "rule 2, then": (True, 0.9, 0.5),
        "rule 2, now": (True, 0.5, 0.9),
        "rule 3": (False, 0.9, 0.9),
        "rule 4": (False, 0.5, 1.0),
        "same but unsure": (True, 0.89, 0.89),
        "other and unsure": (False, 0.5, 0.5),
    }
    for expected in (["rule 1"], ["rule 2, then", "rule 2, now"], ["rule 3"], ["rule 4"], []):
        columns = map(np.array, zip(*rows.values(), strict=True))
        assert [list(rows)[i] for i in first_matching_rule(*columns, 0.9)] == expected
        rows = {name: row for name, row in rows.items() if name not in expected}


def test_stratified_quotas_follow_the_scarcest_class():
    labels = np.array([0, 0, 0, 0, 0, 0, 1, 1, 2, 2])
    confidence = np.array([0.5, 0.9, 0.6, 0.8, 0.7, 0.4, 0.5, 0.5, 0.5, 0.9])
    # 6/20, 2/10 and 2/2 offered: the ratio is 0.2, so the quotas are 4, 2 and at least 1.
    kept = in_proportion(np.arange(10), labels, confidence, np.array([20, 10, 2]))
    assert kept.tolist() == [1, 2, 3, 4, 6, 7, 9]


def line(labelled, unlabelled):
    values = np.array([[x] for x, _ in labelled] + [[x] for x in unlabelled], dtype=float)
    schema = Schema((Attribute("x"),), Attribute("class", ("a", "b", "c")))
    labels = np.array([y for _, y in labelled] + [0] * len(unlabelled))
    return subsets(Table(Features.unweighted(schema, values), labels), len(labelled))


@pytest.mark.parametrize(
    ("variant", "label"), [(Variant.SUM, 2), (Variant.VOTES, 1), (Variant.FIRST, 0)]
)
def test_a_row_that_changed_class_is_settled_by_the_variant(variant, label, workers):
    """Row 9's class is a at first, then b with 0.4, then c with 0.99."""
    state = State(*line([(0, 0), (1, 1), (2, 2)], [9]), Pool(("J48",), main="ZeroR"), workers)
    rule = MovingThreshold(state, variant)
    assert len(rule.select().positions) == 0
    rule.threshold = 0.95
    b_leads = state.labelled[[0, 1, 1, 2]]
    c_leads = state.labelled[[2] * 300]
    batches = []
    for labelled in (b_leads, c_leads):
        state.labelled, state._main, rule.threshold = labelled, None, 0.95
        batches.append(rule.select())
    assert [batch.labels.tolist() for batch in batches] == [[], [label]]


def test_with_no_match_the_threshold_drops_to_the_best_confidence(workers):
    state = State(*line([(0, 0), (0, 0), (1, 1)], [5, 6]), Pool(("J48",), main="ZeroR"), workers)
    rule = MovingThreshold(state, Variant.SUM)
    assert len(rule.select().positions) == 0
    assert rule.threshold == 3 / 6  # ZeroR adds one to each count.
    assert rule.select().labels.tolist() == [0, 0]


def test_batches_wait_until_together_they_hold_every_class(workers):
    given_rows = [(0, 0), (1, 0), (10, 1), (11, 1)]
    state = State(*line(given_rows, [20, -20]), Pool(("J48",), main="IBk"), workers)
    rule = MovingThreshold(state, Variant.SUM)
    rule._review(np.array([0]), np.array([0]))
    assert rule.threshold == 0.95
    rule._review(np.array([1]), np.array([1]))  # Together they get every given label wrong.
    assert rule.threshold == 1.0


@settings(max_examples=25)
@given(
    st.integers(0, 99),
    st.sampled_from(["c1s", "c1v", "c2"]),
    st.sampled_from(["J48", "NaiveBayes", "ZeroR", "IBk -K 3"]),
    st.booleans(),
)
def test_it_always_ends(workers, seed, variant, main, stratified):
    method = make_method(f"flexcon-{variant}", Pool(("J48",), main=main), stratified=stratified)
    outcome = method.fit(*subsets(generated(seed, rows=150, classes=4), 12), workers)
    left = 138 - sum(len(step.rows) for step in outcome.history)
    assert len(outcome.history) <= 100
    assert (
        (outcome.stop, len(outcome.history)) == ("max_iter", 100)
        if left
        else outcome.stop == "all_labeled"
    )
