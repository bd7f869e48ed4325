"""The names that a language goes by in file names, column headers and XML attributes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

_OTHER_NAMES = {
    "ar": "ara arb arabic",
    "cs": "ces cze czech",
    "de": "deu ger german deutsch",
    "en": "eng english",
    "es": "spa spanish español",
    "et": "est estonian",
    "fi": "fin finnish",
    "fr": "fra fre french français",
    "hi": "hin hindi",
    "it": "ita italian",
    "ja": "jpn japanese",
    "ko": "kor korean",
    "nl": "nld dut dutch",
    "pl": "pol polish",
    "pt": "por portuguese português",
    "ro": "ron rum romanian",
    "ru": "rus russian",
    "tr": "tur turkish",
    "uk": "ukr ukrainian",
    "vi": "vie vietnamese",
    "zh": "zho chi cmn chinese",
}
UNSPACED = ("bo", "ja", "km", "lo", "my", "th", "zh")  # they put no spaces between words
KNOWN_LANGUAGES = frozenset(_OTHER_NAMES)
_CODES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}


@lru_cache  # the checks ask for every line
def language_tag(label: str) -> str:
    """Spell a label one way: "English" gives "en", and "zho_CN" gives "zh-cn"."""
    language, *region = re.split(r"[-_]", label.strip().lower())
    return "-".join([_CODES.get(language, language), *region])


@lru_cache
def base_language(label: str) -> str:
    """Leave out the variety: "pt-BR" and "Brazilian Portuguese" both give "pt"."""
    named = (_CODES[word] for word in label.lower().split() if word in _CODES)
    return next(named, language_tag(label).partition("-")[0])


def language_name(label: str) -> str:
    """Return the English name, or else the label."""
    names = _OTHER_NAMES.get(language_tag(label), "").split()
    return next((name.capitalize() for name in names if len(name) > 3), label)


def labels_of(language: str, labels: Iterable[str]) -> list[str]:
    """Return the labels that name `language`: exactly if any does, else but for a region."""
    tag = language_tag(language)
    tags = {label: language_tag(label) for label in labels}
    return [label for label, other in tags.items() if other == tag] or [
        label
        for label, other in tags.items()
        if other.startswith(f"{tag}-") or tag.startswith(f"{other}-")
    ]
