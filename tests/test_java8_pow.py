"""A model is the same whether it is a JVM's first or a later one."""

import os

import pytest
from support import ROOT, java_8_only, python

from weka_ebal.experiment.plan import runtime_identity

pytestmark = pytest.mark.every_java

START = """
from support import generated, subsets
from weka_ebal.bridge.runtime import jvm
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.methods.pool import load_pool
jvm.start()
print("started", flush=True)
def smo(kernel, options=""):
    return learner(f'SMO {options} -K "weka.classifiers.functions.supportVector.{kernel}"')
"""


def after_start(code, **environment):
    path = os.pathsep.join([str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")])
    result = python(START + code, PYTHONPATH=path, **environment)
    return result.out.partition("started")[2].strip().splitlines(), result.err


@pytest.fixture(params=["bundled", "3.9.3"])
def weka(request):
    if request.param != "bundled":
        request.getfixturevalue("paper_data")  # Only runs with the paper's data fetch its Weka.
    return request.param


@pytest.mark.parametrize("kernel", ["PolyKernel", "NormalizedPolyKernel"])
def test_the_first_kernel_values_equal_later_ones(weka, kernel):
    code = f"""
rows = subsets(generated(1, rows=200, nominal=0, outliers=0.3), 200)[0].instances()
kernel = smo("{kernel} -E 2 -C -1").untrained().getKernel()
kernel.buildKernel(rows)
for _ in range(8):
    print(hash(tuple(kernel.eval(i, j, row) for i, row in enumerate(rows) for j in range(i))))"""
    digests, _ = after_start(code, WEKA_EBAL_WEKA=weka)
    assert digests == [digests[-1]] * 8


def test_madelons_first_model_is_the_one_that_exact_squares_give(paper_data):
    code = f"""
from pathlib import Path
from weka_ebal.bridge.learners.rows import WekaRows
from weka_ebal.experiment.replication import chosen_cells, paper_cells
from weka_ebal.experiment.splits import Splitter
from weka_ebal.methods.registry import make_method
chosen = chosen_cells(["Madelon"], [make_method("ebal-v1")], quick=False, everything=False)
(cell,) = paper_cells(chosen, Path({str(paper_data)!r}, "datasets"))
table = cell.dataset.table
given = Splitter(table).split(cell.protocol, 0, 0).labelled
rows = WekaRows(table.features).subset(given, table.labels[given])
print(smo("NormalizedPolyKernel").train(rows).classifier.bias()[0][1])"""
    (bias,), _ = after_start(code, WEKA_EBAL_WEKA="3.9.3")
    assert float(bias) == -0.05696476514398041  # Java 8's inexact squares give -0.019.


@java_8_only
def test_the_kernels_stay_optimised_whatever_they_meet(weka):
    code = """
for shape in ({"missing": 0.1}, {"numeric": 1, "nominal": 1, "bits": 150}):
    rows, others = subsets(generated(1, **shape), 60)
    for member in load_pool("paper").members:
        learner(member).train(rows).probabilities(others)
    for kernel in ("PolyKernel", "NormalizedPolyKernel"):
        for options in ("-E 2 -L", "-E 3", "-E 2 -C 0", "-E 2 -C -1"):
            smo(f"{kernel} {options}", "-N 1").train(rows).probabilities(others)"""
    compiled, _ = after_start(code, WEKA_EBAL_WEKA=weka, JAVA_TOOL_OPTIONS="-XX:+PrintCompilation")
    assert any("RBFKernel::evaluate" in line for line in compiled)
    assert not [
        line for line in compiled if "PolyKernel::evaluate" in line and "zombie" not in line
    ]


@java_8_only
def test_a_java_that_cannot_optimise_says_so():
    _, messages = after_start("", JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1")
    assert "Start Java without" in messages


@java_8_only
def test_folds_stored_with_inexact_squares_are_not_reused():
    assert runtime_identity()["revision"] > 1
