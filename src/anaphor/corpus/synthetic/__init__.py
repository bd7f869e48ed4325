"""A synthetic corpus, generated from a seed, in which translation needs the context."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.core.documents import ContrastiveExample, Document
from anaphor.corpus.synthetic.documents import GoldDocument, generate_documents, generate_gold
from anaphor.corpus.synthetic.language import LANGUAGES
from anaphor.corpus.synthetic.suite import generate_cataphora_suite, generate_suite, pronoun_genders

__all__ = [
    "LANGUAGES",
    "GoldDocument",
    "generate_cataphora_suite",
    "generate_documents",
    "generate_gold",
    "generate_suite",
    "pronoun_genders",
]


def synthetic_documents(
    src: str, tgt: str, split: str, count: int, seed: int
) -> Iterator[Document]:
    """Into English, a split is the same documents with their sides swapped."""
    if src == "en":
        return generate_documents(tgt, split, count, seed)
    documents = generate_documents(src, split, count, seed)
    return (replace(each, src=each.tgt, tgt=each.src) for each in documents)


def synthetic_suite(suite: str, tgt: str, count: int, seed: int) -> list[ContrastiveExample]:
    return (generate_cataphora_suite if suite == "cataphors" else generate_suite)(tgt, count, seed)
