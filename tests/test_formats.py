"""The formats of this field's other tools: each is read, and comes back as it came."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_svmlight_file
from support import QUICK, apart, records, save_csv, saved

from weka_ebal.bridge.learners.rows import weka_header
from weka_ebal.data.files import open_sheet, read_table
from weka_ebal.data.read_options import ReadOptions

(HEADER, *ROWS), TRUTH = apart(["low", "high"])
KEEL = """@relation r
@attribute width real [0.0, 11.0]
@attribute kind{low, high, unlabeled}
@attribute depth real[0.0,1.0]
@inputs width, depth
@outputs kind
@data
"""
ARFF = (
    "@relation r\n@attribute width numeric\n@attribute depth numeric\n@attribute kind {low,high}\n"
)
# The file's name, its top, a row, and how it spells a label and a blank.
FORMATS = {
    "KEEL": ("in.dat", KEEL, "{x}, {y}, {z}\n", "{}", "unlabeled"),
    "UCI": ("in.data", "", "  {x:>6} {z}   {y}\n", "{}", "?"),
    "write.table": ("in.txt", '"width" "depth" "kind"\n', '"{n}" {x} {z} {y}\n', '"{}"', "NA"),
    "write.table, tabs": ("in.tsv", '"w"\t"d"\t"kind"\n', '"r{n}"\t{x}\t{z}\t{y}\n', '"{}"', "NA"),
    "write.csv": ("in.csv", '"","width","depth","kind"\n', '"{n}",{x},{z},{y}\n', '"{}"', "NA"),
    "pandas": ("in.csv", ",width,depth,kind\n", "{odd},{x},{z},{y}\n", "{}", ""),
    "padded": ("in.csv", "width, depth, kind\r\n", '{x}, "{z}", {y}\r\n', "{}", "?"),
    "LIBSVM": ("in.libsvm", "# made up\n", "{y} 1:{x} 7:{z} # row\n", "{}", "?"),
    "LIBSVM as text": ("in.txt", "", "{y} 1:{x} 7:{z}\n", "{}", "?"),
    "ARFF": ("in.arff", ARFF + "@data ", "{x},{z},{y}\n", "{}", "?"),
}


def text_of(name, labels):
    _, top, row, label, blank = FORMATS[name]
    cells = zip(ROWS, labels, strict=True)
    return top + "".join(
        row.format(n=n, odd=n * 7 % 31, x=x, z=z, y=label.format(y) if y else blank)
        for n, ((x, z, _), y) in enumerate(cells, 1)
    )


def file_of(name):
    return saved(FORMATS[name][0], text_of(name, [row[2] for row in ROWS]))


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_is_labelled_in_place_and_its_row_numbers_are_not_learned_from(ebal, name):
    data = file_of(name)
    out = Path(f"out{data.suffix}")
    assert read_table(data).features.values.tolist() == [list(map(float, r[:2])) for r in ROWS]
    ebal("label", data, "-o", out, "--model", "m", *QUICK)
    assert out.read_bytes().decode() == text_of(name, TRUTH)
    ebal("predict", "m", data, "-o", out)
    assert out.read_bytes().decode() == text_of(name, TRUTH)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("suffix", [None, ".csv", ".arff", ".xlsx", ".parquet"])
def test_details_and_second_files_work_in_and_from_every_format(ebal, name, suffix):
    data = file_of(name)
    out, target = Path(f"out{suffix or data.suffix}"), read_table(data).schema.target.name
    for rows, options in ((60, ["--details"]), (120, ["--unlabelled", data])):
        if name.startswith("LIBSVM") and not suffix and rows == 60:
            assert "holds only" in ebal("label", data, "-o", out, *options, status=2).err
            continue
        ebal("label", data, "-o", out, *options, *QUICK)
        sheet = open_sheet(out, ReadOptions())
        assert [t.strip() for t in sheet.columns[sheet.require(target)].texts] == TRUTH * (
            rows // 60
        )
        if rows == 60:
            assert sheet.columns[-5].texts[17:19] == ["given", "predicted"]


@pytest.mark.parametrize("name", FORMATS)
def test_questions_are_asked_in_every_format(ebal, name):
    data = file_of(name)
    out = "ask.csv" if name.startswith("LIBSVM") else f"ask{data.suffix}"
    ebal("suggest", data, "-o", out, "--budget", 4)
    assert len(open_sheet(Path(out), ReadOptions())) == 4
    assert "42 have no" in ebal("label", data, "--answers", out, "-o", "out.csv", *QUICK).err


def test_a_quoted_na_from_r_is_a_category():
    data = saved("in.csv", '"","region","y"\n"1","NA","a"\n"2",NA,"b"\n"3","EU",NA\n"4","NA","a"\n')
    table = read_table(data)
    assert table.schema.features[0].values == ("EU", "NA")
    assert np.isnan(table.features.values[:, 0]).tolist() == [False, True, False, False]


def test_libsvm_takes_0_or_nothing_for_a_blank_and_absent_features_for_0(ebal):
    signs = ["+1" if label == "high" else "-1" for label in TRUTH]
    for blank in ("0 ", ""):
        lines = [
            f"{s + ' ' if y else blank}1:{x} 2:{z}\n"
            for (x, z, y), s in zip(ROWS, signs, strict=True)
        ]
        ebal("label", saved("in.svm", "".join(lines)), "-o", "out.svm", "--model", "m", *QUICK)
        assert load_svmlight_file("out.svm")[1].tolist() == list(map(float, signs))
    ebal("predict", "m", saved("new.svm", "? 1:10.5\n? 3:1\n"), "-o", "out.svm")
    assert Path("out.svm").read_text() == "+1 1:10.5\n-1 3:1\n"


@pytest.mark.parametrize("kind", ["str", "category", "Int64"])
def test_parquet_keeps_its_types_and_its_index(ebal, kind):
    truth = pd.Series([len(label) for label in TRUTH] if kind == "Int64" else TRUTH, dtype=kind)
    frame = pd.DataFrame(ROWS, columns=HEADER).astype({"width": "float32"})
    frame = frame.assign(tags=[[1, 2]] * 60, kind=truth)[["width", "depth", "tags", "kind"]]
    frame.index = frame.index.to_numpy()[::-1] ** 2
    frame.assign(kind=frame["kind"].where(np.arange(60) < 18)).to_parquet("in.parquet")
    result = ebal("label", "in.parquet", "-o", "out.parquet", *QUICK)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame)
    assert "'tags' (nested), '__index_level_0__' (row numbers)" in result.err


def test_an_arff_row_may_run_over_two_lines(ebal):
    top = ARFF.replace("@attribute depth numeric", "@attribute note string") + "@data\n"
    rows = "1,'a\\\n9,b',low\n2,'\\n@data',low\n8,x,high\n9,x,high\n1,'u\\\nv',{}\n9,x,{}\n"
    ebal(
        "label",
        saved("in.arff", top + rows.format(*"??")),
        "-o",
        "out.arff",
        "--ignore",
        "note",
        *QUICK,
    )
    assert Path("out.arff").read_text() == top + rows.format("low", "high")


def test_attribute_weights_reach_weka_and_the_output(ebal):
    plain = file_of("ARFF")
    data = saved("heavy.arff", plain.read_text().replace("width numeric", "width numeric {2.5}"))
    table = read_table(data)
    assert weka_header(table.schema).attribute(0).weight() == 2.5
    assert table.digest != read_table(plain).digest
    ebal("label", data, "--unlabelled", data, "-o", "out.arff")
    assert "@attribute width numeric {2.5}\n" in Path("out.arff").read_text()
    assert read_table(Path("out.arff")).labels.tolist() == [0, 1] * 60


@pytest.mark.parametrize("kind", ["{'?',high}", "string"])
def test_a_quoted_question_mark_is_a_class(ebal, kind):
    def spelt(text):
        return text.replace("{low,high}", kind).replace("low", "'?'")

    data = saved("in.arff", spelt(file_of("ARFF").read_text()))
    ebal("label", data, "-o", "out.arff", "--blank", "n.d.", "--model", "m", *QUICK)
    assert Path("out.arff").read_text() == spelt(text_of("ARFF", TRUTH))
    assert "Kept 18 given" in ebal("predict", "m", data, "-o", "out.arff").err


def test_numbers_in_a_workbook_have_no_decimal_mark_to_doubt(ebal):
    data = save_csv([["x", "y"], ["2.732", "a"], ["405", "b"], ["1.096", ""]], "in.csv")
    for mark, first in ((".", 2.732), (",", 2732)):
        ebal("label", data, "-o", "out.xlsx", "--decimal", mark, *QUICK)
        ebal("label", "out.xlsx", "-o", "out.csv", *QUICK)
        assert float(records("out.csv")[0]["x"]) == first


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("in.dat", KEEL + "1, low\n", "line 8 has 2 cells"),
        ("in.dat", KEEL.replace("@data\n", ""), "no @data"),
        ("in.dat", KEEL.replace("real [", "odd ["), "line 2"),
        ("in.libsvm", "1 1:2\n2 1:x\n", "line 2"),
        ("in.libsvm", "1 1:2 1:3\n", "each index once"),
        ("in.libsvm", "# nothing\n", "no rows"),
        ("in.parquet", "PAR1", "not a whole Parquet"),
    ],
)
def test_a_damaged_file_is_named(ebal, name, text, cause):
    assert cause in ebal("label", saved(name, text), "-o", "out.csv", status=2).err
