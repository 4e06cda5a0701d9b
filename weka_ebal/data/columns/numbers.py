"""Numbers as people write them: decimal commas, thousands marks, currency and percent signs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from weka_ebal.table import Floats

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_NOT_PLAIN = re.compile(r"[^0-9eE+\-.\n]")
_ORNAMENTS = re.compile(r"^[$€£¥] ?|(?<=^-)[$€£¥]| ?[$€£¥%]$|(?<=\d)[ '\u2019](?=\d{3}(?!\d))|^'")
_PADDED = re.compile(r"(?m)^0[0-9]+$")
# A thousand and more, or a number with three decimals.
_TWO_WAYS = r"[^\d.,\n]*[1-9]\d{0,2}[.,]\d{3}[^\d.,\n]*"
_ONE_WAY = re.compile(rf"(?m)^(?!{_TWO_WAYS}$)[^.,\n]*[.,].*$")
_AS_ASCII = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | {0x2212: ord("-"), 0x200B: None}
_WITNESSES = 50


def _grammar(point: str, mark: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{2,3}})*[{mark}][0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[+-]?[0-9]+)?"
    return re.compile(rf"[+-]?(?:{digits}|inf|infinity)", re.IGNORECASE)


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def parse_number(text: str, decimal: str) -> float | None:
    text = " ".join(text.translate(_AS_ASCII).split())
    bare = _ORNAMENTS.sub("", text)
    if bare.startswith("(") and bare.endswith(")"):  # An accountant's minus.
        bare = "-" + _ORNAMENTS.sub("", bare[1:-1])
    elif bare.endswith("-"):
        bare = "-" + bare[:-1]
    if not _GRAMMARS[decimal].fullmatch(bare):
        return None
    number = float(bare.replace("," if decimal == "." else ".", "").replace(",", "."))
    return number / 100 if text.endswith("%") else number


def parse_numbers(texts: Sequence[str], decimal: str) -> Floats:
    """NaN for a text that is no number."""
    joined = "\n".join(texts)
    if decimal == "," and "." not in joined:
        joined = joined.replace(",", ".")
    elif decimal == ",":
        joined = "?"
    if not _NOT_PLAIN.search(joined) and joined.count("\n") == len(texts) - 1:
        with suppress(ValueError):
            return np.array(joined.split("\n"), dtype=np.float64)
    parsed = {text: parse_number(text, decimal) for text in set(texts)}
    return np.array([parsed[text] for text in texts], dtype=np.float64)


def looks_numeric(text: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(text) or readings(text))


def readings(text: str) -> list[float]:
    """The number that the text is under each decimal mark that fits it."""
    return [number for mark in _GRAMMARS if (number := parse_number(text, mark)) is not None]


def are_padded_codes(texts: Sequence[str]) -> bool:
    """Whole numbers with leading zeros name things; they do not measure them."""
    return all(map(str.isdecimal, texts)) and bool(_PADDED.search("\n".join(texts)))


def decimal_shown_by(texts: Sequence[str]) -> str | None:
    """The decimal mark, if these numbers can be read only one way."""
    joined = "\n".join(texts)
    if "." not in joined and "," not in joined:
        return None
    witnesses = [match[0] for match in islice(_ONE_WAY.finditer(joined), _WITNESSES)]
    point, comma = (sum(parse_number(t, mark) is not None for t in witnesses) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def reads_two_ways(texts: Sequence[str], *, expect_comma: bool) -> str | None:
    """A text that needs the decimal mark to be known, among texts that do not show it.

    2.732 is a plain decimal, unless it stands beside 405 or a decimal comma is to be expected.
    """
    joined = "\n".join(texts)
    if "," in joined:
        return next((text for text in texts if "," in text and looks_numeric(text)), None)
    if "." not in joined:
        return None
    values = parse_numbers(texts, ".")
    has_point = np.array(["." in text for text in texts]) & ~np.isnan(values)
    if not has_point.any():
        return None
    is_interleaved = (np.abs(values[~has_point]) > np.abs(values[has_point]).min()).any()
    return texts[has_point.argmax()] if expect_comma or is_interleaved else None


def are_versions(texts: Sequence[str]) -> bool:
    """Whether 3.10 stands beside 3.1, and no other number has a needless zero."""
    distinct = set(texts)
    padded = [text for text in distinct if text.endswith("0") and "." in text[:-2]]
    is_tenth = all(re.fullmatch(r"\d+\.[12]0", text) for text in padded)
    return len(distinct) <= 50 and is_tenth and any(text[:-1] in distinct for text in padded)
