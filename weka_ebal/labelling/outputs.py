"""Checks, before any work, that the outputs can be written and will destroy no input."""

from collections.abc import Sequence
from pathlib import Path

from weka_ebal.errors import InputError
from weka_ebal.storage import require_writable_folder


def require_safe_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    taken = [(path, "an input") for path in inputs if path]
    for output in filter(None, outputs):
        for other, role in taken:
            both_exist = output.exists() and other.exists()
            if output.samefile(other) if both_exist else output.resolve() == other.resolve():
                raise InputError(
                    f"{output} is also {role}, and would be lost. Choose another name."
                )
        taken.append((output, "another output"))
        require_writable_folder(output.parent)
