"""Which spellings are one value. Only plain slips are merged: `Red`, `red.` and `RED`."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, Self

from weka_ebal.data.columns.numbers import PLAIN_NUMBER
from weka_ebal.data.text import folded, some, tidied

# How a new text finds its value. Models of format 1 took any look-alike.
Matching = Literal["exact", "slips", "look-alikes"]

_LETTERS = re.compile(r"[^\W\d_]+")
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:[.,]00?)?")
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1+)+")  # As in the genotypes AaBb and aabb.
_SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí", "да"}
_MOST_SLIPS = 12


def look_alike_key(text: str) -> str:
    """Equal for all spellings that might be one value."""
    plain = text.removeprefix("+").replace(",", ".")
    if not PLAIN_NUMBER.fullmatch(plain):
        return folded(text).rstrip(".") or text
    has_decimals = "." in plain and "e" not in plain.lower()
    return plain.rstrip("0").removesuffix(".") if has_decimals else plain


def is_slip(first: str, second: str) -> bool:
    """Whether they differ only in spacing, a full stop, `1.0` for `1`, or the case of a word."""
    first, second = _bare(first), _bare(second)
    if first == second:
        return True
    if first.casefold() != second.casefold():
        return False
    words = zip(_LETTERS.findall(first), _LETTERS.findall(second), strict=False)
    return any(one != other and _is_one_word(one, other) for one, other in words)


def _bare(text: str) -> str:
    text = tidied(text)
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text.removesuffix(".") or text


def _is_one_word(one: str, other: str) -> bool:
    """Case means something in codes and units, such as Aa, mW and MBps."""
    word = one.casefold()
    if len(word) < 3 or _DOUBLED_LETTERS.fullmatch(word):
        return word in _SHORT_WORDS
    unusual = sum(not (form.islower() or form.isupper() or form.istitle()) for form in (one, other))
    return unusual <= (len(word) > 4)  # As in iPhone and IPHONE.


def in_order(values: Iterable[str]) -> tuple[str, ...]:
    """Numbers by size, then words, in an order that depends on neither case nor rows."""

    def rank(value: str) -> tuple[float, str, str]:
        key = look_alike_key(value)
        return float(key) if PLAIN_NUMBER.fullmatch(key) else math.inf, key, value

    return tuple(sorted(values, key=rank))


@dataclass(frozen=True)
class Spellings:
    """
    Parameters
    ----------
    values
        Each in its commonest spelling.
    merged
        The other spellings, each with its value.
    doubtful
        Groups of look-alikes that were kept apart.
    """

    values: tuple[str, ...]
    merged: dict[str, str]
    doubtful: list[list[str]]

    @classmethod
    def among(cls, texts: Iterable[str | None], *, exact: bool = False) -> Self:
        groups: dict[str, list[str]] = defaultdict(list)
        for text, _ in Counter(filter(None, texts)).most_common():
            groups[text if exact else look_alike_key(text)].append(text)
        values, merged, doubtful = [], dict[str, str](), []
        for group in groups.values():
            parts = [group] if len(group) == 1 else _split(group)
            values += [part[0] for part in parts]
            merged |= {slip: part[0] for part in parts for slip in part[1:]}
            if len(parts) > 1:
                doubtful.append([part[0] for part in parts])
        return cls(in_order(values), merged, doubtful)


def _split(look_alikes: list[str]) -> list[list[str]]:
    """One value if all are slips of each other. Else letter case may count, in every one."""
    pairs = combinations(look_alikes, 2)
    if len(look_alikes) <= _MOST_SLIPS and all(is_slip(*pair) for pair in pairs):
        return [look_alikes]
    parts: dict[str, list[str]] = defaultdict(list)
    for text in look_alikes:
        parts[_bare(text)].append(text)
    return list(parts.values())


def matched(texts: Iterable[str], values: Sequence[str], matching: Matching) -> dict[str, str]:
    """The value that each text stands for, if any."""
    known, distinct = set(values), dict.fromkeys(texts)
    found = {text: text for text in distinct if text in known}
    if matching == "exact" or len(found) == len(distinct):
        return found
    groups: dict[str, list[str]] = defaultdict(list)
    for value in values:
        groups[look_alike_key(value)].append(value)
    for text in (text for text in distinct if text not in known):
        alike = groups.get(look_alike_key(text), [])
        if matching == "slips":
            fits = is_slip if len(alike) == 1 else lambda one, other: _bare(one) == _bare(other)
            alike = [value for value in alike if fits(text, value)]
        if alike:
            found[text] = alike[0]
    return found


def listed_merges(merged: dict[str, str]) -> str:
    return ", ".join(f"{_shown(slip)} as {_shown(value)}" for slip, value in merged.items())


def listed_groups(groups: list[list[str]]) -> str:
    return some([" and ".join(map(_shown, group)) for group in groups])


def _shown(text: str) -> str:
    return f"'{text}'" if text.isprintable() else repr(text)
