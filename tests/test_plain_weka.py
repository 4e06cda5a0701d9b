"""Models go both ways between this package and Weka's own command line."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import PARTLY_LABELLED, in_new_process, records, saved

from weka_ebal.bridge.runtime.installation import wrapper_jars

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs java on the PATH")


def weka(*arguments):
    class_path = os.pathsep.join(map(str, wrapper_jars()))
    flags = ["--add-opens=java.base/java.lang=ALL-UNNAMED", "-Duser.timezone=UTC", "-DWEKA_HOME=."]
    process = subprocess.run(
        ["java", *flags, "-cp", class_path, *arguments], capture_output=True, text=True
    )
    found = re.findall(r"(?m)^\s*\d+\s+\d+:\S+\s+\d+:(\S+)", process.stdout)
    assert found or "-d" in arguments, process.stdout + process.stderr
    return found


def visits(identifier="string"):
    """The date and the size decide the class, which is not last."""
    random = np.random.RandomState(0)
    lines = ["@relation visits", f"@attribute id {identifier}", "@attribute kind {late,early,big}"]
    lines += ['@attribute seen date "dd/MM/yyyy"', "@attribute size numeric", "@data"]
    for row in range(120):
        year, size = random.randint(2000, 2020), random.rand()
        kind = "big" if size > 0.7 else "late" if year >= 2010 else "early"
        lines.append(f"{row + 1},{kind if row % 2 else '?'},05/03/{year},{size:.3f}")
    return saved("visits.arff", "\n".join(lines) + "\n")


@pytest.mark.parametrize("method", ["auto", "self-training", "co-forest"])
def test_weka_applies_a_saved_model_to_the_file_that_it_came_from(ebal, method):
    ebal(
        "label",
        visits(),
        "--class",
        "kind",
        "-o",
        "out.csv",
        "--model",
        "m.model",
        "--method",
        method,
    )
    files = ("-L", "m.model", "-t", "visits.arff", "-T", "visits.arff")
    found = weka("weka.classifiers.misc.InputMappedClassifier", *files, "-c", "2", "-p", "0")
    assert found[::2] == [row["kind"] for row in records("out.csv")][::2]
    assert set(found) == {"late", "early", "big"}


def test_predict_applies_a_model_that_weka_saved(ebal):
    files = ("-t", visits("numeric"), "-c", "2")
    weka("weka.classifiers.trees.J48", *files, "-no-cv", "-d", "weka.model")
    expected = weka("weka.classifiers.trees.J48", "-l", "weka.model", "-T", *files[1:], "-p", "0")
    ebal("predict", "weka.model", "visits.arff", "-o", "out.csv", "--class", "answer")
    assert [row["answer"] for row in records("out.csv")] == expected
    weka("weka.classifiers.rules.ZeroR", "-t", visits(), "-c", "2", "-no-cv", "-d", "text.model")
    assert (
        "as a string" in ebal("predict", "text.model", "visits.arff", "-o", "o.csv", status=2).err
    )


def test_a_model_that_could_not_be_loaded_is_refused_before_training(ebal):
    main = "FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector"
    label = ("label", PARTLY_LABELLED, "-o", "out.csv", "--method", "self-training", "--main", main)
    assert "leave out --model" in ebal(*label, "--model", "m.model", status=2).err
    assert not list(Path().iterdir())


def test_reduced_error_pruning_runs_on_the_weka_that_the_advice_names():
    label = (
        "label",
        PARTLY_LABELLED,
        "-o",
        "out.csv",
        "--method",
        "supervised",
        "--main",
        "J48 -R",
    )
    assert "Give --weka 3.9.3" in in_new_process(*label, status=2).err
    in_new_process(*label, "--weka", "3.9.3")
    assert all(row["class"] for row in records("out.csv"))
