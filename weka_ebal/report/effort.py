"""What each method did per iteration, and how long it took."""

from dataclasses import dataclass
from statistics import fmean

from weka_ebal.experiment.results import Results


@dataclass(frozen=True)
class IterationMean:
    method: str
    iteration: int
    folds: int  # That got this far.
    rows_adopted: float  # Per fold of the method, counting those that had stopped.
    share_of_unlabelled: float
    share_right: float | None


def iteration_means(results: Results) -> list[IterationMean]:
    means = []
    for method in results.methods:
        folds = [fold for cell in results.cells if cell.method == method for fold in cell.done]
        for index in range(max((len(fold["iterations"]) for fold in folds), default=0)):
            steps = [
                (fold["iterations"][index], fold["unlabelled"])
                for fold in folds
                if index < len(fold["iterations"])
            ]
            right = [step["right"] / step["checked"] for step, _ in steps if step["checked"]]
            means.append(
                IterationMean(
                    method,
                    index + 1,
                    len(steps),
                    sum(step["adopted"] for step, _ in steps) / len(folds),
                    100 * sum(step["adopted"] / size for step, size in steps) / len(folds),
                    100 * fmean(right) if right else None,
                )
            )
    return means


def seconds_per_fold(results: Results) -> dict[str, float]:
    """Over the datasets on which every method has a finished fold."""
    seconds = {
        (cell.dataset, cell.method): fmean(fold["seconds"] for fold in cell.done)
        for cell in results.cells
        if cell.done
    }
    methods = results.methods
    shared = [name for name in results.datasets if all((name, m) in seconds for m in methods)]
    return {m: fmean(seconds[name, m] for name in shared) for m in methods} if shared else {}
