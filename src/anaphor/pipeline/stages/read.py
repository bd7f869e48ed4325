"""Corpora, read or generated, as one stream of documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document
from anaphor.core.formats import Format
from anaphor.corpus.synthetic import generate_suite

DOCUMENTS = Format("documents", 1)
ANSWERS = Format("answers", 1)


def write_documents(path: str, documents: Iterable[Document]) -> None:
    DOCUMENTS.write_lines(path, map(vars, documents))


def read_documents(path: str) -> Iterator[Document]:
    return (Document(**record) for record in DOCUMENTS.read_lines(path))


def scored_sentences(path: str) -> tuple[list[str], list[str]]:
    """Return the source and the reference of every sentence that is not just context."""
    documents = list(read_documents(path))
    return (
        [sentence for each in documents for sentence in each.src[each.context :]],
        [sentence for each in documents for sentence in each.tgt[each.context :]],
    )


def write_suite(documents: str, answers: str, tgt: str, count: int, seed: int) -> None:
    """Write each candidate as a document that is scored on its last sentence, and the answers."""
    examples = generate_suite(tgt, count, seed)
    write_documents(
        documents,
        (
            Document(f"{example.id}/{number}", example.src, candidate, len(example.src) - 1)
            for example in examples
            for number, candidate in enumerate(example.candidates)
        ),
    )
    ANSWERS.write_lines(
        answers,
        (
            {"candidates": len(each.candidates), "correct": each.correct, "distance": each.distance}
            for each in examples
        ),
    )
