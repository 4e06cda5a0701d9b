"""A file's bytes as text, and edits to that text which leave every other byte as it was."""

import codecs
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

from weka_ebal.data.read_options import ReadOption
from weka_ebal.errors import InputError, Message

# Each with a weight on the detector's confidence. A table has too few words to tell the
# Windows code pages apart reliably, so the rarer ones need clearer evidence.
_ENCODINGS = {
    **dict.fromkeys(["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"], 1.0),
    "cp1252": 1.0,
    "cp1250": 0.5,
    "cp1251": 0.33,
    "gb18030": 0.33,
    "cp932": 0.33,
    "iso8859-1": 0.01,
}
_USUAL_WEIGHT = 10

log = logging.getLogger(__name__)


class Splice(NamedTuple):
    """What replaces the characters from `start` to `end`: a text, or a part of the file."""

    start: int
    end: int
    new: str | slice


@dataclass(frozen=True, eq=False)
class TextFile:
    source: str
    content: bytes
    text: str
    encoding: str

    @classmethod
    def decoded(cls, content: bytes, source: str, stated: str | None, usual: str | None) -> Self:
        """`usual` is the encoding of a file that this one belongs with."""
        is_legacy = usual is not None and not is_unicode(usual)
        encoding = codecs.lookup(stated or _guessed(content, usual if is_legacy else None)).name
        if encoding == "utf-8" and content.startswith(codecs.BOM_UTF8):
            encoding = "utf-8-sig"
        try:
            text = content.decode(encoding)
        except UnicodeError as error:
            fact = f"{source} is not in the encoding {encoding} ({error})."
            raise InputError(fact, "Name the right one with {}.", ReadOption("encoding")) from None
        if "\0" in text:
            raise InputError(
                f"{source} is not a text file. Save it as xlsx, or as CSV or ARFF in UTF-8."
            )
        return cls(
            source, content, text, str(usual) if encoding == "ascii" and is_legacy else encoding
        )

    @property
    def notes(self) -> list[Message]:
        if self.encoding in {"ascii", "utf-8", "utf-8-sig"}:
            return []
        fact = f"{self.source} was read in the encoding {self.encoding}."
        return [Message(fact, "If that is wrong, give {}.", ReadOption("encoding"))]

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n" if "\n" in self.text else "\r"

    def spliced(self, splices: Sequence[Splice]) -> bytes:
        """Bytes are copied, not encoded again, because some characters have two codes."""
        parts: list[str | slice] = []
        position = 0
        for start, end, new in sorted(splices, key=lambda splice: splice.start):
            parts += [slice(position, start), new]
            position = end
        parts.append(slice(position, len(self.text)))
        kept = [part for part in parts if isinstance(part, slice)]
        cuts = sorted({cut for part in kept for cut in (part.start, part.stop)})
        codec, mark = self._codec_and_mark()
        sizes = (len(self.text[start:end].encode(codec)) for start, end in pairwise(cuts))
        offsets = dict(zip(cuts, accumulate(sizes, initial=len(mark)), strict=True))
        new_text = "".join(part for part in parts if isinstance(part, str))
        if offsets[len(self.text)] != len(self.content) or not _can_hold(codec, new_text):
            whole = (part if isinstance(part, str) else self.text[part] for part in parts)
            return encoded("".join(whole), self.encoding)
        return mark + b"".join(
            part.encode(codec)
            if isinstance(part, str)
            else self.content[offsets[part.start] : offsets[part.stop]]
            for part in parts
        )

    def _codec_and_mark(self) -> tuple[str, bytes]:
        """A codec that writes no byte-order mark, and the file's own mark."""
        codec = {"ascii": "utf-8", "utf-8-sig": "utf-8"}.get(self.encoding, self.encoding)
        if codec == "utf-16":
            codec += "-be" if self.content.startswith(codecs.BOM_UTF16_BE) else "-le"
        return codec, self.content[: len("".encode(self.encoding))]


def is_unicode(encoding: str) -> bool:
    return encoding == "ascii" or encoding.startswith("utf")


def encoded(text: str, encoding: str | None) -> bytes:
    if encoding in {None, "ascii"}:
        return text.encode()
    if not _can_hold(str(encoding), text):
        log.warning("The encoding %s lacks some characters, so the output is UTF-8.", encoding)
        return text.encode("utf-8-sig")
    return text.encode(str(encoding))


def _can_hold(encoding: str, text: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


def _guessed(content: bytes, usual: str | None) -> str:
    import chardet

    weights = _ENCODINGS | ({usual: _USUAL_WEIGHT} if usual else {})
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content),
        include_encodings=list(weights),
        compat_names=False,
    )
    best = max(guesses, key=lambda one: one["confidence"] * weights.get(one["encoding"] or "", 1))
    return best["encoding"] or "cp1252"
