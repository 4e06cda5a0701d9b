"""The paper's 40 datasets: what they are, and getting verified copies of them."""

import logging
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weka_ebal.errors import DownloadError, InputError, Setting
from weka_ebal.locations import bundled, cache_folder
from weka_ebal.storage import require_writable_folder, sha256_of

AUTHORS_FOLDER = (
    "https://raw.githubusercontent.com/cephasax/OtherSsl/"
    "393f10db76b54b485929c5305138354e1dd3607f/src/main/resources/datasets/all"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PaperDataset:
    name: str
    number: int  # In the paper's Table I.
    rows: int
    columns: int
    size: int
    sha256: str
    credit: str


def paper_datasets() -> list[PaperDataset]:
    registry = tomllib.loads(bundled("arff", "registry.toml").read_text("utf-8"))
    return [PaperDataset(name, **facts) for name, facts in registry.items()]


def select_datasets(names: Sequence[str]) -> list[PaperDataset]:
    known = {dataset.name.lower(): dataset for dataset in paper_datasets()}
    for name in names:
        if name.lower() not in known:
            offered = ", ".join(dataset.name for dataset in known.values())
            raise InputError(f"'{name}' is not one of the paper's datasets, which are {offered}.")
    return list(dict.fromkeys(known[name.lower()] for name in names))


def locate(dataset: PaperDataset, folder: Path | None = None) -> Path:
    """The file in `folder` or WEKA_EBAL_DATA if either is given, else a cached download."""
    chosen = folder or os.environ.get("WEKA_EBAL_DATA")
    if not chosen:
        return _cached(dataset)
    path = Path(chosen, f"{dataset.name}.arff")
    if not path.is_file():
        raise InputError(
            f"{path} is missing.",
            "Put the authors' file there, or leave out {} and WEKA_EBAL_DATA to download it.",
            Setting("data_dir"),
        )
    if sha256_of(path) != dataset.sha256:
        raise InputError(
            f"{path} has the wrong checksum: it is not the authors' file, byte for byte (changed "
            "line endings are enough). Replace it, or run other data with weka-ebal experiment."
        )
    return path


def _cached(dataset: PaperDataset) -> Path:
    path = cache_folder() / "datasets" / f"{dataset.name}.arff"
    if path.is_file() and sha256_of(path) == dataset.sha256:
        return path
    import pooch

    require_writable_folder(path.parent)
    url = f"{os.environ.get('WEKA_EBAL_DATA_URL', AUTHORS_FOLDER).rstrip('/')}/{path.name}"
    remedy = "or give a folder that has the authors' files with {}."
    log.info("Downloading %s (%s kB, once).", path.name, f"{dataset.size // 1000:,}")
    pooch.get_logger().setLevel(logging.ERROR)
    try:
        pooch.retrieve(url, f"sha256:{dataset.sha256}", fname=path.name, path=path.parent)
    except OSError as error:
        cause = getattr(getattr(error, "response", None), "reason", None) or type(error).__name__
        raise DownloadError(
            f"Cannot download {url} ({cause}).", f"Check the network, {remedy}", Setting("data_dir")
        ) from error
    except ValueError as error:
        raise DownloadError(
            f"The download of {url} has the wrong checksum and was dropped.",
            f"Try again, {remedy}",
            Setting("data_dir"),
        ) from error
    return path
