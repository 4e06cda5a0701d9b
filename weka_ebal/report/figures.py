"""The report's figures, as SVG in which users' names stay text."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, product
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from weka_ebal.experiment.results import rounded
from weka_ebal.report.significance import ALPHA, Significance

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_STYLE = {
    "text.parse_math": False,  # A name may have dollar signs.
    "svg.fonttype": "none",
    "svg.hashsalt": "weka_ebal",  # The same results give the same bytes.
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
}


def critical_difference(methods: Sequence[str], test: Significance) -> str:
    from pandas import DataFrame
    from scikit_posthocs import critical_difference_diagram

    names = [f"{one} ({rounded(rank, 2)})" for one, rank in zip(methods, test.ranks, strict=True)]
    with _axes(0.7 + 0.25 * len(methods)) as axes:
        critical_difference_diagram(
            dict(zip(names, test.ranks, strict=True)),
            DataFrame(test.pairwise, index=names, columns=names),
            alpha=ALPHA,
            ax=axes,
            label_fmt_left="{label}\N{NO-BREAK SPACE}",
            label_fmt_right="\N{NO-BREAK SPACE}{label}",
            elbow_props={"color": "#333333", "linewidth": 1},
            crossbar_props={"linewidth": 4, "solid_capstyle": "round", "marker": "."},
        )
        axes.set_xticks(range(1, len(methods) + 1))
        axes.spines["top"].set_visible(True)
        title = f"Average rank (critical difference {rounded(test.critical_difference, 2)})"
        axes.set_title(title, loc="center")
        return _svg(axes, "Average ranks. A bar joins methods that cannot be told apart.")


def lines(
    title: str,
    series: Mapping[str, Sequence[tuple[float, float]]],
    x_title: str = "Iteration",
    *,
    from_zero: bool = True,
) -> str:
    """Percentages. A method keeps its colour if it has no points."""
    looks = cycle(product(("-", "--", ":", "-."), COLOURS))
    with _axes(2.6) as axes:
        drawn = {}
        for (name, points), (dashes, colour) in zip(series.items(), looks, strict=False):
            if points:
                x, y = zip(*points, strict=True)
                (drawn[name],) = axes.plot(x, y, dashes, color=colour, marker=".", clip_on=False)
        axes.set(title=title, xlabel=x_title, ylim=(0, 100) if from_zero else None)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(axis="y", color="#dddddd")
        axes.legend(drawn.values(), drawn, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return _svg(axes, title)


def bars(title: str, values: Mapping[str, float]) -> str:
    with _axes(0.3 * len(values)) as axes:
        drawn = axes.barh(list(values), list(values.values()), color=COLOURS)
        shown = [rounded(value, 3 if value < 1 else 1) for value in values.values()]
        axes.bar_label(drawn, shown, padding=4)
        axes.invert_yaxis()
        axes.set(title=title, xticks=[])
        axes.spines["bottom"].set_visible(False)
        return _svg(axes, title)


def trade_off(steps: Sequence[Mapping[str, Any]]) -> str:
    """Accuracy against the share of blanks filled, at each least confidence."""
    title, filled = "Labels that are right (%)", [step["filled"] for step in steps]
    estimate, low, high = (
        [step["accuracy"][key] for step in steps] for key in ("estimate", "low", "high")
    )
    with _axes(2.4) as axes:
        axes.fill_between(filled, low, high, color=COLOURS[0], alpha=0.15, linewidth=0)
        axes.plot(filled, estimate, color=COLOURS[0], marker="o", clip_on=False)
        last = 200
        for step, x, y in zip(steps, filled, estimate, strict=True):
            if last - x > 6:  # Or the names would overlap.
                name, last = f"{step['min_confidence']:g}", x
                axes.annotate(name, (x, y), (0, -14), textcoords="offset points", ha="center")
        axes.set(title=title, xlabel="Blanks filled (%)", xlim=(0, 103))
        axes.set_ylim(top=100)
        axes.grid(axis="y", color="#dddddd")
        return _svg(axes, title)


@contextmanager
def _axes(inches_high: float) -> Iterator[Axes]:
    """Whatever the user's own settings for matplotlib are."""
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        # The browser draws the text, with fonts that matplotlib need not have.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Figure(figsize=(5, inches_high)).add_axes((0, 0, 1, 1))


def _svg(axes: Axes, title: str) -> str:
    text = io.StringIO()
    unset: dict[str, Any] = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure: Any = axes.figure
    figure.savefig(text, format="svg", bbox_inches="tight", metadata=unset | {"Title": title})
    # Without the XML prologue, it can stand inside a page too.
    return "<svg" + text.getvalue().partition("<svg")[2]
