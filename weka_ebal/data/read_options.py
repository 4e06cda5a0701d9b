"""What a user can say about a table when its contents leave doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

from weka_ebal.errors import InputError, Setting

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class ReadOption(Setting):
    """A setting that Python users give inside `ReadOptions`."""

    def __str__(self) -> str:
        return f"ReadOptions({super().__str__()})"


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file or a frame, where its contents leave doubt.

    Parameters
    ----------
    target : str, optional
        The class column of a file. The default is the last.
    ignore, nominal, numeric, text : str or sequence of str
        Columns not to learn from, and columns to read as categories, numbers or text. A `nominal`
        column keeps every spelling apart.
    embeddings : bool, str or path, optional
        Also describe the text with a sentence encoder: True for the default one, or a folder or
        a model on the hub. It needs the extra ``embeddings``.
    blank : str or sequence of str
        Texts that mean "no value", besides ``?`` and an empty cell.
    dates : {"dmy", "mdy"}, optional
        For dates such as 01/02/2024.
    decimal : {".", ","}, optional
        For numbers such as 1,234.
    header : int, optional
        The line or row of the column names; 0 if there is none.
    sheet : str, optional
        The worksheet of a workbook.
    encoding : str, optional
        Of a text file, such as "cp1250".
    separator : str, optional
        One character, "tab" or "space". A space stands for any run of spaces and tabs.

    Examples
    --------
    >>> from weka_ebal import ReadOptions
    >>> ReadOptions(nominal="zip", dates="dmy").nominal
    ('zip',)
    """

    target: str | None = None
    ignore: Sequence[str] = ()
    nominal: Sequence[str] = ()
    numeric: Sequence[str] = ()
    blank: Sequence[str] = ()
    dates: str | None = None
    decimal: str | None = None
    header: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    text: Sequence[str] = ()
    embeddings: str | bool | None = None

    def __post_init__(self) -> None:
        for name in ("ignore", "nominal", "numeric", "text", "blank"):
            given = getattr(self, name)
            several = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, several)))
        if not isinstance(self.embeddings, str | bool | None):
            object.__setattr__(self, "embeddings", str(self.embeddings))
        if self.separator is not None:
            separator = _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)
            object.__setattr__(self, "separator", separator)
            is_usable = len(separator) == 1 and separator not in '"\r\n'
            self._require("separator", is_usable, "one character, tab or space")
        self._require("dates", self.dates in {None, "dmy", "mdy"}, "dmy or mdy")
        self._require("decimal", self.decimal in {None, ".", ","}, "a full stop or a comma")
        self._require("encoding", _is_encoding(self.encoding), "a name such as utf-8 or cp1250")

    def _require(self, name: str, is_valid: bool, allowed: str) -> None:
        if not is_valid:
            setting = ReadOption(name, getattr(self, name))
            raise InputError("", f"{{}} is not understood. Give {allowed}.", setting)


def _is_encoding(name: str | None) -> bool:
    try:
        "".encode("utf-8" if name is None else name)
    except (LookupError, ValueError):
        return False
    return True
