"""The result store: one SQLite file, committed after every fold."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from weka_ebal.errors import InputError, StorageError
from weka_ebal.storage import require_writable_folder

FORMAT = 1
FILE_NAME = "results.sqlite"
Entry = dict[str, Any]
Record = dict[str, Any]

_TABLES = (
    "CREATE TABLE folds (key TEXT, repeat INTEGER, fold INTEGER, record TEXT NOT NULL,"
    " PRIMARY KEY (key, repeat, fold))",
    # Every cell ever planned, so that each stored fold can be traced to what made it.
    "CREATE TABLE cells (key TEXT PRIMARY KEY, entry TEXT NOT NULL)",
    "CREATE TABLE plan (id INTEGER PRIMARY KEY CHECK (id = 1), plan TEXT NOT NULL)",
)
_NEEDED = {"weka", "java", "weka_ebal", "seconds"}
_NEEDED_IN_A_SUCCESS = {
    *("accuracy", "f_measure", "macro_f1", "confidence_bins", "unlabelled"),
    *("iterations", "asked", "abstentions"),
}
_DAMAGED = {
    "error": "Its stored record is damaged. Run the experiment again.",
    "seconds": 0.0,
} | dict.fromkeys(("weka", "java", "weka_ebal"), "")


def _record(text: Any) -> Record:
    """A damaged one counts as a failed fold, and so is run again."""
    try:
        record = json.loads(text)
        is_whole = record.keys() >= _NEEDED and (
            "error" in record or record.keys() >= _NEEDED_IN_A_SUCCESS
        )
    except (ValueError, TypeError, AttributeError):
        return _DAMAGED
    return dict(record) if is_whole else _DAMAGED


class Store:
    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder
        self._path = folder / FILE_NAME
        if create:
            require_writable_folder(folder)
        elif not self._path.is_file():
            raise InputError(
                f"{folder} holds no results. Name the folder that an experiment wrote to."
            )
        with self._explaining_errors():
            self._database = sqlite3.connect(self._path, timeout=120, isolation_level=None)
        with self.locked():
            (found,) = self._database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise InputError(f"{self._path} is in a newer format. Upgrade weka_ebal.")
            if found == 0:
                for table in _TABLES:
                    self._database.execute(table)
                self._database.execute(f"PRAGMA user_version = {FORMAT}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One transaction, during which no other run writes."""
        with self._explaining_errors(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def plan(self) -> dict[str, Any]:
        """What the tables show: `cells`, the `design` they share and the `commands` given."""
        with self._explaining_errors():
            row = self._database.execute("SELECT plan FROM plan").fetchone()
        with suppress(
            ValueError, TypeError
        ):  # A damaged plan starts new tables, from the same folds.
            return dict(json.loads(row[0]))
        return {"design": None, "commands": [], "cells": []}

    def extend_plan(self, design: dict[str, Any], cells: list[Entry], command: str) -> None:
        """Add cells to those of the same design, less any whose dataset or method has changed.

        Another design starts new tables. No stored fold is ever removed.
        """
        design = json.loads(json.dumps(design))
        content = {cell["dataset"]: cell["content_sha256"] for cell in cells}
        options = {cell["method"]: cell["options"] for cell in cells}
        with self.locked():
            plan = self.plan()
            if plan["design"] != design:
                plan = {"design": design, "commands": [], "cells": []}
            current = [
                cell
                for cell in plan["cells"]
                if content.get(cell["dataset"], cell["content_sha256"]) == cell["content_sha256"]
                and options.get(cell["method"], cell["options"]) == cell["options"]
            ]
            named = {(cell["dataset"], cell["method"]): cell for cell in current + cells}
            plan["cells"] = list(named.values())
            plan["commands"] = list(dict.fromkeys([*plan["commands"], command]))
            self._database.execute("REPLACE INTO plan VALUES (1, ?)", [json.dumps(plan)])
            self._database.executemany(
                "REPLACE INTO cells VALUES (?, ?)", [(c["key"], json.dumps(c)) for c in cells]
            )

    def records(self, key: str) -> dict[tuple[int, int], Record]:
        with self._explaining_errors():
            query = "SELECT repeat, fold, record FROM folds WHERE key = ?"
            rows = self._database.execute(query, [key]).fetchall()
        return {(repeat, fold): _record(text) for repeat, fold, text in rows}

    def add(self, key: str, repeat: int, fold: int, record: Record) -> None:
        # Only a failure is ever replaced, or by a success one that lacks a later measure.
        statement = (
            "INSERT INTO folds VALUES (?, ?, ?, ?) ON CONFLICT (key, repeat, fold) DO UPDATE"
            " SET record = excluded.record WHERE json_extract(record, '$.error') IS NOT NULL"
            " OR (json_type(record, '$.transductive_accuracy') IS NULL"
            " AND json_extract(excluded.record, '$.error') IS NULL)"
        )
        with self.locked():
            where = "WHERE key = ? AND repeat = ? AND fold = ?"
            for (text,) in self._database.execute(
                f"SELECT record FROM folds {where}", (key, repeat, fold)
            ).fetchall():
                if _record(text) == _DAMAGED:
                    self._database.execute(f"DELETE FROM folds {where}", (key, repeat, fold))
            self._database.execute(statement, (key, repeat, fold, json.dumps(record)))

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"Cannot write {self._path}: {error}. The folds stored so far are safe: free some "
                "disk space or restore write access, then run the same command again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path} is not an intact result store: {error}. "
                "Restore it from a copy, or choose another folder."
            ) from error
