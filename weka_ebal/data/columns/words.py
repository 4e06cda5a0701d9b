"""Cuts a text into words, in any script."""

import re
import unicodedata

# Thai, Lao, Burmese, Khmer, kana and Han have no spaces, so each character stands alone.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Accents and the vowel signs of Hebrew, Arabic and Indic scripts, which \w leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{_MARKS}])+|[^\w\s]")


def words_of(text: str) -> list[str]:
    """In lower case. A punctuation mark or an emoji is a word."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
