"""Labels come back as their owner spelt them, and only plain slips are merged."""

from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import QUICK, apart, records, save_csv, saved

from weka_ebal.data.columns.spellings import Spellings
from weka_ebal.data.files import open_sheet, read_table
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.reading import read_sheet

AWKWARD = [
    *("10⁵", "105", "m²", "m2", "№ 1", "ﬁn", "3.1", "3.10", "1", "1.0", "007", "AA", "Aa", "aa"),
    *("NA", "null", "-1", "a\u00a0b", "a  b", "it's", 'say "x"', "a,b", "=1+1", "e\u0301", "TRUE"),
]


def texts(path):
    return open_sheet(Path(path), ReadOptions()).columns[-1].texts


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=4, unique=True),
    st.sampled_from(["csv", "tsv", "xlsx", "arff", "parquet"]),
)
def test_labels_keep_their_spelling_in_every_format(ebal, classes, suffix):
    rows, truth = apart(classes, rows=24, given=12)
    ebal("label", save_csv(rows, "in.csv"), "-o", f"out.{suffix}", "--nominal", "kind", *QUICK)
    assert texts(f"out.{suffix}") == truth


@pytest.mark.parametrize(
    "classes",
    [("10⁵", "10⁶", "105"), ("m²", "m³"), ("№ 1", "ﬁn"), (" a ", "b\u00a0c"), ("NA", "EU")],
)
def test_a_fill_is_the_users_own_cell(ebal, classes):
    rows, truth = apart(classes, rows=90, given=60)
    ebal("label", save_csv(rows, "in.csv"), "-o", "out.csv", "--model", "m", *QUICK)
    ebal("predict", "m", "in.csv", "-o", "again.csv")
    assert texts("out.csv") == texts("again.csv") == truth


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "arff"])
def test_a_slip_is_reported_and_stays_as_it_was_typed(ebal, suffix):
    rows, truth = apart(["Low", "High"])
    rows[1][2], rows[2][2] = truth[:2] = "LOW", "high."
    result = ebal("label", save_csv(rows, "in.csv"), "-o", f"out.{suffix}", *QUICK)
    assert texts(f"out.{suffix}") == truth
    assert "'LOW' as 'Low', 'high.' as 'High'" in result.err


WORDS = st.sampled_from(["cat", "dark blue", "grün", "Über", "no", "iPhone", "спам", "type A"])
SLIPS = st.sampled_from([str, str.upper, str.lower, "{}.".format, lambda t: t.replace(" ", "  ")])
CODES = st.sampled_from(
    [
        *(("AA", "Aa", "aa"), ("AaBb", "aabb", "AABB"), ("3.1", "3.10"), ("mW", "MW"), ("m", "M")),
        *(("Mbps", "MBps"), ("CO", "Co"), ("x²", "x2"), ("gene Aa", "gene aa"), ("1", "01")),
    ]
)


@given(st.lists(st.tuples(WORDS, SLIPS), max_size=8), st.lists(CODES, max_size=3))
def test_only_slips_are_merged_and_each_merge_is_reported(words, groups):
    assume(words or groups)
    codes = {code for group in groups for code in group}
    cells = [*(word for word, _ in words * 2), *(slip(word) for word, slip in words), *codes]
    rows = [[cell, "ab"[n % 2]] for n, cell in enumerate(["other", *cells] * 3)]
    sheet = open_sheet(save_csv([["x", "y"], *rows], "in.csv"), ReadOptions(header=1))
    reading = read_sheet(sheet, ReadOptions())
    values, notes = reading.table.schema.features[0].values, " ".join(map(str, reading.notes))
    assert codes <= set(values)
    assert all(f"'{cell}' as " in notes for cell in set(cells) - set(values))
    if "type A" not in cells:  # Whose slip "type a" differs in a single letter.
        assert len(values) == 1 + len(codes) + len({word for word, _ in words})
    exact = read_sheet(sheet, ReadOptions(nominal="x")).table.schema.features[0].values
    assert set(exact) == {"other", *cells}


def test_whole_numbers_that_pandas_respelt_are_one_class():
    assert Spellings.among(["1", "1.0", "1", "+1", "2.0"]).values == ("1", "2.0")


@pytest.mark.parametrize("classes", [("BB", "Bb", "bb"), ("3.1", "3.10", "3.9")])
def test_classes_that_may_be_distinct_stop_the_run_until_the_user_says(ebal, classes):
    rows, truth = apart(classes)
    stop = ebal("label", save_csv(rows, "in.csv"), "-o", "out.csv", status=2).err
    assert all(part in stop for part in ("line 2", "line 3", "--nominal kind"))
    ebal("label", "in.csv", "-o", "out.csv", "--nominal", "kind", *QUICK)
    assert texts("out.csv") == truth


@pytest.mark.parametrize(
    "values", [("NA", "", "EU"), ("N/A", "", "x"), ("3.1", "3.10", "3.9"), ("none", "unknown", "-")]
)
def test_categories_that_look_like_blanks_or_numbers_are_learned_from(ebal, values):
    truth = ["first", "second", "third"] * 20
    rows = [[values[n % 3], 1, label if n < 36 else ""] for n, label in enumerate(truth)]
    data = save_csv([["region", "units", "desk"], *rows], "in.csv")
    ebal("label", data, "-o", "out.csv", "--model", "m")
    ebal("predict", "m", data, "-o", "again.csv")
    assert texts("out.csv") == texts("again.csv") == truth


def test_a_full_stop_is_a_thousands_mark_only_on_proof(ebal):
    def amounts(*cells, header="x;y", **options):
        rows = "".join(f"{cell};{'ab'[n % 2]}\n" for n, cell in enumerate(cells))
        data = saved("in.csv", f"{header}\n{rows}")
        return read_table(data, ReadOptions(**options)).features.values[:, 0].tolist()

    assert amounts("2.732", "1.5") == [2.732, 1.5]
    assert amounts("2.732", "1.000.000") == [2732, 1e6]
    assert amounts("2.732;0,5", "405;1,5", header="x;z;y") == [2732, 405]
    assert amounts("2.732", "405", decimal=",") == [2732, 405]
    assert read_table(saved("in.csv", "x,y\n2.732,a\n1.096,b\n")).features.values.max() == 2.732
    for text in ("x;y\n2.732;a\n1.096;b\n", "x\ty\n2.732\ta\n405\tb\n"):
        assert "--decimal ," in ebal("label", saved("in.csv", text), "-o", "o.csv", status=2).err


def test_a_superscript_is_no_digit(ebal):
    rows = [[10 * n, "ab"[n % 2]] for n in range(50)] + [["10⁵", ""]]
    result = ebal("label", save_csv([["x", "y"], *rows], "in.csv"), "-o", "out.csv", status=2)
    assert "line 52: '10⁵'" in result.err


WINDOWS = {
    "cp1250": ("żółta łódź", "příliš"),
    "cp1251": ("хороший товар", "плохой №2"),
    "gbk": ("合格产品", "需要返修"),
    "cp932": ("髙橋さん", "表示する"),
    "cp1252": ("crème brûlée", "São João"),
    "cp1253": ("καλό", "κακό"),
    "big5": ("合格", "功能"),
    "utf-16": ("é", "😀"),
}


@pytest.mark.parametrize("encoding", WINDOWS)
def test_a_file_comes_back_in_its_own_bytes_whatever_was_guessed(ebal, encoding):
    rows, truth = apart(WINDOWS[encoding])
    filled = [rows[0], *([*row[:2], label] for row, label in zip(rows[1:], truth, strict=True))]
    right = save_csv(filled, "right.csv", encoding).read_bytes()
    result = ebal(
        "label", save_csv(rows, "in.csv", encoding), "-o", "out.csv", "--model", "m", *QUICK
    )
    assert Path("out.csv").read_bytes() == right
    assert "was read in the encoding" in result.err
    ebal("predict", "m", save_csv([row[:2] for row in rows], "new.csv", encoding), "-o", "out.csv")
    assert Path("out.csv").read_bytes() == right
    first, second = save_csv(rows[:19], "a.csv", encoding), [rows[0], *rows[19:]]
    ebal(
        "label", first, "--unlabelled", save_csv(second, "b.csv", encoding), "-o", "out.csv", *QUICK
    )
    assert Path("out.csv").read_bytes() == right
    ebal("label", "in.csv", "-o", "out.xlsx", "--encoding", encoding, *QUICK)
    assert texts("out.xlsx") == truth


def test_a_character_with_two_codes_keeps_its_own(ebal):
    tall = b"\xfb\xfc\x8b\xb4"  # Python encodes its first character as EE E0.
    content = b"x,y\r\n1,%b\n2,%b\r\n8,b\r\n9,b\r\n1," % (tall, tall)
    Path("in.csv").write_bytes(content + b"\r\n")
    ebal("label", "in.csv", "-o", "out.csv", "--encoding", "cp932", *QUICK)
    assert Path("out.csv").read_bytes() == content + tall + b"\r\n"


@pytest.mark.parametrize(
    "word", ["São", "niño", "crème", "Tromsø", "£3", "così", "m²", "años", "°C"]
)
def test_a_western_file_with_few_accents_is_not_taken_for_another(word):
    rows, _ = apart([word, "plain"])
    assert word in read_table(save_csv(rows, "in.csv", "cp1252")).schema.classes


def test_a_wrong_encoding_is_named(ebal):
    data = saved("in.csv", "x,y\n1,é\n2,b\n", "cp1252")
    for name in ("utf-8", "klingon"):
        assert "--encoding" in ebal("label", data, "-o", "o.csv", "--encoding", name, status=2).err


def test_answers_are_matched_to_the_files_own_spelling(ebal):
    rows, truth = apart(["Low", "High"], blank="-1")
    data = save_csv(rows, "in.csv")
    ebal("suggest", data, "-o", "ask.csv", "--budget", 3)
    asked = [
        row | {"kind": truth[int(row["source_row"]) - 1].upper()} for row in records("ask.csv")
    ]
    save_csv([list(asked[0]), *(row.values() for row in asked)], "ask.csv")
    ebal("label", data, "--answers", "ask.csv", "-o", "out.csv", *QUICK)
    assert texts("out.csv") == truth
