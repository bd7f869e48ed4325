"""spaCy's rule-based tokenizer, which needs no model."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from functools import lru_cache

from anaphor.core.documents import Sentence, Span
from anaphor.core.errors import AnaphorError, require

logger = logging.getLogger(__name__)

# spaCy takes time quadratic in the length of a run without spaces, so longer runs are cut.
_RUN = re.compile(r"\S{1,200}")
_REMEMBERED_RUNS = 200_000


class SpacyTokenizer:
    """Shows spaCy each distinct run of characters between spaces once, and remembers the result."""

    name = "spacy"

    def __init__(self, lang: str) -> None:
        spacy = require("spacy", "Install it with `pip install spacy`")
        try:
            spacy.util.get_lang_class(lang)
        except ImportError:
            logger.warning("spaCy has no rules for '%s': using its multilingual ones", lang)
            lang = "xx"
        try:
            self._spacy = spacy.blank(lang).tokenizer
        except ImportError as error:
            raise AnaphorError(
                f"spaCy needs another package to tokenize '{lang}' ({error})",
                "Install that package, or choose another tokenizer",
            ) from error
        self._split = lru_cache(_REMEMBERED_RUNS)(self._split_run)

    def tokenize(self, lines: Sequence[str]) -> list[Sentence]:
        return [Sentence(line, self._offsets(line)) for line in lines]

    def _offsets(self, line: str) -> list[Span]:
        offsets = []
        for run in _RUN.finditer(line):
            at = run.start()
            for start, end in self._split(run[0]):
                offsets.append((at + start, at + end))
        return offsets

    def _split_run(self, run: str) -> tuple[Span, ...]:
        return tuple((token.idx, token.idx + len(token)) for token in self._spacy(run))
