"""A table as people save it is read as the clean one is."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from support import people, records, save_csv, saved

from weka_ebal.data.columns.numbers import parse_number
from weka_ebal.data.files import open_sheet, read_table
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.reading import read_sheet
from weka_ebal.errors import InputError

HEADER, *ROWS = people()


def changed(column, change, rows=slice(None)):
    table = [row.copy() for row in ROWS]
    for row in table[rows]:
        row[column] = change(row[column])
    return [HEADER, *table]


def dated(pattern):
    return changed(3, lambda text: datetime.date.fromisoformat(text).strftime(pattern))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["São", "€ñ", "Ærø œ", "x"])
def test_text_is_decoded_as_it_was_saved(encoding, word):
    data = saved("in.csv", f"{word},y\n{word}1,a\n", encoding)
    assert open_sheet(data, ReadOptions()).columns[0].texts == [f"{word}1"]


def assert_read_as_clean(path, **hints):
    clean, other = (
        read_table(save_csv(people(), "clean.csv")),
        read_table(Path(path), ReadOptions(**hints)),
    )
    np.testing.assert_array_equal(other.features.values, clean.features.values)
    np.testing.assert_array_equal(other.labels, clean.labels)


VARIANTS = {
    "semicolons": (people(), {"delimiter": ";"}),
    "tabs": (people(), {"delimiter": "\t"}),
    "Windows": (people(), {"lineterminator": "\r\n", "encoding": "utf-8-sig"}),
    "UTF-16": (people(), {"encoding": "utf-16"}),
    "Windows-1252": (people(), {"encoding": "cp1252"}),
    "title": ([["Survey"], ["Exported", "2024-01-02"], [], *people()], {}),
    "empty rows": ([[""] * 7, HEADER, [], *ROWS[:9], [""] * 7, *ROWS[9:], []], {}),
    "empty columns": ([["", *row, "", ""] for row in people()], {}),
    "repeated header": ([HEADER, *ROWS[:9], HEADER, *ROWS[9:]], {}),
    "footer": (
        [
            *people(),
            ["Total", f"{sum(float(row[1]) for row in ROWS):.2f}", *[""] * 5],
            [],
            ["Source: our survey"],
        ],
        {},
    ),
    "units": ([HEADER, ["", "cm", "-", "(date)", "", "", ""], *ROWS], {}),
    "full stops": (changed(2, lambda text: text + ".", slice(0, None, 9)), {}),
    "no header": (ROWS, {}),
    "blank left off": ([row if row[-1] else row[:-1] for row in people()], {}),
    "decimal commas": (changed(1, lambda text: text.replace(".", ",")), {"delimiter": ";"}),
    "thousands": (changed(1, lambda text: f"${float(text):,.2f}"), {}),
    "letter case": (changed(2, str.upper, slice(0, None, 4)), {}),
    "class case": (changed(6, lambda text: f" {text.title()} ", slice(0, None, 4)), {}),
    "question marks": (changed(6, lambda text: text or "?"), {}),
    "day first": (dated("%d/%m/%Y"), {}),
    "month first": (dated("%m/%d/%Y"), {}),
    "month names": (dated("%d %b %Y"), {}),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_is_read_as_the_clean_file_and_written_back_as_it_came(ebal, name):
    rows, dialect = VARIANTS[name]
    assert_read_as_clean(save_csv(rows, "in.csv", **dialect))
    ebal("label", "in.csv", "-o", "out.csv", "--method", "supervised")
    before, after = (
        Path(file).read_text(dialect.get("encoding", "utf-8")) for file in ("in.csv", "out.csv")
    )
    for old, new in zip(before.splitlines(), after.splitlines(), strict=True):
        assert new.startswith(old.rstrip("?, "))
    assert len(read_table(Path("out.csv")).labelled) == 60


@pytest.mark.parametrize(
    ("cells", "cause", "hint", "first"),
    [
        (["01/02/2024", "03/04/2024"], "dates='dmy'", {"dates": "dmy"}, 1706745600000),
        (["7", "8"] * 20 + ["about 7"], "is not a number", {"blank": ("about 7",)}, 7),
        (["1,234", "567"], "decimal='.'", {"decimal": "."}, 1234),
        ([*map(str, range(40, 0, -2)), "n.d."], "line 22: 'n.d.'", {"blank": ("n.d.",)}, 40),
    ],
)
def test_an_ambiguous_cell_is_named_and_an_option_settles_it(cells, cause, hint, first):
    data = save_csv([["x", "y"], *([cell, "ab"[i % 2]] for i, cell in enumerate(cells))], "in.csv")
    with pytest.raises(InputError, match=cause):
        read_table(data)
    assert read_table(data, ReadOptions(**hint)).features.values[0, 0] == first


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("1.234,5", ",", 1234.5),
        ("1 234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("(12.5)", ".", -12.5),
        ("\u221212 €", ".", -12),
        ("12.5%", ".", 0.125),
        ("1,5E-3", ",", 0.0015),
        ("1,5", ".", None),
        ("1_000", ".", None),
        ("1.2.3", ",", None),
    ],
)
def test_numbers_as_people_write_them(text, mark, number):
    assert parse_number(text, mark) == number


def test_identifiers_are_left_out_and_measurements_are_not():
    random = np.random.RandomState(0)
    columns = {
        "": range(40),
        "patient_id": random.permutation(40) * 7,
        "salary": random.permutation(40) * 7,
        "doors": random.choice(["2", "3", "4", "more"], 40),
        "y": ["a", "b"] * 20,
    }
    data = save_csv([list(columns), *zip(*columns.values(), strict=True)], "in.csv")
    reading = read_sheet(open_sheet(data, ReadOptions()), ReadOptions())
    assert reading.left_out == {"column1": "row numbers", "patient_id": "an identifier"}
    assert [f.values for f in reading.table.schema.features] == [None, ("2", "3", "4", "more")]
    assert (
        len(
            read_table(
                data, ReadOptions(numeric=("patient_id",), ignore=("doors",))
            ).schema.features
        )
        == 2
    )


def workbook(path):
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Read me", "Notes"
    page = book.create_sheet("Data")
    page.append(["Survey"])
    page.append([None, *HEADER])
    for name, size, colour, born, code, remark, label in ROWS:
        page.append(
            [
                None,
                name,
                float(size),
                colour,
                datetime.date.fromisoformat(born),
                int(code),
                remark,
                label or None,
            ]
        )
        page.cell(page.max_row, 6).number_format = "00000"
    page["B2"].font = openpyxl.styles.Font(bold=True)
    book.active["A2"], book.active["A2"].data_type = repr(0.1 + 0.2), "n"
    book.save(path)
    return book


def test_a_workbook_is_read_as_the_clean_file_and_keeps_the_rest(ebal):
    workbook("in.xlsx")
    assert_read_as_clean("in.xlsx")
    ebal("label", "in.xlsx", "-o", "out.xlsx", "--method", "supervised", "--details")
    before, after = openpyxl.load_workbook("in.xlsx"), openpyxl.load_workbook("out.xlsx")
    assert [row[:7] for row in after["Data"].values] == [row[:7] for row in before["Data"].values]
    assert [row[7] for row in after["Data"].values][2:] == ["small", "big"] * 30
    assert after["Data"]["B2"].font.bold
    assert after["Data"]["J2"].value == "label_confidence"
    assert after["Read me"]["A2"].value == 0.1 + 0.2


def test_text_never_becomes_a_formula(ebal):
    data = saved("in.csv", "x,=note,y\n1,=1+1,=a\n2,u,=a\n8,u,b\n9,u,b\n1,u,\n")
    ebal("label", data, "-o", "out.xlsx", "--method", "supervised")
    page = openpyxl.load_workbook("out.xlsx").active
    assert [(page[at].value, page[at].data_type) for at in ("B1", "B2", "C6")] == [
        ("=note", "s"),
        ("=1+1", "s"),
        ("=a", "s"),
    ]


def test_two_tables_in_a_workbook_need_a_choice():
    book = workbook("in.xlsx")
    book.copy_worksheet(book["Data"])
    book.save("in.xlsx")
    with pytest.raises(InputError, match="sheet="):
        read_table(Path("in.xlsx"))
    assert_read_as_clean("in.xlsx", sheet="data")


def test_experiments_read_tables_and_test_only_labelled_rows(ebal):
    workbook("book.xlsx")
    ebal(
        "experiment",
        "book.xlsx",
        save_csv(people(), "text.csv"),
        "--out",
        "out",
        "--methods",
        "self-training",
        "--folds",
        2,
        "--repeats",
        1,
        "--labelled",
        "50%",
    )
    book, text = records("out/summary.csv")
    assert book["accuracy"] == text["accuracy"]
    assert all(
        float(row["accuracy"]) % 10 == 0 for row in records("out/folds.csv")
    )  # Ten test rows.


def test_rows_that_only_resemble_notes_or_totals_are_data():
    data = saved("in.csv", "kind,x,y\ntotal,1,a\npart one,,\npart one,2,b\ntotal,3,\n")
    assert read_table(data).labels.tolist() == [0, -1, 1, -1]
