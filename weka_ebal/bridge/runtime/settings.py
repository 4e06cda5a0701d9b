"""What the JVM is started with."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from weka_ebal.errors import InputError, JavaSetting

BUNDLED = "bundled"
PAPER_WEKA = "3.9.3"


@dataclass(frozen=True)
class JavaSettings:
    """Kept in the environment, so that worker processes such as joblib's start the same Weka."""

    weka: str
    heap: str | None
    jars: tuple[Path, ...]
    packages: bool

    @classmethod
    def chosen(
        cls,
        weka: str | Path | None = None,
        heap: str | None = None,
        jars: Sequence[str | Path] = (),
        packages: bool = False,
    ) -> Self:
        """What is given, and for the rest what the environment says."""
        listed = filter(None, os.environ.get("WEKA_EBAL_JARS", "").split(os.pathsep))
        return cls(
            str(weka or os.environ.get("WEKA_EBAL_WEKA") or BUNDLED),
            heap or os.environ.get("WEKA_EBAL_HEAP") or None,
            tuple(Path(jar).absolute() for jar in jars or listed),
            packages or os.environ.get("WEKA_EBAL_PACKAGES") == "1",
        )

    def export(self) -> None:
        os.environ.update(
            WEKA_EBAL_WEKA=self.weka,
            WEKA_EBAL_HEAP=self.heap or "",
            WEKA_EBAL_JARS=os.pathsep.join(map(str, self.jars)),
            WEKA_EBAL_PACKAGES=str(int(self.packages)),
        )

    def __post_init__(self) -> None:
        _ = self.heap_megabytes
        for jar in self.jars:
            if not jar.is_file():
                raise InputError(
                    f"There is no jar at {jar}.", "Check the path given to {}.", JavaSetting("jars")
                )

    @property
    def heap_megabytes(self) -> int | None:
        if self.heap is None:
            return None
        size = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([mg])i?b?", self.heap.strip().lower())
        if not size:
            raise InputError(f"'{self.heap}' is not a heap size. Write it like 512m or 4g.")
        megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1))
        if megabytes < 32:
            raise InputError(
                f"A heap of {self.heap} is too small for Weka.",
                "Give {} or more.",
                JavaSetting("heap", "256m"),
            )
        return megabytes
