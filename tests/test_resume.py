import random
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from support import (
    COMMAND,
    IRIS,
    WINE,
    generated,
    in_new_process,
    records,
    save_arff,
    saved,
    without_times,
)

resource = pytest.importorskip("resource", reason="needs POSIX limits and signals")
QUICK = ("--methods", "self-training,supervised", "--folds", "3", "--repeats", "1")
LONG = ["experiment", str(IRIS), str(WINE), "--methods", "ebal-v2,self-training", "--repeats", "4"]
LONG += ["--pool", "democratic", "--main", "RandomForest -I 10"]


def stored_folds(folder):
    try:
        with closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=rw", uri=True)) as store:
            return store.execute("SELECT count(*) FROM folds").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def assert_equal_results(folder, other):
    for name in ("folds.csv", "summary.csv"):
        assert without_times(Path(folder, name)) == without_times(Path(other, name))


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uninterrupted")
    in_new_process(*LONG, "--out", folder)
    return folder


def test_results_survive_24_kills_at_random_moments(uninterrupted):
    chance, progress = random.Random(1), []
    for kill in range(24):
        before = stored_folds("out")
        with subprocess.Popen(
            [*COMMAND, *LONG, "--out", "out"], stderr=subprocess.DEVNULL
        ) as process:
            if kill % 4 == 0:  # While it starts up and opens the store.
                time.sleep(chance.uniform(0.1, 0.9))
            else:
                while stored_folds("out") == before and process.poll() is None:
                    time.sleep(0.005)
                time.sleep(chance.uniform(0, 0.03))
            number = signal.SIGINT if kill % 6 == 5 else signal.SIGKILL
            process.send_signal(number)
            assert process.wait() == (130 if number == signal.SIGINT else -number)
        progress.append(stored_folds("out"))
    assert progress == sorted(progress)
    assert 18 <= progress[-1] < 160
    in_new_process(*LONG, "--out", "out")
    assert_equal_results("out", uninterrupted)


def test_results_survive_a_full_disk(uninterrupted):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    command = [*COMMAND, *LONG, "--out", "out"]
    full = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert full.returncode == 1
    assert "free some disk space" in full.stderr.splitlines()[-1]
    assert 0 < stored_folds("out") < 160
    in_new_process(*LONG, "--out", "out")
    assert_equal_results("out", uninterrupted)


def test_two_runs_share_one_folder(uninterrupted):
    runs = [subprocess.Popen([*COMMAND, *LONG, "--out", "out", "--jobs", "1"]) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert_equal_results("out", uninterrupted)


def test_only_what_is_missing_is_run(ebal):
    ebal(
        "experiment", IRIS, "--out", "out", "--methods", "supervised", "--folds", 3, "--repeats", 1
    )
    assert "Running 3 folds" in ebal("experiment", IRIS, "--out", "out", *QUICK).err
    assert "Running 6 folds" in ebal("experiment", WINE, "--out", "out", *QUICK).err
    assert len(records("out/summary.csv")) == 4
    more = ("experiment", IRIS, WINE, *QUICK, "--repeats", 2)
    assert "Running 12 folds" in ebal(*more, "--out", "out").err
    assert "Running" not in ebal(*more, "--out", "out").err
    ebal(*more, "--out", "fresh")
    assert_equal_results("out", "fresh")


def test_nothing_stale_is_reused(ebal):
    command = (
        "experiment",
        "data.arff",
        "--methods",
        "ebal-v2",
        "--pool",
        "pool.toml",
        "--max-folds",
        2,
    )
    save_arff(generated(1), "data.arff")
    saved("pool.toml", "members = ['NaiveBayes', 'J48']")
    ebal(*command, "--out", "out")
    changes = [
        lambda: save_arff(generated(2), "data.arff"),
        lambda: saved("pool.toml", "members = ['NaiveBayes', 'J48 -M 3']"),
        lambda: saved("pool.toml", "members = ['NaiveBayes', 'J48 -M 3']\nagreement = 0.5"),
    ]
    for change in changes:
        change()
        assert "Running 2 folds" in ebal(*command, "--out", "out").err
    assert "Running 2 folds" in ebal(*command, "--out", "out", "--seed", 3).err
    assert "Running 2 folds" in in_new_process(*command, "--out", "out", "--weka", "3.9.3").err
    assert "Running" not in ebal(*command, "--out", "out").err
    ebal(*command, "--out", "fresh")
    assert_equal_results("out", "fresh")


def test_a_failed_fold_is_recorded_and_empties_its_mean(ebal):
    pool = saved("pool.toml", "members = ['J48']\nmain = 'SGD'")  # SGD takes two classes only.
    pair = save_arff(generated(1, classes=2), "pair.arff")
    command = ("experiment", IRIS, pair, "--out", "out", *QUICK, "--pool", pool)
    assert "iris, supervised: 3 of 3 failed" in ebal(*command, status=1).err
    summary = {(row["dataset"], row["method"]): row for row in records("out/summary.csv")}
    assert (
        summary["iris", "supervised"]["accuracy"],
        summary["iris", "supervised"]["folds_failed"],
    ) == ("", "3")
    assert float(summary["pair", "supervised"]["accuracy"]) > 50
    assert "multi-valued nominal class" in records("out/folds.csv")[0]["error"]
    assert "Running 6 folds" in ebal(*command, status=1).err


def test_a_damaged_or_newer_store_is_left_alone(ebal):
    Path("out").mkdir()
    store = saved("out/results.sqlite", "not a database" * 100)
    assert "not an intact" in ebal("experiment", IRIS, "--out", "out", status=2).err
    assert store.read_text() == "not a database" * 100
    store.unlink()
    with closing(sqlite3.connect(store)) as newer:
        newer.execute("PRAGMA user_version = 99")
    assert "newer format" in ebal("report", "out", status=2).err
