"""Reads a sheet's cells as texts, numbers or dates, and notes what it had to decide."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from weka_ebal.data.columns import blanks, dates, numbers
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.sheet import Column, Sheet, Texts
from weka_ebal.data.text import tidied
from weka_ebal.errors import InputError, Message, Setting
from weka_ebal.table import Floats

_SAMPLE = 1000


class Cells:
    """One reading of one sheet. A column's own cells count first, then the rest of the file."""

    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options = sheet, options
        self.notes: list[Message] = []
        # pandas and spreadsheets write -1 as -1.0 or -1,0.
        endings = {True: ("", ".0", ",0"), False: ("",)}
        stated = (tidied(text).casefold() for text in options.blank)
        self._stated = {one + end for one in stated for end in endings[one.lstrip("-").isdigit()]}
        self.texts = cache(self._texts)
        self.filled = cache(self._filled)
        self.sample = cache(self._sample)
        self.numbers = cache(self._numbers)
        self._decimal_shown_by = cache(lambda column: numbers.decimal_shown_by(self.filled(column)))

    def note(self, fact: str, advice: str = "", *settings: Setting) -> None:
        self.notes.append(Message(fact, advice, *settings))

    def _texts(self, column: Column, markers: frozenset[str] = frozenset()) -> Texts:
        """Without padding, and with None for blanks. In an ARFF, a quoted '?' is a value."""
        texts, missing = column.texts, self._stated | markers
        if column.kind != "nominal":
            texts = [(text and text.strip()) or None for text in texts]
            missing |= set() if column.kind == "string" else blanks.EMPTY
        longest = max(map(len, missing), default=0)
        # Most cells are longer than any marker, or are numbers, which one test tells.
        is_plain = not any(marker[-1:].isdigit() for marker in missing)
        found = {
            text
            for text in texts
            if text
            and not (is_plain and text[-1].isdigit())
            and len(text) <= longest
            and text.casefold() in missing
        }
        return [None if text in found else text for text in texts] if found else texts

    def quantities(self, column: Column) -> Texts:
        return self.texts(column, blanks.NOT_A_NUMBER | blanks.EMPTY)

    def _filled(self, column: Column) -> list[str]:
        """The cells that have to be read from their text, if they are numbers or dates."""
        own = _own_numbers(column)
        if own is None:
            return list(filter(None, self.quantities(column)))
        if column.kind in {"numeric", "date"}:
            return []
        texts = self.quantities(column)
        return [text for row in np.flatnonzero(np.isnan(own)).tolist() if (text := texts[row])]

    def _sample(self, column: Column) -> list[str]:
        """Filled cells from all over the column."""
        filled = list(filter(None, self.quantities(column)))
        return filled[:: 1 + len(filled) // _SAMPLE]

    def mostly(self, column: Column, test: Callable[[str], bool]) -> bool:
        """A few strays among many values are slips, but 2, 3, 4 and "more" are categories."""
        counts = Counter(self.sample(column))
        total, failed, passing = counts.total(), 0, 0
        for text, count in counts.items():
            if test(text):
                passing += 1
            elif (failed := failed + count) >= 0.3 * total:
                return False
        return failed < 0.03 * total or passing > 10

    def decimal(self, column: Column, usual: str | None = None) -> str | None:
        """The decimal mark, if anything shows it."""
        return self.options.decimal or self._decimal_shown_by(column) or self._decimal or usual

    @cached_property
    def _decimal(self) -> str | None:
        shown = Counter(
            self._decimal_shown_by(column)
            for column in self.sheet.columns
            if column.kind in {None, "string"} and self.mostly(column, numbers.looks_numeric)
        )
        return max(".,", key=shown.__getitem__) if shown["."] != shown[","] else None

    def _numbers(self, column: Column, decimal: str | None) -> Floats:
        if decimal is None:
            expect_comma = self.sheet.separator == ";"
            if unclear := numbers.reads_two_ways(self.filled(column), expect_comma=expect_comma):
                settings = (ReadOption("decimal", mark) for mark in ".,")
                fact = self._about(column, unclear, "can be read two ways")
                raise InputError(fact, "Give {} or {} for its decimal mark.", *settings)
        return self._parsed(
            column, "a number", lambda texts: numbers.parse_numbers(texts, decimal or ".")
        )

    def date_order(self, column: Column, usual: str | None = None) -> str | None:
        """Whether the day or the month comes first, if anything shows it."""
        own = self.options.dates or dates.order_shown_by(set(self.filled(column)))
        return own or self._date_order or usual

    @cached_property
    def _date_order(self) -> str | None:
        shown = {
            dates.order_shown_by(set(self.filled(column)))
            for column in self.sheet.columns
            if column.kind in {None, "string"} and self.mostly(column, dates.looks_like_date)
        } - {None}
        return shown.pop() if len(shown) == 1 else None

    def dates(self, column: Column, order: str | None) -> Floats:
        unclear = (
            None if order else next(filter(dates.is_order_sensitive, self.filled(column)), None)
        )
        if unclear:
            fact = self._about(column, unclear, "may have the day or the month first")
            raise InputError(
                fact, "Give {} or {}.", *(ReadOption("dates", o) for o in ("dmy", "mdy"))
            )
        parse = cache(lambda text: dates.parse_date(" ".join(text.split()), order or "dmy"))
        return self._parsed(
            column, "a date", lambda texts: np.array(list(map(parse, texts)), dtype=np.float64)
        )

    def _parsed(self, column: Column, what: str, parse: Callable[[list[str]], Floats]) -> Floats:
        own, filled = _own_numbers(column), self.filled(column)
        values = np.full(len(self.sheet), np.nan) if own is None else own.copy()
        if own is not None and self._stated and not self.sheet.is_declared:
            values[np.isin(values, numbers.parse_numbers(list(self._stated), "."))] = np.nan
        if not filled:
            return values
        is_text = np.fromiter(map(bool, self.quantities(column)), dtype=bool, count=len(values))
        values[is_text if own is None else is_text & np.isnan(own)] = parsed = parse(filled)
        if len(unread := np.flatnonzero(np.isnan(parsed))):
            text = filled[unread[0]]
            raise InputError(
                self._about(column, text, f"is not {what}"),
                "Correct it, give {} if it means no value, or give {} or {}.",
                ReadOption("blank", text[:60]),
                *(ReadOption(name, column.name) for name in ("nominal", "ignore")),
            )
        return values

    def place_of(self, column: Column, values: Sequence[str]) -> str:
        """Where the column first has one of these values."""
        rows = (row for row, text in enumerate(column.texts) if text and text.strip() in values)
        return self.sheet.place_of(next(rows, 0))

    def _about(self, column: Column, text: str, problem: str) -> str:
        return (
            f"{self.place_of(column, [text])}: '{text[:60]}' in column '{column.name}' {problem}."
        )


def _own_numbers(column: Column) -> Floats | None:
    """A nominal column's numbers are only positions among its values."""
    return None if column.kind == "nominal" else column.numbers
