"""What the commands on a user's file say about it."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from weka_ebal.bridge.learner import learner
from weka_ebal.cli.progress import aligned
from weka_ebal.labelling.label import PartlyLabelled
from weka_ebal.labelling.predict import Prediction
from weka_ebal.methods.assessment import Accuracy, Assessment
from weka_ebal.methods.coverage import Diagnosis
from weka_ebal.methods.loop import Stop
from weka_ebal.methods.transduction import GIVEN, PREDICTED, UNDECIDED, Transduction

_STOPS: dict[str, str] = {
    Stop.ALL_LABELLED: "no unlabelled row was left",
    Stop.NO_CHANGE: "the pool agreed on no further row",
    Stop.MAX_ITER: "it reached its limit of iterations",
    Stop.SUPERVISED: "this method adopts no rows",
}
_WRAPPERS = {"FilteredClassifier", "MultiClassClassifier"}
_LISTED = 8


def reading(data: PartlyLabelled) -> str:
    table = data.reading.table
    lines = [
        f"{data.sheet.source}: {len(table.labels):,} rows, of which {len(table.unlabelled):,} have "
        f"no '{table.schema.target.name}'. Columns to learn from: {len(table.schema.features):,}."
    ]
    if left_out := [f"'{name}' ({why})" for name, why in data.reading.left_out.items()]:
        lines.append(f"Carried through but not learned from: {_some(left_out)}.")
    return "\n".join(lines)


def labelling(data: PartlyLabelled, result: Transduction, least_confidence: float) -> str:
    classes, iterations, outcome = (
        data.reading.table.schema.classes,
        result.iterations,
        result.outcome,
    )
    sources = {
        "Given": iterations == GIVEN,
        "Adopted": iterations > 0,
        "Predicted": iterations == PREDICTED,
    }
    if outcome.assessment:
        del sources["Adopted"]
    counts = np.array(
        [np.bincount(result.labels[rows], minlength=len(classes)) for rows in sources.values()]
    )
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in zip(classes, counts.T, strict=True)]
    lines = [
        aligned([["Class", *sources], *rows]),
        *_undecided(int((iterations == UNDECIDED).sum())),
    ]
    if outcome.assessment:
        lines += _weights(outcome.assessment, sum(len(one.rows) for one in outcome.history))
        if (iterations == PREDICTED).any():
            new = result.confidence[iterations == PREDICTED]
            lines.append(_accuracy(outcome.assessment.accuracy(new, least_confidence)))
    else:
        if adopted := [str(len(one.rows)) for one in outcome.history]:
            lines.append(f"Adopted per iteration: {', '.join(adopted)}.")
        lines.append(f"Stopped because {_STOPS[outcome.stop]}.")
    lines += [
        f"A member abstained: {reason}" for reason in dict.fromkeys(outcome.abstentions.values())
    ]
    return "\n".join(lines)


def _undecided(rows: int) -> list[str]:
    return [f"Rows left blank for want of confidence: {rows:,}."] if rows else []


def _weights(assessment: Assessment, adopted: int) -> list[str]:
    by_name: defaultdict[str, float] = defaultdict(float)
    for command, weight in assessment.weights:
        by_name[next((n for n in learner(command).layers if n not in _WRAPPERS), command)] += weight
    ranked = sorted(by_name, key=by_name.__getitem__, reverse=True)
    lines = [f"Weights: {_some([f'{name} {by_name[name]:.0%}' for name in ranked])}."]
    if assessment.students_share:
        lines.append(
            f"Of that, {assessment.students_share:.0%} is with learners that also used "
            f"{adopted:,} unlabelled rows."
        )
    return lines


def _accuracy(accuracy: Accuracy | None) -> str:
    if accuracy is None:
        return "Too few labelled rows could be held out to estimate the accuracy of the new labels."
    low, high = math.floor(100 * accuracy.low), math.ceil(100 * accuracy.high)
    return (
        f"Estimated accuracy of the new labels: {accuracy.estimate:.0%} (95% interval {low}% to "
        f"{high}%), from {accuracy.rows:,} held-out rows, if the labelled rows are a random sample."
    )


def prediction(result: Prediction, classes: Sequence[str]) -> str:
    counts = np.bincount(result.written, minlength=len(classes))
    rows = [[name, f"{count:,}"] for name, count in zip(classes, counts, strict=True)]
    lines = [aligned([["Class", "Predicted"], *rows]), *_undecided(result.undecided)]
    if result.kept:
        lines.append(
            f"Kept {result.kept:,} given labels, of which the model agrees with "
            f"{result.agreeing:,}. For its answer in every row, name a new column with --class."
        )
    if unseen := [f"{count:,} in '{name}'" for name, count in result.unseen.items()]:
        lines.append(f"Values that training never saw were treated as missing: {_some(unseen)}.")
    return "\n".join(lines)


def diagnosis(data: PartlyLabelled, found: Diagnosis) -> str:
    clustering = found.clustering
    unknown = int(clustering.is_unknown.sum())
    lines = [
        f"{unknown:,} of {(clustering.sizes > 0).sum():,} clusters hold no label. They have "
        f"{found.unknown_share:.1%} of the rows; labels placed at random would leave "
        f"{found.chance_share:.1%} (p = {found.p_value:.3f})."
    ]
    for position in clustering.labelled + clustering.representatives()[:_LISTED]:
        size = clustering.sizes[clustering.membership[position]]
        lines.append(f"  {size:>6,} rows like {data.sheet.place_of(int(found.rows[position]))}")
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


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
