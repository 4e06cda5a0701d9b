"""What the commands on a user's file say about it."""

import math
from collections import Counter, defaultdict

import numpy as np

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.cli.progress import aligned, say
from weka_ebal.cli.wording import worded
from weka_ebal.data.text import some
from weka_ebal.labelling.audit import AuditResult
from weka_ebal.labelling.coverage import DiagnoseResult
from weka_ebal.labelling.label import LabelResult
from weka_ebal.labelling.partly_labelled import FileSummary
from weka_ebal.labelling.predict import PredictResult
from weka_ebal.methods.auto.validation import Validation
from weka_ebal.methods.state import Stop
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED
from weka_ebal.trust.accuracy import Accuracy
from weka_ebal.trust.per_class import Confusion

_STOPS: dict[str, str] = {
    Stop.ALL_LABELLED: "no unlabelled row was left",
    Stop.NO_CHANGE: "no further row was sure enough",
    Stop.MAX_ITER: "it reached its limit of iterations",
    Stop.SUPERVISED: "this method adopts no rows",
}
_WRAPPERS = {"FilteredClassifier", "MultiClassClassifier"}


def say_how_it_was_read(file: FileSummary) -> None:
    names = defaultdict(list)
    for name, kind in file.columns.items():
        names[kind].append(f"'{name}'")
    kinds = "; ".join(f"{len(own):,} with {kind} ({some(own)})" for kind, own in names.items())
    say(
        f"{file.source}: {file.rows:,} rows, of which {file.blanks:,} have no '{file.target}'. "
        f"Columns to learn from: {kinds}."
    )
    say_notes(file)


def say_notes(file: FileSummary) -> None:
    for note in file.notes:
        say(worded(note))


def labelling(result: LabelResult) -> str:
    classes, found = result.classes, result.transduction
    iterations, outcome = found.iterations, found.outcome
    sources = {
        "Given": iterations == GIVEN,
        "Adopted": iterations > 0,
        "Predicted": iterations == PREDICTED,
    }
    if outcome.is_model_final:
        del sources["Adopted"]
    counts = np.array(
        [np.bincount(found.labels[rows], minlength=len(classes)) for rows in sources.values()]
    )
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in zip(classes, counts.T, strict=True)]
    titles, trust = ["Class", *sources], result.trust
    if confusion := trust.confusion:
        titles += ["Recall", "Precision"]
        for row, *shares in zip(rows, confusion.recall, confusion.precision, strict=True):
            row += ["-" if share is None else f"{share:.0%}" for share in shares]
    lines = [
        aligned([titles, *rows]),
        *(_confusions(confusion) if confusion else ()),
        *_undecided(int((iterations == UNDECIDED).sum())),
    ]
    if outcome.validation:
        lines += _weights(outcome.validation, sum(len(one.rows) for one in outcome.history))
        if trust.accuracy and trust.evidence:
            estimate = accuracy_in_words(trust.accuracy) + trust.evidence.basis
            lines.append(f"Estimated accuracy of the new labels: {estimate}.")
    else:
        if outcome.is_model_final:
            taught = sum(len(one.rows) for one in outcome.history)
            lines.append(f"Unlabelled rows that the learners taught each other: {taught:,}.")
        elif adopted := [str(len(one.rows)) for one in outcome.history]:
            lines.append(f"Adopted per iteration: {', '.join(adopted)}.")
        lines.append(f"Stopped because {_STOPS[outcome.stop]}.")
    lines += [
        f"A member abstained: {reason}" for reason in dict.fromkeys(outcome.abstentions.values())
    ]
    if trust.suspects:
        lines.append(
            f"Given labels that the model doubts: {trust.suspects:,}. weka-ebal audit lists them."
        )
    return "\n".join([*lines, *map(worded, result.warnings)])


def _confusions(confusion: Confusion) -> list[str]:
    name, share = confusion.baseline
    lines = [
        f"Recall and precision are from {confusion.counts.sum():,} held-out labelled rows. Always "
        f"answering '{name}' gets {share:.0%} of those right."
    ]
    if mistakes := [f"'{a}' taken for '{b}' ({n})" for a, b, n in confusion.commonest_mistakes(3)]:
        lines.append(f"Commonest confusions: {', '.join(mistakes)}.")
    return lines


def audit(result: AuditResult) -> str:
    lines = [f"{sum(result.flagged):,} of {len(result.given):,} labels are probably wrong."]
    lines += [f"The class '{a}' looks like a typo of '{b}'." for a, b in result.typos.items()]
    if sets := [f"rows {some(list(map(str, rows)))}" for rows in result.conflicts]:
        more = f"; and {len(sets) - 5:,} more sets" * (len(sets) > 5)
        lines.append(f"Identical rows with different labels: {'; '.join(sets[:5])}{more}.")
    if result.unchecked:
        rows = some(list(map(str, result.unchecked)), 10)
        lines.append(f"Not checked, since no other row has their class: rows {rows}.")
    return "\n".join(lines)


def _undecided(rows: int) -> list[str]:
    return [f"Rows left blank for want of confidence: {rows:,}."] if rows else []


def _weights(validation: Validation, adopted: int) -> list[str]:
    by_name: defaultdict[str, float] = defaultdict(float)
    for command, weight in validation.weights:
        by_name[next((n for n in learner(command).layers if n not in _WRAPPERS), command)] += weight
    ranked = sorted(by_name, key=by_name.__getitem__, reverse=True)
    lines = [f"Weights: {some([f'{name} {by_name[name]:.0%}' for name in ranked])}."]
    if validation.students_share and adopted:
        lines.append(
            f"Of that, {validation.students_share:.0%} is with learners that also used "
            f"{adopted:,} unlabelled rows."
        )
    return lines


def accuracy_in_words(accuracy: Accuracy) -> str:
    low, high = math.floor(100 * accuracy.low), math.ceil(100 * accuracy.high)
    return (
        f"{accuracy.estimate:.0%} (95% interval {low}% to {high}%), from {accuracy.rows:,} "
        "held-out rows"
    )


def prediction(result: PredictResult) -> str:
    rows, sources = zip(result.labels, result.sources, strict=True), Counter(result.sources)
    written = Counter(label for label, source in rows if source == "predicted")
    counts = [[str(name), f"{count:,}"] for name, count in sorted(written.items(), key=str)]
    lines = [aligned([["Class", "Predicted"], *counts])] if counts else []
    lines += _undecided(sources["undecided"])
    if sources["given"]:
        lines.append(
            f"Kept {sources['given']:,} given labels, of which the model agrees with "
            f"{result.agreeing:,}."
        )
    return "\n".join(lines)


def diagnosis(result: DiagnoseResult) -> str:
    found, clustering = result.diagnosis, result.diagnosis.clustering
    unknown = int(clustering.is_unknown.sum())
    lines = [
        f"{unknown:,} of {(clustering.sizes > 0).sum():,} clusters hold no label. They have "
        f"{found.unknown_share:.1%} of the rows; labels placed at random would leave "
        f"{found.chance_share:.1%} (p = {found.p_value:.3f})."
    ]
    lines += [f"  {size:>6,} rows like {place}" for size, place in result.gaps]
    if found.has_gaps:
        verdict = (
            "the labels miss part of the data, by more than chance explains. Label the rows that "
            "weka-ebal suggest picks before you trust self-training there."
        )
    elif unknown:
        verdict = (
            "the labels cover the data as well as a random sample of their size. The clusters "
            "without one are what chance leaves; for more labels, run weka-ebal suggest."
        )
    else:
        verdict = "the labels cover the data: every cluster has one."
    return "\n".join([*lines, f"Verdict: {verdict}"])
