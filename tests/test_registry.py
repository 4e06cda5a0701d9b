"""Methods by name, their options, and methods from other packages."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from support import (
    IRIS,
    OWN_METHODS,
    PARTLY_LABELLED,
    generated,
    in_new_process,
    installed_plugin,
    records,
    subsets,
)

import weka_ebal
from weka_ebal import Batch, InputError, Method, SelfTrainingMethod, make_method, register

EXPERIMENT = ("experiment", IRIS, "--out", "out", "--max-folds", 2)


@pytest.mark.parametrize("name", [*OWN_METHODS, "co-labelling+auto"])
def test_every_method_keeps_the_contract(name):
    method = make_method(name.upper().replace("-", "_"))
    assert method.full_name == method.describe()["name"] == name
    assert pickle.loads(pickle.dumps(method)) == method
    assert method.estimated_seconds(1000, 10) > method.estimated_seconds(10, 10) > 0
    assert method.with_support().describe() == method.describe()
    assert make_method(name, plain=True).describe() != method.describe()


@pytest.mark.parametrize(
    "options",
    [
        ("--stratified",),
        ("--budget", 5),
        ("--clusters", 5),
        ("--co-labeller", "J48"),
        ("--agreement", 0.9),
    ],
)
def test_an_option_that_no_chosen_method_has_is_refused(ebal, options):
    for command in (
        ("label", PARTLY_LABELLED, "-o", "out.csv"),
        (*EXPERIMENT, "--methods", "supervised,self-training"),
    ):
        assert f"Leave out {options[0]}," in ebal(*command, *options, status=2).err
    assert not list(Path().iterdir())


def test_python_users_get_the_setting_as_they_spell_it():
    with pytest.raises(InputError, match=r"belongs to ebal-v1, ebal-v2\. Leave out agreement="):
        make_method("auto", agreement=0.9)
    with pytest.raises(InputError, match="Use protocol='stated' to change folds="):
        weka_ebal.run_experiment(IRIS, protocol="published", folds=3)


def test_an_option_reaches_only_the_methods_that_have_it(ebal):
    ebal(*EXPERIMENT, "--methods", "supervised,flexcon-c2", "--stratified")
    assert [row["method"] for row in records("out/summary.csv")] == ["supervised", "flexcon-c2"]


def test_a_name_cannot_be_taken_twice_or_be_unusable():
    for name, cause in (("auto", "already"), ("My+Own", "lower case")):
        with pytest.raises(InputError, match=cause):
            register(type("Mine", (Method,), {"name": name}))


def test_a_rule_that_adopts_nothing_for_ever_is_stopped(workers):
    class Idle(SelfTrainingMethod):
        name = "idle"

        def select(self, state):
            while True:
                yield Batch(np.arange(0), np.arange(0))

    assert Idle().fit(*subsets(generated(1), 20), workers).stop == "no_change"


def test_an_installed_method_labels_and_competes(tmp_path):
    path = {"PYTHONPATH": installed_plugin(tmp_path / "site")}
    assert "threshold" in in_new_process("label", "--help", **path).out
    label = ("label", PARTLY_LABELLED, "--method", "threshold", "--details", "-o", "out.csv")
    for least, sources in ((0.5, {"given", "iteration_1"}), (1.5, {"given", "predicted"})):
        in_new_process(*label, "--option", f"least={least}", **path)
        assert {row["label_source"] for row in records("out.csv")} == sources

    def times():
        in_new_process(*EXPERIMENT, "--methods", "threshold,co-labelling+threshold", **path)
        return [row["seconds"] for row in records("out/folds.csv")]

    first = times()
    assert times() == first
    module = tmp_path / "site" / "threshold_method.py"
    module.write_text(module.read_text().replace(">=", ">"))
    assert not set(times()) & set(first)


def test_a_broken_package_harms_only_its_own_method(tmp_path):
    path = {"PYTHONPATH": installed_plugin(tmp_path / "site")}
    (tmp_path / "site" / "threshold_method.py").write_text("import what_is_not_there")
    label = ("label", PARTLY_LABELLED, "-o", "out.csv", "--method")
    in_new_process(*label, "supervised", **path)
    assert "what_is_not_there" in in_new_process(*label, "threshold", status=2, **path).err
