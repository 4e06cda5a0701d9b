import gzip
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    COMMAND,
    IRIS,
    PARTLY_LABELLED,
    RULES,
    WINE,
    generated,
    hidden_after,
    people,
    records,
    save_arff,
    save_csv,
    saved,
)

import arff
from weka_ebal.bridge.learners.arff import parse_arff
from weka_ebal.data.files import open_sheet, read_table
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.table import Features, Table

FAST = ("--method", "self-training")
RICH = """% Kept: é
@relation 'odd one'
@attribute 'größe (cm)' numeric % kept too
@attribute when date "yyyy-MM-dd HH:mm"
@attribute kind {'a b', '?', "it's" }
@attribute note string
% before the data
@DATA
0.1234567890123456789,"2020-01-01 10:00",'a b','x, % y',{2.5}
1e-8 '2020-01-02 10:00' 'a b' z % trailing

% between rows
1.50,"2020-01-03 10:00",?,'line\\nbreak',
9.0,"2020-01-04 10:00",'?',?
9.50,?,'?',w,{0.5}
 9.2 , "2020-01-06 10:00" , ? , '?' , {3}
"""


def cells(path):
    return {column.name: column.texts for column in open_sheet(Path(path), ReadOptions()).columns}


@pytest.mark.parametrize("method", [*RULES, "co-labelling+ebal-v2"])
def test_every_blank_is_filled_well_and_nothing_else_changes(ebal, method):
    result = ebal("label", PARTLY_LABELLED, "-o", "out.arff", "--method", method)
    before, after = (
        PARTLY_LABELLED.read_text().splitlines(),
        Path("out.arff").read_text().splitlines(),
    )
    assert all(
        new.startswith(old[:-1]) if old.endswith("?") else new == old
        for old, new in zip(before, after, strict=True)
    )
    ours, truth = (
        [row[-1] for row in arff.loads(p.read_text())["data"]] for p in (Path("out.arff"), WINE)
    )
    assert None not in ours
    assert np.mean(np.array(ours) == truth) > 0.75
    assert ("Estimated accuracy" if method == "auto" else "Stopped because") in result.err
    assert result.out == ""


def test_an_arff_keeps_every_character(ebal):
    pool = saved("pool.toml", "members = ['IBk']")
    ebal(
        "label",
        saved("in.arff", RICH),
        "-o",
        "out.arff",
        "--class",
        "kind",
        "--method",
        "ebal-v2",
        "--pool",
        pool,
    )
    expected = RICH.replace("10:00\",?,'line", "10:00\",'a b','line").replace(", ? ,", ", '?' ,")
    assert Path("out.arff").read_text("utf-8") == expected


def test_details_go_before_a_rows_weight(ebal):
    ebal("label", saved("in.arff", RICH), "-o", "out.arff", "--class", "kind", "--details", *FAST)
    parsed = parse_arff(Path("out.arff").read_text("utf-8"), "out")
    assert parsed.weights.tolist() == [2.5, 1, 1, 1, 0.5, 3]
    assert cells("out.arff")["label_source"] == [
        "given",
        "given",
        "iteration_1",
        "given",
        "given",
        "iteration_2",
    ]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "csv.gz"])
def test_an_arff_becomes_a_table_with_every_digit(ebal, suffix):
    ebal("label", saved("in.arff", RICH), "-o", f"out.{suffix}", "--class", "kind", *FAST)
    table = cells(f"out.{suffix}")
    assert table["größe (cm)"][0] == "0.1234567890123456789"
    assert table["note"][:3] == ["x, % y", "z", "line\nbreak"]
    assert list(map(float, table["row_weight"])) == [2.5, 1, 1, 1, 0.5, 3]


def test_a_sparse_gzipped_arff_stays_sparse(ebal):
    header = (
        "@relation s\n@attribute a numeric\n@attribute b numeric\n@attribute c {no,yes}\n@data\n"
    )
    rows = "{}\n{1 1}\n{0 9,2 yes}\n{0 8, 1 1, 2 yes},{2}\n{0 9.50,2 ?}\n{2 ?}\n"
    Path("in.arff.gz").write_bytes(gzip.compress((header + rows).encode()))
    ebal("label", "in.arff.gz", "-o", "out.arff.gz", *FAST)
    filled = rows.replace("50,2 ?", "50,2 yes").replace("{2 ?}", "{2 no}")
    assert gzip.decompress(Path("out.arff.gz").read_bytes()).decode() == header + filled
    ebal("label", "in.arff.gz", "-o", "more.arff", "--details", *FAST)
    assert cells("more.arff")["label_source"][:4] == ["given"] * 4
    assert cells("more.arff")["a"] == ["0", "0", "9", "8", "9.50", "0"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "arff"])
def test_a_table_comes_back_whole_in_any_format(ebal, suffix):
    rows = people()
    rows[2][5] = "=HYPERLINK(1)"
    result = ebal("label", save_csv(rows, "in.csv"), "-o", f"out.{suffix}", *FAST)
    before, after = cells("in.csv"), cells(f"out.{suffix}")
    assert after.pop("class") == ["small", "big"] * 30
    assert list(map(float, after.pop("size"))) == list(map(float, before["size"]))
    assert after.items() <= before.items()
    assert len(after) == 5
    assert "'id' (an identifier)" in result.err


texts = st.text(
    st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t,'\"%{}\\"),
    min_size=1,
    max_size=8,
)


@settings(max_examples=30)
@given(st.lists(texts, min_size=6, max_size=6))
def test_any_text_survives_csv_to_arff(ebal, notes):
    notes = [f"<{note}>" for note in notes]
    rows = zip(notes, [1, 2, 8, 9, 1, 9], ["a", "a", "b", "b", "", ""], strict=True)
    ebal(
        "label",
        save_csv([["note", "x", "y"], *rows], "in.csv"),
        "-o",
        "out.arff",
        "--ignore",
        "note",
        *FAST,
    )
    assert cells("out.arff")["note"] == notes


@pytest.mark.parametrize(
    "classes", [("0", "1"), ("-1", "1"), ("01", "02"), ("0.5", "1.0"), ("+", "-")]
)
def test_numbers_and_codes_are_classes(ebal, classes):
    rows = [[x, classes[x > 50] if x % 4 else "?"] for x in (*range(0, 30, 3), *range(70, 99, 3))]
    ebal("label", save_csv([["x", "y"], *rows], "in.csv"), "-o", "out.arff", *FAST)
    written = arff.loads(Path("out.arff").read_text())
    assert sorted(written["attributes"][1][1]) == sorted(classes)
    assert [row[1] for row in written["data"]] == [classes[x > 50] for x, _ in rows]


def test_unlabelled_rows_may_come_in_a_second_file(ebal):
    header, *rows = people()
    labelled, others = [row for row in rows if row[-1]], [row for row in rows if not row[-1]]
    save_csv([header, *labelled, *others], "one.csv")
    save_csv([header, *labelled], "first.csv")
    save_csv(
        [row[-2::-1] for row in [[name.upper() for name in header], *others]],
        "second.tsv",
        delimiter="\t",
    )
    ebal("label", "one.csv", "-o", "expected.csv", "--details")
    ebal("label", "first.csv", "--unlabelled", "second.tsv", "-o", "out.csv", "--details")
    assert records("out.csv") == records("expected.csv")


def test_ebal_confidence_is_the_share_of_votes(ebal):
    ebal("label", PARTLY_LABELLED, "-o", "out.csv", "--details", "--method", "ebal-v2")
    shares = {"given": set(), "iteration": set(), "predicted": set()}
    for row in records("out.csv"):
        shares[row["label_source"].partition("_")[0]].add(float(row["label_confidence"]))
    assert shares["given"] == {1}
    assert min(shares["iteration"]) == 0.75 > max(shares["predicted"])


def test_a_file_without_blanks_comes_back_as_it_was(ebal):
    ebal("label", IRIS, "-o", "out.arff")
    assert Path("out.arff").read_bytes() == IRIS.read_bytes()


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param("1,5,a\n2,5,a\n9,5,b\n1.5,5,\n", id="a class with one row, a constant column"),
        pytest.param("1,,a\n2,,a\n8,,b\n9,,b\n1.5,,\n", id="an empty column"),
        pytest.param("1,2,a\n9,8,b\n1,2,\n", id="two labelled rows"),
    ],
)
@pytest.mark.parametrize("method", ["auto", "ebal-v2"])
def test_scant_data_is_labelled(ebal, rows, method):
    ebal("label", saved("in.csv", "x,z,y\n" + rows), "-o", "out.csv", "--method", method)
    assert records("out.csv")[-1]["y"] == "a"


@pytest.mark.parametrize("method", ["auto", "ebal-v2"])
def test_values_near_1e_8_are_labelled_well(ebal, method):
    table = generated(2, rows=200, numeric=4, nominal=0)
    tiny = Features.unweighted(table.schema, (table.features.values + 9) * 1e-8)
    data = save_arff(hidden_after(Table(tiny, table.labels), 120), "in.arff")
    ebal(
        "label", data, "-o", "first.arff", "--details", "--model", "tiny.model", "--method", method
    )
    ebal("predict", "tiny.model", data, "-o", "predicted.arff")
    assert np.mean(read_table(Path("predicted.arff")).labels == table.labels) > 0.8
    ebal("label", data, "-o", "out.arff", "--method", method)
    written = read_table(Path("out.arff"))
    assert np.array_equal(written.features.values[:, :4], tiny.values)
    assert np.mean(written.labels[120:] == table.labels[120:]) > 0.8


ARFF = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("in.csv", "x,y\n1,\n2,?\n", "has no labels"),
        ("in.csv", "x,y\n1,a\n2,a\n3,\n", "only one class, 'a'"),
        ("in.csv", "x,y\n1,a\ninf,b\n3,\n", "infinity"),
        ("in.arff", ARFF + "1,a\n-Infinity,b\n", "data row 2"),
        ("in.csv", "x,y\n1,0.31\n2,4.2\n3,7.75\n4,\n", "looks numeric"),
        ("in.arff", ARFF.replace("{a,b}", "numeric") + "1,2\n", "is numeric"),
        ("in.csv", "x,y\n1,a\n2,b\n3,NA\n", "--blank 'NA'"),
        ("in.csv", "x,y\n1,Y\n2,n\n3,y\n", "both 'Y' and 'y'"),
        ("in.csv", "", "is empty"),
        ("in.csv", "x,y\n", "no rows"),
        ("in.arff", ARFF, "no rows"),
        ("in.arff", ARFF + "1,a\n2,c\n", "line 6"),
        ("in.arff", ARFF + "1,a\n2", "line 6"),
        ("in.arff", ARFF + "1,a,{-1}\n2,b\n", "weight"),
        ("in.arff", "@relation r\n@attri", "not valid ARFF"),
        ("in.csv", "x,z,y\n1,2,a\n2,3,b\n3,4", "line 4 has 2 cells"),
        ("in.csv", "x,z,y\n1,2,a\n2,3,4,b\n5,6,b\n", "line 3 has 4 cells"),
        ("in.csv", 'x,y\n1,a\n2,"b', "line 3"),
        ("in.xlsx", "PK", "not a whole xlsx"),
        ("in.csv.gz", "x,y", "Cannot read"),
        ("in.json", "{}", "known format"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(ebal, name, text, cause):
    result = ebal("label", saved(name, text), "-o", "out.csv", status=2)
    assert cause in result.err
    assert len(result.err.splitlines()) == 1
    assert not Path("out.csv").exists()


def test_too_few_rows_for_the_main_classifier_are_named(ebal):
    pool = saved("pool.toml", "members = ['J48']\nmain = 'weka.classifiers.meta.Stacking'")
    result = ebal(
        "label",
        saved("in.arff", ARFF + "1,a\n2,b\n"),
        "-o",
        "out.csv",
        "--method",
        "ebal-v2",
        "--pool",
        pool,
        status=2,
    )
    assert "Stacking cannot learn from these 2 labelled rows" in result.err


def test_no_input_is_ever_overwritten(ebal):
    data = save_csv(people(), "in.csv")
    os.link(data, "alias.csv")
    before = data.read_bytes()
    for options in (
        ["-o", "./in.csv"],
        ["-o", "alias.csv"],
        ["-o", "x.csv", "--model", "in.csv"],
        ["-o", "x.csv", "--model", "x.csv"],
    ):
        assert "would be lost" in ebal("label", data, *options, status=2).err
    assert data.read_bytes() == before


def test_a_full_disk_leaves_the_old_output(tmp_path):
    resource = pytest.importorskip("resource")
    old = saved("out.arff", "old")
    process = subprocess.run(
        [*COMMAND, "label", PARTLY_LABELLED, "-o", old, *FAST],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1
    assert "Cannot write out.arff" in process.stderr.splitlines()[-1]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_input_past_the_limit_is_refused(ebal, monkeypatch):
    monkeypatch.setattr("weka_ebal.table.MAX_CELLS", 100)
    for data in (IRIS, save_csv(people(), "in.csv")):
        assert "past the limit" in ebal("label", data, "-o", "out.csv", status=2).err


def test_a_run_of_hours_is_announced_with_an_alternative(ebal, monkeypatch, caplog):
    monkeypatch.setattr("weka_ebal.methods.transduction.LONG_RUN_SECONDS", 0)
    ebal("label", PARTLY_LABELLED, "-o", "out.csv", "--method", "ebal-v2")
    assert "self-training" in caplog.text


def test_wekas_own_samples_are_labelled_or_refused_for_cause(ebal, paper_data):
    refused = {"airline": "is date", "cpu": "is numeric"}
    for sample in sorted((paper_data / "weka-samples").glob("*.arff")):
        header, _, body = re.split(r"(?im)^(@data)", sample.read_text("latin-1"))
        rows = [line for line in body.splitlines() if line.strip() and not line.startswith("%")]
        hidden = [
            row if i % 5 in (0, 2) else row.rpartition(",")[0] + ",?" for i, row in enumerate(rows)
        ]
        data = saved("in.arff", "\n".join([header + "@data", *hidden]))
        result = ebal("label", data, "-o", "out.arff", status=2 * (sample.stem in refused))
        if sample.stem in refused:
            assert refused[sample.stem] in result.err
        else:
            assert len(read_table(Path("out.arff")).labelled) == len(rows)
