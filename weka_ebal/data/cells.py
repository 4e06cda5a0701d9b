"""Reads a sheet's columns as numbers, dates or categories, under one set of conventions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from weka_ebal.data import dates, numbers
from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Column, Sheet, Texts
from weka_ebal.data.text import folded, tidied
from weka_ebal.errors import InputError
from weka_ebal.table import Floats

# What programs and people put for "no value". Among categories, only the first group is sure.
MISSING_ANYWHERE = {"na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"}
MISSING_AMONG_NUMBERS = MISSING_ANYWHERE | {
    *("-", "--", "\u2013", "\u2014", ".", "none", "nil", "n.a.", "nat", "missing", "unknown"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
_SAMPLE = 1000


class Cells:
    """`usual` holds the conventions to fall back on where the file itself leaves doubt."""

    def __init__(self, sheet: Sheet, hints: Hints, usual: Hints | None = None) -> None:
        self.sheet, self.hints, self._usual = sheet, hints, usual or Hints()
        self.date_order: str | None = hints.dates
        self._blanks = {"", "?", *map(folded, hints.blank)}
        self.texts = cache(self._texts)

    def _texts(self, column: Column, missing: frozenset[str] = frozenset()) -> Texts:
        """Tidied, with None for every way of writing a blank."""
        if column.kind == "nominal" and not self.hints.blank:
            return column.texts
        blanks = self._blanks | missing
        longest = max(map(len, blanks))
        clean = (
            t and (t if t.isascii() and " " not in t and t.isprintable() else tidied(t))
            for t in column.texts
        )
        return [
            None if not t or (len(t) <= longest and t.casefold() in blanks) else t for t in clean
        ]

    def quantities(self, column: Column) -> Texts:
        return self.texts(column, frozenset(MISSING_AMONG_NUMBERS))

    def categories(self, column: Column) -> Texts:
        is_declared = column.kind == "nominal"
        return self.texts(column, frozenset(() if is_declared else MISSING_ANYWHERE))

    def sample(self, column: Column) -> list[str]:
        """Filled cells from all over the column."""
        filled = [text for text in self.quantities(column) if text]
        return filled[:: 1 + len(filled) // _SAMPLE]

    @cached_property
    def decimal(self) -> str | None:
        """The file's decimal mark, if anything shows it."""
        tables = [column for column in self.sheet.columns if column.numbers is None]
        shown = Counter(numbers.decimal_shown_by(self.sample(column)[:200]) for column in tables)
        found = max(".,", key=shown.__getitem__) if shown["."] != shown[","] else None
        return self.hints.decimal or found or self._usual.decimal

    def numbers(self, column: Column) -> Floats:
        if column.numbers is not None and column.kind in {"numeric", "date"}:
            return column.numbers
        mark = self.hints.decimal or numbers.decimal_shown_by(self.sample(column)) or self.decimal
        if mark is None:
            texts = self.quantities(column)
            unclear = (
                r for r, t in enumerate(texts) if t and "," in t and numbers.looks_numeric(t)
            )
            if (row := next(unclear, None)) is not None:
                raise self._error(
                    column, row, "can be read two ways", "Give --decimal . or --decimal ,"
                )
        return self._parsed(
            column, "a number", lambda texts: numbers.parse_numbers(texts, mark or ".")
        )

    def dates(self, column: Column) -> Floats:
        if column.numbers is not None and column.kind in {"numeric", "date"}:
            return column.numbers
        texts = self.quantities(column)
        orders = dates.possible_orders(set(filter(None, texts)))
        order = self.date_order or self._usual.dates
        if len(orders) == 1 and not self.hints.dates:
            (order,) = orders
            if any(text and dates.is_order_sensitive(text) for text in texts):
                self.date_order = order
        if order is None:
            row = next(
                row for row, text in enumerate(texts) if text and dates.is_order_sensitive(text)
            )
            raise self._error(
                column,
                row,
                "may have the day or the month first",
                "Give --dates dmy or --dates mdy.",
            )
        parse = cache(lambda text: dates.parse_date(text, order))
        return self._parsed(
            column, "a date", lambda some: np.array(list(map(parse, some)), dtype=np.float64)
        )

    def _parsed(self, column: Column, what: str, parse: Callable[[list[str]], Floats]) -> Floats:
        texts = self.quantities(column)
        filled = np.flatnonzero(np.fromiter(map(bool, texts), dtype=bool, count=len(texts)))
        values = np.full(len(texts), np.nan)
        values[filled] = parse(list(filter(None, texts)))
        if len(unread := filled[np.isnan(values[filled])]):
            remedy = (
                f"Correct it, give --blank '{texts[unread[0]]}' if it means no value, or name the "
                "column in --nominal or --ignore."
            )
            raise self._error(column, int(unread[0]), f"is not {what}", remedy)
        return values

    def _error(self, column: Column, row: int, problem: str, remedy: str) -> InputError:
        text = (column.texts[row] or "")[:60]
        return InputError(
            f"{self.sheet.place_of(row)}: '{text}' in column '{column.name}' {problem}. {remedy}"
        )


def category_key(text: str) -> str:
    """Equal for the spellings of one category."""
    plain = text.removeprefix("+").replace(",", ".")
    if not numbers.PLAIN_NUMBER.fullmatch(plain):
        return folded(text).rstrip(".") or text
    has_decimals = "." in plain and "e" not in plain.lower()
    return plain.rstrip("0").removesuffix(".") if has_decimals else plain


def distinct_categories(
    texts: Sequence[str | None], *, letter_codes: bool = False
) -> tuple[str, ...]:
    """Each in its commonest spelling, in an order that depends on neither spelling nor rows.

    With `letter_codes`, single letters such as a and A are different categories.
    """
    spellings: dict[str, list[str]] = defaultdict(list)
    for text, _ in Counter(filter(None, texts)).most_common():
        spellings[text if letter_codes and len(text) == 1 else category_key(text)].append(text)

    def rank(key: str) -> tuple[float, str]:
        return float(key) if numbers.PLAIN_NUMBER.fullmatch(key) else np.inf, key

    return tuple(spellings[key][0] for key in sorted(spellings, key=rank))


def category_codes(texts: Sequence[str | None], values: Sequence[str]) -> Floats:
    """Each text's place among the values; NaN if it is blank or not one of them."""
    exact = {value: code for code, value in enumerate(values)}
    alike = {category_key(value): code for value, code in reversed(exact.items())}
    codes = {
        text: np.nan if text is None else exact.get(text, alike.get(category_key(text), np.nan))
        for text in set(texts)
    }
    return np.array([codes[text] for text in texts], dtype=np.float64)
