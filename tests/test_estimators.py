import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import PARTLY_LABELLED, python, records

from weka_ebal import (
    ActiveLabellingClassifier,
    AutoClassifier,
    CoForestClassifier,
    CoLabellingClassifier,
    DemocraticClassifier,
    DwSClassifier,
    EbALClassifier,
    FlexConClassifier,
    SelfTrainingClassifier,
    SetredClassifier,
    TriTrainingClassifier,
    WekaClassifier,
)
from weka_ebal.data.files import read_table
from weka_ebal.errors import InputError

X, TRUTH = load_iris(return_X_y=True)
HIDDEN = np.arange(150) % 5 > 0
Y = np.where(HIDDEN, -1, TRUTH)


class Truth:
    """An oracle whose name, unlike a function's, is the same in every test process."""

    def __call__(self, rows):
        return TRUTH[rows]

    def __repr__(self):
        return "Truth()"


ESTIMATORS = [
    WekaClassifier(),
    WekaClassifier("weka.classifiers.lazy.IBk -K 3"),
    SelfTrainingClassifier(),
    AutoClassifier(),
    EbALClassifier(),
    EbALClassifier(1),
    FlexConClassifier(),
    CoLabellingClassifier(),
    ActiveLabellingClassifier(Truth()),
    TriTrainingClassifier(),
    CoForestClassifier(),
    DemocraticClassifier(),
    SetredClassifier(iterations=3),
    DwSClassifier(),
]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda one: type(one).__name__)
def test_the_contract_of_every_estimator(estimator):
    model = clone(estimator).fit(X, Y)
    assert model.classes_.tolist() == [0, 1, 2]
    assert (model.transduction_[~HIDDEN] == Y[~HIDDEN]).all()
    assert (model.labeled_iter_[~HIDDEN] == 0).all()
    assert model.labeled_iter_.max() < model.n_iter_
    assert np.mean(model.transduction_ == TRUTH) > 0.85
    left = model.labeled_iter_ == -1
    assert (model.termination_condition_ == "all_labeled") == (not left.any())
    assert (model.transduction_[left] == model.predict(X)[left]).all()
    assert np.array_equal(
        pickle.loads(pickle.dumps(model)).predict_proba(X), model.predict_proba(X)
    )
    assert np.array_equal(
        clone(estimator).fit(sparse.csr_array(X), Y).transduction_, model.transduction_
    )


@pytest.mark.parametrize("estimator", [AutoClassifier(), EbALClassifier()], ids=repr)
def test_the_estimator_equals_the_command(ebal, estimator):
    ebal("label", PARTLY_LABELLED, "-o", "out.csv", "--method", estimator.method().name)
    table = read_table(PARTLY_LABELLED)
    model = clone(estimator).fit(table.features.values, table.labels)
    assert [f"class_{label}" for label in model.transduction_] == [
        row["class"] for row in records("out.csv")
    ]


@pytest.mark.parametrize(
    ("y", "options", "classes"),
    [
        ([0, 0, 1, 1, -1, -1], {}, [0, 1]),
        ([1, 1, 1, 1, -1, -1], {}, [-1, 1]),
        ([0, 0, 1, 1, -1, None], {}, [-1, 0, 1]),
        ([0, 0, 1, 1, -1, np.nan], {}, [-1, 0, 1]),
        ([0, 0, 1, 1, -1, -1], {"unlabelled": None}, [-1, 0, 1]),
        ([0, 0, 1, 1, -1, None], {"unlabelled": -1}, [0, 1]),
        (["a", "a", "b", "b", -1, -1], {}, ["a", "b"]),
        (["a", "a", "b", "b", np.nan, None], {}, ["a", "b"]),
        (["a", "a", "b", "b", "?", "?"], {"unlabelled": "?"}, ["a", "b"]),
        ([True, True, False, False, None, None], {}, [False, True]),
        (pd.Series([5, 5, 7, 7, None, None], dtype="Int64"), {}, [5, 7]),
        (pd.Series(["a", "a", "b", "b", None, None], dtype="category"), {}, ["a", "b"]),
    ],
)
def test_what_marks_an_unlabelled_row_and_labels_keep_their_type(y, options, classes):
    model = SelfTrainingClassifier(**options).fit(np.arange(6).reshape(-1, 1), y)
    assert [(one, type(one)) for one in model.classes_.tolist()] == [
        (one, type(one)) for one in classes
    ]


def test_a_dataframe_may_hold_categories_dates_and_gaps():
    frame = pd.DataFrame(
        {
            "colour": pd.Categorical(["red", "blue"] * 10),
            "class": ["u", None, "v", "v"] * 5,
            "count": pd.array([1, None, 3, 3] * 5, dtype="Int64"),
            "flag": [True] * 20,
            "when": pd.to_datetime(["2020-01-01", None, None, "2020-01-01"] * 5),
            "nothing": [None] * 20,
        }
    )
    model = WekaClassifier("NaiveBayes").fit(frame, ["warm", "cold"] * 8 + [None] * 4)
    new = frame[:3].assign(
        colour=pd.Categorical(["red", "blue", "green"], ["green", "red", "blue"])
    )
    assert model.predict(new)[:2].tolist() == ["warm", "cold"]
    unknown = new.assign(colour=[None] * 3)
    assert np.array_equal(model.predict_proba(new)[2], model.predict_proba(unknown)[2])
    with pytest.raises(ValueError, match="feature names"):
        model.predict(new.drop(columns="flag"))


def test_grid_search_in_two_processes_scores_only_labelled_rows():
    pipeline = make_pipeline(StandardScaler(), EbALClassifier(n_jobs=1))
    search = GridSearchCV(pipeline, {"ebalclassifier__agreement": [0.6, 0.9]}, cv=3, n_jobs=2).fit(
        X, Y
    )
    assert search.best_score_ > 0.75
    assert search.best_estimator_.score(X, Y) == np.mean(
        search.predict(X)[~HIDDEN] == TRUTH[~HIDDEN]
    )


def test_a_pickle_opens_in_a_new_process(tmp_path):
    model = EbALClassifier().fit(X, Y)
    (tmp_path / "model.pickle").write_bytes(pickle.dumps((model, X)))
    code = """
import pickle
model, X = pickle.load(open('model.pickle', 'rb'))
print(model.predict(X).tolist())"""
    assert python(code).out == f"{model.predict(X).tolist()}\n"


def test_a_notebook_can_draw_it_and_fit_it_inside_an_event_loop():
    import asyncio

    async def cell():
        return EbALClassifier(pool=["J48", "IBk", "NaiveBayes"]).fit(X, Y)._repr_html_()

    assert "EbALClassifier" in asyncio.run(cell())


def test_the_oracle_is_asked_once_and_may_add_a_class():
    questions = []

    def oracle(rows):
        questions.append(rows)
        return TRUTH[rows]

    model = ActiveLabellingClassifier(oracle, EbALClassifier(), budget=12).fit(
        X, np.where(TRUTH == 0, -1, Y)
    )
    assert [len(rows) for rows in questions] == [12]
    assert model.classes_.tolist() == [0, 1, 2]
    assert (model.transduction_[model.asked_] == TRUTH[model.asked_]).all()
    assert np.mean(model.transduction_[:50] == 0) > 0.9


@pytest.mark.parametrize(
    ("estimator", "y", "cause"),
    [
        (EbALClassifier(), [None] * 150, "no labels"),
        (EbALClassifier(), [1] + [None] * 149, "one class"),
        (EbALClassifier(), X[:, 0], "continuous"),
        (EbALClassifier(3), Y, "versions 1 and 2"),
        (EbALClassifier(agreement=75), Y, "0.75"),
        (EbALClassifier(pool=["J49"]), Y, "J49"),
        (ActiveLabellingClassifier(), Y, "Give an oracle"),
        (ActiveLabellingClassifier(lambda rows: [0], budget=5), Y, "1 labels for 5 rows"),
    ],
)
def test_bad_input_names_its_cause(estimator, y, cause):
    with pytest.raises(InputError, match=cause):
        estimator.fit(X, y)
