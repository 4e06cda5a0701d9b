"""Numbers as people write them: decimal commas, thousands marks, currency and percent signs."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from weka_ebal.table import Floats

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_NOT_PLAIN = re.compile(r"[^0-9eE+\-.\n]")
_ORNAMENTS = re.compile(r"^[$€£¥] ?|(?<=^-)[$€£¥]| ?[$€£¥%]$|(?<=\d)[ '\u2019](?=\d{3}(?!\d))|^'")
_PADDED = re.compile(r"(?m)^0[0-9]+$")


def _grammar(point: str, mark: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{2,3}})*[{mark}][0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[+-]?[0-9]+)?"
    return re.compile(rf"[+-]?(?:{digits}|inf|infinity)", re.IGNORECASE)


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def parse_number(text: str, decimal: str) -> float | None:
    bare = _ORNAMENTS.sub("", " ".join(text.replace("\u2212", "-").split()))
    if bare.startswith("(") and bare.endswith(")"):  # An accountant's minus.
        bare = "-" + _ORNAMENTS.sub("", bare[1:-1])
    elif bare.endswith("-"):
        bare = "-" + bare[:-1]
    if not _GRAMMARS[decimal].fullmatch(bare):
        return None
    number = float(bare.replace("," if decimal == "." else ".", "").replace(",", "."))
    return number / 100 if text.rstrip().endswith("%") else number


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
    return any(parse_number(text, decimal) is not None for decimal in _GRAMMARS)


def are_padded_codes(texts: Sequence[str]) -> bool:
    """Whole numbers with leading zeros name things; they do not measure them."""
    return all(map(str.isdecimal, texts)) and bool(_PADDED.search("\n".join(texts)))


def decimal_shown_by(texts: Sequence[str]) -> str | None:
    """The decimal mark, if these numbers can be read only one way."""
    point, comma = (sum(parse_number(t, mark) is not None for t in texts) for mark in _GRAMMARS)
    if point == comma or 2 * max(point, comma) <= len(texts):
        return None
    return "." if point > comma else ","
