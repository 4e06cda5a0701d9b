"""Weka's learners on a table's text.

Logistic regression on features that are mixed with the neighbours' is the teacher. Its student,
multinomial naive Bayes, learns from the terms of every row, and so carries what the unlabelled
rows showed to new ones. None of them rescales its inputs: the small latent features are small
because they matter less.
"""

from dataclasses import dataclass
from itertools import count, product

import numpy as np

from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.rows import Subset, WekaRows
from weka_ebal.bridge.learners.stacking import Viewpoint
from weka_ebal.methods.auto.cross_fit import Candidate, CrossFitted, Group
from weka_ebal.methods.auto.folds import Folds
from weka_ebal.methods.auto.text_graph import smoothed
from weka_ebal.methods.state import Iteration, State
from weka_ebal.table import TEXT_VIEWS, Bools, Features, Floats

LOGISTIC = "weka.classifiers.functions.Logistic -C -R 0.05 -M 30"
BAYES = "weka.classifiers.bayes.NaiveBayesMultinomial"
SEATS = {LOGISTIC: 1, BAYES: 3}
ROUNDS = 2  # In the second, the student is its own teacher.
MOST_TAUGHT_ROWS = 30_000
MOST_LOGISTIC_WORK = 5e7  # Rows times inputs times classes.
SPREAD = 1.5  # Of the student's log-probabilities, once they are scaled.
_FAR = 1e6


@dataclass(frozen=True, eq=False)
class _Trial:
    learners: dict[str, tuple[Model, Viewpoint]]
    held_out: dict[str, Floats]
    guesses: Floats


def text_learners(state: State, folds: Folds, unlabelled: Subset) -> Group:
    """`unlabelled` is in a random order."""
    sample, views = unlabelled[:MOST_TAUGHT_ROWS], folds.labelled.rows.features.views
    schools = [_School(state, folds, sample, *pair) for pair in TEXT_VIEWS if pair[0] in views]
    jobs, done = list(product(schools, folds.trials)), count(1)

    def trial(job: tuple[_School, int]) -> _Trial:
        found, finished = job[0].trial(job[1]), next(done)
        state.report(finished, len(jobs), f"Training on the text: {finished} of {len(jobs)}")
        return found

    results, size = state.workers.map(trial, jobs), len(folds.trials)
    learners = [
        CrossFitted(
            Candidate(command, SEATS[command], len(folds.labelled), is_narrow=False),
            {folds.trials[-1]: model},
            folds.gathered([one.held_out[command] for one in results[start : start + size]]),
            viewpoint,
        )
        for start in range(0, len(jobs), size)
        for command, (model, viewpoint) in results[start + size - 1].learners.items()
    ]
    adopted = Iteration(sample.indices, results[size - 1].guesses.argmax(axis=1))
    return Group(learners[::2], learners[1::2], adopted)


class _School:
    """Its rows are the classes' names, which count as examples, then L, then a sample of U."""

    def __init__(self, state: State, folds: Folds, sample: Subset, terms: str, latent: str) -> None:
        self._state, self._folds, self._views = state, folds, (terms, latent)
        labelled = folds.labelled
        named = [n for n in labelled.rows.features.named_classes if labelled.class_counts[n]]
        classes = np.array(named, dtype=np.intp)
        names = labelled.rows.subset(len(labelled.rows.features) + classes, classes)
        self._names, self._rows = len(names), names.followed_by(labelled).followed_by(sample)
        self._latent, self._terms = self._rows.view(latent), self._rows.view(terms)
        smooth = Features(
            self._latent.schema,
            smoothed(self._latent.values, self._terms.values, state.workers),
            self._latent.weights,
        )
        self._smooth = WekaRows(smooth).subset(np.arange(len(smooth)), self._rows.labels)
        self._sizes = self._terms.values.sum(axis=1)

    def trial(self, number: int) -> _Trial:
        """The rows that it holds out are taught as those of U are."""
        is_known = np.zeros(len(self._rows), dtype=bool)
        is_known[: self._names] = True
        is_known[self._names + np.flatnonzero(self._folds.is_training(number))] = True
        teacher = self._logistic(self._smooth[is_known])
        guesses = teacher.probabilities(self._smooth.without_labels()[~is_known])
        for round_number in range(1, ROUNDS + 1):
            student = self._student(is_known, guesses)
            # The last round's answers only have to show their scale.
            asked = np.flatnonzero(~is_known) if round_number < ROUNDS else np.arange(0)
            sampled = np.append(asked, np.arange(len(is_known))[-500:])
            answers = student.probabilities(self._terms.without_labels()[sampled])
            power = self._power(answers)
            if len(asked):
                guesses = Viewpoint(power=power, shares=[1] * answers.shape[1]).adjusted(
                    answers[: len(asked)]
                )
        # Every class counts the same in training, and gets its share back in the answers.
        shares, held_out = self._folds.shares.tolist(), self._folds.held_out(number)
        learners = {
            LOGISTIC: (
                self._logistic(self._latent[is_known]),
                Viewpoint(self._views[1], 1, shares),
            ),
            BAYES: (student, Viewpoint(self._views[0], power, shares)),
        }
        found = {
            command: viewpoint.adjusted(model.probabilities(held_out.view(viewpoint.view)))
            for command, (model, viewpoint) in learners.items()
        }
        is_last = number == self._folds.trials[-1]
        return _Trial(learners, found, guesses) if is_last else _Trial({}, found, guesses[:0])

    def _logistic(self, rows: Subset) -> Model:
        classes = np.count_nonzero(rows.class_counts)
        rows = rows[
            : max(3 * classes, int(MOST_LOGISTIC_WORK / classes / len(rows.schema.features)))
        ]
        lesson = _balanced(rows, np.ones(len(rows)), len(rows) / classes)
        return self._state.train(LOGISTIC, _with_unit_spread(lesson))

    def _student(self, is_known: Bools, guesses: Floats) -> Model:
        terms = self._terms
        labels, weights = terms.labels.copy(), terms.weights.copy()
        labels[~is_known] = guesses.argmax(axis=1)
        weights[~is_known] *= guesses.max(axis=1)
        lesson = terms.rows.subset(terms.indices, labels).weighted(weights)
        # Each class gets one count for each term on average, beside the one that Weka adds.
        return self._state.train(BAYES, _balanced(lesson, self._sizes, len(terms.schema.features)))

    def _power(self, answers: Floats) -> float:
        logs = np.log(answers[:, self._folds.labelled.class_counts > 0] + 1e-300)
        return SPREAD / max(1e-3, float((logs - logs.mean(axis=1, keepdims=True)).std()))


def _with_unit_spread(rows: Subset) -> Subset:
    """Logistic divides each column by its spread, and in Weka 3.9.3 no option stops that.

    Two far rows make every spread about 1, and weigh too little to move the fit.
    """
    far = np.outer([_FAR, -_FAR], np.ones(len(rows.schema.features)))
    weights = np.append(rows.weights, [rows.weights.sum() / (2 * _FAR**2)] * 2)
    both = Features(rows.schema, np.vstack([rows.values, far]), weights)
    return WekaRows(both).subset(np.arange(len(both)), np.append(rows.labels, [rows.labels[0]] * 2))


def _balanced(rows: Subset, sizes: Floats, total: float) -> Subset:
    """With weights at which the sizes of each class's rows add up to the total."""
    sums = np.bincount(rows.labels, rows.weights * sizes)[rows.labels]
    return rows.weighted(rows.weights * total / np.where(sums > 0, sums, np.inf))
