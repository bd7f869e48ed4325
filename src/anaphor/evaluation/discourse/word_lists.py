"""A language's words, as the discourse metrics read them from `languages/` or a user's file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import UNSPACED, base_language
from anaphor.core.settings import Section
from anaphor.evaluation.metric import NotApplicableError, Segments
from anaphor.text.tokenizers import load_tokenizer

_WORD_OR_MARK = re.compile(r"[\w\u0300-\u036f]+|\S")


@dataclass(frozen=True)
class WordList(Section):
    """docs/comparing.md explains the keys. Words stand in one string, with spaces between."""

    familiar: str = ""
    polite: str = ""
    polite_if_addressed: str = ""
    exceptions: str = ""
    inside_words: bool = False
    pronouns: str = ""
    function_words: str = ""
    stemmer: str | None = None
    muda_familiar: str = ""
    muda_polite: str = ""
    muda_pronouns: dict[str, str] = field(default_factory=dict)
    muda_tenses: str = ""
    tagger: str | None = None

    def __post_init__(self) -> None:
        import snowballstemmer

        if self.stemmer not in (None, *snowballstemmer.algorithms()):
            known = ", ".join(snowballstemmer.algorithms())
            raise AnaphorError(f"there is no stemmer '{self.stemmer}'", f"Choose from: {known}")

    def stemming(self) -> Callable[[str], str]:
        return _stemming(self.stemmer)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def word_list(lang: str, path: str | None = None) -> WordList:
    """A language that has no file has no words."""
    from anaphor.core.validation import blaming, parse
    from anaphor.core.yaml_files import read_yaml

    file = Path(path) if path else Path(__file__).parent / f"languages/{base_language(lang)}.yaml"
    if not (path or file.is_file()):
        return WordList()
    with blaming(file):
        return parse(WordList, read_yaml(file) or {})


def listed(segments: Segments, *keys: str) -> WordList:
    """Return the target language's words, or refuse if it has none under any of `keys`."""
    words = segments.once(_target_list, ())
    if not any(getattr(words, key) for key in keys):
        cause = f"the word list of '{segments.lang}' has no `{keys[0]}`"
        raise NotApplicableError(cause, "Give your own with --words, or under `word_lists`")
    return words


def source_words(segments: Segments, lines: Sequence[str]) -> list[list[Word]]:
    return _split(lines, segments.src_lang)


def target_words(segments: Segments, lines: Sequence[str]) -> list[list[Word]]:
    return _split(lines, segments.lang)


def _target_list(segments: Segments, _: Sequence[str]) -> WordList:
    return word_list(segments.lang, segments.word_list)


def _split(lines: Sequence[str], lang: str) -> list[list[Word]]:
    if base_language(lang) in UNSPACED:
        spans = [each.offsets for each in load_tokenizer(lang).tokenize(lines)]
    else:
        spans = [[found.span() for found in _WORD_OR_MARK.finditer(line)] for line in lines]
    return [
        [Word(unicodedata.normalize("NFC", line[start:end]), start, end) for start, end in own]
        for line, own in zip(lines, spans, strict=True)
    ]


@cache
def _stemming(algorithm: str | None) -> Callable[[str], str]:
    import snowballstemmer

    return cache(snowballstemmer.stemmer(algorithm).stemWord) if algorithm else str
