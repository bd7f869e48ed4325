"""Reading a pipe or a terminal, whose writer may be waiting for an answer."""

import io
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import Empty, Queue
from typing import TypeVar

from anaphor.core.lines import decode, read_chunks, shown_name, split_lines

Item = TypeVar("Item")

_PARTS_AHEAD, _LONGEST_PART = 20, 500
_PAUSE_SECONDS = 0.1


def is_pipe(path: str) -> bool:
    """Whether a file, or standard input for "-", is a pipe or a terminal."""
    if path == "-":
        return not sys.stdin.buffer.seekable()
    return Path(path).is_fifo() or Path(path).is_char_device()


def bursts(
    path: str, parse: Callable[[Iterator[str]], Iterator[Item]], may_end: Callable[[Item], bool]
) -> Iterator[Iterator[Item]]:
    """Group what `parse` makes of the lines. A group ends where it may and the writer pauses, so
    that a fast writer still fills large batches. Each must be read to its end."""
    # Each part ends where a group may, unless it has grown too long to hold back.
    waiting: Queue[list[Item] | Exception | None] = Queue(_PARTS_AHEAD)
    name = shown_name(path)

    def read() -> None:
        part: list[Item] = []
        last: Exception | None = None
        try:
            # Python cannot end while a thread waits inside sys.stdin itself.
            raw = io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path)
            with io.BufferedReader(raw) as stream:
                for item in parse(split_lines(decode(read_chunks(stream, name), name), name)):
                    part.append(item)
                    if may_end(item) or len(part) == _LONGEST_PART:
                        waiting.put(part)
                        part = []
        except Exception as error:
            last = error
        waiting.put(part)
        waiting.put(last)

    def burst(part: list[Item] | Exception | None) -> Iterator[Item]:
        while part is not None:
            if isinstance(part, Exception):
                raise part
            yield from part
            try:
                part = waiting.get(timeout=_PAUSE_SECONDS if part and may_end(part[-1]) else None)
            except Empty:
                return
        waiting.put(None)

    threading.Thread(target=read, daemon=True).start()
    while (first := waiting.get()) is not None:
        yield burst(first)
