"""A report gets passed on, so it names no folder of its maker's and no key of theirs."""

import re
from pathlib import Path
from typing import Any

_ROOT = r"(?:file://|~\w*|(?:\.\./)*\.\.)?/"
_FOLDERS = re.compile(rf"""(?<![^\s'"`(\[=:|,]){_ROOT}(?:[^\s/'"`|]+/)+""")
_URL = re.compile(r"(https?://)(?:[^\s/]*@)?([^\s?]*)(?:\?\S*)?")


def without_paths(text: str) -> str:
    """Cut each path in a message down to its last part, and each address to host and path."""
    # A path with a space in it has no end that a pattern could find, but these two are known.
    for folder in (Path.cwd(), Path.home()):
        if " " in str(folder):
            text = text.replace(f"{folder}/", "/folder/")
    return _FOLDERS.sub("…/", _URL.sub(r"\1\2", text))


def shareable(settings: Any) -> Any:
    """Return nested settings without paths. A value that is a path is one to its end."""
    if isinstance(settings, dict):
        return {without_paths(key): shareable(value) for key, value in settings.items()}
    if isinstance(settings, list):
        return [shareable(value) for value in settings]
    if isinstance(settings, str):
        is_path = re.match(_ROOT, settings)
        return f"…/{Path(settings).name}" if is_path else without_paths(settings)
    return settings
