"""Joining the documents of two files, where tags mark them in each language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from anaphor.core.documents import Document
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.file_pairs import pair_sides


@dataclass
class Side:
    """A document in one language. `numbers` are its sentences' own, where the format has them."""

    id: str
    line: int
    sentences: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)


def join_sides(reading: Reading, read: Callable[[File], Iterator[Side]]) -> Iterator[Document]:
    """Read each language by itself, and refuse the first document in which the two differ."""
    cure = "Give both sides the same documents and sentences, in the same order"
    for src, tgt in pair_sides(reading.files, reading.src, reading.tgt):
        for source, target in zip_longest(read(src), read(tgt)):
            if not (source and target):
                side, file, other = (source, src, tgt) if source else (target, tgt, src)
                cause = f"document '{side.id}' is missing from {other.name}"
                raise file.error(cause, cure, side.line)
            if difference := _difference(source, target):
                cause = f"{difference} at {tgt.name}:{target.line}"
                raise src.error(cause, cure, source.line)
            kept = [*filter(any, zip_longest(source.sentences, target.sentences, fillvalue=""))]
            yield Document(source.id, [pair[0] for pair in kept], [pair[1] for pair in kept])


def _difference(source: Side, target: Side) -> str | None:
    if source.id != target.id:
        return f"document '{source.id}' stands here, but '{target.id}'"
    for here, there in zip(source.numbers, target.numbers, strict=False):
        if here != there:
            return f"document '{source.id}' has segment {here} where there is segment {there}"
    lengths = len(source.sentences), len(target.sentences)
    if any(source.sentences[min(lengths) :]) or any(target.sentences[min(lengths) :]):
        return f"document '{source.id}' has {lengths[0]} sentences here, but {lengths[1]}"
    return None
