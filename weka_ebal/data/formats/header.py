"""Which row has the column names, if any does. A row above it is a title only on proof."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from weka_ebal.data.columns.blanks import could_be_blank
from weka_ebal.data.columns.dates import looks_like_date
from weka_ebal.data.columns.numbers import looks_numeric, readings

Row = Sequence[str]
Rows = Sequence[Row]

SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 100
_MOST_TITLES_LIKE_ROWS = 5


def filled_cells(row: Row) -> list[tuple[int, str]]:
    return [(cell, text) for cell, text in enumerate(map(str.strip, row)) if text]


def is_quantity(text: str) -> bool:
    return looks_numeric(text) or looks_like_date(text)


class Body:
    """What the columns hold in some rows that are likely to be data."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.values = cache(self._values)
        self.holds_quantities = cache(self._holds_quantities)

    def _values(self, cell: int) -> list[str]:
        texts = (row[cell].strip() for row in self.rows if cell < len(row))
        return [text for text in texts if not could_be_blank(text)]

    def _holds_quantities(self, cell: int) -> bool:
        """Titles, which may be among the rows, come first."""
        values = self.values(cell)[-30:]
        return 2 * sum(map(is_quantity, values)) > len(values)

    def is_foreign(self, cell: int, text: str) -> bool:
        """Whether this is a word in a column of numbers or dates."""
        return self.holds_quantities(cell) and not could_be_blank(text) and not is_quantity(text)

    def is_in_range(self, cell: int, text: str) -> bool:
        known = [number for value in self.values(cell) for number in readings(value)[:1]]
        if not known or not (found := readings(text)):
            return False
        span = max(known) - min(known)
        return min(known) - span <= found[0] <= max(known) + span


def table_start(rows: Rows, used: list[int]) -> tuple[int, bool]:
    """The table's first row among the `used` ones, and whether it has the column names."""
    counts = Counter(cell for index in used for cell, _ in filled_cells(rows[index]))
    width = max(2, sum(count > 1 for count in counts.values()))
    header, partial_rows = None, 0
    for position, index in enumerate(used[:_MOST_TITLE_ROWS]):
        row, below = rows[index], [rows[i] for i in used[position + 1 :][:SAMPLE_ROWS]]
        body = Body([other for other in below if other != row])
        if _is_data(row, body, width):
            # A title such as "Year, 2024" can pass for a row with gaps.
            partial_rows += 1
            if len(filled_cells(row)) >= width or partial_rows > _MOST_TITLES_LIKE_ROWS:
                break
        elif partial_rows and not _is_clear_header(row, body, width):
            continue
        elif header is None or _gives_way(rows, header, index, body, width):
            header = index
    if header is not None and not _is_title(rows[header], width):
        return header, True
    is_foreign = Body([rows[index] for index in used]).is_foreign
    bare_rows = sum(len(filled_cells(rows[index])) == 1 for index in used[position + 1 :])

    def is_row(index: int) -> bool:
        filled = filled_cells(rows[index])
        if any(is_foreign(*cell) for cell in filled):
            return False
        is_bare = _is_title(rows[index], width) and not is_quantity(filled[0][1])
        return not is_bare or (bare_rows > 0 and not filled[0][1].startswith("# "))

    return next(filter(is_row, used), used[0]), False


def _is_title(row: Row, width: int) -> bool:
    """On its own evidence: one cell that is no header of an index and a class, or a comment."""
    filled = filled_cells(row)
    if len(filled) == 1:
        return width > 2 or filled[0][0] == 0
    return len(filled) < width - 1 and filled[0][1].startswith("#")


def _is_clear_header(row: Row, body: Body, width: int) -> bool:
    """Only words, none of which its column has, and some of which stand over numbers."""
    filled = filled_cells(row)
    return (
        len(filled) >= width - 1
        and any(body.is_foreign(*cell) for cell in filled)
        and not any(is_quantity(text) or text in body.values(cell) for cell, text in filled)
    )


def _gives_way(rows: Rows, upper: int, lower: int, body: Body, width: int) -> bool:
    """Whether the upper row is a title, so that the lower is the better header."""
    top, bottom = filled_cells(rows[upper]), filled_cells(rows[lower])
    if _is_title(rows[upper], width):
        return True
    has_gap = any(not filled_cells(row) for row in rows[upper + 1 : lower])
    is_fuller, lacks_end = len(bottom) > len(top), top[-1][0] < bottom[-1][0]
    lacks_only_first = top[0][0] > bottom[0][0] and len(top) >= len(bottom) - 1
    if _is_clear_header(rows[lower], body, width) and rows[lower] != rows[upper]:
        is_no_header = top[0][1].startswith("# ") or any(is_quantity(text) for _, text in top)
        lacks_names = is_fuller and not lacks_only_first
        return lacks_names or (len(bottom) >= len(top) and (has_gap or is_no_header))
    if not lacks_only_first and 2 * len(top) <= len(bottom) >= width - 1:
        return True
    is_wordy = not any(is_quantity(text) for _, text in bottom)
    is_set_apart = has_gap or len(rows[upper]) < len(rows[lower])
    return is_wordy and is_fuller and lacks_end and is_set_apart


def _is_data(row: Row, body: Body, width: int) -> bool:
    """Whether the row is like those under it."""
    filled = filled_cells(row)
    cells = [(cell, text) for cell, text in filled if not could_be_blank(text)]
    if not cells:
        return len(filled) > 1
    if any(body.is_foreign(*cell) for cell in cells):
        return False
    quantities = [(cell, text) for cell, text in cells if body.holds_quantities(cell)]
    words = [(cell, text) for cell, text in cells if not body.holds_quantities(cell)]
    new = [text for cell, text in words if text not in body.values(cell)]
    # A name may be one of its column's values, as "spam" may, but most names are not.
    known = 2 * (len(cells) - len(new)) - len(cells)
    is_mostly_known = known > 0 or (known == 0 and not any(map(str.isalpha, new)))
    ends_in_new_word = cells[-1] in words and cells[-1][1] in new
    if len(filled) < width - 1 or (len(filled) < width and filled[0][0] == 0):
        return is_mostly_known or bool(quantities)
    if cells[-1] in words and not ends_in_new_word:
        return is_mostly_known or bool(quantities)
    # Names may be years or wavelengths, which lie far from the values under them.
    fits = [looks_like_date(text) or body.is_in_range(c, text) for c, text in quantities[:20]]
    texts = [text for _, text in quantities]
    if _are_numbered(texts):
        return not ends_in_new_word and all(fits) and (texts[0] != "0" or len(texts) < 3)
    if ends_in_new_word:
        return bool(fits) and all(fits) and (len(fits) > 1 or "." in texts[0])
    return is_mostly_known or all(fits)


def _are_numbered(texts: list[str]) -> bool:
    """As pandas numbers columns, or as years follow each other."""
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 10 for text in texts):
        return False
    return all(int(b) == int(a) + 1 for a, b in pairwise(texts))
