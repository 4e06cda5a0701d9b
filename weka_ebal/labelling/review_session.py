"""One person labelling one file: what to ask, what was answered, and how far it has come."""

import threading
from collections import Counter
from dataclasses import asdict
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.columns import markers, spellings
from weka_ebal.data.files import dataset_name, format_of
from weka_ebal.data.own_columns import own_columns
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.sheet import Column
from weka_ebal.data.text_features.featuriser import require_no_embeddings, sentence_encoder
from weka_ebal.data.writing import output_format
from weka_ebal.errors import InputError, Message, WekaEbalError
from weka_ebal.labelling.adviser import Adviser
from weka_ebal.labelling.answer_file import AnswerFile, Entry, stamp_of
from weka_ebal.labelling.facts import Facts, Wording
from weka_ebal.labelling.label import label_file
from weka_ebal.labelling.outputs import require_safe_outputs
from weka_ebal.labelling.partly_labelled import OnRead, PartlyLabelled
from weka_ebal.methods.auto.method import Auto
from weka_ebal.table import UNLABELLED
from weka_ebal.trust.questions import Question, drawn_rows, mixed, random_every

QUEUE = 12
MOST_LABEL_CHARACTERS = 200
_LIKELIEST = 9
_SHOWN_CHARACTERS, _SHOWN_COLUMNS = 20_000, 500


class AlreadyAnsweredError(InputError):
    """Another tab has given this row another answer."""


class ReviewSession:
    """Safe to call from several threads. No call waits for Java."""

    def __init__(
        self,
        source: Path,
        answers: Path | None,
        out: Path | None,
        *,
        seed: int,
        read_options: ReadOptions,
        jobs: int | None,
        on_read: OnRead,
        wording: Wording,
    ) -> None:
        self._source, self._stamp, self._options = source, stamp_of(source), read_options
        self._seed, self._jobs, self._wording = seed, jobs, wording
        answers = answers or source.with_name(f"{dataset_name(source)}-answers.csv")
        self.out = out or _unused_name_beside(source)
        for path in (answers, self.out):
            format_of(path)
        require_safe_outputs([answers, self.out], [source])
        self._data = data = PartlyLabelled.open(source, read_options, least_classes=0)
        output_format(data.sheet, answers, adds_columns=True)
        output_format(data.sheet, self.out)
        if data.reading.table.features.documents is None:
            require_no_embeddings(read_options.embeddings, "No column is learned from as text.")
        sentence_encoder(read_options.embeddings)
        self.file = AnswerFile(answers, data)
        on_read(data.summary(self._source_notes()))
        jvm.start()  # On this thread, which can take Ctrl-C back from it.
        self._drawn = drawn_rows(data.reading.table, seed)
        self._lock, self._revision = threading.RLock(), 0
        self._checked: set[int] = set()  # Suspects that have been looked at.
        self._writing: Facts = {"running": False, "message": None, "failed": False}
        self._adviser = Adviser(data, seed, jobs)
        self._adviser.request("train", self.file.answers)

    def close(self) -> None:
        with self._lock:
            self.file.close()

    def answer(
        self,
        row: int,
        label: str | None,
        *,
        before: str | None,
        is_random: bool | None,
        is_skip: bool,
        is_check: bool,
    ) -> str | None:
        """Returns the label as it is saved. None with no skip takes an answer back.

        `before` is the label that the person saw the row with, so that no answer is lost unseen.
        """
        with self._lock:
            if not 0 <= row < len(self._data.sheet):
                raise InputError(f"There is no row {row + 1}.")
            self._refresh()
            label = None if label is None else self._as_class(label)
            current, old = self._label_of(row), self.file.entries.get(row)
            if current not in {before, label}:
                raise AlreadyAnsweredError(
                    f"Row {row + 1} was answered elsewhere, and stays {current or 'blank'}."
                )
            if not (is_check and is_skip):
                entry = Entry(
                    label, old.is_random if old else None if is_check else is_random, is_skip
                )
                self.file.put(row, entry if label or is_skip else None)
            if is_check:
                self._checked.add(row)
            self._revision += 1
            if label != current and not is_skip:
                self._adviser.request("train", self.file.answers)
            return label

    def check_labels(self) -> None:
        with self._lock:
            self._checked.clear()
            self._adviser.request("audit", self.file.answers)

    def write(self) -> None:
        """Starts to write the labelled file, as `label` would."""
        with self._lock:
            if not self._writing["running"]:
                self._writing = {"running": True, "message": None, "failed": False}
                threading.Thread(target=self._write, daemon=True).start()

    def state(self) -> Facts:
        with self._lock:
            warnings = self._source_notes()
            try:
                self._refresh()
            except WekaEbalError as error:
                warnings.append(error.message)
            adviser, entries, counts = self._adviser, self.file.entries, self._counts()
            advice = adviser.advice
            return {
                "revision": self._revision,
                "source": self._source.name,
                "target": self._data.reading.table.schema.target.name,
                "answers_file": str(self.file.path),
                "out": str(self.out),
                "rows": len(self._data.sheet),
                "answered": len(self.file.answers),
                "skipped": sum(one.is_skipped for one in entries.values()),
                "classes": [{"name": name, "count": number} for name, number in counts.items()],
                "queue": [
                    self._row(one.row) | {"is_random": one.is_random} for one in self._queue()
                ],
                "latest": next(
                    (
                        self._row(row) | {"is_random": one.is_random, "answer": one.label}
                        for row, one in reversed(entries.items())
                        if (one.label or one.is_skipped) and self._given(row) is None
                    ),
                    None,
                ),
                "suspects": self._suspects(),
                "auditing": adviser.is_busy_with("audit"),
                "training": adviser.is_busy_with("train"),
                "accuracy": advice.accuracy and asdict(advice.accuracy),
                "history": [
                    {"labels": labels, **asdict(one)} for labels, one in adviser.history[-300:]
                ],
                "advice": [one.fact for one in advice.warnings],
                "warnings": list(map(self._wording, warnings)),
                "writing": self._writing,
            }

    def _refresh(self) -> None:
        if self.file.refresh():
            self._revision += 1
            self._adviser.request("train", self.file.answers)

    def _source_notes(self) -> list[Message]:
        if stamp_of(self._source) != self._stamp:
            return [Message(f"{self._source} has changed since this review began. Start it again.")]
        fact = (
            f"{self._source} has changed since the earlier answers. Their rows are still the same."
        )
        return [Message(fact)] if self.file.is_for_older_source else []

    def _given(self, row: int) -> str | None:
        table = self._data.reading.table
        return None if table.labels[row] == UNLABELLED else table.schema.classes[table.labels[row]]

    def _label_of(self, row: int) -> str | None:
        entry = self.file.entries.get(row)
        return (entry.label if entry else None) or self._given(row)

    def _counts(self) -> dict[str, int]:
        table, answers = self._data.reading.table, self.file.answers
        counts = Counter(dict.fromkeys(table.schema.classes, 0))
        codes = Counter(table.labels[table.labelled].tolist())
        counts.update({table.schema.classes[code]: number for code, number in codes.items()})
        counts.update(one.label for one in answers.values())
        counts.subtract(filter(None, map(self._given, answers)))
        return counts

    def _as_class(self, typed: str) -> str:
        classes = list(self._counts())
        if typed in classes:
            return typed
        name = " ".join(typed.split())
        alike = [
            one
            for one in classes
            if spellings.look_alike_key(one) == spellings.look_alike_key(name)
        ]
        if alike:
            return alike[0]
        is_blank = name.casefold() in {one.casefold() for one in self._data.options.blank}
        if not name or name == "?" or is_blank or (markers.is_marker(name) and name != "-1"):
            raise InputError(f"A class named '{name}' would read as no label. Choose another name.")
        if len(name) > MOST_LABEL_CHARACTERS or not name.isprintable():
            raise InputError(
                f"A class's name is at most {MOST_LABEL_CHARACTERS} printable characters."
            )
        return name

    def _queue(self) -> list[Question]:
        """First any questions that the file of answers came with."""
        entries, table = self.file.entries, self._data.reading.table
        left = [
            Question(row, bool(one.is_random))
            for row, one in entries.items()
            if not (one.label or one.is_skipped)
        ]
        answers = self.file.answers.values()
        every = random_every(
            len(table.labelled) + sum(one.is_random is not False for one in answers)
        )
        ranked = [row for row in self._adviser.advice.ranked if row not in entries]
        drawn = [row for row in self._drawn[: len(entries) + 2 * QUEUE] if row not in entries]
        return (left + mixed(ranked, drawn, QUEUE, every, len(entries)))[:QUEUE]

    def _suspects(self) -> Facts | None:
        if self._adviser.suspects is None:
            return None
        left = [
            one
            for one in self._adviser.suspects
            if one.row not in self._checked
            and self._label_of(one.row) == one.given
            and not self._is_confirmed(one.row)
        ]
        return {
            "left": len(left),
            "queue": [self._row(one.row) | asdict(one) for one in left[:QUEUE]],
        }

    def _is_confirmed(self, row: int) -> bool:
        return row in self.file.entries and self._given(row) is not None

    def _row(self, row: int) -> Facts:
        reading, advice = self._data.reading, self._adviser.advice
        texts = {one.name for one in reading.encoder.columns if one.kind == "text"}
        hidden = {self._data.sheet.columns[reading.target_column], *self._hidden}
        columns = [one for one in self._data.sheet.columns if one not in hidden][:_SHOWN_COLUMNS]
        support: Any = advice.support.get(row)
        likeliest = [] if support is None else (-support).argsort(kind="stable")[:_LIKELIEST]
        return {
            "row": row,
            "cells": [
                {
                    "name": one.name,
                    "value": (one.texts[row] or "")[:_SHOWN_CHARACTERS],
                    "is_text": one.name in texts,
                }
                for one in columns
            ],
            "guesses": [
                {"name": advice.classes[n], "probability": float(support[n])} for n in likeliest
            ],
        }

    @cached_property
    def _hidden(self) -> set[Column]:
        return own_columns(self._data.sheet)

    def _write(self) -> None:
        answers = [self.file.path] if self.file.path.exists() else []
        try:
            result = label_file(
                self._source,
                self.out,
                Auto(seed=self._seed),
                answers=answers,
                read_options=self._options,
                jobs=self._jobs,
                on_read=lambda _: None,
            )
            said, failed = (
                f"Wrote {self.out}, with {result.file.blanks:,} labels from the model.",
                False,
            )
        except Exception as error:  # The page must hear of any end.
            said, failed = (
                self._wording(error.message) if isinstance(error, WekaEbalError) else repr(error),
                True,
            )
        self._writing = {"running": False, "message": said, "failed": failed}


def _unused_name_beside(source: Path) -> Path:
    stem = dataset_name(source)
    names = (f"{stem}-labelled{f'-{n}' * (n > 1)}{source.name[len(stem) :]}" for n in count(1))
    return next(path for path in map(source.with_name, names) if not path.exists())
