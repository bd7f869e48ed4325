"""Corpora, whatever their format was, as one stream of documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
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


def without_overlap(documents: Iterable[Document], seen: Iterable[Document]) -> list[Document]:
    """Drop each document that is scored on a sentence pair of `seen`, however that is spaced
    and cased. Only `documents` are held in memory."""

    def pairs(document: Document, numbers: Iterable[int]) -> set[tuple[str, ...]]:
        sides = document.src, document.tgt
        return {tuple("".join(side[n].lower().split()) for side in sides) for n in numbers}

    asked = [(document, pairs(document, document.scored)) for document in documents]
    unseen = set().union(*(own for _, own in asked))
    for document in seen:
        unseen -= pairs(document, range(len(document.src)))
    if kept := [document for document, own in asked if own <= unseen]:
        return kept
    raise AnaphorError(
        "every document of the external test set has a sentence of the training or validation set",
        "Give a test set that the models have not seen",
    )
