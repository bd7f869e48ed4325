"""Cutting documents of any length into chunks of a bounded size, as they are read."""

from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document


def cut_pieces(
    name: str, turns: Iterable[tuple[str, str]], reach: tuple[int, int], size: int | None
) -> Iterator[Document]:
    """Yield every `size` sentences of a document, with the others that are within their `reach`.

    A turn is a sentence with its speaker, who may be "". With no size, the document stays whole.
    """
    held: list[tuple[str, str]] = []
    (back, ahead), title, context = reach, name, 0
    for read, turn in enumerate(turns, start=1):
        held.append(turn)
        if size and len(held) > context + size + ahead:
            yield _piece(title, held[:-1], context, ahead)
            cut, context = context + size, min(back, context + size)
            held = held[cut - context :]
            title = f"{name}, from its sentence {read - len(held) + 1} on"
    if held:
        yield _piece(title, held, context, 0)


def _piece(name: str, turns: list[tuple[str, str]], context: int, lookahead: int) -> Document:
    sentences, speakers = map(list, zip(*turns, strict=True))
    return Document(name, sentences, (), context, lookahead, speakers if any(speakers) else ())
