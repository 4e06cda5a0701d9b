import json
import os
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from support import COMMAND, IRIS, WINE, in_new_process, installed_plugin, without_times

distributed = pytest.importorskip("distributed")
DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each with a folder and a cache of its own."""
    contact = tmp_path / "scheduler.json"
    quiet = {"stderr": subprocess.DEVNULL}
    processes = [
        subprocess.Popen(
            [*DASK, "scheduler", *LOCAL, "--port", "0", "--scheduler-file", contact], **quiet
        )
    ]
    try:
        for name in ("one", "two"):
            (tmp_path / name).mkdir()
            command = [
                *DASK,
                "worker",
                *LOCAL,
                "--scheduler-file",
                contact,
                "--no-nanny",
                "--nthreads",
                "1",
            ]
            own = os.environ | dict.fromkeys(("WEKA_EBAL_CACHE", "WEKA_HOME"), str(tmp_path / name))
            own["PYTHONPATH"] = str(installed_plugin(tmp_path / name / "site"))
            processes.append(subprocess.Popen(command, cwd=tmp_path / name, env=own, **quiet))
        with distributed.Client(scheduler_file=contact, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, json.loads(contact.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster):
    client, address, workers = cluster
    command = [
        "experiment",
        IRIS,
        WINE,
        "--methods",
        "supervised,ebal-v2",
        "--repeats",
        "2",
        "--weka",
        "3.9.3",
    ]
    remote = [*COMMAND, *command, "--out", "remote", "--scheduler", address]
    with distributed.get_task_stream(client) as stream, subprocess.Popen(remote) as run:
        while (
            len({task["worker"] for task in client.get_task_stream() if "fold" in task["key"]}) < 2
        ):
            assert run.poll() is None
            time.sleep(0.05)
        workers[0].kill()
        assert run.poll() is None
        assert run.wait(300) == 0
    in_new_process(*command, "--out", "local")
    assert without_times("remote/folds.csv") == without_times("local/folds.csv")
    assert len(list(Path("two/jars").iterdir())) == 1
    loaded = [task["key"] for task in stream.data if task["key"].startswith("table")]
    assert len(set(loaded)) == 2

    other_weka = in_new_process(
        "experiment", IRIS, "--out", "other", "--scheduler", address, status=1
    )
    assert "restart the workers" in other_weka.err


def test_an_installed_method_runs_on_the_workers(cluster, tmp_path):
    command = (
        "experiment",
        IRIS,
        "--methods",
        "threshold",
        "--option",
        "least=0.95",
        "--repeats",
        1,
    )
    path = installed_plugin(tmp_path / "site")
    in_new_process(*command, "--out", "remote", "--scheduler", cluster[1], PYTHONPATH=path)
    in_new_process(*command, "--out", "local", PYTHONPATH=path)
    assert without_times("remote/folds.csv") == without_times("local/folds.csv") != []


def test_a_worker_that_lacks_a_weka_package_is_refused(cluster):
    _, address, _ = cluster
    command = ("experiment", IRIS, "--methods", "supervised", "--repeats", 1, "--packages")
    remote, home = (*command, "--scheduler", address), Path("home").absolute()
    in_new_process(*remote, "--out", "same", WEKA_HOME=home)
    (home / "packages/mine").mkdir(parents=True)
    zipfile.ZipFile(home / "packages/mine/mine.jar", "w").close()
    assert "Weka packages" in in_new_process(*remote, "--out", "more", status=1, WEKA_HOME=home).err


def test_an_unreachable_scheduler_is_named(ebal, monkeypatch):
    monkeypatch.setattr("weka_ebal.experiment.dask_backend.CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:  # Ours, and never listening.
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = ebal("experiment", IRIS, "--out", "out", "--scheduler", address, status=1)
    assert f"Cannot reach the Dask scheduler at {address}" in result.err
