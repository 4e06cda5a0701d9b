"""A pool file: the members that vote, the main classifier and the agreement they need."""

import math
import tomllib
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from weka_ebal.errors import InputError
from weka_ebal.locations import bundled

PoolChoice = str | Path | list[str] | tuple[str, ...]

FORMAT = 1
MAX_MEMBERS = 1000
PAPER_MAIN = "weka.classifiers.trees.J48 -C 0.05 -M 2"
_KEYS = {
    "format": (int, "a whole number"),
    "members": (list, "a list of Weka command lines"),
    "main": (str, "a Weka command line"),
    "agreement": (int | float, "a number such as 0.75"),
    "full_cache_rows": (int, "a whole number"),
    "students": (list, "a list of Weka command lines"),
    "relative_gamma": (bool, "true or false"),
}


@dataclass(frozen=True)
class Pool:
    """The Weka learners of a method, as a pool file gives them.

    Parameters
    ----------
    members : tuple of str
        Weka command lines.
    main : str
        The classifier that self-training trains.
    agreement : float
        EbAL: the share of the members that must agree.
    full_cache_rows : int
        Give SMO a full kernel cache up to this many rows, even where that changes its model.
    students : tuple of str, optional
        `auto`: the learners that also learn from unlabelled rows. The default is `main`.
    relative_gamma : bool
        `auto`: divide each RBF kernel's gamma by the variance of its inputs.

    Examples
    --------
    >>> from weka_ebal import Pool
    >>> Pool(("J48", "NaiveBayes", "IBk -K 3"), agreement=2 / 3).votes_needed
    2
    """

    members: tuple[str, ...]
    main: str = PAPER_MAIN
    agreement: float = 0.75
    full_cache_rows: int = 0
    students: tuple[str, ...] | None = None
    relative_gamma: bool = False
    file: Path | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not self.members or len(self.members) + len(self.students or ()) > MAX_MEMBERS:
            raise InputError(f"A pool needs from 1 to {MAX_MEMBERS:,} members.")
        commands = (*self.members, self.main, *self.learners_of_adopted)
        if not all(isinstance(command, str) for command in commands):
            raise InputError("Each member of a pool must be a Weka command line, in quotes.")
        if not 0 < self.agreement <= 1:
            raise InputError(
                f"An agreement of {self.agreement} is not a share above 0 and up to 1. "
                "Write 75% as 0.75."
            )

    @property
    def learners_of_adopted(self) -> tuple[str, ...]:
        """For `auto`: the students, or in a pool that names none, the main classifier."""
        return (self.main,) if self.students is None else self.students

    @property
    def votes_needed(self) -> int:
        """How many members must agree."""
        # In floating point, 0.7 * 10 is above 7 and 2/3 is not two thirds.
        share = Fraction(self.agreement).limit_denominator(1_000_000)
        return max(1, math.ceil(share * len(self.members)))


def chosen_pool(choice: PoolChoice, main: str | None = None) -> Pool:
    """A pool by name, path or members, with the main classifier replaced if given."""
    pool = load_pool(choice) if isinstance(choice, str | Path) else Pool(tuple(choice))
    return pool if main is None else replace(pool, main=main)


def load_pool(name_or_path: str | Path) -> Pool:
    """Read a pool file, or one of the bundled pools by name."""
    path = Path(name_or_path)
    shipped = {file.stem: file for file in bundled("pool_configs").glob("*.toml")}
    # A bundled pool's bare name means that pool, whatever files are here.
    if name_or_path in shipped or not path.is_file():
        if str(name_or_path).removesuffix(".toml") not in shipped:
            raise InputError(
                f"There is no pool file {path}. Give a TOML file or one of the bundled pools: "
                f"{', '.join(sorted(shipped))}."
            )
        path = shipped[path.stem]
    try:
        return replace(_pool_from(tomllib.loads(path.read_text("utf-8-sig"))), file=path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as UTF-8 TOML: {error}. "
            "Put each Weka command line in single quotes, as pool_configs/paper.toml does."
        ) from None


def _pool_from(settings: dict[str, Any]) -> Pool:
    for key, value in settings.items():
        if key not in _KEYS:
            raise InputError(f"'{key}' is not a pool setting. Use {', '.join(_KEYS)}.")
        kind, description = _KEYS[key]
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise InputError(f"'{key}' must be {description}.")
    if settings.pop("format", FORMAT) > FORMAT:
        raise InputError("This pool is in a newer format. Upgrade weka_ebal.")
    settings |= {key: tuple(value) for key, value in settings.items() if isinstance(value, list)}
    return Pool(settings.pop("members", ()), **settings)
