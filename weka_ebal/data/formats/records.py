"""A text file cut into rows of cells, and the place of each cell in it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice

from weka_ebal.data.columns.numbers import looks_numeric
from weka_ebal.data.formats.text_file import TextFile
from weka_ebal.data.read_options import ReadOption
from weka_ebal.errors import InputError

SPACES = " "  # Any run of spaces and tabs.
Span = tuple[int, int]

# In a tie the first wins, so decimal commas do not outvote a real separator.
_CANDIDATES = ("\t", ";", "|", ",")
_SPACED_CELL = re.compile(r'"(?:\\.|""|[^"\\\r\n])*"(?![^ \t\r\n])|[^ \t\r\n]+')
_SAMPLE_LINES = 400
_MAX_CELL_CHARACTERS = 1 << 30


class Records:
    """`rows` has the cells, and `lines` the line on which each row begins."""

    def __init__(self, file: TextFile, separator: str) -> None:
        csv.field_size_limit(_MAX_CELL_CHARACTERS)
        self.file, self.separator = file, separator
        self._is_padded = _is_padded(file.text, separator)
        self.rows: list[list[str]] = []
        self.lines = [1]
        if separator == SPACES:
            self.rows = [_spaced_cells(line) for line in _lines(file.text)]
            self.lines = list(range(1, len(self.rows) + 2))
        else:
            self._split()

    def _split(self) -> None:
        reader = csv.reader(
            _lines(self.file.text),
            delimiter=self.separator,
            skipinitialspace=self._is_padded,
            strict=True,
        )
        try:
            for row in reader:
                self.rows.append(row)
                self.lines.append(reader.line_num + 1)
        except csv.Error as error:
            raise InputError(
                f"{self.file.source}, line {self.lines[-1]}: a quotation mark is out of place "
                f"({error}).",
                "Correct it, save the file again if it was cut short, or give {}.",
                ReadOption("separator"),
            ) from None

    def raw(self, row: int) -> str:
        """Without its line ending."""
        start, end = (self._line_starts[self.lines[n] - 1] for n in (row, row + 1))
        return self.file.text[start:end].rstrip("\r\n")

    def start(self, row: int) -> int:
        return self._line_starts[self.lines[row] - 1]

    def span(self, row: int, cell: int) -> Span:
        """Where the cell is in the text, with its quotes and padding."""
        raw, start = self.raw(row), self.start(row)
        if self.separator == SPACES:
            left, right = next(islice(_SPACED_CELL.finditer(raw), cell, None)).span()
            return start + left, start + right
        is_plain = '"' not in raw and not self._is_padded
        cells = self.rows[row] if is_plain else self._raw_cell.findall(raw + self.separator)
        start += sum(map(len, cells[:cell])) + cell
        return start, start + len(cells[cell])

    def is_quoted(self, row: int, cell: int) -> bool:
        return self.file.text[slice(*self.span(row, cell))].lstrip(" ").startswith('"')

    def quoted(self, text: str) -> str:
        """As a cell of this file."""
        return quoted(text, self.separator)

    @cached_property
    def _raw_cell(self) -> re.Pattern[str]:
        separator, padding = re.escape(self.separator), " *" * self._is_padded
        return re.compile(rf'({padding}"[^"]*(?:""[^"]*)*"|[^{separator}]*){separator}')

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate(map(len, _lines(self.file.text)), initial=0))


def quoted(text: str, separator: str) -> str:
    if separator == SPACES:
        is_bare = text and not re.search(r'[ \t\r\n"]', text)
        escaped = re.sub(r'(["\\])', r"\\\1", " ".join(text.splitlines()))
        return text if is_bare else f'"{escaped}"' if text else "?"
    is_bare = not any(mark in text for mark in (separator, '"', "\r", "\n"))
    return text if is_bare else '"' + text.replace('"', '""') + '"'


def find_separator(text: str) -> str:
    """The one that the parser cuts most of the first lines by into rows of one width."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    lines = list(islice(_lines(text[:4_000_000]), _SAMPLE_LINES))
    head = "".join(lines)
    scores = {one: _regularity(lines, one) if one in head else (0, 0) for one in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    covered, used = scores[best][0], sum(not line.isspace() for line in lines)
    if covered >= used or (best != "\t" and 2 * covered >= used):
        return best
    spaced = _covered(Counter(len(_SPACED_CELL.findall(line)) for line in lines))
    if 2 * covered >= used:
        # A title or a note can have as many words as a row has cells, but they are no numbers.
        usual = dict(Counter(line.count("\t") for line in lines if "\t" in line).most_common(1))
        spaced -= sum(_is_prose(line) for line in lines if line.count("\t") not in usual)
    is_spaced = spaced > covered and spaced >= (used if covered else 0.7 * used)
    return SPACES if is_spaced or (2 * covered < used and spaced >= 0.9 * used) else best


def _is_prose(line: str) -> bool:
    words = line.split()
    return 2 * sum(not looks_numeric(word) for word in words) > len(words)


def _regularity(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """The lines in rows of one width; then, since the wrong separator misses them, the quotes."""
    is_padded = _is_padded("".join(lines), separator)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded)
    widths, done, quotes_left = Counter[int](), 0, 0
    for row in reader:
        widths[len(row)] += reader.line_num - done
        done, quotes_left = reader.line_num, quotes_left + "".join(row).count('"')
    return _covered(widths), -quotes_left


def _covered(widths: Counter[int]) -> int:
    """A row may leave off its last cell."""
    return max((widths[n] + widths[n - 1] * (n > 2) for n in widths if n > 1), default=0)


def _is_padded(text: str, separator: str) -> bool:
    """As in: 1, "a, b". Not a quoted cell that merely ends in a separator and a space."""
    escaped = re.escape(separator)
    return re.search(rf'{escaped} +"[^"{escaped}\r\n]', text[:100_000]) is not None


def _spaced_cells(line: str) -> list[str]:
    cells: list[str] = _SPACED_CELL.findall(line)
    if '"' not in line:
        return cells
    return [
        re.sub(r'\\([\\"])|"(")', r"\1\2", cell[1:-1])
        if len(cell) > 1 and cell[0] == '"' == cell[-1]
        else cell
        for cell in cells
    ]


def _lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline="")
