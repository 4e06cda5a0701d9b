"""What a released version stored opens, and gives the answers that it gave then."""

import base64
import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_iris
from support import IRIS, ROOT, people, records, save_csv

from weka_ebal import run_experiment

RELEASED = ROOT / "tests" / "released"


def released_model(name):
    content = base64.b64decode((RELEASED / f"{name}.base64").read_text())
    Path("old.model.gz").write_bytes(content)
    return "old.model.gz"


@pytest.mark.every_java
@pytest.mark.parametrize("name", ["model-1", "model-1-auto"])
def test_a_model_of_format_1_opens(ebal, name):
    ebal("predict", released_model(name), save_csv(people(), "in.csv"), "-o", "out.csv")
    assert [row["class"] for row in records("out.csv")] == ["small", "big"] * 30


def test_a_model_of_format_1_reads_untidy_cells_as_it_did(ebal):
    rows = RELEASED / "model-1-untidy-rows.csv"
    ebal("predict", released_model("model-1-untidy"), rows, "-o", "out.csv", "--details")
    # The details have since gained the guess and the runner-up.
    found = [line.rsplit(b";", 2)[0] for line in Path("out.csv").read_bytes().splitlines()]
    assert found == (RELEASED / "model-1-untidy-answers.csv").read_bytes().splitlines()


def test_a_store_of_format_1_opens_whole(ebal):
    Path("out").mkdir()
    with closing(sqlite3.connect("out/results.sqlite")) as store:
        store.executescript((RELEASED / "store-1.sql").read_text("utf-8"))
    ebal("report", "out")
    stored = records(RELEASED / "store-1-folds.csv")
    assert records("out/folds.csv") == [row | {"transductive_accuracy": ""} for row in stored]


def test_folds_have_the_keys_and_scores_that_they_had_in_format_1():
    """A key's other parts are the jars and Java, which are not ours to fix."""
    # The results of `auto` have changed since, and so has what its folds are stored under.
    expected = [
        row for row in records(RELEASED / "store-1-keys.csv") if "auto" not in row["method"]
    ]
    frame = pd.read_csv(save_csv(people(), "people.csv"), parse_dates=["born"])
    Path("plain").mkdir()  # Without the remarks, which are now learned from as text.
    data = {
        "people": save_csv([row[:5] + row[6:] for row in people()], "plain/people.csv"),
        "iris": IRIS,
        "frame": frame.drop(columns=["id", "remark"]).assign(flag=[True, False, False] * 20),
        "arrays": load_iris(return_X_y=True),
    }
    methods = list(dict.fromkeys(row["method"] for row in expected))
    result = run_experiment(data, methods, out="out", folds=2, max_folds=1, labelled=0.5)
    accuracy = result.folds.set_index(["dataset", "method"])["accuracy"]
    with closing(sqlite3.connect("out/results.sqlite")) as store:
        cells = [json.loads(entry) for (entry,) in store.execute("SELECT entry FROM cells")]
    found = [
        {
            "dataset": cell["dataset"],
            "method": cell["method"],
            "content": cell["content_sha256"][:16],
            "options": hashlib.sha256(
                json.dumps([cell["options"], cell["protocol"]], sort_keys=True).encode()
            ).hexdigest()[:16],
            "accuracy": pytest.approx(accuracy[cell["dataset"], cell["method"]]),
        }
        for cell in cells
    ]
    assert found == [row | {"accuracy": float(row["accuracy"])} for row in expected]
