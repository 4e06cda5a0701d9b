"""Trains again whenever the answers change, on a thread of its own."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from weka_ebal.data.text_features.featuriser import with_text_features
from weka_ebal.errors import Message, WekaEbalError
from weka_ebal.labelling.partly_labelled import PartlyLabelled
from weka_ebal.labelling.questions import Answer
from weka_ebal.labelling.suggest import Opinion
from weka_ebal.progress import unreported
from weka_ebal.table import UNLABELLED, Features, Floats, Ints, Table
from weka_ebal.trust.accuracy import Accuracy
from weka_ebal.trust.questions import drawn_rows, ranked_rows
from weka_ebal.trust.wrong_labels import Audit

MOST_BLANKS = 5000  # Questions come from a random sample of so many, so that a round is short.
_SPREAD_ROWS, _RANKED_ROWS = 20, 300
_UNFLAGGED_SUSPECTS = 10


@dataclass(frozen=True, eq=False)
class Advice:
    """From a model that knew `labels` labels. Rows are numbered as in the file, from 0."""

    labels: int = 0
    ranked: list[int] = field(default_factory=list)
    classes: tuple[str, ...] = ()
    support: Mapping[int, Floats] = field(default_factory=dict)
    accuracy: Accuracy | None = None
    warnings: list[Message] = field(default_factory=list)


@dataclass(frozen=True)
class Suspect:
    row: int
    given: str
    suggested: str
    doubt: float
    is_flagged: bool


class Adviser:
    """Its attributes are replaced whole, so other threads can read them at any time."""

    def __init__(self, data: PartlyLabelled, seed: int, jobs: int | None) -> None:
        self._data, self._seed, self._jobs = data, seed, jobs
        self.advice, self.history = Advice(), list[tuple[int, Accuracy]]()
        self.suspects: list[Suspect] | None = None
        self._order = drawn_rows(data.reading.table, seed)
        self._features: dict[object, Features] = {}
        self._changed = threading.Condition()
        self._answers: dict[int, Answer] = {}
        self._tasks: set[str] = set()
        self.running: str | None = None
        threading.Thread(target=self._serve, daemon=True).start()

    def request(self, task: str, answers: dict[int, Answer]) -> None:
        """The task is "train" or "audit"."""
        with self._changed:
            self._answers = answers
            self._tasks.add(task)
            self._changed.notify()

    def is_busy_with(self, task: str) -> bool:
        with self._changed:
            return task in self._tasks or task == self.running

    def _serve(self) -> None:
        while True:
            with self._changed:
                self.running = None
                self._changed.wait_for(lambda: self._tasks)
                self.running, answers = min(self._tasks), self._answers
                self._tasks.remove(self.running)
            try:
                (self._audit if self.running == "audit" else self._train)(
                    self._data.with_answers(answers, 0)
                )
            except Exception as error:  # Answers are still taken, and the next may mend it.
                message = (
                    error.message if isinstance(error, WekaEbalError) else Message(repr(error))
                )
                self.advice = Advice(warnings=[message])

    def _train(self, data: PartlyLabelled) -> None:
        table, rows = self._table(data)
        if not len(table.unlabelled):
            self.advice = Advice(len(table.labelled))
            return
        position = {row: n for n, row in enumerate(rows.tolist())}
        is_random = {position[row]: flag for row, flag in data.is_random.items() if row in position}
        opinion = Opinion.of(table, is_random, self._seed, self._jobs)
        support = opinion.found.support if opinion else None
        ranked = ranked_rows(
            table, support, _SPREAD_ROWS if opinion else 3 * _SPREAD_ROWS, self._seed
        )
        if opinion is None:
            self.advice = Advice(len(table.labelled), rows[ranked].tolist())
            return
        # The rest is for a person who is quicker than the next model.
        rest = table.unlabelled[
            np.argsort(opinion.found.confidence[table.unlabelled])[:_RANKED_ROWS]
        ]
        self.advice = Advice(
            len(table.labelled),
            rows[np.append(ranked, rest)].tolist(),
            table.schema.classes,
            dict(zip(rows.tolist(), opinion.found.support, strict=True)),
            opinion.trust.accuracy,
            opinion.trust.warnings,
        )
        if accuracy := opinion.trust.accuracy:
            earlier = [step for step in self.history if step[0] < len(table.labelled)]
            self.history = [*earlier, (len(table.labelled), accuracy)]

    def _audit(self, data: PartlyLabelled) -> None:
        self.suspects, (table, rows) = [], self._table(data)
        if len(np.unique(table.labels[table.labelled])) < 2:
            return
        audit, classes = Audit.of(table, self._seed, self._jobs, unreported), table.schema.classes
        found = [
            Suspect(
                int(rows[row]), classes[table.labels[row]], classes[code], float(doubt), bool(flag)
            )
            for row, code, doubt, flag in zip(
                audit.rows, audit.suggested, audit.doubt, audit.flagged, strict=True
            )
            if code != table.labels[row]
        ]
        self.suspects = found[: int(audit.flagged.sum()) + _UNFLAGGED_SUSPECTS]

    def _table(self, data: PartlyLabelled) -> tuple[Table, Ints]:
        """L with the sample of U, and the file's row for each of its own."""
        whole, size = data.reading.table, MOST_BLANKS
        while (
            size < len(self._order)
            and (whole.labels[self._order[:size]] == UNLABELLED).mean() < 0.5
        ):
            size *= 2
        rows = np.union1d(whole.labelled, np.array(self._order[:size], dtype=np.intp))
        key = (
            whole.schema,
            tuple(one.name for one in data.reading.encoder.columns),
            rows.tobytes(),
        )
        if key not in self._features:  # A text's features take longer than the training does.
            some = whole.features.of_rows(rows)
            self._features = {key: with_text_features(some, data.options.embeddings)[0]}
        return Table(self._features[key], whole.labels[rows]), rows
