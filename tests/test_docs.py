"""The tutorials' examples run, and the docs point at things that exist."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import ROOT, records

from weka_ebal.cli import cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture(autouse=True)
def _checkout_folders():
    for folder in ("arff", "pool_configs"):
        shutil.copytree(ROOT / folder, folder)


@pytest.mark.parametrize(
    ("page", "written", "rows"),
    [
        ("tutorial-weka.md", "predicted.csv", 178),
        ("tutorial-text.md", "predicted.csv", 120),
        ("tutorial-research.md", "results/summary.csv", 9),
    ],
)
def test_a_shell_tutorial_runs(ebal, page, written, rows):
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line)
            assert program == "weka-ebal"
            ebal(*arguments)
    assert len(records(written)) == rows


def test_the_python_tutorial_prints_what_it_shows():
    text = "\n".join(blocks("tutorial-python.md", "pycon"))
    example = doctest.DocTestParser().get_doctest(text, {}, "tutorial", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert failed == 0 < attempted


def test_the_readme_first_labels_the_sample(ebal):
    command = blocks("../README.md", "sh")[0].partition("/weka-ebal ")[2]
    assert command.startswith("label ")
    ebal(*shlex.split(command))
    assert "?" not in Path("labelled.arff").read_text("utf-8").partition("@data")[2]


def test_the_page_on_extending_shows_the_tested_plugin():
    plugin = ROOT / "docs" / "plugin"
    assert blocks("extending.md", "python") == [(plugin / "threshold_method.py").read_text()]
    assert blocks("extending.md", "toml") == [(plugin / "pyproject.toml").read_text()]


def test_the_replication_tables_follow_from_the_stored_folds(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from paper_tables import PAGE, with_current_tables

    page = PAGE.read_text("utf-8")
    emptied = re.sub(r"(?s)(<!-- table: \S+ -->\n).*?(<!-- end -->)", r"\1\2", page)
    assert emptied != page == with_current_tables(emptied)


def test_links_lead_somewhere_and_every_option_is_documented():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    text = "".join(page.read_text("utf-8") for page in PAGES)
    options = {option.opts[0] for command in cli.commands.values() for option in command.params}
    assert {option for option in options if option.startswith("--") and option not in text} == set()
