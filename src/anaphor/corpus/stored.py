"""Corpora, whatever their format was, as one stream of documents."""

from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document
from anaphor.core.formats import Format, Record

DOCUMENTS = Format("documents", 2)  # version 1 has no speakers


def write_documents(path: str, documents: Iterable[Document]) -> None:
    """Store a split, with a document on each line."""

    def record(document: Document) -> Record:
        return {key: value for key, value in vars(document).items() if value or key != "speakers"}

    DOCUMENTS.write_lines(path, map(record, documents))


def read_documents(path: str) -> Iterator[Document]:
    """Yield the documents of a stored split."""
    return (Document(**record) for record in DOCUMENTS.read_lines(path))


def scored_sentences(path: str) -> tuple[list[str], list[str]]:
    """Return the source and the reference of every sentence that is not just context."""
    documents = list(read_documents(path))
    return (
        [each.src[number] for each in documents for number in each.scored],
        [each.tgt[number] for each in documents for number in each.scored],
    )
