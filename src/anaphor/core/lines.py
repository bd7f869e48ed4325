"""Reading text as people save it."""

from __future__ import annotations

import codecs
import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, cast

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.core.errors import AnaphorError

GZIP_MAGIC = b"\x1f\x8b"
_CHUNK_BYTES = 1 << 16
# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# Their bytes would otherwise be reported as a wrong encoding.
_NOT_TEXT = {
    rb"BZh[1-9]1AY": ("compressed with bzip2", "Unpack it first"),
    rb"\xfd7zX": ("compressed with xz", "Unpack it first"),
    rb"\x28\xb5\x2f\xfd": ("compressed with zstd", "Unpack it first"),
    rb"PK\x03\x04": ("a zip archive or an office document", "Unpack it, or save it as text"),
    rb"\xd0\xcf\x11\xe0": ("an office document", "Save it as text or CSV in UTF-8"),
}
# JSON allows these unescaped, but many programs that read JSON Lines would end the line there.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read_lines(path: str | Path, limit: int = MAX_SENTENCE_CHARACTERS) -> Iterator[str]:
    """Yield the lines of a file, or of standard input for "-", without their line ends.

    Gzip and byte-order marks are recognised. Blank lines are kept, also at the end. U+2028, a
    form feed or a stray CR does not end a line. A line of over `limit` characters is refused.
    """
    name = "<stdin>" if str(path) == "-" else str(path)
    with open_bytes(path) as stream:
        yield from split_lines(decode(read_chunks(stream, name), name), name, limit)


def json_line(record: object) -> str:
    """Return readable JSON that is one line to every program."""
    return json.dumps(record, ensure_ascii=False).translate(_LINE_SEPARATORS)


def open_bytes(path: str | Path) -> AbstractContextManager[IO[bytes]]:
    if str(path) == "-":
        return nullcontext(sys.stdin.buffer)
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise AnaphorError(f"cannot be read ({error.strerror})", "Check the path", path) from error


def read_chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Yield the bytes of a buffered stream as they arrive, decompressed if they are gzip."""
    buffered = cast(io.BufferedReader, stream)
    head = buffered.peek(2)[:2]
    source = gzip.GzipFile(fileobj=stream) if head and GZIP_MAGIC.startswith(head) else buffered
    try:
        while chunk := source.read1(_CHUNK_BYTES):
            yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AnaphorError(
            f"the compressed data is damaged or cut short ({error})", "Fetch the file again", name
        ) from error


def decode(chunks: Iterator[bytes], name: str, encoding: str = "utf-8") -> Iterator[str]:
    """Decode `encoding`, unless a byte-order mark names another."""
    head = b""
    while len(head) < 4 and (more := next(chunks, b"")):
        head += more
    for magic, (kind, cure) in _NOT_TEXT.items():
        if re.match(magic, head):
            raise AnaphorError(f"this is {kind}", cure, name)
    mark = next((mark for mark in _MARKS if head.startswith(mark)), b"")
    if not mark and b"\0" in head[:4]:
        raise AnaphorError(
            "this is a binary file, or UTF-16 with no byte-order mark", "Save it as UTF-8", name, 1
        )
    encoding = _MARKS.get(mark, encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in chain([head[len(mark) :]], chunks):
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise AnaphorError(
            f"byte 0x{error.object[error.start]:02x} is not valid {encoding.upper()}",
            "Save the file as UTF-8, for example with `iconv -f WINDOWS-1252 -t UTF-8`",
            name,
            line + error.object[: error.start].decode(encoding, "replace").count("\n"),
        ) from error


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
