"""spaCy's rule-based tokenizer, which needs no model."""

import logging
import re
from collections.abc import Sequence
from functools import lru_cache

from anaphor.core.documents import Sentence, Span
from anaphor.core.errors import AnaphorError, require

logger = logging.getLogger(__name__)

# spaCy takes time quadratic in the length of a run without spaces, so longer runs are cut.
_RUN = re.compile(r"\S{1,200}")
_REMEMBERED_WORDS = 200_000


class SpacyTokenizer:
    """Shows spaCy each distinct word between spaces once, and remembers the result."""

    name = "spacy"

    def __init__(self, lang: str) -> None:
        spacy = require("spacy", "Install it with `pip install spacy`")
        try:
            spacy.util.get_lang_class(lang)
        except (ImportError, AttributeError):  # the latter for spaCy's modules that are no language
            logger.warning("spaCy has no rules for '%s': using its multilingual ones", lang)
            lang = "xx"
        try:
            self._spacy = spacy.blank(lang).tokenizer
        except ImportError as error:
            raise AnaphorError(
                f"spaCy needs another package to tokenize '{lang}' ({error})",
                "Install that package, or choose another tokenizer",
            ) from error
        self._split = lru_cache(_REMEMBERED_WORDS)(self._split_word)

    def tokenize(self, lines: Sequence[str]) -> list[Sentence]:
        return [Sentence(line, self._offsets(line)) for line in lines]

    def _offsets(self, line: str) -> list[Span]:
        offsets, at = [], 0
        for word in line.split(" "):
            for start, end in self._split(word):
                offsets.append((at + start, at + end))
            at += len(word) + 1
        return offsets

    def _split_word(self, word: str) -> tuple[Span, ...]:
        return tuple(
            (run.start() + token.idx, run.start() + token.idx + len(token))
            for run in _RUN.finditer(word)
            for token in self._spacy(run[0])
        )
