"""Files that are translated into their own format: plain text, subtitles and tables."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from anaphor.corpus.readers.lines import is_document_mark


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
        return cls(line, (), lambda _: text, ends_document)


def plain_blocks(lines: Iterable[str], starts: Collection[int] = ()) -> Iterator[Block]:
    """`starts` are lines that start a document with no mark."""
    for number, written in enumerate(lines, start=1):
        line = written.strip()
        if number in starts:
            yield Block.as_it_is(number, "", ends_document=True)
        if line and not is_document_mark(line):
            yield Block(number, [line], partial(_indented, written[: written.index(line)]))
        else:
            yield Block.as_it_is(number, f"{line}\n", ends_document=True)


def _indented(indentation: str, texts: Sequence[str]) -> str:
    return f"{indentation}{texts[0]}\n"
