"""Whether methods differ over datasets, by the tests of Demšar (2006)."""

from dataclasses import dataclass

import numpy as np

from weka_ebal.report.exact_tests import friedman_p, mid_ranks, wilcoxon_p
from weka_ebal.table import Floats

ALPHA = 0.05
# With fewer, Wilcoxon's test cannot reach 5%.
MIN_DATASETS = 6


@dataclass(frozen=True, eq=False)
class Significance:
    ranks: Floats
    statement: str
    p_value: float | None = None
    pairwise: Floats | None = None
    critical_difference: float | None = None


def significance(scores: Floats) -> Significance:
    """`scores` has a row per dataset and a column per method. Higher is better."""
    datasets, methods = scores.shape
    by_dataset = mid_ranks(-scores)
    ranks = by_dataset.sum(axis=0) / max(1, datasets)
    if methods < 2:
        return Significance(ranks, "No test: there is only one method.")
    if datasets < MIN_DATASETS:
        return Significance(
            ranks,
            f"No test: it needs {MIN_DATASETS} datasets that every method finished, not "
            f"{datasets}. Folds cannot stand in for datasets, because they share their rows.",
        )
    if (scores == scores[:, :1]).all():
        return Significance(ranks, "No test: the methods tie on every dataset.")
    return _wilcoxon(scores, ranks) if methods == 2 else _friedman(scores, ranks)


def _wilcoxon(scores: Floats, ranks: Floats) -> Significance:
    p_value = wilcoxon_p(np.round(scores[:, 0] - scores[:, 1], 10))
    return Significance(
        ranks, _statement("exact Wilcoxon signed-rank", len(scores), p_value), p_value
    )


def _friedman(scores: Floats, ranks: Floats) -> Significance:
    from scikit_posthocs import posthoc_nemenyi_friedman
    from scipy.stats import friedmanchisquare, studentized_range

    datasets, methods = scores.shape
    exact = friedman_p(mid_ranks(scores))
    p_value = float(friedmanchisquare(*scores.T).pvalue) if exact is None else exact
    pairwise = np.array(posthoc_nemenyi_friedman(scores), dtype=np.float64)
    quantile = studentized_range.ppf(1 - ALPHA, methods, np.inf)
    critical = float(quantile * np.sqrt(methods * (methods + 1) / (12 * datasets)))
    statement = _statement("Friedman" if exact is None else "exact Friedman", datasets, p_value)
    return Significance(ranks, statement, p_value, pairwise, critical)


def _statement(test: str, datasets: int, p_value: float) -> str:
    finding = "The methods differ" if p_value < ALPHA else "No difference is shown"
    shown = f"= {p_value:.6f}" if p_value >= 5e-7 else "< 0.000001"
    return f"{finding} at the 5% level: {test} test over {datasets} datasets, p {shown}."
