"""SVG figures. They come from templates: importing a plotting library takes longer than a small
experiment does."""

import math
from collections.abc import Mapping, Sequence

from weka_ebal.report.rendering import render
from weka_ebal.report.significance import Significance

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_CHARACTER_WIDTH = 7.5


def critical_difference(methods: Sequence[str], test: Significance) -> str:
    order = sorted(range(len(methods)), key=lambda method: test.ranks[method])
    return render(
        "critical_difference.svg",
        methods=methods,
        test=test,
        better=order[: (len(order) + 1) // 2],
        worse=order[(len(order) + 1) // 2 :][::-1],
        margin=_label_width(methods) + 70,
    )


def lines(title: str, series: Mapping[str, Sequence[tuple[int, float]]]) -> str:
    """Percentages against the iteration. A method keeps its colour if it has no points."""
    last = max(iteration for points in series.values() for iteration, _ in points)
    return render(
        "lines.svg",
        title=title,
        series=series,
        colours=COLOURS,
        last=max(2, last),
        tick=math.ceil(last / 12),
        legend_width=_label_width(list(series)) + 50,
    )


def bars(title: str, values: Mapping[str, float]) -> str:
    margin = _label_width(list(values)) + 15
    return render("bars.svg", title=title, values=values, colours=COLOURS, margin=margin)


def _label_width(labels: Sequence[str]) -> int:
    return math.ceil(_CHARACTER_WIDTH * max(map(len, labels)))
