"""The names that a language goes by in file names, column headers and XML attributes."""

from __future__ import annotations

import re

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
_CODES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}


def language_tag(label: str) -> str:
    """Spell a label one way: "English" gives "en", and "zho_CN" gives "zh-cn"."""
    language, *region = re.split(r"[-_]", label.strip().lower())
    return "-".join([_CODES.get(language, language), *region])


def base_language(label: str) -> str:
    return language_tag(label).partition("-")[0]
