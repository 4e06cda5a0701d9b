"""The parts inside an xlsx file, for what a reader of values cannot see or change."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path

from weka_ebal.data.formats.xlsx.ranges import AddedColumns
from weka_ebal.data.formats.xlsx.rows import Changes, SheetXml, cells_of

_CONTENT_TYPES = "[Content_Types].xml"
_SUMS_A_COLUMN = re.compile(r"(?i)SUBTOTAL\(|SUM\((?:\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)|\w*\[[^@\[])")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class Package:
    def __init__(self, content: bytes) -> None:
        self._archive = ZipFile(io.BytesIO(content))
        self.unpacked_bytes = sum(part.file_size for part in self._archive.infolist())

    def verify(self) -> None:
        """The reader of values can stop before a part's checksum."""
        if damaged := self._archive.testzip():
            raise BadZipFile(f"{damaged} is damaged")

    def padded_cells(self, title: str) -> Iterator[tuple[int, int, int]]:
        """Row, column and digits of the cells with a format such as 00000, as for postcodes."""
        if digits_by_style := self._padding_styles():
            for row, element in self._sheet(self._sheet_part(title)).rows():
                for column, cell in cells_of(element).items():
                    if digits := digits_by_style.get(cell.get("s")):
                        yield row, column, digits

    def sums_a_column(self, title: str, row: int) -> bool:
        """Whether a formula in the row does, which may have no stored value to show it."""
        for number, element in self._sheet(self._sheet_part(title)).rows():
            if number == row:
                return any(_SUMS_A_COLUMN.match(one.text or "") for one in element.iter("{*}f"))
        return False

    def with_changes(self, title: str, changes: Changes, added: AddedColumns) -> bytes:
        """The file with these cells changed. Other sheets, styles and charts are copied."""
        sheet, book = self._sheet_part(title), self._book_part()
        links = get_rels_path(book)
        trees = {part: self._tree(part) for part in (book, links, _CONTENT_TYPES)}
        _calculation(trees[book]).set("fullCalcOnLoad", "1")  # Formulas may count the labels.
        titles = [one.get("name") for one in trees[book].iterfind("{*}sheets/{*}sheet")]
        added.join_filter_name(trees[book], titles.index(title))
        for table in self._linked_parts(sheet, "/table") if added.names else ():
            trees[table] = self._tree(table)
            added.join_table(trees[table])
        # Excel calls a file damaged if this list of formulas is out of date, and can rebuild it.
        chains = self._linked_parts(book, "/calcChain")
        for part, attribute in ((links, "Type"), (_CONTENT_TYPES, "ContentType")):
            for entry in trees[part].xpath(f"*[contains(@{attribute}, 'calcChain')]"):
                trees[part].remove(entry)
        changed = {part: etree.tostring(tree) for part, tree in trees.items()}
        width = added.start + len(added.names)
        changed[sheet] = self._sheet(sheet).with_changes(changes, width, added.join_filters)
        content = io.BytesIO()
        with ZipFile(content, "w", ZIP_DEFLATED) as archive:
            for part in dict.fromkeys(self._archive.namelist()):
                if part not in chains:
                    archive.writestr(part, changed.get(part) or self._archive.read(part))
        return content.getvalue()

    def _padding_styles(self) -> dict[str, int]:
        found = {}
        for styles in map(self._tree, self._linked_parts(self._book_part(), "/styles")):
            formats = styles.iterfind("{*}numFmts/{*}numFmt")
            codes = {one.get("numFmtId"): one.get("formatCode") for one in formats}
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if set(code := codes.get(style.get("numFmtId"), "")) == {"0"}:
                    found[str(index)] = len(code)
        return found

    def _book_part(self) -> str:
        return self._linked_parts("", "/officeDocument")[0]

    def _sheet_part(self, title: str) -> str:
        book = self._book_part()
        path = "*/*[local-name() = 'sheet' and @name = $title]/@*[local-name() = 'id']"
        link = self._tree(book).xpath(path, title=title)[0]
        return str(self._links(book).get(link).target)

    def _linked_parts(self, part: str, kind: str) -> list[str]:
        if get_rels_path(part) not in self._archive.namelist():
            return []
        return [link.target for link in self._links(part) if link.Type.endswith(kind)]

    def _links(self, part: str) -> Any:
        return get_dependents(self._archive, get_rels_path(part))

    def _sheet(self, part: str) -> SheetXml:
        return SheetXml(self._archive.open(part))

    def _tree(self, part: str) -> Any:
        return etree.fromstring(self._archive.read(part), etree.XMLParser(resolve_entities=False))


def _calculation(book: Any) -> Any:
    """The workbook's settings for it, which have a fixed place among its children."""
    if (settings := book.find("{*}calcPr")) is None:
        settings = etree.SubElement(book, book.tag.removesuffix("workbook") + "calcPr")
        earlier = [one for name in _BEFORE_CALCULATION for one in book.iterfind("{*}" + name)]
        earlier[-1].addnext(settings)
    return settings
