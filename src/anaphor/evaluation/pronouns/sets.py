"""The words that count as pronouns, in lower case."""

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.text.language_files import languages_with, pronoun_lists

_LISTS = {lang: pronoun_lists(lang) for lang in languages_with("pronouns.txt")}
PRONOUNS = {lang: lists["counted"] for lang, lists in _LISTS.items()}


def pronouns_of(lang: str) -> frozenset[str]:
    """Return a language's set, or raise an error that lists the languages that have one."""
    if reason := why_no_set(lang):
        raise AnaphorError(reason, f"Score text in one of: {', '.join(PRONOUNS)}")
    return frozenset(PRONOUNS[base_language(lang)])


def why_no_set(lang: str) -> str | None:
    """Return the reason for an n/a, or None if the language has a set."""
    return None if base_language(lang) in PRONOUNS else f"there is no set of pronouns for '{lang}'"


def origin_of_set(lang: str) -> str:
    """Say whether a language's set is the paper's or was written by a model."""
    return _LISTS[base_language(lang)]["origin"][0]
