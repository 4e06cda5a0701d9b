"""Starts Java quietly, with flags that suit Weka, and leaves signals to Python."""

import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import jpype

from weka_ebal.bridge.runtime import java8_pow
from weka_ebal.bridge.runtime.installation import (
    Java,
    find_java,
    weka_jar,
    wrapper_jars,
    wrapper_jvm,
)
from weka_ebal.bridge.runtime.settings import JavaSettings
from weka_ebal.errors import JavaError, JavaSetting
from weka_ebal.locations import cache_folder

# The optimising compiler shares the cores with Weka, so it is kept to the hottest methods.
_TUNING = (
    "-XX:Tier3DelayOn=1",
    "-XX:Tier3DelayOff=0",
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
    "-XX:+UseTransparentHugePages",
    "-XX:-UsePerfData",
)
_USERS_FLAGS = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")
# Of address space, for classes, compiled code, threads and Python.
_RESERVED_MEGABYTES = 2000


def launch(settings: JavaSettings, *, is_short_job: bool) -> None:
    java = find_java()
    support = [jar for jar in wrapper_jars() if jar.name != "weka.jar"]
    class_path = [weka_jar(settings.weka), *support, *settings.jars]
    try:
        with _keeping_signal_handlers():
            jpype.startJVM(
                str(java.library),
                *_flags(java, settings, is_short_job),
                classpath=[str(jar) for jar in class_path],
                convertStrings=True,  # As the wrapper expects.
                interrupt=False,
            )
    except (OSError, RuntimeError) as error:
        raise JavaError(
            f"Java at {java.library} did not start: {error}.",
            "Point JAVA_HOME at a Java built for this processor, or lower {}.",
            JavaSetting("heap"),
        ) from error
    silence = jpype.JClass("java.io.PrintStream")(os.devnull)
    jpype.JClass("java.lang.System").setOut(silence)
    jpype.JClass("java.lang.System").setErr(silence)
    wrapper_jvm().started = True
    if settings.packages:
        jpype.JClass("weka.core.WekaPackageManager").loadPackages(False, True, False)
    if threading.current_thread() is not threading.main_thread():
        # Java waits for its first thread at exit. Once detached, it reattaches as a daemon.
        jpype.JClass("java.lang.Thread").detach()


def _flags(java: Java, settings: JavaSettings, is_short_job: bool) -> list[str]:
    heap, cores = _heap_within_limit(settings.heap_megabytes), os.cpu_count() or 1
    flags = [
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:-PrintWarnings",
        "-Xrs",  # Leave Ctrl-C and SIGTERM to Python.
        f"-Xmx{heap}m" if heap else "-XX:MaxRAMPercentage=60.0",
        "-XX:CompressedClassSpaceSize=128m",
        *_TUNING,
        "-Djava.awt.headless=true",
        "-Duser.timezone=UTC",
    ]
    # Java ends the process if it is given two collectors.
    if not any(re.search(r"-XX:\+Use\w*GC\b", os.environ.get(name, "")) for name in _USERS_FLAGS):
        flags += ["-XX:+UseSerialGC" if cores <= 4 else "-XX:+UseParallelGC"]
    if heap is None or heap >= 1024:
        flags += [f"-Xmn{64 * min(cores, 4)}m"]
    if java.major == 8:
        flags += java8_pow.FLAGS
    else:
        flags += ["--add-opens=java.base/java.lang=ALL-UNNAMED"]
        if is_short_job:  # Never on Java 8, which squares exactly only in optimised code.
            flags += ["-XX:TieredStopAtLevel=1"]
    if java.major is None or java.major >= 22:
        flags += ["--enable-native-access=ALL-UNNAMED"]
    if not settings.packages:
        # Weka then neither creates ~/wekafiles nor reads settings there that change results.
        flags += ["-Dweka.packageManager.loadPackages=false", f"-DWEKA_HOME={cache_folder()}"]
    return flags


def _heap_within_limit(asked: int | None) -> int | None:
    """Under `ulimit -v`, Java ends the process if it cannot reserve its whole heap."""
    if sys.platform == "win32":
        return asked
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return asked
    room = ((limit >> 20) - _RESERVED_MEGABYTES) // 2
    if room < (asked or 64):
        raise JavaError(
            f"This process may use {limit >> 20:,} MB of address space, too little for Java.",
            "Raise the limit of ulimit -v" + (", or lower {}." if asked else "."),
            JavaSetting("heap"),
        )
    return asked or room


def require_usable_java() -> None:
    """The program has started Java itself, perhaps without Weka."""
    if jpype.JClass("java.lang.String")("").trim().__class__ is not str:
        raise JavaError(
            "Java was started without convertStrings=True, which Weka's wrapper needs. Give "
            "jpype.startJVM that option, or let weka_ebal start Java."
        )
    try:
        jpype.JClass("weka.core.Version")
    except TypeError:
        raise JavaError(
            "Java was started without Weka on its class path. Start it with weka.core.jvm.start(), "
            "or let weka_ebal start it."
        ) from None


@contextmanager
def _keeping_signal_handlers() -> Iterator[None]:
    """JPype installs handlers of its own, under which Ctrl-C skips `finally` blocks."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    if threading.current_thread() is threading.main_thread():
        for number, handler in handlers.items():
            if handler is not None:
                signal.signal(number, handler)
