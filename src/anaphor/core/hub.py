"""The Hugging Face hub. Its cache comes first, so that a node without a network never waits."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from anaphor.core.errors import AnaphorError, install_extra, require

Loaded = TypeVar("Loaded")


def cache_first(load: Callable[[bool], Loaded]) -> Loaded:
    """Return `load(offline)`, which must fail offline if the cache lacks any of its files."""
    with suppress(Exception):
        return load(True)
    return load(False)


def is_hub_name(name: str) -> bool:
    """Whether it is `owner/name`, where no folder `owner` exists."""
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)) and not Path(name).parent.exists()


def hub_file(name: str, file: str) -> Path | None:
    """Return one file of a model, or None if it has none or the hub cannot be reached."""
    hub, errors = _library(), import_module("huggingface_hub.errors")
    with suppress(OSError, ValueError, errors.EntryNotFoundError):
        # The cache also remembers which files a model lacks, with a mark that is no path.
        found = hub.try_to_load_from_cache(name, file) or hub.hf_hub_download(name, file)
        return Path(found) if isinstance(found, str) else None
    return None


def model_file(name: str, file: str) -> Path | None:
    """Return one file of a model in a folder or on the hub, if it has it."""
    if Path(name).is_dir():
        return path if (path := Path(name, file)).is_file() else None
    return hub_file(name, file)


def hub_folder(name: str, offline: bool) -> Path:
    return Path(_library().snapshot_download(name, local_files_only=offline))


def is_cached(name: str) -> bool:
    """Look for a model's settings, which COMET calls hparams.yaml."""
    with suppress(AnaphorError, ValueError):  # no library, or a name that no hub model has
        files = ("config.json", "hparams.yaml")
        return any(isinstance(_library().try_to_load_from_cache(name, f), str) for f in files)
    return False


def _library() -> ModuleType:
    return require("huggingface_hub", install_extra("pretrained"))
