from pathlib import Path

import pytest
from support import PARTLY_LABELLED, WINE, people, records, save_csv, saved, without_similar_rows

from weka_ebal.bridge.runtime.jvm import java_class
from weka_ebal.methods.pool import load_pool

META = "weka.classifiers.meta"
MAINS = [
    *load_pool("paper").members[2::2],
    *("RandomForest -I 5", "Logistic", "SimpleLogistic", "MultilayerPerceptron -N 9", "BayesNet"),
    *(
        "PART",
        "JRip",
        "OneR",
        "LMT",
        "KStar",
        "LWL",
        "HoeffdingTree",
        "weka.classifiers.functions.SMO -M",
    ),
    *(
        f"{META}.{name}"
        for name in ("AdaBoostM1", "LogitBoost", "Bagging", "FilteredClassifier", "Vote")
    ),
    *(f"{META}.{name}" for name in ("Stacking", "AttributeSelectedClassifier", "RandomSubSpace")),
]


@pytest.fixture
def model(ebal):
    ebal("label", save_csv(people(), "train.csv"), "-o", "train_out.csv", "--model", "people.model")
    return "people.model"


@pytest.mark.every_java
@pytest.mark.parametrize("main", MAINS)
def test_a_saved_model_answers_as_it_did_in_training(ebal, main):
    pool = saved("pool.toml", f"members = ['J48']\nmain = '{main}'")
    options = ("--pool", pool, "--method", "supervised", "--model", "wine.model")
    ebal("label", PARTLY_LABELLED, "-o", "labelled.csv", "--details", *options)
    ebal("predict", "wine.model", PARTLY_LABELLED, "-o", "predicted.csv", "--details")
    assert records("predicted.csv") == without_similar_rows("labelled.csv")


@pytest.mark.parametrize("name", ["wine.model", "wine.model.gz"])
def test_weka_itself_loads_and_applies_the_model(ebal, name):
    ebal("label", PARTLY_LABELLED, "-o", "out.arff", "--model", name, "--method", "ebal-v2")
    kept = ebal("predict", name, WINE, "-o", "same.arff").err
    assert Path("same.arff").read_bytes() == WINE.read_bytes()
    arguments = ["-l", str(Path(name).absolute()), "-T", str(WINE)]
    printed = java_class("weka.classifiers.Evaluation").evaluateModel(
        "weka.classifiers.trees.J48", arguments
    )
    correct = printed.split("Correctly Classified Instances")[1].split()[0]
    assert f"Kept 178 given labels, of which the model agrees with {correct}." in kept


def test_columns_and_values_are_matched_by_name(ebal, model):
    rows = [
        ["extra", "Zip", "BORN", "colour", "size"],
        ["x", "00123", "2015-01-02", "purple", "2.000,5"],
        ["y", "04567", "", "RED", "150,25"],
    ]
    result = ebal("predict", model, save_csv(rows, "new.csv", delimiter=";"), "-o", "out.csv")
    assert Path("out.csv").read_text().splitlines() == [
        ";".join([*row, label]) for row, label in zip(rows, ["class", "big", "small"], strict=True)
    ]
    assert "treated as missing: 1 in 'colour', such as 'purple'." in result.err


def test_an_arff_gains_the_classes_that_it_does_not_declare(ebal, model):
    columns = ["colour {red}", "size real", "born date yyyy-MM-dd", "zip string", "class {small}"]
    header = "% mine\n@relation r\n" + "".join(f"@attribute {column}\n" for column in columns)
    data = saved("new.arff", header + "@data\nred,2100.10,2015-01-02,00123,?\n")
    ebal("predict", model, data, "-o", "out.arff")
    lines = Path("out.arff").read_text().splitlines()
    assert (lines[0], lines[-1]) == ("% mine", "red,2100.10,2015-01-02,00123,big")
    assert "@attribute class {small,big}" in lines


def test_a_missing_column_is_named(ebal, model):
    result = ebal(
        "predict", model, saved("new.csv", "size,colour\n1,red\n"), "-o", "out.csv", status=2
    )
    assert "no column 'born'" in result.err


def test_very_long_values_can_be_saved(ebal):
    rows = [["text", "y"], *[["long " * 90, "a"], ["other " * 90, "b"]] * 4, ["long " * 90, ""]]
    ebal(
        "label", save_csv(rows, "in.csv"), "-o", "out.csv", "--model", "m", "--method", "supervised"
    )
    ebal("predict", "m", "in.csv", "-o", "again.csv")
    assert records("again.csv")[-1]["y"] == "a"


@pytest.mark.every_java
@pytest.mark.parametrize(
    "stranger",
    [
        lambda: java_class("java.util.PriorityQueue")(),
        lambda: java_class("weka.core.SerializedObject")("nested"),
        lambda: java_class("weka.classifiers.misc.SerializedClassifier")(),
    ],
)
def test_a_model_file_admits_only_the_classes_that_models_need(ebal, model, stranger):
    helper = java_class("weka.core.SerializationHelper")
    classifier, _ = helper.readAll(str(Path(model).absolute()))
    archive = b"PK\3\4" + Path(model).read_bytes().partition(b"PK\3\4")[2]
    for objects, end in (([classifier, stranger(), "{}"], b""), ([stranger()], archive)):
        helper.writeAll(str(Path("odd.model").absolute()), objects)
        Path("odd.model").write_bytes(Path("odd.model").read_bytes() + end)
        result = ebal("predict", "odd.model", "train.csv", "-o", "out.csv", status=2)
        assert "REJECTED" in result.err


def test_a_cut_or_foreign_model_is_refused(ebal, model):
    Path("cut.model").write_bytes(Path(model).read_bytes()[:900])
    for bad in ("cut.model", "train_out.csv"):
        assert (
            "not a whole model" in ebal("predict", bad, "train.csv", "-o", "out.csv", status=2).err
        )
