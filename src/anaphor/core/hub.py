"""The Hugging Face hub. Its cache comes first: on a node without a network, the hub's own library
tries again for some 20 seconds on each file that a model might have."""

import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from anaphor.core.errors import AnaphorError, install_extra, require

Loaded = TypeVar("Loaded")

# How transformers says that a file is missing. Some tokenizers try to open the path None.
_NOT_CACHED = (OSError, ValueError, TypeError)


def cache_first(load: Callable[[bool], Loaded]) -> Loaded:
    """Return `load(offline)`, which goes online only if the cache lacks one of its files."""
    with suppress(*_NOT_CACHED):
        return load(True)
    return load(False)


def from_pretrained(kind: Any, name: str, **options: Any) -> Any:
    """Load a model, tokenizer or configuration of transformers, and never run a model's code."""

    def load(offline: bool) -> Any:
        loaded = kind.from_pretrained(
            name, local_files_only=offline, trust_remote_code=False, **options
        )
        # Where its files are missing, the library makes up a tokenizer of special tokens and "▁".
        if hasattr(loaded, "get_vocab") and len(loaded) <= len(loaded.all_special_tokens) + 1:
            raise FileNotFoundError("it has no tokenizer")
        return loaded

    return cache_first(load)


def is_hub_name(name: str) -> bool:
    """Whether it is `owner/name`, where no folder `owner` exists."""
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)) and not Path(name).parent.exists()


def model_file(name: str, file: str) -> Path | None:
    """Return one file of a model in a folder or on the hub, or None if it cannot be had."""
    if Path(name).is_dir():
        return path if (path := Path(name, file)).is_file() else None
    hub, errors = _library(), import_module("huggingface_hub.errors")
    with suppress(OSError, ValueError, errors.EntryNotFoundError):
        # The cache also remembers which files a model lacks, with a mark that is no path.
        found = hub.try_to_load_from_cache(name, file) or hub.hf_hub_download(name, file)
        return Path(found) if isinstance(found, str) else None
    return None


def hub_folder(name: str, offline: bool) -> Path:
    """Return the folder that holds all of a model's files."""
    return Path(_library().snapshot_download(name, local_files_only=offline))


def is_cached(name: str) -> bool:
    """Look for a model's settings, which COMET calls hparams.yaml."""
    with suppress(AnaphorError, ValueError):  # no library, or a name that no hub model has
        files = ("config.json", "hparams.yaml")
        return any(isinstance(_library().try_to_load_from_cache(name, f), str) for f in files)
    return False


def _library() -> ModuleType:
    return require("huggingface_hub", install_extra("pretrained"))
