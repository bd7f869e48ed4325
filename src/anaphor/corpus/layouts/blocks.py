"""A file as stretches of text to translate, each of which can be written back in its place."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from anaphor.corpus.readers.lines import DOCUMENT_MARK


@dataclass(frozen=True)
class Block:
    """A stretch of a file. `write` gives all of it again, with other text for `lines`."""

    line: int
    lines: Sequence[str]  # they may run on into each other
    write: Callable[[Sequence[str]], str]
    ends_document: bool = False
    speaker: str = ""

    @classmethod
    def as_it_is(cls, line: int, text: str, ends_document: bool = False) -> Block:
        """Return a block with nothing to translate."""
        return cls(line, (), lambda _: text, ends_document)


def plain_blocks(lines: Iterable[str], starts: Collection[int] = ()) -> Iterator[Block]:
    """Yield a block for each line. `starts` are lines that start a document with no mark."""
    for number, written in enumerate(lines, start=1):
        line = written.strip()
        if number in starts:
            yield Block.as_it_is(number, "", ends_document=True)
        if line not in ("", DOCUMENT_MARK):
            yield Block(number, [line], partial(_indented, written[: written.index(line)]))
        else:
            yield Block.as_it_is(number, f"{line}\n", ends_document=True)


def _indented(indentation: str, texts: Sequence[str]) -> str:
    return f"{indentation}{texts[0]}\n"
