"""Installs conda-forge's Java 8, which Debian no longer ships: install_java.py SCRATCH TARGET"""

import asyncio
import shutil
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

JAVA = "openjdk ==8.0.472"


async def main(scratch: Path, target: Path) -> None:
    records = await solve(["conda-forge"], [JAVA], virtual_packages=VirtualPackage.detect())
    await install(records, scratch, show_progress=False)
    shutil.copytree(scratch / "jre", target)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2])))
