"""Checking a choice of annotator, and loading it."""

from pathlib import Path

from anaphor.annotators import ANNOTATORS, Annotator
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language

_ENGLISH_ONLY = ("rules", "allennlp", "fastcoref")
_NEEDS_PATH = {"file": "the file of clusters", "s2e": "the folder of a trained model"}
# `rules` and `file` are cheaper than a cache, and it would miss a change to a user's own code.
_WORTH_CACHING = ("s2e", "allennlp", "fastcoref")


def check_annotator(name: str, lang: str, path: str | None) -> None:
    """Refuse a choice that cannot work. Nothing is imported, and `path` need not exist yet."""
    ANNOTATORS.check(name)
    if name in _ENGLISH_ONLY and base_language(lang) != "en":
        raise AnaphorError(
            f"the annotator '{name}' reads English only, and the text is in '{lang}'",
            "Bring your own clusters with 'file', or use an 's2e' model trained for the language",
        )
    if name in _NEEDS_PATH and not path:
        raise AnaphorError(f"the annotator '{name}' has no path", f"Name {_NEEDS_PATH[name]}")
    if name == "rules" and path:
        raise AnaphorError(
            f"the annotator 'rules' loads nothing, but was given '{path}'",
            "Leave the path out, or choose the annotator that reads it",
        )


def load_annotator(
    name: str, lang: str, path: str | None, device: str, cache_folder: str | Path | None = None
) -> Annotator:
    """Return an annotator, which keeps its results in `cache_folder` where that saves time."""
    check_annotator(name, lang, path)
    if cache_folder is None or name not in _WORTH_CACHING:
        return ANNOTATORS[name](lang, path, device)
    from anaphor.annotators.cache import CachedAnnotator

    return CachedAnnotator(name, lang, path, device, cache_folder)
