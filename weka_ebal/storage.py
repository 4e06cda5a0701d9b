"""Files that are written whole or not at all, and their checksums."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from weka_ebal.errors import InputError, StorageError


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """`durable=False` skips the wait for the disk, for files that can be rebuilt."""
    target = resolved(path)  # Write through a link rather than replace it.
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with explaining_write_errors(path):
            if target.is_char_device() or target.is_fifo():
                target.write_bytes(content)
                return
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def resolved(path: Path) -> Path:
    try:
        return path.resolve()
    except RuntimeError:
        raise InputError(f"{path} is a link that leads back to itself. Remove it.") from None


def require_writable_folder(folder: Path) -> None:
    """Create the folder, and find out now rather than after hours that it takes no files."""
    with explaining_write_errors(folder):
        resolved(folder).mkdir(parents=True, exist_ok=True)
        probe = folder / f".{os.urandom(4).hex()}.part"
        probe.touch()
        probe.unlink()


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Choose a place that you may write to and that has free space, and close any "
            "program that has the file open."
        ) from error


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
