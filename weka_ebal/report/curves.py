"""Learning curves: each method's mean accuracy at each labelled share."""

import re
from statistics import fmean

from weka_ebal.experiment.results import Results

Curves = dict[str, list[tuple[float, float]]]


def learning_curves(by_share: dict[float, Results]) -> Curves:
    """Shares in percent. Only the datasets count that every method finished at every share."""
    means = {
        (cell.method, share, re.sub(r"-ssl\d+$", "", cell.dataset)): cell.mean("accuracy")
        for share, results in by_share.items()
        for cell in results.cells
    }
    methods, _, datasets = (list(dict.fromkeys(part)) for part in zip(*means, strict=True))
    points = [(method, share) for method in methods for share in by_share]
    shared = [
        name for name in datasets if all(means.get((*one, name)) is not None for one in points)
    ]
    if len(by_share) < 2 or not shared:
        return {}
    return {
        method: [
            (100 * share, fmean(means[method, share, name] or 0 for name in shared))
            for share in by_share
        ]
        for method in methods
    }
