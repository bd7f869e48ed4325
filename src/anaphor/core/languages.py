"""The names that a language goes by in file names, column headers and XML attributes.

langcodes knows them. It is imported only for a label that is not already a code of two letters,
so a bare GPU node does without it.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

UNSPACED = ("bo", "ja", "km", "lo", "my", "th", "zh")  # they put no spaces between words
_MORE_OFTEN_WORDS = ("id", "no", "nr", "src")  # than Indonesian, Norwegian, Ndebele and Sardinian


@lru_cache(maxsize=4096)  # the checks ask for every line
def language_tag(label: str) -> str:
    """Spell a label one way: "English" gives "en", and "zho_CN" gives "zh-cn"."""
    language, *subtags = re.split(r"[-_]", label.strip().lower())
    return "-".join([_code(language), *subtags])


@lru_cache(maxsize=4096)
def base_language(label: str) -> str:
    """Leave out the variety: "pt-BR" and "Brazilian Portuguese" both give "pt"."""
    named = (code for word in label.lower().split() if (code := _code(word)) != word)
    return next(named, language_tag(label).partition("-")[0])


@lru_cache(maxsize=4096)
def language_name(label: str) -> str:
    """Return the English name, or else the label."""
    import langcodes

    tag = language_tag(label)
    return langcodes.get(tag).display_name() if langcodes.tag_is_valid(tag) else label


def is_language(label: str) -> bool:
    """Whether a label that could be any word plainly names a language. Most strings of three
    letters are some language's code, so only languages with one of two letters count."""
    tag = language_tag(label)
    return len(tag) == 2 and label.lower() not in _MORE_OFTEN_WORDS and language_name(tag) != tag


def labels_of(language: str, labels: Iterable[str]) -> list[str]:
    """Return the labels that name `language`: exactly if any does, else but for a region."""
    tag = language_tag(language)
    tags = {label: language_tag(label) for label in labels}
    return [label for label, other in tags.items() if other == tag] or [
        label
        for label, other in tags.items()
        if other.startswith(f"{tag}-") or tag.startswith(f"{other}-")
    ]


def _code(word: str) -> str:
    """Return the shortest code for a longer one, or for a language's English or own name."""
    if len(word) <= 2 or not word.isalpha():
        return word
    import langcodes

    with suppress(LookupError, ValueError):
        if len(word) == 3:
            return langcodes.standardize_tag(word, macro=True).partition("-")[0]
        found = langcodes.find(word)  # it also finds Polish in "polished"
        if word in (found.language_name().lower(), found.autonym().lower()):
            return str(found.language)
    return word
