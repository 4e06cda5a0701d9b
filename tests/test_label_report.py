"""The page and the JSON that `label` writes, the page in a real browser."""

import json
from pathlib import Path

from support import PARTLY_LABELLED, TICKETS_PARTLY, records, save_csv

HOSTILE = "<img src=x onerror=alert(1)></td>$\\frac$"


def opened(page, path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path(path).absolute().as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    return page.inner_text("body")


def test_the_page_and_the_summary_have_the_same_facts_as_text(ebal, page):
    rows = [[*row.values()] for row in records(TICKETS_PARTLY)]
    rows = [[*row[:2], f"{row[2]} <b>", HOSTILE if row[3] == "login" else row[3]] for row in rows]
    source = save_csv([["ticket", "channel", HOSTILE, "topic"], *rows[:9], [], *rows[9:]], "in.csv")
    said = ebal("label", source, "-o", "o.csv", "--report", "r.html", "--summary", "s.json").err
    facts, text = json.loads(Path("s.json").read_text()), opened(page, "r.html")
    accuracy = facts["accuracy"]
    assert accuracy["low"] < accuracy["estimate"] < accuracy["high"] <= 100
    assert f"About {accuracy['estimate']:.0f}% of the new labels" in text
    assert f"labels: {accuracy['estimate']:.0f}%" in said
    assert facts["ignored_columns"] == {"ticket": "an identifier"}
    assert facts["skipped_rows"] == [{"source": "in.csv", "line": 11, "reason": "empty"}]
    assert facts["important_columns"][0]["column"] == HOSTILE
    assert sum(map(sum, facts["confusion_matrix"])) == facts["given"] == 30
    assert "line 11 (empty)" in text
    assert HOSTILE in text
    assert (page.locator("img").count(), page.locator("b").count()) == (1, 0)
    assert page.evaluate("document.images[0].naturalWidth") > 0


def test_a_tree_is_shown_and_no_estimate_is_null(ebal, page):
    outputs = ("-o", "o.csv", "--report", "r.html", "--summary", "s.json")
    ebal("label", PARTLY_LABELLED, *outputs, "--method", "self-training")
    assert "There is no estimate" in opened(page, "r.html")
    assert "J48 pruned tree" in page.inner_text(".tree")
    assert json.loads(Path("s.json").read_text())["accuracy"] is None


def test_neither_is_written_over_another_file(ebal):
    result = ebal("label", PARTLY_LABELLED, "-o", "o.csv", "--summary", "o.csv", status=2)
    assert "would be lost" in result.err
