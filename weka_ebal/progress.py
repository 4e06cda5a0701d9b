"""How long work says where it is."""

from collections.abc import Callable

Report = Callable[[int, int, str], None]  # Steps done, steps in all, and the same in words.


def unreported(done: int, total: int, text: str) -> None: ...
