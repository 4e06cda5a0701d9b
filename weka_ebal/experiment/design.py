"""A user's experiment: every method, pool, agreement and labelled share on every dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from weka_ebal.data.files import (
    data_files,
    dataset_name,
    inapplicable,
    open_sheet,
    refuse_inapplicable,
)
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.reading import read_sheet
from weka_ebal.data.text_features.featuriser import (
    embedded,
    require_no_embeddings,
    sentence_encoder,
)
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.errors import InputError, Message, Setting
from weka_ebal.experiment import keel, splits
from weka_ebal.experiment.plan import Cell, Contestant, Dataset
from weka_ebal.methods.registry import make_method, option_names
from weka_ebal.progress import Report, unreported
from weka_ebal.storage import sha256_of
from weka_ebal.table import Table

MAX_FOLDS_IN_ALL = 1_000_000


@dataclass(frozen=True)
class Design:
    """How the datasets are split. None means the protocol's own value."""

    protocol: str = "stated"
    seed: int = DEFAULT_SEED
    folds: int = 10
    max_folds: int | None = None
    repeats: int | None = None
    labelled: tuple[float, ...] = (0.1,)
    shuffles: int | None = None

    def __post_init__(self) -> None:
        if self.protocol not in {"stated", "published"}:
            raise InputError(f"'{self.protocol}' is not a protocol. Use stated or published.")
        if self.protocol == "stated" and self.shuffles is not None:
            raise InputError(
                "",
                "{} belongs to {}. Use {} instead.",
                Setting("shuffles"),
                Setting("protocol", "published"),
                Setting("seed"),
            )
        is_fixed = (self.folds, self.repeats or 1, self.labelled) == (10, 1, (0.1,))
        if self.protocol == "published" and not is_fixed:
            raise InputError(
                "The published protocol is one run of 10 folds with a tenth labelled.",
                "Use {} to change {}, {} or {}.",
                Setting("protocol", "stated"),
                *map(Setting, ("folds", "repeats", "labelled")),
            )
        if any(count is not None and count < 1 for count in (self.repeats, self.max_folds)):
            raise InputError(
                "", "{} and {} must be at least 1.", *map(Setting, ("repeats", "max_folds"))
            )

    @property
    def repeats_run(self) -> int:
        is_single = self.protocol == "published" or self.max_folds is not None
        return self.repeats or (1 if is_single else 10)

    @property
    def folds_run(self) -> int:
        return min(self.folds, self.max_folds or self.folds)

    def cells(self, datasets: Sequence[Dataset], methods: Mapping[str, Contestant]) -> list[Cell]:
        names = [dataset.name for dataset in datasets]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"Two datasets are both named {repeated}. Rename one of the files.")
        shares = list(dict.fromkeys(self.labelled))
        if all(one.partitions for one in datasets) and self != Design(
            seed=self.seed, max_folds=self.max_folds
        ):
            raise InputError(
                "KEEL's partitions bring their own splits.",
                "Leave out {}, {}, {} and {}.",
                *map(Setting, ("protocol", "folds", "repeats", "labelled")),
            )
        cells = []
        for dataset in datasets:
            if own := dataset.partitions:
                folds = min(own.folds, self.max_folds or own.folds)
                cells += [Cell(dataset, *method, own, 1, folds) for method in methods.items()]
                continue
            for share, (name, contestant) in product(shares, methods.items()):
                name = _qualified(name, [f"labelled={share:g}"] * (len(shares) > 1))
                cells.append(
                    Cell(
                        dataset,
                        name,
                        contestant,
                        self._protocol(share),
                        self.repeats_run,
                        self.folds_run,
                    )
                )
        if len(cells) * self.repeats_run * self.folds_run > MAX_FOLDS_IN_ALL:
            raise InputError(
                f"That is over {MAX_FOLDS_IN_ALL:,} folds.", "Lower {}.", Setting("repeats")
            )
        return cells

    def shared(self) -> dict[str, Any]:
        """What cells must have in common to stand in one table."""
        return asdict(self) | {"repeats": self.repeats_run, "max_folds": self.folds_run}

    def _protocol(self, share: float) -> splits.Protocol:
        if self.protocol == "published":
            return splits.Published(self.seed, 1 if self.shuffles is None else self.shuffles)
        return splits.Stated(self.seed, self.folds, share)


def read_datasets(
    paths: Sequence[Path], options: ReadOptions, tell: Callable[[Message], None]
) -> list[Dataset]:
    """`tell` hears of all that was guessed, skipped, merged or left out."""
    partitioned, others = keel.separated(paths)
    datasets = [keel.read_partitions(file, options) for file in partitioned]
    files, unused = data_files(others), set(inapplicable(options))
    for path in files:
        sheet = open_sheet(path, options)
        unused &= set(inapplicable(options, sheet))
        reading = read_sheet(sheet, options, trust_declarations=True)
        for note in reading.notes:
            fact = note.fact if str(path) in note.fact else f"{path}: {note.fact}"
            tell(Message(fact, note.advice, *note.settings))
        datasets.append(Dataset(dataset_name(path), reading.table, sha256_of(path)))
    refuse_inapplicable(
        unused if files else (), str(files[0]) if len(files) == 1 else "these files"
    )
    return datasets


def with_embeddings(
    datasets: Sequence[Dataset], options: ReadOptions, progress: Report = unreported
) -> list[Dataset]:
    """A sentence encoder learns nothing from the rows, so it runs once for all the folds."""
    if not any(one.table.features.documents for one in datasets):
        require_no_embeddings(options.embeddings, "No column is learned from as text.")
    encoder = sentence_encoder(options.embeddings)
    return [
        replace(one, table=Table(embedded(one.table.features, encoder, progress), one.table.labels))
        for one in datasets
    ]


def contestants(
    names: Sequence[str],
    pools: Sequence[str | Path],
    agreements: Sequence[float],
    **options: Any,
) -> dict[str, Contestant]:
    """Each method with each pool and agreement, named by what sets it apart from the others.

    Each gets those of the options that it has.
    """
    stems = [Path(pool).stem for pool in pools]
    if len(set(stems)) < len(stems):
        raise InputError("Two pools have the same name. Rename one of the files.")
    named: dict[str, Contestant] = {}
    for name in names:
        own = {key: value for key, value in options.items() if key in option_names(name)}
        by_pool: dict[str, Any] = dict(zip(stems, pools, strict=True)) or {"": None}
        methods = [make_method(name, pool, **own) for pool in by_pool.values()]
        if not methods[0].uses_members and len({method.pool.main for method in methods}) == 1:
            by_pool = {"": methods[0].pool}
        shares = list(dict.fromkeys(agreements)) if "agreement" in option_names(name) else []
        for (stem, pool), share in product(by_pool.items(), shares or [0]):
            marks = [f"pool={stem}"] * (len(by_pool) > 1)
            marks += [f"agreement={share:g}"] if len(shares) > 1 else []
            method = make_method(name, pool, **own, **({"agreement": share} if shares else {}))
            named[_qualified(method.full_name, marks)] = method
    return named


def _qualified(name: str, marks: list[str]) -> str:
    return name + "".join(f"[{mark}]" for mark in marks)
