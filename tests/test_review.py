"""The review page, in a real browser, against the real command."""

import http.client
import json
import shutil
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support import COMMAND, TICKETS, TICKETS_PARTLY, in_new_process, records, save_csv

TRUTH = [row["topic"] for row in records(TICKETS)]
HOSTILE = "<img src=x onerror=alert(1)> & <b>bold</b>"
expect.set_options(timeout=90_000)


@pytest.fixture
def review():
    """Starts the command, and gives its process and its address."""
    started = []

    def start(*arguments):
        command = [*COMMAND, "review", *map(str, arguments), "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(process := subprocess.Popen(command, **pipes))
        url = process.stdout.readline().strip()
        assert url, process.stderr.read()
        return process, url

    shutil.copy(TICKETS_PARTLY, "in.csv")
    yield start
    for process in started:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


def row_on(page):
    expect(page.locator("#card")).to_be_visible()
    return int(page.inner_text("#row-number").split()[1]) - 1


def choose(page, label):
    """By its number key if it has one, and else by typing it."""
    names = page.locator("#choices b").all_inner_texts()
    if label in names:
        page.keyboard.press(str(names.index(label) + 1))
    else:
        page.keyboard.type(f"/{label}")
        page.keyboard.press("Enter")


def answered(page, count):
    rows = {}
    for _ in range(count):
        row = row_on(page)
        choose(page, rows.setdefault(row, TRUTH[row]))
    expect(page.locator("#saving")).to_have_text("All saved")
    return rows


def on_disk():
    return {int(row["source_row"]) - 1: row["topic"] for row in records("in-answers.csv")}


def call(url, path, body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port)
    headers = {"Content-Type": "application/json"} | headers
    target = path if path.startswith("/") else parts.path + path
    connection.request("GET" if body is None else "POST", target, json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_a_person_labels_by_keyboard_survives_a_kill_and_writes_the_file(review, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    process, url = review("in.csv")
    page.goto(url)
    rows = answered(page, 15)
    assert on_disk() == rows
    assert len(rows) == 15
    expect(page.locator("#accuracy")).to_contain_text("%")
    expect(page.locator("#totals")).to_contain_text("45 of 120 rows: 15 from this review")
    assert all(one.startswith((url, "data:")) for one in requests)

    mistaken = row_on(page)
    choose(page, "a new class")
    expect(page.locator("#counts")).to_contain_text("a new class")
    page.keyboard.press("u")
    assert row_on(page) == mistaken
    page.keyboard.press("s")
    expect(page.locator("#totals")).to_contain_text("15 from this review, and 1 skipped")

    process.kill()
    expect(page.locator("#alerts")).to_contain_text("Every answer is saved")
    process, url = review("in.csv", "-o", "out.csv")
    page.goto(url)
    expect(page.locator("#totals")).to_contain_text("15 from this review, and 1 skipped")
    rows |= answered(page, 3)
    assert on_disk() == rows | {mistaken: ""}
    assert len(records("in-answers.csv")) == 19
    page.reload()
    row_on(page)
    page.keyboard.press("u")
    assert row_on(page) == list(rows)[-1]
    answered(page, 1)
    page.keyboard.press("w")
    expect(page.locator("#written")).to_contain_text("Wrote out.csv")
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    in_new_process("label", "in.csv", "--answers", "in-answers.csv", "-o", "same.csv")
    assert Path("out.csv").read_bytes() == Path("same.csv").read_bytes()
    assert Path("in.csv").read_bytes() == TICKETS_PARTLY.read_bytes()


def test_a_file_without_a_class_column_starts_from_nothing_and_text_stays_text(review, page):
    rows = [[f"{row['message']} {HOSTILE}", "x"] for row in records(TICKETS)]
    save_csv([["message", HOSTILE], *rows], "in.csv")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(review("in.csv", "--class", "topic")[1])
    expect(page.locator("#texts")).to_contain_text(HOSTILE)
    first = row_on(page)
    choose(page, "N/A")
    expect(page.locator("#alerts")).to_contain_text("would read as no label")
    assert row_on(page) == first
    choose(page, HOSTILE)
    rows = {first: HOSTILE} | answered(page, 8)
    assert on_disk() == rows
    assert page.locator("img, #cells b, #counts b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("w")
    expect(page.locator("#written")).to_contain_text("Wrote in-labelled.csv")
    assert all(row["topic"] for row in records("in-labelled.csv"))


def test_a_suspect_is_corrected_in_the_second_view(review, page):
    rows = [[n % 2 * 10 + n / 100, "ab"[n % 2] if n < 40 else ""] for n in range(60)]
    rows[7][1] = "a"
    page.goto(review(save_csv([["size", "topic"], *rows], "in.csv"))[1])
    row_on(page)
    page.keyboard.press("c")
    expect(page.locator("#why")).to_contain_text("Labelled “a”")
    assert row_on(page) == 7
    page.keyboard.press("2")
    expect(page.locator("#empty")).to_contain_text("No doubtful label is left")
    assert on_disk() == {7: "b"}
    page.keyboard.press("w")
    expect(page.locator("#written")).to_contain_text("Wrote")
    assert records("in-labelled.csv")[7]["topic"] == "b"


def test_only_the_page_is_served_and_no_answer_is_lost_or_doubled(review):
    process, url = review("in.csv")
    answer = {"row": 1, "label": "billing", "before": None}
    assert call(url, "/state")[0] == call(url, "/wrong/state")[0] == 403
    assert call(url, "state", Host="example.invalid")[0] == 403
    assert call(url, "answer", answer, Origin="http://example.invalid")[0] == 403
    assert call(url, "answer", answer, **{"Content-Type": "text/plain"})[0] == 415
    assert call(url, "answer", answer | {"row": 500})[0] == call(url, "answer", [])[0] == 400
    assert not Path("in-answers.csv").exists()

    assert call(url, "answer", answer)[0] == call(url, "answer", answer)[0] == 200
    assert call(url, "answer", answer | {"label": "login"})[0] == 409  # As a second tab would.
    assert call(url, "answer", answer | {"row": 2, "label": " DELIVERY"})[0] == 200
    assert on_disk() == {1: "billing", 2: "delivery"}
    assert "Another review" in in_new_process("review", "in.csv", "--no-browser", status=2).err
    taken = ("--answers", "other.csv", "--port", urlsplit(url).port, "--no-browser")
    assert "as --port" in in_new_process("review", "in.csv", *taken, status=2).err

    with Path("in.csv").open("a") as file:
        file.write("T-9999,chat,One more ticket,\n")
    assert "has changed since this review began" in call(url, "state")[1]
    process.kill()
    process.wait()
    process, url = review("in.csv")
    assert "has changed since the earlier answers" in call(url, "state")[1]
    process.kill()
    process.wait()
    lines = Path("in.csv").read_text().splitlines(keepends=True)
    Path("in.csv").write_text("".join([lines[0], *lines[2:]]))
    assert "no longer fit" in in_new_process("review", "in.csv", "--no-browser", status=2).err
    assert on_disk() == {1: "billing", 2: "delivery"}
