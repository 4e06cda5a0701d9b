"""Where the bundled files and the download cache are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled(*parts: str) -> Path:
    """A file of `arff/` or `pool_configs/`: inside a wheel, beside the package in a checkout."""
    packaged = _PACKAGE / "bundled"
    return (packaged if packaged.is_dir() else _PACKAGE.parent).joinpath(*parts)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("WEKA_EBAL_CACHE")
    return Path(chosen) if chosen else user_cache_path("weka_ebal", appauthor=False)
