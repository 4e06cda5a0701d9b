"""The package index that the user has configured for pip or uv, read without either."""

import configparser
import os
import ssl
import sys
import tomllib
from pathlib import Path
from typing import Any

import platformdirs
from unearth import PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import PyPIClient


def configured_finder() -> PackageFinder:
    pip = _pip_options()
    index = (
        os.environ.get("PIP_INDEX_URL")
        or os.environ.get("UV_DEFAULT_INDEX")
        or os.environ.get("UV_INDEX_URL")
        or pip.get("index-url")
        or _uv_index()
    )
    certificates = pip.get("cert")
    session: Any = PyPIClient(
        trusted_hosts=pip.get("trusted-host", "").split(),
        verify=ssl.create_default_context(cafile=certificates) if certificates else True,
        proxy=pip.get("proxy") or None,
    )
    # Given no index, the finder supplies the public one.
    finder = PackageFinder(session, index_urls=[index] if index else [], ignore_compatibility=True)
    for url in pip.get("extra-index-url", "").split():
        finder.add_index_url(url)
    if pip.get("no-index", "").lower() in {"1", "true", "yes", "on"}:
        finder.sources.clear()
    indexes = [source["url"] for source in finder.sources]
    session.auth = MultiDomainBasicAuth(prompting=False, index_urls=indexes)
    for url in pip.get("find-links", "").split():
        finder.add_find_links(url)
    return finder


def _pip_options() -> dict[str, str]:
    """pip's files, weakest first, then its environment variables."""
    name = "pip.ini" if os.name == "nt" else "pip.conf"
    site = platformdirs.site_config_dir("pip", appauthor=False, multipath=True)
    folders = [
        *map(Path, site.split(os.pathsep)),
        Path("/etc"),
        Path.home() / ".pip",
        Path.home() / ".config" / "pip",
        platformdirs.user_config_path("pip", appauthor=False, roaming=True),
        Path(sys.prefix),
    ]
    chosen = os.environ.get("PIP_CONFIG_FILE", os.devnull)
    parser = configparser.RawConfigParser()
    if os.environ.get("PIP_CONFIG_FILE") != os.devnull:
        parser.read([*(folder / name for folder in folders), chosen])
    options = [
        option
        for section in ("global", "install", "download")
        if parser.has_section(section)
        for option in parser.items(section)
    ]
    options += [(key[4:], value) for key, value in os.environ.items() if key.startswith("PIP_")]
    return {key.lower().replace("_", "-"): value for key, value in options}


def _uv_index() -> str | None:
    user = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or Path.home() / ".config"
    for file in (Path(user, "uv", "uv.toml"), Path("/etc/uv/uv.toml")):
        if file.is_file():
            settings = tomllib.loads(file.read_text("utf-8"))
            defaults = [index["url"] for index in settings.get("index", []) if index.get("default")]
            url = next(iter(defaults), settings.get("index-url"))
            return str(url) if url else None
    return None
