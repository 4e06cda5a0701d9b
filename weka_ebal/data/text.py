"""Decoding and comparing the text of files."""

import unicodedata
from collections.abc import Sequence

import charset_normalizer
import numpy as np

from weka_ebal.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def tidied(text: str) -> str:
    """Without the differences that a reader cannot see."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


def folded(text: str) -> str:
    return tidied(text).casefold()


def decoded(content: bytes, source: str) -> tuple[str, str]:
    """The text, and an encoding that writes it back the way it came."""
    # One byte is sampled, so the first encoding that can decode the file wins. Given more, the
    # library takes valid UTF-8 with a rare character for some other encoding.
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=np.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"{source} is not a text file. Save it as xlsx, or as CSV or ARFF in UTF-8."
        )
    return str(match), "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding


def unique_names(names: Sequence[str]) -> list[str]:
    """Numbers the repeats: size, size_2."""
    seen: dict[str, None] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate in seen:
            copy += 1
            candidate = f"{name}_{copy}"
        seen[candidate] = None
    return list(seen)
