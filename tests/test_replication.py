from pathlib import Path

import pytest
from support import in_new_process, java_8_only, records, saved

from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.registry import locate, paper_datasets
from weka_ebal.defaults import PAPER_METHODS
from weka_ebal.experiment.replication import chosen_cells, printed_tables
from weka_ebal.experiment.results import rounded
from weka_ebal.methods.registry import make_method


def replicated(paper_data, *options):
    result = in_new_process(
        "replicate", "--data-dir", paper_data / "datasets", "--out", "out", *options
    )
    digits = {
        (row["dataset"], row["method"]): (
            rounded(float(row["accuracy"]), 2),
            rounded(float(row["f_measure"]), 3),
        )
        for row in records("out/summary.csv")
    }
    return result, digits


def reference(paper_data, kind):
    return {
        (row["dataset"], row["method"]): (row[f"{kind}_accuracy"], row[f"{kind}_f"])
        for row in records(paper_data / "papers" / "tables.csv")
    }


def test_21_cells_equal_the_printed_digits(paper_data):
    result, digits = replicated(
        paper_data,
        *("--datasets", "Glass,Ecoli,Seeds,Haberman,Leukemia,Pima,TicTacToeEndgame"),
        *("--methods", "ebal-v1,ebal-v2,self-training"),
    )
    assert len(digits) == 21
    assert digits.items() <= reference(paper_data, "printed").items()
    assert "21 of 21 comparable cells match" in result.out
    assert "should take about" in result.err
    assert {row["weka"] for row in records("out/folds.csv")} == {"3.9.3"}


def test_the_self_training_column_equals_the_measured_one(paper_data):
    # These three would take longer than all the others together.
    names = [one.name for one in paper_datasets() if one.name not in {"Cnae", "Madelon", "Secom"}]
    chosen = ("--methods", "self-training", "--datasets", ",".join(names))
    result, digits = replicated(paper_data, *chosen)
    assert len(digits) == 37
    assert digits.items() <= reference(paper_data, "measured").items()
    assert "33 of 37 comparable cells match" in result.out


@pytest.mark.every_java
def test_only_java_8_goes_without_a_caveat_and_flexcon_is_not_compared(paper_data):
    result, _ = replicated(paper_data, "--datasets", "seeds", "--methods", "flexcon-c1s")
    assert ("can change the last digits" in result.err) == (jvm.java_major_version() != 8)
    assert "74.76" in result.out
    assert records("out/summary.csv")[0]["verdict"] == "not comparable"
    assert "Errata" in Path("out/report.html").read_text("utf-8")


@pytest.mark.every_java
@java_8_only
def test_vehicle_has_the_digits_that_only_java_8_gives(paper_data):
    _, digits = replicated(paper_data, "--datasets", "Vehicle", "--methods", "ebal-v1")
    assert digits == {("Vehicle", "ebal-v1"): ("57.83", "0.589")}


def test_the_registry_and_printed_values_agree_with_their_sources(paper_data):
    for dataset in paper_datasets():
        assert locate(dataset, paper_data / "datasets").stat().st_size == dataset.size
    ours = {
        cell: (rounded(printed.accuracy, 2), rounded(printed.f_measure, 3))
        for cell, printed in printed_tables().items()
    }
    assert ours == reference(paper_data, "printed")


def test_which_cells_run_and_in_what_order():
    methods = [make_method(name) for name in PAPER_METHODS]
    usual, quick, everything = (
        [(dataset, method.name) for dataset, method in chosen_cells([], methods, **flags)]
        for flags in (
            {"quick": False, "everything": False},
            {"quick": True, "everything": False},
            {"quick": False, "everything": True},
        )
    )
    assert len(everything) == 160
    left_out = {(dataset.name, method) for dataset, method in set(everything) - set(usual)}
    assert left_out == {("Adult", "ebal-v1"), ("Adult", "ebal-v2")}
    sizes = [dataset.rows for dataset, _ in usual]
    assert sizes == sorted(sizes)
    assert "Vehicle" in {dataset.name for dataset, _ in quick}
    assert max(dataset.rows for dataset, _ in quick) <= 1000


def test_a_changed_dataset_is_refused():
    saved("Glass.arff", "@relation other")
    result = in_new_process(
        "replicate", "--datasets", "Glass", "--out", "out", status=2, WEKA_EBAL_DATA="."
    )
    assert "wrong checksum" in result.err
