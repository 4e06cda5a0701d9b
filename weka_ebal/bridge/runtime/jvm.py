"""The process's one JVM, started on first use: its classes, its facts and its errors."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jpype

from weka_ebal import __version__
from weka_ebal.bridge.runtime.installation import weka_jar
from weka_ebal.bridge.runtime.java8_pow import make_squares_exact
from weka_ebal.bridge.runtime.launch import launch, require_usable_java
from weka_ebal.bridge.runtime.settings import JavaSettings
from weka_ebal.errors import HeapError, JavaError, JavaSetting, Setting, WekaEbalError

JavaObject = Any

_SHORT_JOB_SECONDS = 5

_lock = threading.RLock()
_settings: JavaSettings | None = None  # Those of the running JVM.
_is_short_job = False
_owner: int | None = None  # The process in which the JVM was started.


def configure(
    *,
    weka: str | Path | None = None,
    heap: str | None = None,
    jars: Sequence[str | Path] = (),
    packages: bool = False,
) -> None:
    """Choose what Java starts with. Call it before the first use of Weka.

    Parameters
    ----------
    weka : str or path, optional
        "bundled" (the wrapper's), "3.9.3" (the paper's, fetched once) or the path of a jar.
        The default is WEKA_EBAL_WEKA, or else "bundled".
    heap : str, optional
        Java's memory limit, such as "4g". The default is WEKA_EBAL_HEAP, or else 60% of the
        machine's or container's memory.
    jars : sequence of paths
        Jars with more classifiers.
    packages : bool
        Whether to load the packages installed with Weka's package manager.

    Raises
    ------
    WekaEbalError
        If Java is running already, with other settings.

    Examples
    --------
    >>> import weka_ebal
    >>> weka_ebal.configure(heap="1g")
    """
    settings = JavaSettings.chosen(weka, heap, jars, packages)
    with _lock:
        if is_running() and settings != current_settings():
            raise JavaError(
                "Java is already running in this process and cannot restart. "
                "Call weka_ebal.configure() before the first use of Weka, or restart Python."
            )
        settings.export()


def expect_seconds(seconds: float) -> None:
    """Tell a JVM that has not started how much work it will ever do.

    For a few seconds of it, optimising compilation costs more than it saves.
    """
    global _is_short_job
    _is_short_job = seconds < _SHORT_JOB_SECONDS


def is_running() -> bool:
    return bool(jpype.isJVMStarted())


def current_settings() -> JavaSettings:
    return _settings or JavaSettings.chosen()


def start() -> None:
    global _owner, _settings
    if _owner == os.getpid():
        return
    if _owner is not None:
        raise JavaError(
            "Java does not work in a forked process. Start workers with the 'spawn' method, "
            "or use joblib's default backend."
        )
    with _lock:
        if not is_running():  # The program may have started it through the wrapper.
            settings = current_settings()
            launch(settings, is_short_job=_is_short_job)
            _settings = settings
        else:
            require_usable_java()
        if jpype.getJVMVersion()[:2] == (1, 8):
            make_squares_exact()
        _owner = os.getpid()


def java_class(name: str) -> JavaObject:
    start()
    return _load_class(name)


@cache
def _load_class(name: str) -> JavaObject:
    return jpype.JClass(name)


@cache
def java_field(owner: str, name: str) -> JavaObject:
    """For what Weka has no getter or setter for."""
    field = java_class(owner).class_.getDeclaredField(name)
    field.setAccessible(True)
    return field


def class_name(java_object: JavaObject) -> str:
    return str(java_object.getClass().getName())


def java_list(element_class: str, elements: list[Any]) -> JavaObject:
    """One crossing of the bridge, however long the list."""
    array = jpype.JArray(java_class(element_class))(elements)
    return java_class("java.util.Arrays").asList(array)


def release_thread() -> None:
    """Free what Java holds for the calling thread, which is about to end."""
    if is_running():
        jpype.JClass("java.lang.Thread").detach()


def _runtime() -> JavaObject:
    return java_class("java.lang.Runtime").getRuntime()


def available_cores() -> int:
    """Java's count, which keeps to a container's CPU limit."""
    return int(_runtime().availableProcessors())


def heap_bytes() -> int:
    return int(_runtime().maxMemory())


def weka_version() -> str:
    return str(java_class("weka.core.Version").VERSION)


def versions() -> dict[str, str]:
    """Give the versions of Weka, Java and this package. This starts Java.

    Returns
    -------
    dict of str

    Examples
    --------
    >>> import weka_ebal
    >>> sorted(weka_ebal.versions())
    ['java', 'weka', 'weka_ebal']
    """
    java = str(java_class("java.lang.System").getProperty("java.version"))
    return {"weka": weka_version(), "java": java, "weka_ebal": __version__}


def java_major_version() -> int:
    version = java_class("java.lang.System").getProperty("java.specification.version")
    return int(version.removeprefix("1."))


def loaded_jars() -> list[Path]:
    """Weka's jar and the user's."""
    settings = current_settings()
    return [weka_jar(settings.weka), *settings.jars]


def package_jars() -> list[Path]:
    """Those of the installed Weka packages, when they are loaded."""
    if not current_settings().packages:
        return []
    folder = java_class("weka.core.WekaPackageManager").PACKAGES_DIR
    return sorted(Path(str(folder)).glob("*/**/*.jar"))


@contextmanager
def java_errors(
    kind: type[WekaEbalError], what: str, remedy: str = "", *settings: Setting
) -> Iterator[None]:
    """Turn a Java exception into `kind`, or into HeapError when memory ran out."""
    out_of_memory = java_class("java.lang.OutOfMemoryError")
    try:
        yield
    except jpype.JException as error:
        cause = error
        while cause.getCause() is not None:
            cause = cause.getCause()
        if isinstance(cause, out_of_memory):
            raise HeapError(
                f"Java's heap of {heap_bytes() >> 20:,} MB is too small for this data.",
                "Raise it with {}, or lower {}.",
                JavaSetting("heap"),
                Setting("jobs"),
            ) from None
        reason = " ".join(str(error.getMessage() or class_name(cause)).split()).rstrip(".!")
        raise kind(f"{what}: {reason[:300]}.", remedy, *settings) from None
