"""Starts Java quietly, with flags that suit Weka, and leaves signals to Python."""

import os
import signal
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
    heap, cores = settings.heap_megabytes, os.cpu_count() or 1
    flags = [
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:-PrintWarnings",
        "-Xrs",  # Leave Ctrl-C and SIGTERM to Python.
        f"-Xmx{heap}m" if heap else "-XX:MaxRAMPercentage=60.0",
        *_TUNING,
        "-XX:+UseSerialGC" if cores <= 4 else "-XX:+UseParallelGC",
        "-Djava.awt.headless=true",
        "-Duser.timezone=UTC",
    ]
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


@contextmanager
def _keeping_signal_handlers() -> Iterator[None]:
    """JPype installs handlers of its own, under which Ctrl-C skips `finally` blocks."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    if threading.current_thread() is threading.main_thread():
        for number, handler in handlers.items():
            if handler is not None:
                signal.signal(number, handler)
