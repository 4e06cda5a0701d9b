"""Changes cells in a worksheet's XML, a row at a time, and leaves the others as they are."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.worksheet.cell_range import CellRange

from weka_ebal.errors import InputError

Value = str | float | bool | None
Changes = Callable[[int], Mapping[int, Value]]  # A row's new values by column. Both count from 0.

MAX_CHARACTERS = 32_767  # Excel's own.
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class SheetXml:
    def __init__(self, file: IO[bytes]) -> None:
        self._parser = etree.iterparse(
            file, tag="{*}row", resolve_entities=False, remove_comments=True
        )

    def rows(self) -> Iterator[tuple[int, Any]]:
        """Each row is emptied after its turn, since a whole tree takes 1 kB a cell."""
        number = 0
        for _, row in self._parser:
            if row.getparent().tag.endswith("}sheetData"):  # A button's anchor has rows too.
                number = int(row.get("r", number + 1))
                yield number - 1, row
                row.clear()

    def with_changes(self, changes: Changes, width: int, finish: Callable[[Any], None]) -> bytes:
        """`width` is how far the changes reach. `finish` may change all but the sheet's rows."""
        rows, ended_formulas = [], set[str]()
        for number, row in self.rows():
            _end_formulas_over(changes, row, ended_formulas)
            _change(row, number, changes(number))
            rows.append(_without_repeated_namespaces(row))
        sheet = self._parser.root
        _unmerge(sheet, changes)
        finish(sheet)
        for dimension in sheet.iterfind("{*}dimension"):
            reach = CellRange(min_col=width, max_col=width, min_row=1, max_row=1)
            dimension.set("ref", CellRange(dimension.get("ref")).union(reach).coord)
        place = etree.Comment("rows")
        sheet.find("{*}sheetData")[:] = [place]
        before, after = etree.tostring(sheet).split(etree.tostring(place))
        return b"".join([before, *rows, after])


def escaped(text: str) -> str:
    return _LIKE_AN_ESCAPE.sub("_x005F_", text)


def cells_of(row: Any) -> dict[int, Any]:
    cells, column = {}, 0
    for cell in row.iterchildren("{*}c"):
        name = cell.get("r")
        column = column_index_from_string(name.rstrip("0123456789")) if name else column + 1
        cells[column - 1] = cell
    return cells


def _change(row: Any, number: int, values: Mapping[int, Value]) -> None:
    if not values:
        return
    row.attrib.pop("spans", None)
    cells, namespace = cells_of(row), row.tag.removesuffix("row")
    for column, value in sorted(values.items()):
        cell = etree.SubElement(
            row, f"{namespace}c", r=f"{get_column_letter(column + 1)}{number + 1}"
        )
        if column in cells:
            cell.set("s", cells[column].get("s", "0"))
            row.replace(cells[column], cell)
        elif later := [other for other in cells if other > column]:
            cells[later[0]].addprevious(cell)
        _fill(cell, value, namespace)


def _fill(cell: Any, value: Value, namespace: str) -> None:
    if isinstance(value, bool):
        cell.set("t", "b")
        etree.SubElement(cell, f"{namespace}v").text = str(int(value))
    elif isinstance(value, float):
        etree.SubElement(cell, f"{namespace}v").text = repr(value).removesuffix(".0")
    elif value is not None:
        if len(value) > MAX_CHARACTERS:
            raise InputError("A cell holds more text than xlsx allows. Write CSV or ARFF.")
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
        if value != value.strip():
            text.attrib.update(_KEEP_SPACES)
        try:
            text.text = escaped(value)
        except ValueError:
            raise InputError(
                f"xlsx cannot hold the text {value[:40]!r}. Write CSV or ARFF."
            ) from None


def _end_formulas_over(changes: Changes, row: Any, ended: set[str]) -> None:
    """One formula can serve a range. If a cell of it changes, the rest keep only their values."""
    for formula in list(row.iter("{*}f")):
        span, group = formula.get("ref"), formula.get("si")
        if _has_change(span, changes) if span else group in ended:
            if group:
                ended.add(group)
            formula.getparent().attrib.pop("cm", None)
            formula.getparent().remove(formula)


def _unmerge(sheet: Any, changes: Changes) -> None:
    """Or a merged range would hide the labels under its first."""
    for merges in sheet.findall("{*}mergeCells"):
        merges[:] = [merge for merge in merges if not _has_change(merge.get("ref"), changes)]
        merges.set("count", str(len(merges)))
        if not len(merges):
            sheet.remove(merges)


def _has_change(span: str, changes: Changes) -> bool:
    left, top, right, bottom = range_boundaries(span)
    return any(
        left <= column + 1 <= right for row in range(top - 1, bottom) for column in changes(row)
    )


def _without_repeated_namespaces(row: Any) -> bytes:
    """lxml repeats on a lone row the namespaces that its sheet declares."""
    start, end, cells = etree.tostring(row, encoding="utf-8", with_tail=False).partition(b">")
    for prefix, address in row.getparent().nsmap.items():
        name = f"xmlns:{prefix}" if prefix else "xmlns"
        start = start.replace(f' {name}="{address}"'.encode(), b"")
    return bytes(start + end + cells)
