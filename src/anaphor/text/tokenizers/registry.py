"""The tokenizers by name, and the default of each language."""

from collections.abc import Callable, Sequence
from typing import Protocol

from anaphor.core.documents import Sentence
from anaphor.core.languages import base_language
from anaphor.core.registry import Registry


class Tokenizer(Protocol):
    name: str

    def tokenize(self, lines: Sequence[str]) -> list[Sentence]:
        """Return one sentence for each line.

        Every character that is not white space lies in exactly one token, and no token starts or
        ends with white space.
        """


# An entry is called with the language's code.
TOKENIZERS: Registry[Callable[[str], Tokenizer]] = Registry(
    "tokenizer",
    {
        "spacy": "anaphor.text.tokenizers.spacy:SpacyTokenizer",
        "mecab": "anaphor.text.tokenizers.mecab:MecabTokenizer",
        "jieba": "anaphor.text.tokenizers.jieba:JiebaTokenizer",
        "vncorenlp": "anaphor.text.tokenizers.vietnamese:VnCoreNlpTokenizer",
        "pyvi": "anaphor.text.tokenizers.vietnamese:PyviTokenizer",
    },
)

_DEFAULTS = {"ja": "mecab", "zh": "jieba", "vi": "vncorenlp"}


def default_tokenizer(lang: str) -> str:
    """Name the tokenizer that Vu et al. use for a language."""
    return _DEFAULTS.get(base_language(lang), "spacy")


def load_tokenizer(lang: str, name: str | None = None) -> Tokenizer:
    """Build the named tokenizer, or else the language's default."""
    return TOKENIZERS[name or default_tokenizer(lang)](base_language(lang))
