"""Dates as people write them, as Weka's milliseconds since 1970."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

_TIME = r"(?:[ T,]+\d{1,2}:\d\d.*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d{{1,2}}\1\d{{1,2}}{_TIME}")
_YEAR_LAST = re.compile(rf"(\d{{1,2}})([-/.])(\d{{1,2}})\2(?:\d{{4}}|\d\d){_TIME}")
_IN_WORDS = re.compile(
    rf"(?:[a-z]+,? )?(?:{_DAY}[-. ]+{_MONTH}|{_MONTH} {_DAY})[-, ]+(?:\d{{4}}|\d\d){_TIME}",
    re.IGNORECASE,
)


def looks_like_date(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (_YEAR_FIRST, _YEAR_LAST, _IN_WORDS))


def possible_orders(texts: Iterable[str]) -> set[str]:
    """Which of "dmy" and "mdy" fit. Just one is returned if the choice changes no date."""
    pairs = [(int(m[1]), int(m[3])) for m in map(_YEAR_LAST.fullmatch, texts) if m]
    if all(first == second for first, second in pairs):
        return {"dmy"}
    months = {"dmy": max(second for _, second in pairs), "mdy": max(first for first, _ in pairs)}
    return {order for order, month in months.items() if month <= 12}


def parse_date(text: str, order: str) -> float | None:
    from dateutil import parser

    if not looks_like_date(text):
        return None
    try:
        day_first = order == "dmy" and not _YEAR_FIRST.fullmatch(text)
        moment: datetime = parser.parse(text, dayfirst=day_first)
    except (ValueError, OverflowError):
        return None
    return 1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def is_order_sensitive(text: str) -> bool:
    match = _YEAR_LAST.fullmatch(text)
    return match is not None and int(match[1]) != int(match[3])
