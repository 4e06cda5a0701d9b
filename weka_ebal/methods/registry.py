"""Finds methods by name: those in this package, and those of installed packages."""

import difflib
import pkgutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from weka_ebal import methods
from weka_ebal.errors import InputError, Setting
from weka_ebal.methods.base import Method
from weka_ebal.methods.pool import Pool, PoolChoice, chosen_pool

ENTRY_POINTS = "weka_ebal.methods"

Kind = TypeVar("Kind", bound=type[Method])
_registered: dict[str, type[Method]] = {}


def register(kind: Kind) -> Kind:
    """Make a method known by its name in this process.

    A package that names the class in the entry point group ``weka_ebal.methods`` need not call
    this, and its method is known to the command line too.

    Parameters
    ----------
    kind : subclass of Method

    Returns
    -------
    subclass of Method
        The same class, so that this can be a decorator.

    Examples
    --------
    >>> from weka_ebal import Method, Stop, make_method, register
    >>> @register
    ... class Control(Method):
    ...     name = "control"
    ...     def label(self, state):
    ...         return state.outcome(Stop.SUPERVISED)
    >>> make_method("control", seed=3).seed
    3
    """
    name = getattr(kind, "name", None)
    if not (isinstance(name, str) and name and _parts(name) == [name] and "," not in name):
        raise InputError(f"{kind!r} needs a name in lower case with hyphens, such as 'my-method'.")
    if not kind.__module__.startswith(f"{methods.__name__}."):
        _import_own()
    # The same class may be defined again, as in a notebook.
    known = _registered.get(name, kind)
    if (known.__module__, known.__qualname__) != (kind.__module__, kind.__qualname__):
        raise InputError(f"There is a method named '{name}' already. Choose another name.")
    _registered[name] = kind
    return kind


def method_names() -> list[str]:
    """List the methods, those of installed packages included.

    Returns
    -------
    list of str

    Examples
    --------
    >>> from weka_ebal import method_names
    >>> "ebal-v2" in method_names()
    True
    """
    _import_own()
    return sorted({*_registered, *_installed()})


def make_method(name: str, pool: PoolChoice | Pool | None = None, **options: Any) -> Method:
    """Create a method from its name and options.

    Parameters
    ----------
    name : str
        One of `method_names`, or a labelling step, a plus and the method that follows it.
    pool : Pool, str, path or list of str, optional
        The default is the method's own.
    **options
        Such as `seed`, `agreement` or `budget`, and `main` for another main classifier. An option
        that the method does not have is an error.

    Returns
    -------
    Method

    Examples
    --------
    >>> from weka_ebal import make_method
    >>> make_method("co-labelling+ebal-v2", agreement=0.9, budget=5).pool.votes_needed
    18
    """
    require_known_options([name], options)
    method: Any = None
    if "main" in options:
        own_pool = _kinds(name)[-1].default_pool if pool is None else pool
        pool = replace(
            own_pool if isinstance(own_pool, Pool) else chosen_pool(own_pool), main=options["main"]
        )
    for kind in reversed(_kinds(name)):
        own = {key: value for key, value in options.items() if key in kind.option_names()}
        method = kind(**own, **({"pool": pool} if method is None else {"then": method}))
    return method  # type: ignore[no-any-return]


def full_name(name: str) -> str:
    """The name as results spell it."""
    return "+".join(kind.name for kind in _kinds(name))


def option_names(name: str) -> set[str]:
    kinds = _kinds(name)
    names = {option for kind in kinds for option in kind.option_names()} - {"then"}
    return names | ({"main"} if kinds[-1].has_main else set())


def require_known_options(names: Sequence[str], options: Iterable[str]) -> None:
    """Each option must be one of at least one of these methods."""
    for option in options:
        if not any(option in option_names(name) for name in names):
            owners = [name for name, kind in _registered.items() if option in kind.option_names()]
            fact = f"{', '.join(map(full_name, names))} cannot use this option."
            fact += f" It belongs to {', '.join(sorted(owners))}." if owners else ""
            raise InputError(fact, "Leave out {}, or choose another method.", Setting(option))


def _parts(name: str) -> list[str]:
    spelt = name.lower().replace("_", "-").replace("labeling", "labelling")
    return [part.strip() for part in spelt.split("+")]


def _kinds(name: str) -> list[type[Method]]:
    kinds = list(map(_kind, _parts(name)))
    if len(kinds) > 1 and ["then" in kind.option_names() for kind in kinds] != [True, False]:
        raise InputError(
            f"'{name}' is not a method. A plus joins co-labelling or active-labelling to the "
            "method that follows it, as in co-labelling+ebal-v2."
        )
    return kinds


def _kind(name: str) -> type[Method]:
    _import_own()
    if name not in _registered and name in _installed():
        _load(name, _installed()[name])
    if name not in _registered:
        close = difflib.get_close_matches(name, method_names(), n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        offered = ", ".join(method_names())
        raise InputError(f"'{name}' is not a method.{hint} The methods are {offered}.")
    return _registered[name]


@cache
def _import_own() -> None:
    for module in pkgutil.walk_packages(methods.__path__, f"{methods.__name__}."):
        import_module(module.name)


def _installed() -> dict[str, Any]:
    """Not loaded yet, so that a broken package harms only those who ask for its method."""
    from importlib.metadata import entry_points

    return {_parts(point.name)[0]: point for point in entry_points(group=ENTRY_POINTS)}


def _load(name: str, point: Any) -> None:
    what = f"The method {name}, from {point.value},"
    try:
        kind = point.load()
    except Exception as error:  # Another package's code may raise anything.
        raise InputError(
            f"{what} does not load ({type(error).__name__}: {error}). Reinstall its package."
        ) from error
    if not (isinstance(kind, type) and issubclass(kind, Method)):
        raise InputError(f"{what} is no subclass of weka_ebal.Method. Correct its entry point.")
    if getattr(kind, "name", None) != name:
        raise InputError(f"{what} has another name. Give its entry point the name of its class.")
    register(kind)
