"""Cutting documents of any length into chunks of a bounded size, as they are read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document
from anaphor.core.settings import WindowSettings


def cut_pieces(
    documents: Iterable[Iterable[str]], window: WindowSettings, size: int | None
) -> Iterator[Document]:
    """Yield every `size` sentences of each document, with the others that their windows read.

    Pieces are counted from a document's start, so they depend on no other document. With no size,
    documents stay whole.
    """
    for number, sentences in enumerate(documents, start=1):
        held: list[str] = []
        name, context = str(number), 0
        for read, sentence in enumerate(sentences, start=1):
            held.append(sentence)
            if size and len(held) > context + size + window.ahead:
                yield Document(name, held[:-1], context=context, lookahead=window.ahead)
                cut, context = context + size, min(window.back, context + size)
                held = held[cut - context :]
                name = f"{number}, from its sentence {read - len(held) + 1} on"
        if held:
            yield Document(name, held, context=context)
