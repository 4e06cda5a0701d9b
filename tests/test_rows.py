"""Every row of a file is learned from, filled, or reported as skipped with its line."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import QUICK, apart, records, save_csv, saved

from weka_ebal.data.files import open_sheet
from weka_ebal.data.read_options import ReadOptions

NAMES = st.sampled_from(["Total", "total", "Sum", "#1 seller", "# 2", "Source: x", "cm", "Aral"])
AMOUNTS = st.sampled_from(["N/A", "", "-", "?"]) | st.integers(101, 199).map(lambda n: f"{n / 100}")
ROWS = st.lists(st.tuples(NAMES, AMOUNTS, AMOUNTS, st.sampled_from(["a", "b", ""])), max_size=12)
TITLES = st.lists(
    st.sampled_from(
        [["Survey"], ["Year", "2024"], ["Exported", "2024-01-02"], ["# by us", " today"], []]
    ),
    max_size=3,
)


def sheet_of(text, name="in.csv", **options):
    return open_sheet(saved(name, text), ReadOptions(**options))


def skips(sheet):
    return {row.line: row.reason for row in sheet.skipped}


@settings(max_examples=300)
@given(TITLES, ROWS, ROWS, st.sampled_from(",;\t"), st.data())
def test_every_line_is_a_row_or_is_reported(titles, first, last, separator, data):
    header = ["brand", "width", "depth", "kind"]
    plain = [("Esso", f"1.{n}5", f"1.{n}7", "ab"[n % 2]) for n in range(8)]
    rows = [row for row in (*first, *plain, *last) if any(row[1:])]
    lines = [*(("above the table" if one else "empty", one) for one in titles), (None, header)]
    for row in rows:
        extra = data.draw(
            st.sampled_from([[], [], [("empty", [])], [("the header again", header)]])
        )
        lines += [("row", row), *extra]
    if data.draw(st.booleans()):
        total = sum(float(row[1]) for row in rows if row[1][:1].isdigit())
        lines.append(("totals", ["Total", f"{total:.2f}", "", ""]))
    if data.draw(st.booleans()):
        lines += [("empty", []), ("a note", ["Source: our survey"])]
    save_csv([cells for _, cells in lines], "in.csv", delimiter=separator)
    sheet = open_sheet(Path("in.csv"), ReadOptions())
    assert [column.name for column in sheet.columns] == header
    assert sheet.columns[0].texts == [row[0] for row in rows]
    assert skips(sheet) == {
        n: why for n, (why, _) in enumerate(lines, 1) if why not in {None, "row"}
    }


def test_a_title_with_a_tab_and_as_many_words_as_a_row_leaves_tabs_the_separator():
    rows = "".join(f"Esso\t1.{n}5\t1.{n}7\t{'ab'[n % 2]}\n" for n in range(8))
    sheet = sheet_of("# by us\t today\nbrand\twidth\tdepth\tkind\n" + rows)
    assert [column.name for column in sheet.columns] == ["brand", "width", "depth", "kind"]
    assert skips(sheet) == {1: "above the table"}


@pytest.mark.parametrize(
    ("text", "names", "rows", "skipped"),
    [
        (",colour,size,y\ni0,red,S,a\ni1,blue,42,b\ni2,red,S,\n", "column1 colour size y", 3, []),
        ("x,,y\nu,v,a\nw,z,b\nq,r,\n", "x column2 y", 3, []),
        (",y\n0,a\n1,b\n2,\n", "column1 y", 3, []),
        ("1,2,\n3,1,a\n2,2,b\n1,1,a\n", "column1 column2 column3", 4, []),
        ("5.1,3.5,rare\n4.9,3.0,a\n4.7,3.2,a\n5.3,3.6,\n", "column1 column2 column3", 4, []),
        ("1.5,\n2.5,a\n3.5,b\n4.5,a\n", "column1 column2", 4, []),
        ("one text,\nand two,\nthird one,a\nfourth one,a\nthe last,\n", "column1 column2", 5, []),
        ("Readings\n1.5,2,a\n2.5,3,b\n3.5,1,a\n", "column1 column2 column3", 3, [1]),
        ("0,1,2\n1.5,2,0\n2.5,3,1\n3.5,1,\n", "0 1 2", 3, []),
        ("who,2019,2020,y\nu,1,2,a\nv,2,3,b\nw,2,1,\n", "who 2019 2020 y", 3, []),
        ("400.5,401.5,y\n0.1,0.2,a\n0.3,0.1,b\n0.2,0.2,\n", "400.5 401.5 y", 3, []),
        ("text,spam\nbuy now,spam\nhi there,ham\nsee you,\n", "text spam", 3, []),
        ("#,size,y\n1,5,a\n2,7,b\n3,9,\n", "# size y", 3, []),
        ("sep=;\nx;y\n1;a\n5;b\n3;\n", "x y", 3, [1]),
        ("Author,Us\n\nx,y\n1,a\n5,b\n3,\n", "x y", 3, [1, 2]),
        ("Size,,Result\nwide,deep,y\n1,2,a\n5,1,b\n3,3,\n", "wide deep y", 3, [1]),
        ("text,y\n#blessed day,\nhi there,a\nyou too,b\n\nthe last one,\n", "text y", 4, [5]),
        ("x,z,y\n1,2,a\n# checked\n5,1,b\n3,3,\n", "x z y", 3, [3]),
        ("x,z,y\ncm,kg/m²,\n1,2,a\n5,1,b\n3,3,\n", "x z y", 3, [2]),
        ("x,z,y\n-,-,\n1,2,a\n5,1,b\n3,3,\n", "x z y", 4, []),
        ("who,x,y\nu,1,a\nv,5,b\nJo Smith,,\n", "who x y", 3, []),
        ("who,x,y\nu,1,a\nv,5,b\nw,4,\nTotal,3,\n", "who x y", 4, []),
        ("x,y\n1,a\n2,b\n3,\n", "x y", 3, []),
        ("x,z,y\n3,1,a\n4,1,b\n5,2,\n4,2,\n16,6,\n", "x z y", 4, [6]),
        (
            "w,x,y\nu,1,a\nv,5,b\nSubtotal,6,\nu,2,\nv,2,\nSubtotal,4,\nTotal,10,\n",
            "w x y",
            4,
            [4, 7, 8],
        ),
        ("w,x,y\npart,1,a\npart,2,b\ntotal,3,\ntotal,2,\n", "w x y", 4, []),
        ("w;x;y\nu;1,5;a\nv;2,25;b\nSumme;3,75;\n", "w x y", 2, [4]),
    ],
)
def test_a_row_is_skipped_only_on_proof(text, names, rows, skipped):
    sheet = sheet_of(text)
    found = " ".join(column.name for column in sheet.columns), len(sheet), list(skips(sheet))
    assert found == (names, rows, skipped)


def test_rows_named_total_and_a_first_row_of_blanks_are_filled(ebal):
    (header, *rows), truth = apart(["low", "high"])
    named = [["total" if n > 40 else "partial", *row] for n, row in enumerate(rows)]
    data = save_csv([["op", *header], ["N/A", "N/A", "N/A", ""], *named], "in.csv")
    assert "Skipped" not in ebal("label", data, "-o", "out.csv", *QUICK).err
    first, *labels = (row["kind"] for row in records("out.csv"))
    assert (first in truth, labels) == (True, truth)


@pytest.mark.parametrize("command", ["label", "predict", "suggest", "diagnose", "experiment"])
def test_every_command_reports_what_it_skipped(ebal, command):
    rows, _ = apart(["low", "high"])
    data = save_csv([["Survey"], [], *rows, rows[0]], "in.csv")
    ebal("label", data, "-o", "first.csv", "--model", "m", *QUICK)
    arguments = {
        "label": [data, "-o", "out.csv", *QUICK],
        "predict": ["m", data, "-o", "out.csv"],
        "suggest": [data, "-o", "out.csv"],
        "diagnose": [data],
        "experiment": [data, "-o", "out", "--methods", "supervised", "--max-folds", 1],
    }
    expected = (
        "Skipped in in.csv: line 1 (above the table); line 2 (empty); line 64 (the header again)."
    )
    assert expected in ebal(command, *arguments[command]).err


CELLS = st.sampled_from(
    ["1,5", "2.5", "a|b|c", "x;y;z\nx;y;z", 'say "hi", ok', "Li, Jo", "a b", "7"]
)


@given(st.lists(CELLS, min_size=1, max_size=4), st.sampled_from(",;\t|"), st.booleans())
def test_the_separator_is_found_whatever_the_cells_hold(cells, separator, has_title):
    header = [*(f"c{n}" for n in range(len(cells))), "y"]
    rows = [[*cells, label] for label in ["a", "b", "", ""] * 3]
    save_csv([["Survey"]] * has_title + [header, *rows], "in.csv", delimiter=separator)
    sheet = open_sheet(Path("in.csv"), ReadOptions())
    assert [column.texts[0] for column in sheet.columns] == [*cells, "a"]


def test_the_separator_can_be_stated(ebal):
    data = saved("in.csv", "x:y\n1:a\n2:a\n8:b\n9:b\n1:\n")
    assert "--separator" in ebal("label", data, "-o", "out.csv", status=2).err
    ebal("label", data, "-o", "out.csv", "--separator", ":", *QUICK)
    assert Path("out.csv").read_text() == data.read_text()[:-1] + "a\n"


def test_a_stray_quotation_mark_swallows_no_rows(ebal):
    data = saved("in.tsv", 'x\ttext\ty\n1\t"open\ta\n2\tplain\tb\n3\t5"\t\n4\tu\tb\n')
    assert "line 2: a quotation mark" in ebal("label", data, "-o", "out.tsv", status=2).err
