"""One person's answers, each on disk before it counts."""

from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from weka_ebal.data import own_columns
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column
from weka_ebal.errors import InputError
from weka_ebal.labelling.edits import class_column
from weka_ebal.labelling.partly_labelled import PartlyLabelled
from weka_ebal.labelling.questions import (
    Answer,
    open_answers,
    picked_column,
    questions_content,
    read_answers,
)
from weka_ebal.storage import explaining_write_errors, sha256_of, write_atomically
from weka_ebal.table import UNLABELLED

SKIPPED = "skipped"


@dataclass(frozen=True)
class Entry:
    """Without a label, a row is either skipped or a question that is still open."""

    label: str | None
    is_random: bool | None = None
    is_skipped: bool = False


class AnswerFile:
    """It is a file that `suggest` could have written, and only one process writes it."""

    def __init__(self, path: Path, data: PartlyLabelled) -> None:
        self.path, self._data = path, data
        self._checksum = f"sha256:{sha256_of(Path(data.sheet.source))[:16]}"
        self._lock = FileLock(path.resolve().with_name(f".{path.name}.lock"), thread_local=False)
        try:
            with explaining_write_errors(path):
                self._acquire()
            self.entries: dict[int, Entry] = {}  # By row, the latest last.
            self.is_for_older_source = False
            self._stamp: tuple[int, int] | None = None
            self.refresh()
        except BaseException:
            self.close()
            raise

    def _acquire(self) -> None:
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another review is writing {self.path}. Use that one, or stop it."
            ) from None

    def close(self) -> None:
        self._lock.release()

    @property
    def answers(self) -> dict[int, Answer]:
        entries = self.entries.items()
        return {row: Answer(one.label, one.is_random) for row, one in entries if one.label}

    def refresh(self) -> bool:
        """Takes in what another program has saved there, and says whether there was any."""
        stamp = stamp_of(self.path)
        if stamp == self._stamp or not stamp or not stamp[1]:
            return False
        self.entries, self._stamp = self._read(), stamp
        return True

    def put(self, row: int, entry: Entry | None) -> None:
        entries = {other: one for other, one in self.entries.items() if other != row}
        entries |= {row: entry} if entry else {}
        if entries:
            write_atomically(self.path, self._content(entries))
        else:  # A table without rows is no file of answers.
            with explaining_write_errors(self.path):
                self.path.unlink(missing_ok=True)
        self.entries, self._stamp = entries, stamp_of(self.path)

    def _read(self) -> dict[int, Entry]:
        data, sheet = self._data, self._data.sheet
        file = open_answers(self.path, sheet)
        known = {file.find(sheet.unused_name(name)) for name in own_columns.IN_QUESTIONS}
        known |= {file.find(column.name) for column in sheet.columns}
        if foreign := [one.name for n, one in enumerate(file.columns) if n not in known]:
            raise InputError(
                f"{self.path} has a column '{foreign[0]}', which saving it again would lose. "
                "Give a copy without that column, or another name."
            )
        cells = Cells(file, ReadOptions())

        def texts(name: str) -> list[str | None]:
            index = file.find(sheet.unused_name(name))
            return [None] * len(file) if index is None else cells.texts(file.columns[index])

        self.is_for_older_source |= bool(set(texts(own_columns.CHECKSUM)) - {None, self._checksum})
        try:
            answers = read_answers(sheet, data.reading, file, data.options)
        except InputError as error:
            if not self.is_for_older_source:
                raise
            raise InputError(
                f"{sheet.source} has changed since the answers in {self.path} were given, and they "
                f"no longer fit it. {error.message.fact}"
            ) from None
        entries, blanks = {}, {str(row + 1): row for row in data.reading.table.unlabelled.tolist()}
        for number, picked, state in zip(
            *map(texts, (own_columns.ROW, own_columns.PICKED, own_columns.STATE)), strict=True
        ):
            if (row := blanks.get(number or "")) is not None:
                entries[row] = Entry(
                    None, None if picked is None else picked == "random", state == SKIPPED
                )
        skipped = {row: one for row, one in entries.items() if row not in answers}
        return skipped | {row: Entry(one.label, one.is_random) for row, one in answers.items()}

    def _content(self, entries: dict[int, Entry]) -> bytes:
        data, table = self._data, self._data.reading.table
        classes, codes = table.schema.classes, table.labels[list(entries)].tolist()
        added = [
            picked_column([one.is_random for one in entries.values()]),
            class_column(
                own_columns.GIVEN, classes, [None if n == UNLABELLED else classes[n] for n in codes]
            ),
            class_column(
                own_columns.STATE,
                [SKIPPED],
                [SKIPPED if one.is_skipped else None for one in entries.values()],
            ),
            Column.of(own_columns.CHECKSUM, [self._checksum] * len(entries), "string"),
        ]
        labels = [one.label for one in entries.values()]
        return questions_content(
            data.sheet, data.reading, list(entries), added, self.path, data.options, labels
        )


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size
