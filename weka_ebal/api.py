"""Experiments from Python."""

import logging
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from weka_ebal.data.arrays import ArrayEncoder, as_rows, warn_of
from weka_ebal.data.formats.frames import is_frame
from weka_ebal.data.given_labels import AUTO, GivenLabels
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.text import unique_names
from weka_ebal.defaults import DEFAULT_SEED, EXPERIMENT_METHODS
from weka_ebal.errors import InputError
from weka_ebal.estimators.base import WekaEstimator
from weka_ebal.experiment import export
from weka_ebal.experiment.design import Design, contestants, read_datasets, with_embeddings
from weka_ebal.experiment.plan import Contestant, Dataset
from weka_ebal.experiment.results import Results
from weka_ebal.experiment.run import run_cells
from weka_ebal.experiment.sklearn_adapter import SklearnAdapter
from weka_ebal.experiment.store import Store
from weka_ebal.methods.base import Method
from weka_ebal.methods.registry import full_name, require_known_options
from weka_ebal.report.writer import write_report

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class ExperimentResult:
    """What `run_experiment` measured.

    Attributes
    ----------
    folds, summary : DataFrame
        With the columns of ``folds.csv`` and ``summary.csv``.

    Examples
    --------
    >>> from weka_ebal import run_experiment
    >>> result = run_experiment("arff/iris.arff", ["self-training", "supervised"], max_folds=2)
    >>> len(result.folds), len(result.summary)
    (4, 2)
    """

    folds: pd.DataFrame
    summary: pd.DataFrame


def run_experiment(
    data: Any,
    methods: Any = EXPERIMENT_METHODS,
    *,
    out: str | Path | None = None,
    protocol: str = "stated",
    seed: int = DEFAULT_SEED,
    folds: int = 10,
    max_folds: int | None = None,
    repeats: int | None = None,
    labelled: float | Sequence[float] = 0.1,
    shuffles: int | None = None,
    pool: str | Path | Sequence[str | Path] = (),
    agreement: float | Sequence[float] = (),
    target: str | None = None,
    unlabelled: Any = AUTO,
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    export_splits: bool = False,
    rerun_old: bool = False,
) -> ExperimentResult:
    """Compare methods by cross-validation, as `weka-ebal experiment` does.

    Parameters
    ----------
    data
        Files or folders; or a DataFrame or an `(X, y)` pair; or a dict of those, by name.
    methods
        Method names, `Method` objects, estimators of this package, or any scikit-learn-style
        semi-supervised estimators. A dict gives them names.
    out
        Where to keep the result store and write the report. Stored folds are reused.
    protocol : {"stated", "published"}
        What the paper describes, or what its code did.
    seed, folds, max_folds, repeats, shuffles : int
        As the command's options of those names.
    labelled, pool, agreement
        One value, or several to compare.
    target
        The class column of files and DataFrames. The default is the last.
    unlabelled
        What marks an unlabelled row in DataFrames and arrays, as for the estimators.
    read_options : ReadOptions, optional
    jobs : int, optional
        Cores to use; all by default. It never changes the result.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers run the folds.
    export_splits : bool
        Write each dataset's splits in `out`.
    rerun_old : bool
        Run stored folds again if they are from before the transductive accuracy was measured.

    Returns
    -------
    ExperimentResult

    Examples
    --------
    >>> from weka_ebal import run_experiment
    >>> result = run_experiment("arff/iris.arff", ["self-training", "supervised"], max_folds=2)
    >>> result.summary["method"].tolist()
    ['self-training', 'supervised']
    """
    design = Design(protocol, seed, folds, max_folds, repeats, tuple(_several(labelled)), shuffles)
    named = _contestants(methods, _several(pool), _several(agreement), seed)
    options = read_options or ReadOptions()
    datasets = _datasets(data, options.target if target is None else target, unlabelled, options)
    cells = design.cells(with_embeddings(datasets, options), named)
    if export_splits:
        if out is None:
            raise InputError(
                "The splits are written in `out`. Give it, or leave out export_splits."
            )
        export.export_splits(cells, Path(out) / "splits")
    command = f"weka_ebal.run_experiment(..., {list(named)}), with {design}"
    with (
        tempfile.TemporaryDirectory() if out is None else nullcontext(out) as folder,
        Store(Path(folder), create=True) as store,
    ):
        finished = run_cells(
            cells,
            store,
            design=design.shared(),
            command=command,
            jobs=jobs,
            scheduler=scheduler,
            rerun_old=rerun_old,
        )
        if out is not None:
            write_report(store)
    for cell in finished:
        if cell.errors:
            log.warning(
                "%s, %s: %d folds failed. %s",
                cell.dataset,
                cell.method,
                len(cell.errors),
                cell.errors[0],
            )
    results = Results([command], finished)
    return ExperimentResult(_frame(results.fold_rows()), _frame(results.summary_rows()))


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows)
    empty = frame.columns[frame.isna().all()]
    return frame.astype(dict.fromkeys(empty, float))


def _several(value: Any) -> list[Any]:
    is_one = isinstance(value, str) or not isinstance(value, Iterable) or hasattr(value, "fit")
    return [value] if is_one else list(value)


def _contestants(
    methods: Any, pools: list[Any], agreements: list[float], seed: int
) -> dict[str, Contestant]:
    given = (
        methods.items() if isinstance(methods, Mapping) else [(None, m) for m in _several(methods)]
    )
    names = [method for _, method in given if isinstance(method, str)]
    if (pools or agreements) and not names:
        raise InputError("`pool` and `agreement` apply to methods given by name. Leave them out.")
    require_known_options(names, ["agreement"] * bool(agreements))
    named: list[tuple[str, Contestant]] = []
    for name, method in given:
        if isinstance(method, str):
            variants = contestants([method], pools, agreements, seed=seed).items()
            named += [
                (key.replace(full_name(method), name, 1) if name else key, one)
                for key, one in variants
            ]
        elif isinstance(method, Method) or _runs_its_method(method):
            own = method if isinstance(method, Method) else method.method(seed)
            named.append((name or own.full_name, own))
        elif hasattr(method, "fit"):
            named.append(
                (
                    name or type(method).__name__,
                    SklearnAdapter(method, seed, isinstance(method, WekaEstimator)),
                )
            )
        else:
            raise InputError(f"{method!r} is neither the name of a method nor an estimator.")
    return dict(
        zip(unique_names([name for name, _ in named]), (one for _, one in named), strict=True)
    )


def _runs_its_method(estimator: Any) -> bool:
    """Whether it is one of ours, with nothing of its own around the method."""
    if not isinstance(estimator, WekaEstimator):
        return False
    calls = ("fit", "predict", "predict_proba")
    is_plain = all(getattr(type(estimator), name) is getattr(WekaEstimator, name) for name in calls)
    return is_plain and (
        (then := getattr(estimator, "then", None)) is None or _runs_its_method(then)
    )


def _datasets(data: Any, target: Any, unlabelled: Any, options: ReadOptions) -> list[Dataset]:
    if isinstance(data, Mapping):
        return [
            replace(dataset, name=str(name))
            for name, one in data.items()
            for dataset in _datasets(one, target, unlabelled, options)
        ]
    if is_frame(data):
        column = data.columns[-1] if target is None else target
        if column not in data.columns:
            raise InputError(f"The DataFrame has no column '{column}'. Check `target`.")
        data = data[[name for name in data.columns if name != column]], data[column]
    parts = _several(data)
    if all(isinstance(part, str | Path) for part in parts):
        return read_datasets(
            list(map(Path, parts)), replace(options, target=target), lambda note: warn_of([note])
        )
    if not (isinstance(data, tuple) and len(data) == 2):
        raise InputError(
            "Give files, a DataFrame or an (X, y) pair; or several in a dict, by name."
        )
    X, y = as_rows(data[0]), GivenLabels(data[1], unlabelled, options)
    return [Dataset("data", ArrayEncoder.fit(X, y, replace(options, target=None))[1])]
