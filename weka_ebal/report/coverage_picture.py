"""The picture that goes with a diagnosis."""

import io

import numpy as np
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from weka_ebal.report.figures import COLOURS
from weka_ebal.trust.coverage import Diagnosis

MAX_POINTS = 5000


def coverage_picture(diagnosis: Diagnosis, file_format: str) -> bytes:
    clustering = diagnosis.clustering
    shown = np.random.default_rng(0).permutation(len(clustering.points))[:MAX_POINTS]
    points = np.pad(clustering.points[shown], ((0, 0), (0, 1)))  # One column is enough to draw.
    with np.errstate(invalid="ignore"):
        plane = PCA(2, random_state=0).fit_transform(points)
    is_unknown = clustering.is_unknown[clustering.membership[shown]]
    is_labelled = shown < clustering.labelled
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    rows, shares = figure.subplots(1, 2, width_ratios=(3, 1))
    size = float(np.clip(8000 / len(shown), 4, 24))
    for chosen, label, colour, marker in (
        (~is_unknown & ~is_labelled, "in a cluster with a label", "#b0b7bd", "o"),
        (is_unknown, "in a cluster without one", COLOURS[1], "o"),
        (is_labelled, "labelled", COLOURS[0], "^"),
    ):
        rows.scatter(*plane[chosen].T, s=size, c=colour, marker=marker, label=label, linewidths=0)
    rows.set(title="The rows, on their first two principal components", xticks=[], yticks=[])
    figure.legend(loc="outside lower left", ncols=3, frameon=False, markerscale=(40 / size) ** 0.5)
    heights = [100 * diagnosis.unknown_share, 100 * diagnosis.chance_share]
    bars = shares.bar(["found", "by chance"], heights, color=[COLOURS[1], "#b0b7bd"])
    shares.bar_label(bars, fmt="%.1f%%")
    shares.set(title="Rows in clusters\nwithout a label", ylim=(0, 105), yticks=[])
    shares.spines[["left", "top", "right"]].set_visible(False)
    content = io.BytesIO()
    figure.savefig(content, format=file_format, dpi=130)
    return content.getvalue()
