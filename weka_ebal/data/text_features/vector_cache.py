"""Keeps each text's embedding on disk, so that a file is encoded once."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from weka_ebal.locations import cache_folder

MOST_VECTORS = 500_000


class VectorCache:
    """Texts are stored as checksums only. A cache that cannot be used costs only time."""

    def __init__(self, encoder_checksum: str) -> None:
        self._database = sqlite3.connect(":memory:")
        folder = cache_folder() / "embeddings"
        with suppress(OSError, sqlite3.Error):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database.close()
            self._database = sqlite3.connect(folder / f"{encoder_checksum[:32]}.sqlite")
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = NORMAL")
            self._database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(sqlite3.Error), self._database:
            oldest = "rowid <= (SELECT max(rowid) FROM vectors) - ?"
            self._database.execute(f"DELETE FROM vectors WHERE {oldest}", [MOST_VECTORS])
        self._database.close()

    def known(self, texts: Sequence[str]) -> dict[str, Any]:
        by_key = {_key(text): text for text in texts}
        query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(by_key))})"
        try:
            found = self._database.execute(query, list(by_key)).fetchall()
        except sqlite3.Error:
            return {}
        return {by_key[key]: np.frombuffer(vector, "<f4") for key, vector in found}

    def add(self, vectors: dict[str, Any]) -> None:
        rows = [(_key(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items()]
        with suppress(sqlite3.Error), self._database:
            self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]
