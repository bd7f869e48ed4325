"""Machine translation that reads beyond the sentence.

The names in `__all__` are the library's public interface (docs/extending.md). They are imported
when first used, so that a job which needs no torch does not wait for it.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "AnaphorError": "anaphor.core.errors",
    "Document": "anaphor.core.documents",
    "Engine": "anaphor.engines.engine",
    "Metric": "anaphor.evaluation.metric",
    "SEPARATOR": "anaphor.core.symbols",
    "System": "anaphor.systems.system",
    "Transformer": "anaphor.model.transformer",
    "Translation": "anaphor.engines.translation",
    "Translator": "anaphor.analysis.translator",
    "cases": "anaphor.analysis.frames",
    "compare": "anaphor.analysis.frames",
    "probe": "anaphor.analysis.frames",
    "read_corpus": "anaphor.corpus.sources",
    "read_results": "anaphor.report.csv_files",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'anaphor' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
