"""The errors and notes that users see. Each names the cause and the remedy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Setting:
    """Something that a user can set, which Python and the command line spell differently."""

    name: str
    value: object = ...

    def __str__(self) -> str:
        return f"{self.name}={'...' if self.value is ... else repr(self.value)}"


class JavaSetting(Setting):
    """A setting that Python users give to `configure`."""

    def __str__(self) -> str:
        return f"weka_ebal.configure({super().__str__()})"


class Message:
    """A fact, which may hold users' text, and advice with a {} for each setting that it names."""

    def __init__(self, fact: str, advice: str = "", *settings: Setting) -> None:
        self.fact, self.advice, self.settings = fact, advice, settings

    def worded(self, spell: Callable[[Setting], str]) -> str:
        return f"{self.fact} {self.advice.format(*map(spell, self.settings))}".strip()

    def as_json(self) -> list[Any]:
        settings = [[s.name] if s.value is ... else [s.name, str(s.value)] for s in self.settings]
        return [self.fact, self.advice, settings]

    @classmethod
    def from_json(cls, saved: list[Any]) -> Self:
        fact, advice, settings = saved
        return cls(fact, advice, *(Setting(*one) for one in settings))

    def __str__(self) -> str:
        return self.worded(str)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class DataWarning(UserWarning):
    """Something in the data was left out, merged or is in doubt.

    Examples
    --------
    To have such a note stop the program:

    >>> import warnings
    >>> from weka_ebal import DataWarning, WekaClassifier
    >>> with warnings.catch_warnings(action="error", category=DataWarning):
    ...     WekaClassifier().fit([[0], [1], [8], [9]], ["low", "Low", "high", "high"])
    Traceback (most recent call last):
    weka_ebal.errors.DataWarning: Spellings merged in y: 'Low' as 'low'. ...
    """


class WekaEbalError(Exception):
    """The base of every error that this package raises on purpose.

    Parameters
    ----------
    cause : str
        What went wrong.
    remedy : str
        What to do about it, with a ``{}`` for each of `settings`.
    *settings : Setting
        The options that it names, which Python and the command line spell differently.

    Attributes
    ----------
    exit_status : int
        That of the command line: 2 for an `InputError`, and else 1.

    Examples
    --------
    >>> from weka_ebal import WekaEbalError, label_file
    >>> try:
    ...     label_file("absent.csv", "labelled.csv")
    ... except WekaEbalError as error:
    ...     print(error.exit_status, error)
    2 Cannot read absent.csv: ...
    """

    exit_status = 1

    def __init__(self, cause: str, remedy: str = "", *settings: Setting) -> None:
        super().__init__(cause, remedy, *settings)
        self.message = Message(cause, remedy, *settings)

    def __str__(self) -> str:
        return str(self.message)


class InputError(WekaEbalError, ValueError):
    """The data, a pool or an option cannot be used as given.

    Examples
    --------
    >>> from weka_ebal import make_method
    >>> make_method("ebal-v3")
    Traceback (most recent call last):
    weka_ebal.errors.InputError: 'ebal-v3' is not a method. Did you mean ebal-v2? ...
    """

    exit_status = 2


class LearnerError(InputError):
    """A Weka classifier could not learn from, or predict, these rows."""


class JavaError(WekaEbalError, RuntimeError):
    """Java or Weka could not be started."""


class HeapError(JavaError):
    """Java ran out of memory."""


class DownloadError(WekaEbalError):
    """A dataset or Weka's jar could not be fetched intact."""


class StorageError(WekaEbalError):
    """A result could not be written or read back."""


class ClusterError(WekaEbalError):
    """The Dask scheduler or its workers cannot be used."""
