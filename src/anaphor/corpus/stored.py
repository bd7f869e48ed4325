"""Corpora, whatever their format was, as one stream of documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document
from anaphor.core.formats import Format

DOCUMENTS = Format("documents", 1)


def write_documents(path: str, documents: Iterable[Document]) -> None:
    DOCUMENTS.write_lines(path, map(vars, documents))


def read_documents(path: str) -> Iterator[Document]:
    return (Document(**record) for record in DOCUMENTS.read_lines(path))


def scored_sentences(path: str) -> tuple[list[str], list[str]]:
    """Return the source and the reference of every sentence that is not just context."""
    documents = list(read_documents(path))
    return (
        [each.src[number] for each in documents for number in each.scored],
        [each.tgt[number] for each in documents for number in each.scored],
    )
