"""Checks, before any work, that the outputs can be written and will destroy no input."""

import os
from collections.abc import Sequence
from pathlib import Path

from weka_ebal.errors import InputError, StorageError
from weka_ebal.storage import (
    explaining_write_errors,
    require_writable_folder,
    resolved,
    write_atomically,
)


def require_safe_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    taken = [(path, "an input") for path in inputs if path]
    for output in filter(None, outputs):
        for other, role in taken:
            both_exist = output.exists() and other.exists()
            if output.samefile(other) if both_exist else resolved(output) == resolved(other):
                raise InputError(
                    f"{output} is also {role}, and would be lost. Choose another name."
                )
        taken.append((output, "another output"))
        require_writable_folder(resolved(output).parent)
        if output.is_file():  # Windows refuses this while Excel has the file open.
            with explaining_write_errors(output), output.open("r+b"):
                pass


def write_result(path: Path, content: bytes) -> None:
    """If the file has become impossible to write, the work is kept under another name."""
    try:
        write_atomically(path, content)
    except StorageError as error:
        rescue = path.with_name(f"rescued-{os.urandom(3).hex()}-{path.name}")
        try:
            write_atomically(rescue, content)
        except StorageError:
            raise error from None
        raise StorageError(f"{error} The result is in {rescue}.") from error
