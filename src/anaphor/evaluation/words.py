"""Detokenised text as words, for the metrics that count or align them."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

from anaphor.core.errors import require
from anaphor.core.languages import UNSPACED, base_language
from anaphor.evaluation.metric import Preparation
from anaphor.text.tokenizers.registry import load_tokenizer

Words = list[str]

_WORD_OR_MARK = re.compile(r"\w+|\S")


def plain_words(lines: Sequence[str], lang: str) -> list[Words]:
    """Split at every mark, which frees the pronouns of "it's", "gibt's", "vi-o" and "est-il"."""
    if base_language(lang) in UNSPACED:
        return _segmented(lines, lang)
    return [_WORD_OR_MARK.findall(unicodedata.normalize("NFC", line)) for line in lines]


def lowercase_words(lines: Sequence[str], lang: str) -> list[Words]:
    """Do `plain_words` in lower case."""
    return plain_words([line.lower() for line in lines], lang)


def moses_words(lines: Sequence[str], lang: str) -> tuple[list[Words], str]:
    """Return the tokens, and the name of the tokenizer: Moses cannot segment every language."""
    if base_language(lang) in UNSPACED:
        return _segmented(lines, lang), load_tokenizer(lang).name
    sacremoses = require("sacremoses", "Install it with `pip install sacremoses`")
    moses = sacremoses.MosesTokenizer(base_language(lang))
    distinct = {line: moses.tokenize(line, escape=False) for line in set(lines)}
    return [distinct[line] for line in lines], "moses"


def training_text(preparation: Preparation, most: int) -> tuple[list[str], list[str]]:
    """Return the first sources of the training set, and their translations."""
    pairs = (
        pair
        for document in preparation.documents()
        for pair in zip(document.src, document.tgt, strict=True)
    )
    first = list(islice(pairs, most))
    return [src for src, _ in first], [tgt for _, tgt in first]


def _segmented(lines: Sequence[str], lang: str) -> list[Words]:
    return [sentence.tokens for sentence in load_tokenizer(lang).tokenize(lines)]
