"""A checksum of the user's own code behind an object, so that an edit voids stored folds.

It follows what that code names: functions, classes, constants and modules. It stops at installed
libraries, which count by their versions. Files that the code reads are beyond it.
"""

import dis
import hashlib
import inspect
import pickle
import site
import sys
import sysconfig
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_PLAIN = (str, bytes, int, float, complex, type(None), range, type(...), Path)
_BOOKKEEPING = {
    "__dict__",
    "__weakref__",
    "__doc__",
    "__firstlineno__",
    "__slotnames__",
    "_abc_impl",
}


def checksum(value: object, follows: Sequence[str] = ()) -> str | None:
    """None if only installed libraries are involved. New each time if it cannot be told.

    The modules in `follows` count as the user's own, even if they are installed.
    """
    walk = _Walk({name.partition(".")[0] for name in follows} - {"weka_ebal"})
    try:
        walk.add(value)
    except Exception:  # Users' objects may raise anything when they are looked at.
        return uuid.uuid4().hex if walk.has_own_code else None
    return walk.digest.hexdigest() if walk.has_own_code else None


class _Walk:
    def __init__(self, own_packages: set[str]) -> None:
        self.digest, self.has_own_code, self._own_packages = hashlib.sha256(), False, own_packages
        self._seen: dict[int, tuple[int, object]] = {}  # Each is kept, so that its id stays taken.

    def add(self, value: Any) -> None:
        if isinstance(value, _PLAIN):
            self.digest.update(ascii(value).encode() + b"\0")
        elif id(value) in self._seen and not isinstance(value, tuple | frozenset):
            self.add(self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self.add(type(value).__name__)
            for part in self._parts(value):
                self.add(part)

    def _parts(self, value: Any) -> Iterator[object]:
        if isinstance(value, ModuleType | type) or inspect.isfunction(value):
            module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
            yield getattr(value, "__qualname__", value.__name__)
            package = module.__name__.partition(".")[0] if module else ""
            if module and _is_installed(module) and package not in self._own_packages:
                yield getattr(sys.modules.get(package), "__version__", "")
                yield getattr(value, "__wrapped__", None) if inspect.isfunction(value) else None
            else:
                self.has_own_code = True
                yield from _definition(value)
        else:
            yield from _contents(value)


def _definition(value: Any) -> Iterator[object]:
    if isinstance(value, ModuleType):
        yield {name: one for name, one in vars(value).items() if not name.startswith("__")}
    elif isinstance(value, type):
        yield value.__bases__
        is_made = ("__dataclass", "__annot", "__parameters", "_sklearn", "__abstract")
        yield {
            n: one
            for n, one in vars(value).items()
            if n not in _BOOKKEEPING and not n.startswith(is_made)
        }
    else:
        yield from (value.__defaults__, value.__kwdefaults__)
        yield [cell.cell_contents for cell in value.__closure__ or ()]
        yield from _named_by(value.__code__, value.__globals__)


def _named_by(code: CodeType, names: dict[str, Any]) -> Iterator[object]:
    yield from (code.co_code, code.co_names, code.co_varnames)
    for constant in code.co_consts:
        yield from _named_by(constant, names) if isinstance(constant, CodeType) else [constant]
    for step in dis.get_instructions(code):
        if step.opname in {"LOAD_GLOBAL", "LOAD_NAME"}:
            yield names.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            yield _imported(step.argval, names.get("__package__"))


def _imported(name: str, package: str | None) -> list[ModuleType]:
    found = []
    for spelt in (name, *([f"{package}.{name}".rstrip(".")] if package else ())):
        with suppress(ImportError, ValueError):
            found.append(import_module(spelt))
    return found


def _contents(value: Any) -> Iterator[object]:
    if isinstance(value, dict):
        for pair in value.items():
            yield from pair
    elif isinstance(value, list | tuple):
        yield from value
    elif isinstance(value, set | frozenset):
        yield from sorted(value, key=repr)
    elif isinstance(value, property):
        yield from (value.fget, value.fset)
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, cached_property):
        yield value.func
    elif inspect.ismethod(value):
        yield from (value.__func__, value.__self__)
    elif hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    else:
        yield type(value)
        if hasattr(value, "get_params"):
            yield value.get_params(deep=False)
        elif hasattr(value, "__dict__") and not _is_installed(sys.modules[type(value).__module__]):
            yield vars(value)
        elif callable(value) and hasattr(value, "__name__"):
            yield value.__name__
        else:
            yield _state_of(value)


def _state_of(value: object) -> bytes:
    """A library's object that has none to save, such as a lock, counts by its type alone."""
    try:
        return pickle.dumps(value)
    except (TypeError, AttributeError, pickle.PicklingError):
        return b""


def _is_installed(module: ModuleType) -> bool:
    name, file = module.__name__.partition(".")[0], getattr(module, "__file__", None)
    if name == "weka_ebal" or (name in sys.stdlib_module_names and name != "__main__"):
        return True
    return file is not None and any(map(Path(file).resolve().is_relative_to, _library_folders()))


@cache
def _library_folders() -> list[Path]:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("purelib")]
    return [Path(folder).resolve() for folder in folders]
