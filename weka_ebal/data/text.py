"""Comparing text. What these functions return is never written to a user's file."""

import unicodedata
from collections.abc import Sequence


def tidied(text: str) -> str:
    """Without the differences that a reader cannot see."""
    visible = text.replace("\u200b", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def folded(text: str) -> str:
    """Also without those of case, width, superscripts and the like."""
    return tidied(unicodedata.normalize("NFKC", text)).casefold()


def unique_names(names: Sequence[str]) -> list[str]:
    """Numbers the repeats: size, size_2."""
    seen: dict[str, None] = {}
    copies: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in seen:
            copies[name] = copies.get(name, 1) + 1
            candidate = f"{name}_{copies[name]}"
        seen[candidate] = None
    return list(seen)


def some(items: Sequence[str], most: int = 8) -> str:
    """A list for a message."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
