"""What marks an unlabelled row is never mistaken for a class, nor a class for it, in silence."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from support import IRIS, QUICK, apart, records, save_csv

from weka_ebal import SelfTrainingClassifier, WekaClassifier
from weka_ebal.data.files import read_table
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.errors import DataWarning, InputError


def blobs(seed, rows, noise):
    random = np.random.RandomState(seed)
    truth = np.arange(rows) % 3
    return random.normal(size=(rows, 1 + noise)) + np.outer(truth, [8] + [0] * noise), truth


SHAPES = st.integers(0, 999), st.integers(60, 300), st.integers(0, 30)


@settings(max_examples=40)
@given(*SHAPES, st.sampled_from([0, 1, 2]))
def test_a_class_called_minus_one_is_never_lost(seed, rows, noise, which):
    X, truth = blobs(seed, rows, noise)
    y = np.where(truth == which, -1, truth)
    with pytest.raises(InputError, match="unlabelled=None"):
        WekaClassifier().fit(X, y)
    assert len(WekaClassifier(unlabelled=None).fit(X, y).classes_) == 3


@settings(max_examples=40)
@given(*SHAPES, st.floats(0.2, 0.95), st.sampled_from([-1, "", "?", b"?", "nan", None, "NA"]))
def test_a_marker_means_the_same_in_y_and_in_a_file(seed, rows, noise, share, marker):
    X, truth = blobs(seed, rows, noise)
    is_hidden = (np.random.RandomState(seed + 1).rand(rows) < share) & (np.arange(rows) > 8)
    y = [marker if hidden else int(label) for hidden, label in zip(is_hidden, truth, strict=True)]
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", DataWarning)
        model = WekaClassifier().fit(X, y)
    assert model.classes_.tolist() == [0, 1, 2]
    assert ((model.labeled_iter_ != 0) == is_hidden).all()
    cells = [[*row, "?" if label == b"?" else label] for row, label in zip(X, y, strict=True)]
    data = save_csv([[*(f"x{n}" for n in range(1 + noise)), "y"], *cells], "in.csv")
    if doubts:
        with pytest.raises(InputError, match="may be a class or a blank"):
            read_table(data)
    else:
        assert read_table(data).unlabelled.tolist() == np.flatnonzero(is_hidden).tolist()


@pytest.mark.parametrize("share", [0.3, 0.9])
def test_scikit_learns_commonest_case_needs_no_word(share):
    X, truth = load_iris(return_X_y=True)
    y = np.where(np.random.RandomState(0).rand(100) < share, -1, truth[:100])
    with warnings.catch_warnings(action="error"):
        assert SelfTrainingClassifier().fit(X[:100], y).classes_.tolist() == [0, 1]


def test_doubt_warns_in_python_and_stops_the_command(ebal):
    X, y = np.random.RandomState(0).normal(size=(90, 2)), [-1, 0, 1] * 30
    with pytest.warns(DataWarning, match="unlabelled=-1"):
        WekaClassifier().fit(X, y)
    data = save_csv([["u", "v", "y"], *np.column_stack([X, y])], "in.csv")
    assert "--blank '-1.0'" in ebal("label", data, "-o", "out.csv", status=2).err


@pytest.mark.parametrize("marker", ["-1", "NA", "unlabeled", "nan"])
def test_a_marker_among_the_labelled_rows_is_filled_here_and_by_the_model(ebal, marker):
    rows, truth = apart(["a", "b", "c"], blank=marker)
    ebal("label", save_csv(rows, "in.csv"), "-o", "out.csv", "--model", "m", *QUICK)
    ebal("predict", "m", "in.csv", "-o", "again.csv")
    assert [row["kind"] for row in records("out.csv") + records("again.csv")] == truth * 2


def test_a_number_that_marks_blank_labels_stays_a_number_in_other_columns():
    rows = [["x", "y"], [-1, "a"], [1, "b"], [-999, -1], [3, -1]]
    table = read_table(save_csv(rows, "in.csv"), ReadOptions(blank=["-1", "-999"]))
    np.testing.assert_array_equal(table.features.values[:, 0], [-1, 1, np.nan, 3])
    assert table.unlabelled.tolist() == [2, 3]


def test_a_run_that_fills_nothing_says_so(ebal):
    rows, _ = apart(["a", "b"], blank="todo")
    said = ebal("label", save_csv(rows, "in.csv"), "-o", "out.csv", "--model", "m", *QUICK).err
    assert "Nothing was filled: no row has a blank in 'kind', which holds 'todo'" in said
    assert "Nothing was filled" in ebal("predict", "m", "in.csv", "-o", "out.csv").err
    with pytest.warns(DataWarning, match="no unlabelled rows"):
        SelfTrainingClassifier().fit(*load_iris(return_X_y=True))


@pytest.mark.parametrize(
    ("last", "status"), [("{n}.5", 2), ("note {n}", 2), ("x", 2), ("{odd}", 0)]
)
def test_the_partly_blank_column_is_named_when_the_last_is_not_the_class(ebal, last, status):
    (header, *rows), _ = apart(["a", "b"])
    rows = [[*row, last.format(n=n, odd=n % 2)] for n, row in enumerate(rows)]
    data = save_csv([[*header, "last"], *rows], "in.csv")
    assert "--class kind" in ebal("label", data, "-o", "out.csv", *QUICK, status=status).err


READING = {
    "--sheet": ("data", {"xlsx"}),
    "--header": ("1", {"csv", "xlsx"}),
    "--separator": (",", {"csv"}),
    "--encoding": ("utf-8", {"csv", "arff"}),
    "--decimal": (".", {"csv", "xlsx"}),
}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "arff"])
def test_an_option_that_cannot_apply_to_the_format_is_an_error(ebal, suffix):
    ebal("label", IRIS, "-o", f"in.{suffix}", "--model", "m", *QUICK)
    commands = (
        ["label", f"in.{suffix}", "-o", "out.csv", *QUICK],
        ["predict", "m", f"in.{suffix}", "-o", "out.csv"],
        ["experiment", f"in.{suffix}", "-o", "out", "--methods", "supervised", "--max-folds", 1],
    )
    for command in commands:
        for flag, (value, formats) in READING.items():
            said = ebal(*command, flag, value, status=0 if suffix in formats else 2).err
            assert (f"Leave out {flag}" in said) == (suffix not in formats)


@pytest.mark.parametrize(
    "options",
    [["--ignore", "kind"], ["--numeric", "kind"], ["--nominal", "depth", "--ignore", "depth"]],
)
def test_options_that_contradict_are_an_error(ebal, options):
    data = save_csv(apart(["a", "b"])[0], "in.csv")
    assert " ".join(options[-2:]) in ebal("label", data, "-o", "out.csv", *options, status=2).err
