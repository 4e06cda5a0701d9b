"""Every fold equals that of a plain Java loop, on data and seeds that the paper never used."""

import csv
import os
import shutil
import subprocess

import pytest
from support import ROOT, generated, in_new_process, records, save_arff

from weka_ebal.bridge.runtime.paper_jar import paper_jar

METHODS = ("ebal-v1", "ebal-v2", "self-training", "supervised")
FOLDS = 4


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
@pytest.mark.parametrize(
    ("shape", "seed", "shuffles"),
    [
        ({"rows": 157, "missing": 0.1, "outliers": 0.02}, 7, 1),
        ({"rows": 133, "classes": 7, "numeric": 2, "nominal": 4}, 123456, 3),
    ],
)
def test_every_fold_equals_plain_java(shape, seed, shuffles):
    data = save_arff(generated(seed, **shape), "data.arff")
    in_new_process(
        "experiment", data, "--out", "out", "--protocol", "published", "--weka", "3.9.3",
        "--seed", seed, "--shuffles", shuffles, "--methods", ",".join(METHODS),
        "--max-folds", FOLDS,
    )  # fmt: skip
    source = ROOT / "benchmarks" / "PlainWeka.java"
    subprocess.run(["javac", "-cp", paper_jar(), "-d", ".", source], check=True)
    java = [
        "java",
        "-XX:+IgnoreUnrecognizedVMOptions",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
    ]
    java += ["-cp", f"{paper_jar()}{os.pathsep}.", "PlainWeka"]
    for method in METHODS:
        printed = subprocess.check_output(
            [*java, method, data, str(seed), str(shuffles), str(FOLDS)], text=True
        )
        expected = list(csv.DictReader(printed.splitlines()))[:-1]
        ours = [row for row in records("out/folds.csv") if row["method"] == method]
        assert len(ours) == FOLDS
        for measure in ("accuracy", "f_measure"):
            wanted = [float(row[measure]) for row in expected]
            assert [float(row[measure]) for row in ours] == pytest.approx(wanted, abs=1e-6)
