"""From a user's file to its lines: xopen undoes compression, and webencodings decodes."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

import webencodings
from xopen import xopen

from anaphor.core.atomic import note_input
from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.core.errors import AnaphorError

# JSON allows these unescaped, but many programs that read JSON Lines would end the line there.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read_lines(path: str | Path, limit: int = MAX_SENTENCE_CHARACTERS) -> Iterator[str]:
    """Yield the lines of a file, or of standard input for "-", as `split_lines` cuts them."""
    name = shown_name(path)
    with open_bytes(path) as stream:
        yield from split_lines(decode(read_chunks(stream, name), name), name, limit)


def shown_name(path: str | Path) -> str:
    """Return what messages call a file."""
    return "<stdin>" if str(path) == "-" else str(path)


def json_line(record: object) -> str:
    """Return readable JSON that is one line to every program."""
    return json.dumps(record, ensure_ascii=False).translate(_LINE_SEPARATORS)


def open_bytes(path: str | Path) -> AbstractContextManager[IO[bytes]]:
    """Open a user's file, or standard input for "-". No output of the command can replace it."""
    try:
        if str(path) == "-":
            note_input(0)
            return nullcontext(sys.stdin.buffer)
        note_input(path)
        # Without a name, xopen goes by the content: some published .gz files are plain text.
        return os.fdopen(os.open(path, os.O_RDONLY), "rb")
    except OSError as error:
        raise AnaphorError(f"cannot be read ({error.strerror})", "Check the path", path) from error


def read_chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Yield the bytes of a buffered stream as they arrive, with any compression undone."""
    with refusing_damage(name):
        unpacked: Any = xopen(stream, "rb", threads=0)
        while chunk := unpacked.read1(1 << 16):
            yield chunk


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Name the file that a block fails to unpack. Each library has kinds of error of its own."""
    try:
        yield
    except Exception as error:
        if isinstance(error, AnaphorError) or getattr(error, "errno", None):  # or the disk's fault
            raise
        cause = f"it cannot be unpacked, and may be damaged or cut short ({error})"
        raise AnaphorError(cause, "Fetch it again, or unpack it first", name) from error


def decode(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Decode UTF-8, or UTF-16 after its byte-order mark."""
    line = 1
    try:
        for text in webencodings.iter_decode(chunks, "utf-8", "strict")[0]:
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        cause = f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding.upper()}"
        cure = "Unpack it or save it as UTF-8 text, for example with `iconv -f CP1252 -t UTF-8`"
        raise AnaphorError(cause, cure, name, line) from error


def split_lines(
    texts: Iterable[str], name: str, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[str]:
    """Cut a stream of text at LF or CRLF, and refuse a line of over `limit` characters.

    Blank lines are kept, also at the end. U+2028, a form feed or a stray CR does not end a line.
    Files that were joined with `cat` keep their byte-order marks, which are dropped here.
    """
    rest, number = "", 0
    for text in chain(texts, [None]):
        *lines, rest = (rest + (text or "")).split("\n")
        if rest and (text is None or len(rest) > limit + 1):
            if not (number or lines) and rest.count("\r") > 1:
                cure = r"Convert them, for example with `tr '\r' '\n'`"
                raise AnaphorError("its lines end in CR alone, as on old Macs", cure, name, 1)
            lines.append(rest)
        for line in lines:
            number += 1
            if len(line.removesuffix("\r")) > limit:
                cause = f"the line is longer than the limit of {limit:,} characters"
                raise AnaphorError(cause, "Put one sentence or record on each line", name, number)
            yield line.rstrip("\r").removeprefix("\ufeff")
