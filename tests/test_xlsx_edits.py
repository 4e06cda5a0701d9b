"""Labels go into a workbook, and all else in it stays."""

import io
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import Table

from weka_ebal.data.formats.xlsx.workbook import read_workbook, write_workbook
from weka_ebal.data.sheet import Column, Edit
from weka_ebal.errors import InputError

SHEET = "xl/worksheets/sheet1.xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def table(labels=("a", None, "b", None)):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    for number, label in enumerate(labels, 1):
        book.active.append([number, label])
    return book


def parts_of(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def content_of(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def with_rows(*rows, after=""):
    """A header, then rows as other programs write them."""
    names = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in "xyz")
    body = "".join(f"<row>{row}</row>" for row in (names, *rows))
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{body}</sheetData>{after}</worksheet>'
    return parts_of(content_of(table())) | {SHEET: sheet.encode()}


def new_workbook(**texts):
    columns = [Column.of(name, cells) for name, cells in texts.items()]
    return write_workbook(columns, columns)


def opened(content):
    return read_workbook(content, "in.xlsx", None, 1)


def texts_of(content):
    return [column.texts for column in opened(content).columns]


def page_of(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options).active


def test_formulas_charts_and_other_sheets_stay():
    book = table()
    chart = BarChart()
    chart.add_data(Reference(book.active, 1, 2, 1, 5))
    book.active.add_chart(chart, "F2")
    book.active["A7"] = "=SUM(A2:A5)"
    book.active["B3"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Count")["A1"] = '=COUNTIF(Sheet!B:B, "a")'
    book.calculation.fullCalcOnLoad = False
    before = content_of(book)
    after = opened(before).rewrite(Edit(1, {1: "a", 3: "b"}, [Column.of("p", [*"1234"])]))
    old, new = parts_of(before), parts_of(after)
    assert [name for name in old if new[name] != old[name]] == [SHEET, "xl/workbook.xml"]
    assert b"<drawing " in new[SHEET]
    page = page_of(after)
    assert (page["A7"].value, page["B3"].value, page["B3"].font.bold) == ("=SUM(A2:A5)", "a", True)
    assert page.parent.calculation.fullCalcOnLoad
    assert page_of(after, read_only=True).max_column == 3


@pytest.mark.parametrize("labels", [(True, False), (1, 2), ("1", "2"), (0.5, 1.5), (" a", "=b")])
def test_a_filled_label_has_the_type_of_the_given_ones(labels):
    sheet = opened(content_of(text_only(table([*labels, None, None]))))
    after = sheet.rewrite(Edit(1, dict(enumerate(sheet.columns[1].texts[:2], 2))))
    cells = [(cell.value, cell.data_type) for cell in page_of(after)["B"][1:]]
    assert cells[2:] == cells[:2]
    assert [value for value, _ in cells[2:]] == list(labels)


def text_only(book):
    for cell in book.active["B"]:
        cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    return book


def test_a_label_goes_between_cells_with_or_without_their_addresses():
    rows = ("<c><v>1</v></c><c/><c><v>5</v></c>", '<c><v>2</v></c><c r="C3"><v>6</v></c>')
    button = '<controls><control><from><row xmlns="drawing">1</row></from></control></controls>'
    after = opened(packed(with_rows(*rows, after=button))).rewrite(Edit(1, {0: "a", 1: "b"}))
    assert texts_of(after) == [["1", "2"], ["a", "b"], ["5", "6"]]
    sheet = etree.fromstring(parts_of(after)[SHEET])
    assert [cell.get("r") for cell in sheet[0][2]] == [None, "B3", "C3"]
    assert sheet.findtext(".//{drawing}row") == "1"


def test_a_replaced_formula_leaves_nothing_that_points_to_it():
    cell = '<c r="{}" t="str"><f t="shared" {}>{}</f><v>{}</v></c>'.format
    first = cell("B2", 'si="0" ref="B2:B3"', "D2", "") + cell("C2", 'si="1" ref="C2:C3"', "E2", "u")
    second = cell("B3", 'si="0"', "", "b") + cell("C3", 'si="1"', "", "v")
    parts = with_rows(f"<c><v>1</v></c>{first}", f"<c><v>2</v></c>{second}")
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"
    additions = {
        "xl/_rels/workbook.xml.rels": f'<Relationship Type="{kind}" Target="calcChain.xml"/>',
        "[Content_Types].xml": '<Override PartName="/xl/calcChain.xml" ContentType="calcChain"/>',
    }
    for name, entry in additions.items():
        parts[name] = parts[name].replace(b"</", entry.encode() + b"</")
    parts["xl/calcChain.xml"] = f'<calcChain xmlns="{MAIN}"><c r="B2" i="1"/></calcChain>'
    after = opened(packed(parts)).rewrite(Edit(1, {0: "a"}))
    assert list(page_of(after).values)[1:] == [(1, "a", "=E2"), (2, "b", "=E3")]
    assert "calcChain" not in str(parts_of(after))


def test_a_label_merged_down_counts_for_each_row_and_no_merge_hides_a_new_one():
    book = table(["a", None, None, None])
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("B4:B5")
    sheet = opened(content_of(book))
    assert sheet.columns[1].texts == ["a", "a", None, None]
    after = sheet.rewrite(Edit(1, {2: "a", 3: "b"}))
    assert texts_of(after)[1] == ["a", "a", "a", "b"]
    assert str(page_of(after).merged_cells) == "B2:B3"


def test_errors_keep_their_text():
    assert texts_of(content_of(table(["#N/A", "#DIV/0!"])))[1] == ["#N/A", "#DIV/0!"]


def test_a_stray_cell_in_the_far_corner_is_named_as_the_cause():
    book = table()
    book.active["XFD1048576"] = 1
    with pytest.raises(InputError, match="stray cell"):
        opened(content_of(book))


def test_formatting_alone_does_not_stretch_the_table():
    book = table()
    book.active["XFD1048576"].number_format = "00000"
    assert texts_of(content_of(book)) == texts_of(content_of(table()))


@pytest.mark.parametrize("text", ["\x00", "bell\x07", "x" * 40_000], ids=["nul", "bell", "long"])
def test_text_that_xlsx_cannot_hold_is_refused(text):
    with pytest.raises(InputError, match="Write CSV or ARFF"):
        new_workbook(x=[text])


AWKWARD = [
    "_x000D_",
    "_x005F_",
    "<!--rows-->",
    "]]>",
    "&amp;",
    "\r\n",
    "\t",
    " ",
    "=",
    "é😀",
    "007",
]
TEXTS = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join)
NUMBERS = st.integers().map(str) | st.floats(allow_nan=False).map(repr)


@given(st.lists(TEXTS | NUMBERS.filter(lambda text: not text.endswith(".0")), min_size=1))
def test_any_cell_comes_back_as_it_was_written(texts):
    numbers = [str(number) for number in range(len(texts))]
    content = new_workbook(x=numbers, y=texts)
    assert texts_of(content) == [numbers, texts]


def test_a_changed_byte_is_noticed_before_any_work():
    merge = '<mergeCells><mergeCell ref="E1:F1"/></mergeCells>'
    content = packed(with_rows("<c><v>12345</v></c>", after=merge + " " * 100_000))
    with pytest.raises(InputError, match="not a whole xlsx"):
        opened(content.replace(b"12345", b"12845"))


def test_added_columns_join_the_table_and_its_filter():
    book = table()
    book.active.add_table(Table(displayName="Rows", ref="A1:B5"))
    after = opened(content_of(book)).rewrite(Edit(1, {1: "a"}, [Column.of("p", [*"1234"])]))
    rows = page_of(after).tables["Rows"]
    assert (rows.ref, rows.autoFilter.ref) == ("A1:C5", "A1:C5")
    assert [(one.id, one.name) for one in rows.tableColumns] == [(1, "x"), (2, "y"), (3, "p")]


def test_added_columns_join_the_sheets_own_filter():
    book = table()
    book.active.auto_filter.ref = "A1:B5"
    after = opened(content_of(book)).rewrite(Edit(appended=[Column.of("p", [*"1234"])]))
    assert page_of(after).auto_filter.ref == "A1:C5"
    assert b"!$A$1:$C$5<" in parts_of(after)["xl/workbook.xml"]


def test_formulas_are_recalculated_in_a_workbook_without_settings_for_it():
    parts = parts_of(content_of(table()))
    book = etree.fromstring(parts["xl/workbook.xml"])
    book.replace(book.find("{*}calcPr"), etree.Element(f"{{{MAIN}}}extLst"))
    parts["xl/workbook.xml"] = etree.tostring(book)
    after = parts_of(opened(packed(parts)).rewrite(Edit(1, {1: "a"})))
    *_, settings, last = etree.fromstring(after["xl/workbook.xml"])
    assert (settings.get("fullCalcOnLoad"), etree.QName(last).localname) == ("1", "extLst")


def test_a_formula_that_sums_a_column_proves_a_row_of_totals():
    book = openpyxl.Workbook()
    for row in [["who", "x", "y"], ["u", 1, "a"], ["v", 2, "b"], ["Total", "=SUM(B2:B3)"]]:
        book.active.append(row)
    assert [(row.line, row.reason) for row in opened(content_of(book)).skipped] == [(4, "totals")]
    book.active["B4"] = "=B2*7"
    assert len(opened(content_of(book))) == 3
