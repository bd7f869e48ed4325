"""Machine translation that reads beyond the sentence.

The names in `__all__` are the library's public interface (docs/library.md). They are imported
when first used, so that a job which needs no torch does not wait for it.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

_MODULES = {
    "AnaphorError": "anaphor.core.errors",
    "SEPARATOR": "anaphor.core.symbols",
    "System": "anaphor.systems.system",
    "Transformer": "anaphor.model.transformer",
    "Translation": "anaphor.analysis.translator",
    "Translator": "anaphor.analysis.translator",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'anaphor' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name]), name)
