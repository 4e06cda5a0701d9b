import shutil
import sqlite3
import subprocess
import sys
import warnings
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from support import IRIS, generated, in_new_process, records, save_arff

from weka_ebal.defaults import PAPER_METHODS
from weka_ebal.experiment.replication import printed_tables
from weka_ebal.report import figures
from weka_ebal.report.significance import significance

AWKWARD = ["<b>a&b", "50%_of_$x", "=1+1", "[x]{y}#~^", "plain", "größe"]
OPTIONS = ("--methods", "self-training,flexcon-c2,supervised", "--folds", 3, "--repeats", 1)


def printed(measure):
    tables = printed_tables()
    datasets = dict.fromkeys(dataset for dataset, _ in tables)
    return np.array([[getattr(tables[d, m], measure) for m in PAPER_METHODS] for d in datasets])


def test_the_printed_table_iii_gives_table_iv_exactly():
    test = significance(printed("accuracy"))
    assert f"{test.p_value:.6f}" == "0.000005"
    below_diagonal = [f"{p_value:.6f}" for p_value in test.pairwise[np.tril_indices(4, -1)]]
    assert below_diagonal == [
        "0.508353",
        "0.618912",
        "0.046268",
        "0.001570",
        "0.000003",
        "0.072451",
    ]
    assert test.ranks.round(2).tolist() == [2.25, 1.85, 2.6, 3.3]
    assert test.critical_difference == pytest.approx(2.569 * (4 * 5 / 6 / 40) ** 0.5, abs=1e-3)


def test_the_printed_table_v_gives_the_printed_p_value():
    assert f"{significance(printed('f_measure')).p_value:.4f}" == "0.1558"


@pytest.mark.parametrize(
    ("scores", "statement"),
    [
        (
            np.column_stack([np.arange(1, 7), np.zeros(6)]),
            "Wilcoxon signed-rank test over 6 datasets, p = 0.031250",
        ),
        (np.eye(3), "needs 6 datasets"),
        (np.empty((0, 3)), "not 0"),
        (np.ones((9, 1)), "only one method"),
        (np.ones((9, 3)), "tie on every dataset"),
    ],
)
def test_the_test_fits_the_shape_or_says_why_there_is_none(scores, statement):
    assert statement in significance(scores).statement


@pytest.mark.parametrize("figure", ["critical_difference", "lines", "bars"])
def test_a_figure_shows_names_as_they_are_and_is_the_same_each_time(figure):
    names = [r"$\nosuch$ & $x_1$", "_private", "<b>{0}</b>", "随机森林"]
    arguments = {
        "critical_difference": (names, significance(printed("accuracy"))),
        "lines": ("Title", {name: [(1, 20.0), (2, 10.0 * n)] for n, name in enumerate(names)}),
        "bars": ("Title", dict.fromkeys(names, 1.5)),
    }[figure]
    with warnings.catch_warnings(action="error", category=UserWarning):
        svg = getattr(figures, figure)(*arguments)
    texts = [one.text.strip() for one in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    assert set(names) <= {text.partition(" (")[0] for text in texts}
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert getattr(figures, figure)(*arguments) == svg


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.texts, self.links = [], set()
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.links |= {value for name, value in attributes if name.endswith(("src", "href"))}

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def awkward(ebal):
    Path("data").mkdir()
    for seed, name in enumerate(AWKWARD):
        save_arff(generated(seed), f"data/{name}.arff")
    ebal("experiment", "data", "--out", "out", *OPTIONS)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids these names")
def test_names_stay_text_and_the_page_stands_alone(awkward):
    page = Page("out/report.html")
    assert set(AWKWARD) <= set(page.texts)
    assert all(link.startswith("#") for link in page.links)
    assert "'=1+1" in {row["dataset"] for row in records("out/tables/accuracy.csv")}
    table = Path("out/tables/accuracy.tex").read_text("utf-8")
    assert r"50\%\_of\_\$x &" in table
    assert r"\textless{}b\textgreater{}a\&b &" in table
    drawn = {path.stem: ElementTree.parse(path) for path in Path("out/figures").iterdir()}
    assert {"adopted", "right", "time", "critical_difference_accuracy"} <= set(drawn)
    assert "weka.classifiers.trees.J48 -C 0.05 -M 2" in "".join(page.texts)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles(awkward):
    subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"],
        cwd="out/tables",
        check=True,
        stdin=subprocess.DEVNULL,
    )
    assert Path("out/tables/all.pdf").stat().st_size > 10_000


def test_the_best_is_bold_and_wins_and_ranks_follow(ebal):
    ebal("experiment", IRIS, "--out", "out", *OPTIONS)
    means, _, wins, ranks = (
        [float(v) for v in list(row.values())[1:]] for row in records("out/tables/accuracy.csv")
    )
    assert wins == [mean == max(means) for mean in means]
    assert sum(ranks) == 6
    assert ranks[np.argmax(means)] == min(ranks)
    assert f"<b>{max(means):.2f}</b>" in Path("out/report.html").read_text("utf-8")


def test_an_unfinished_run_is_reported_without_java(ebal):
    ebal("experiment", IRIS, "--out", "out", *OPTIONS)
    with closing(sqlite3.connect("out/results.sqlite")) as store, store:
        store.execute("DELETE FROM folds WHERE rowid = 1")
    code = (
        "import sys, weka_ebal.cli as c; c._run(['report', 'out']); print('jpype' in sys.modules)"
    )
    assert in_new_process(code, program=[sys.executable, "-c"]).out == "False\n"
    assert [row["accuracy"] == "" for row in records("out/summary.csv")] == [True, False, False]
    assert "2 of 3 folds" in Page("out/report.html").texts


def test_a_folder_without_results_is_refused(ebal):
    assert "holds no results" in ebal("report", ".", status=2).err
