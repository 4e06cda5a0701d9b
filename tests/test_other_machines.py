"""What other people's machines and habits do to a run."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import (
    COMMAND,
    IRIS,
    PARTLY_LABELLED,
    QUICK,
    in_new_process,
    python,
    records,
    saved,
    without_times,
)

from weka_ebal import label_file
from weka_ebal.errors import StorageError

LABEL = ("label", PARTLY_LABELLED, "-o", "out.csv", *QUICK)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")


def test_the_users_own_collector_is_left_alone():
    in_new_process(*LABEL, JAVA_TOOL_OPTIONS="-XX:+UseG1GC")
    assert len(records("out.csv")) == 178


@posix_only
def test_a_java_that_is_only_a_stub_is_passed_over():
    Path("bin").mkdir()
    saved("bin/java", "#!/bin/sh\necho 'Unable to locate a Java Runtime.' >&2\nexit 1\n").chmod(
        0o755
    )
    in_new_process(*LABEL, PATH=f"{Path('bin').absolute()}{os.pathsep}/bin", JAVA_HOME="")
    assert len(records("out.csv")) == 178


@posix_only
@pytest.mark.parametrize(("megabytes", "status"), [(4000, 0), (1500, 1)])
def test_a_limit_on_address_space_is_kept_to(megabytes, status):
    limited = ["sh", "-c", f'ulimit -v {megabytes * 1024}; exec "$@"', "sh", *COMMAND]
    result = in_new_process(*LABEL, program=limited, status=status)
    assert ("ulimit -v" in result.err) == bool(status)


@pytest.mark.parametrize(
    ("start", "said"),
    [
        ("import weka.core.jvm as j; j.start(logging_level=40)", "[0]"),
        ("jpype.startJVM()", "convertStrings"),
        ("jpype.startJVM(convertStrings=True)", "without Weka"),
    ],
)
def test_a_java_that_runs_already_is_used_or_the_cause_is_named(start, said):
    code = f"""
import jpype, weka_ebal
{start}
try:
    print(weka_ebal.WekaClassifier().fit([[0], [1], [8], [9]], [0, 0, 1, 1]).predict([[0]]))
except weka_ebal.WekaEbalError as error:
    print(error)"""
    assert said in python(code).out


def test_ctrl_c_during_an_import_shows_no_traceback():
    saved("click.py", "raise KeyboardInterrupt")
    assert "Interrupted" in in_new_process(*LABEL, status=130, PYTHONPATH=Path.cwd()).err


@pytest.mark.parametrize("damage", ["'{'", "'[]'", "json_remove(record, '$.iterations')"])
def test_a_damaged_record_is_reported_and_run_again(ebal, damage):
    command = ("experiment", IRIS, "--out", "out", "--methods", "supervised", "--max-folds", 2)
    ebal(*command)
    expected = without_times("out/folds.csv")
    with closing(sqlite3.connect("out/results.sqlite")) as store, store:
        store.execute(f"UPDATE folds SET record = {damage} WHERE fold = 1")
    ebal("report", "out")
    assert "damaged" in records("out/folds.csv")[1]["error"]
    assert "1 of 2 folds are already stored" in ebal(*command).err
    assert without_times("out/folds.csv") == expected


@posix_only
def test_a_loop_of_links_is_refused(ebal):
    Path("out.csv").symlink_to("out.csv")
    assert "leads back to itself" in ebal(*LABEL, status=2).err


def test_an_output_that_turns_unwritable_does_not_cost_the_result():
    with pytest.raises(StorageError, match=r"The result is in rescued-\w+-out.csv"):
        label_file(
            PARTLY_LABELLED, "out.csv", "supervised", on_read=lambda _: Path("out.csv").mkdir()
        )
    assert len(records(next(Path().glob("rescued-*")))) == 178
