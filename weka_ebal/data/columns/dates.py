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
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?")
# A time of day or a duration.
_CLOCK = re.compile(r"(?:(\d{1,6}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_PATTERNS = (_YEAR_FIRST, _YEAR_LAST, _IN_WORDS, _CLOCK)


def looks_like_date(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _PATTERNS)


def order_shown_by(texts: Iterable[str]) -> str | None:
    """One of "dmy" and "mdy", if more dates need that order than the other."""
    pairs = [(int(m[1]), int(m[3])) for m in map(_YEAR_LAST.fullmatch, texts) if m]
    lead = sum((first > 12) - (second > 12) for first, second in pairs)
    return "dmy" if lead > 0 else "mdy" if lead < 0 else None


def is_order_sensitive(text: str) -> bool:
    match = _YEAR_LAST.fullmatch(text)
    return match is not None and int(match[1]) != int(match[3])


def parse_date(text: str, order: str) -> float | None:
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (float(part or 0) for part in clock.groups())
        return 1000 * (((24 * days + hours) * 60 + minutes) * 60 + seconds)
    try:
        moment = datetime.fromisoformat(text) if _ISO.fullmatch(text) else _moment(text, order)
    except (ValueError, OverflowError):
        return None
    if moment is None:
        return None
    return 1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _moment(text: str, order: str) -> datetime | None:
    from dateutil import parser

    numbered = _YEAR_LAST.fullmatch(text)
    # dateutil would swap a month above 12 with the day.
    if not looks_like_date(text) or (numbered and int(numbered[3 if order == "dmy" else 1]) > 12):
        return None
    day_first = order == "dmy" and not _YEAR_FIRST.fullmatch(text)
    moment: datetime = parser.parse(text, dayfirst=day_first)
    return moment
