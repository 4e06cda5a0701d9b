"""Stretches a sheet's table and filter over the columns that are added to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lxml import etree
from openpyxl.utils import absolute_coordinate
from openpyxl.worksheet.cell_range import CellRange

from weka_ebal.data.formats.xlsx.rows import escaped


@dataclass(frozen=True)
class AddedColumns:
    """Their names stand in the row `header`, from the column `start` on. Both count from 0."""

    header: int
    start: int
    names: Sequence[str]

    def stretched(self, reference: str) -> str | None:
        """None unless the range starts with the header and ends where the new columns begin."""
        try:
            cells = CellRange(reference)
        except (ValueError, TypeError):  # Such as whole columns, or #REF!.
            return None
        if (cells.min_row, cells.max_col) != (self.header + 1, self.start):
            return None
        cells.expand(right=len(self.names))
        return str(cells.coord)

    def join_filters(self, parent: Any) -> None:
        for one in parent.iterfind("{*}autoFilter"):
            one.set("ref", self.stretched(one.get("ref", "")) or one.get("ref", ""))

    def join_table(self, table: Any) -> None:
        if not (reference := self.stretched(table.get("ref"))):
            return
        table.set("ref", reference)
        self.join_filters(table)
        columns = table.find("{*}tableColumns")
        last = max(int(column.get("id")) for column in columns)
        for number, name in enumerate(self.names, last + 1):
            etree.SubElement(columns, columns[0].tag, id=str(number), name=escaped(name))
        columns.set("count", str(len(columns)))

    def join_filter_name(self, book: Any, sheet_number: int) -> None:
        """Excel keeps a sheet's filter range a second time, under a hidden name."""
        for name in book.iterfind("{*}definedNames/{*}definedName[@name='_xlnm._FilterDatabase']"):
            sheet, _, reference = (name.text or "").rpartition("!")
            is_own = name.get("localSheetId") == str(sheet_number)
            if is_own and (stretched := self.stretched(reference)):
                name.text = f"{sheet}!{absolute_coordinate(stretched)}"
