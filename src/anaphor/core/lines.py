"""Reading text as people save it."""

from __future__ import annotations

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import webencodings

from anaphor.core.atomic import note_input
from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.core.errors import AnaphorError

# By content, as a pipe has no name. It may show just one byte at first.
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f(\x8b|\Z)": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd(7|\Z)": lzma.open,
}
_SAVE_AS_TEXT = "Unpack it or save it as UTF-8 text, for example with `iconv -f CP1252 -t UTF-8`"
# JSON allows these unescaped, but many programs that read JSON Lines would end the line there.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read_lines(path: str | Path, limit: int = MAX_SENTENCE_CHARACTERS) -> Iterator[str]:
    """Yield the lines of a file, or of standard input for "-", without their line ends.

    Compression and byte-order marks are recognised. Blank lines are kept, also at the end. U+2028,
    a form feed or a stray CR does not end a line. A line of over `limit` characters is refused.
    """
    with open_bytes(path) as stream:
        yield from stream_lines(stream, path, limit)


def stream_lines(
    stream: IO[bytes], path: str | Path, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[str]:
    name = "<stdin>" if str(path) == "-" else str(path)
    return split_lines(decode(read_chunks(stream, name), name), name, limit)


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
        return Path(path).open("rb")
    except OSError as error:
        raise AnaphorError(f"cannot be read ({error.strerror})", "Check the path", path) from error


def read_chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Yield the bytes of a buffered stream as they arrive, with gzip, bzip2 or xz undone."""
    source = cast(io.BufferedReader, stream)
    with refusing_damage(name):
        head = source.peek(10)
        unpacked = (unpack(stream) for magic, unpack in _UNPACKERS.items() if re.match(magic, head))
        source = next(unpacked, source)
        while chunk := source.read1(1 << 16):
            yield chunk


@contextmanager
def refusing_damage(name: str, *kinds: type[Exception]) -> Iterator[None]:
    kinds += (EOFError, OSError, lzma.LZMAError, zlib.error)
    try:
        yield
    except kinds as error:
        if getattr(error, "errno", None):  # the disk's fault; gzip and bz2 give no number
            raise
        raise AnaphorError(
            f"the file is damaged or cut short ({error})", "Fetch it again", name
        ) from error


def decode(chunks: Iterable[bytes], name: str, errors: str = "strict") -> Iterator[str]:
    """Decode UTF-8, or UTF-16 after its byte-order mark."""
    line = 1
    try:
        for text in webencodings.iter_decode(chunks, "utf-8", errors)[0]:
            # Such files can be valid UTF-8 or UTF-16 too, with NULs between their letters.
            if errors == "strict" and line == 1 and "\0" in text[:4]:
                cause = "this is a binary file, UTF-32, or UTF-16 with no byte-order mark"
                raise AnaphorError(cause, "Save it as UTF-8", name, 1)
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        cause = f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding.upper()}"
        raise AnaphorError(cause, _SAVE_AS_TEXT, name, line) from error


def split_lines(texts: Iterable[str], name: str, limit: int) -> Iterator[str]:
    """Cut a stream of text at LF or CRLF, or at CR if that is the only line end in it."""
    line_end, rest, done = "\n", "", 0
    for text in chain(texts, [None]):
        rest += text or ""
        if not done and (text is None or len(rest) > limit) and _ends_lines_with_cr(rest):
            line_end = "\r"
        *lines, rest = rest.split(line_end)
        if rest and (text is None or len(rest) > limit + 1):
            lines.append(rest)
            rest = ""
        for ended in lines:
            done += 1
            line = ended.removesuffix("\r")
            if len(line) > limit:
                raise AnaphorError(
                    f"the line is longer than the limit of {limit:,} characters",
                    "Put one sentence or record on each line",
                    name,
                    done,
                )
            yield line.rstrip("\r")


def _ends_lines_with_cr(text: str) -> bool:
    return "\n" not in text and text.count("\r") > 1
