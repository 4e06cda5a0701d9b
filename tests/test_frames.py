"""A table is the same table in a file, a frame or an array."""

import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import apart, records, save_csv

from weka_ebal import AutoClassifier, CoLabellingClassifier, WekaClassifier, run_experiment
from weka_ebal.data.arrays import ArrayEncoder
from weka_ebal.data.files import read_table
from weka_ebal.data.given_labels import GivenLabels
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.errors import DataWarning, InputError

pytestmark = pytest.mark.filterwarnings("ignore::weka_ebal.errors.DataWarning")
ROWS = 24
KINDS = {
    "floats": lambda random: round(random.normal(), 2),
    "whole": lambda random: int(random.randint(5)),
    "numbers as text": lambda random: f"{random.normal():.1f}",
    "money": lambda random: f"${random.randint(9000):,}.50",
    "decimals": lambda random: Decimal(random.randint(999)).scaleb(-2),
    "dates": lambda random: datetime.date(2020, 1, 1) + datetime.timedelta(random.randint(900)),
    "moments": lambda random: datetime.datetime(2020, 5, 1, random.randint(24), 30),
    "dates as text": lambda random: f"{random.randint(13, 29)}/0{random.randint(1, 9)}/2021",
    "times": lambda random: datetime.time(random.randint(24), 15),
    "durations": lambda random: datetime.timedelta(hours=random.randint(1, 70)),
    "words": lambda random: str(random.choice(["Red", "red", "blue", "NA", "Zinc"])),
    "codes": lambda random: str(random.choice(["007", "012", "100"])),
    "flags": lambda random: bool(random.randint(2)),
    "names": lambda random: f"P-{random.randint(10**9)}",
    "nothing": lambda random: None,
}
(_, *CELLS), TRUTH = apart(["low", "mid", "high"], rows=150, given=30)
Y = [row[2] or None for row in CELLS]


def outline(table):
    kinds = [one.values and [v.lower() for v in one.values] for one in table.schema.features]
    values = np.nan_to_num(table.features.values, nan=-7).tolist()
    return kinds, values, table.schema.classes, table.labels.tolist()


@settings(max_examples=60)
@given(st.lists(st.sampled_from(list(KINDS)), max_size=5), st.integers(0, 999), st.booleans())
def test_every_container_gives_the_same_table(kinds, seed, has_gaps):
    random = np.random.RandomState(seed)
    columns = {
        f"c{n}": [
            None if has_gaps and random.rand() < 0.1 else KINDS[kind](random) for _ in range(ROWS)
        ]
        for n, kind in enumerate(["floats", *kinds])
    }
    columns = {"count": list(range(ROWS))} | columns
    y = ["b", "Cee", None, "a", "?", "CEE"] * 4
    rows = [[*columns, "y"], *zip(*columns.values(), y, strict=True)]
    expected = outline(read_table(save_csv(rows, "in.csv")))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("in.xlsx")
    pl.DataFrame(columns | {"y": y}).write_parquet("in.parquet")
    for name in ("in.xlsx", "in.parquet"):
        assert outline(read_table(Path(name))) == expected, name
    objects = np.array([row[:-1] for row in rows[1:]], dtype=object)
    frame = pd.DataFrame(columns)
    for X in (frame, frame.convert_dtypes(), pl.DataFrame(columns), objects):
        assert outline(ArrayEncoder.fit(X, GivenLabels(y, "auto"), None)[1]) == expected, type(X)


def test_the_estimator_gives_a_frame_the_labels_of_its_file(ebal):
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "id": range(90),
            "x": random.normal(size=90).round(2),
            "colour": random.choice(["Red", "blue", "Zinc"], 90),
            "y": np.where(np.arange(90) % 3, None, random.choice(["b", "Cee", "a"], 90)),
        }
    )
    frame.to_csv("in.csv", index=False)
    ebal("label", "in.csv", "-o", "out.csv")
    for data in (frame, pl.read_csv("in.csv")):
        with pytest.warns(DataWarning, match=r"'id' \(an identifier\)"):
            model = AutoClassifier().fit(data[["id", "x", "colour"]], data["y"])
        assert model.transduction_.tolist() == [row["y"] for row in records("out.csv")]
    assert model.columns_ == {"x": "numbers", "colour": "categories"}
    assert model.classes_.tolist() == ["Cee", "a", "b"]
    new = data[["id", "x", "colour"]]
    assert (model.classes_[model.predict_proba(new).argmax(axis=1)] == model.predict(new)).all()


@pytest.mark.parametrize("kind", [str, Decimal])
@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame, lambda c: [[v] for v in c["x"]]])
def test_numbers_held_as_text_or_decimal_are_numbers(kind, container):
    X = container({"x": [kind(row[0]) for row in CELLS]})
    assert WekaClassifier().fit(X, Y).transduction_.tolist() == TRUTH


def test_a_category_is_the_same_as_a_number_and_as_text():
    model = WekaClassifier().fit(pd.DataFrame({"x": pd.Categorical([1, 2, 3] * 50)}), Y)
    for cells in (["1", "2", "3"], [1.0, 2.0, 3.0]):
        assert model.predict(pd.DataFrame({"x": cells})).tolist() == TRUTH[:3]


def test_a_slip_in_y_is_one_class_and_stays_as_given():
    y, X = ["LOW ", *Y[1:]], [[float(row[0])] for row in CELLS]
    with pytest.warns(DataWarning, match="'LOW' as 'low'"):
        model = WekaClassifier().fit(X, y)
    assert model.transduction_.tolist() == ["LOW ", *TRUTH[1:]]
    assert model.score(X, y) == 1
    assert len(WekaClassifier().fit(X, pd.Series(y, dtype="category")).classes_) == 4


def test_read_options_settle_a_frame_as_they_do_a_file():
    X, y = pd.DataFrame({"day": ["01/02/2024", "03/04/2024"] * 2, "n": [1, 2] * 2}), [*"abab"]
    with pytest.raises(InputError, match=r"position 0.*ReadOptions\(dates='dmy'\)"):
        WekaClassifier().fit(X, y)
    model = WekaClassifier(read_options=ReadOptions(dates="dmy", nominal="n")).fit(X, y)
    assert model.columns_ == {"day": "dates", "n": "categories"}
    with pytest.raises(InputError, match="sheet="):
        WekaClassifier(read_options=ReadOptions(sheet="first")).fit(X, y)


def test_a_random_state_is_accepted_and_repeats():
    X = np.random.RandomState(0).normal(size=(150, 2))
    first, again, other = (
        AutoClassifier(["RandomTree"], random_state=np.random.RandomState(seed)).fit(X, Y)
        for seed in (0, 0, 1)
    )
    assert np.array_equal(first.label_distributions_, again.label_distributions_)
    assert not np.array_equal(first.label_distributions_, other.label_distributions_)


def test_a_seed_reaches_wrapped_estimators():
    def seed_of_auto(outer, inner):
        model = CoLabellingClassifier(AutoClassifier(random_state=inner), random_state=outer)
        return model.method().describe()["seed"]

    assert (seed_of_auto(3, None), seed_of_auto(None, 4)) == (3, 4)
    frame = pl.DataFrame({"x": np.random.RandomState(0).normal(size=150), "y": TRUTH})
    result = run_experiment(frame, ["auto", AutoClassifier()], seed=5, max_folds=1)
    assert result.summary["calibration_error"].nunique() == 1
