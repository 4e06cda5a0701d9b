import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import Result

from weka_ebal import cli
from weka_ebal.bridge.runtime import jvm
from weka_ebal.methods.workers import Workers

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _java():
    jvm.start()


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def workers():
    with Workers(2) as started:
        yield started


@pytest.fixture
def ebal(capsys):
    """The command line, inside this process."""

    def run(*arguments, status=0):
        capsys.readouterr()
        found = cli._run([str(argument) for argument in arguments])
        result = Result(found, *capsys.readouterr())
        assert found == status, result.err
        return result

    return run


@pytest.fixture(scope="session")
def paper_data():
    """A folder with `datasets/`, `weka-samples/` and `papers/tables.csv`, none of them ours."""
    if not (folder := os.environ.get("WEKA_EBAL_TEST_DATA")):
        pytest.skip("WEKA_EBAL_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture
def page():
    """In the Chromium on the PATH."""
    from playwright.sync_api import sync_playwright

    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_page()
        browser.close()
