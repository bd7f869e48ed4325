"""Gathering rows of sentences into documents."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from anaphor.core.documents import Document
from anaphor.corpus.files import File, warn_left_out


class Row(NamedTuple):
    """`document` is empty where the last one goes on. A side is None if it is not translated."""

    document: str
    src: str | None
    tgt: str | None
    speaker: str = ""


def runs_of(rows: Iterable[Row | Document | None], file: File) -> Iterator[Document]:
    """Join neighbouring rows of one id. None ends a run, and a whole document passes through."""
    name, untranslated = "", 0
    held: list[Row] = []
    for row in chain(rows, [None]):
        if not isinstance(row, Row) or row.document not in ("", name):
            if held:
                _, sources, targets, speakers = map(list, zip(*held, strict=True))
                yield Document(name, sources, targets, speakers=speakers if any(speakers) else ())
            name, held = row.document if isinstance(row, Row) else "", []
        if isinstance(row, Document):
            yield row
        elif row and row.src is not None and row.tgt is not None:
            held.append(row)
        elif row:
            untranslated += 1
    warn_left_out([file], untranslated, "row(s) with no translation")


def documents_of(rows: Iterable[Row | Document | None], file: File) -> Iterator[Document]:
    """Join all rows of one id at the place of the first, as a log of chats by time needs.

    An id may return in the last row, so the runs wait on disk until then.
    """
    offsets: dict[str | int, list[int]] = {}
    with tempfile.TemporaryFile() as waiting:
        for number, run in enumerate(runs_of(rows, file)):
            if not (run.id or offsets):
                yield run
                continue
            offsets.setdefault(run.id or number, []).append(waiting.tell())
            waiting.write(f"{json.dumps([run.id, run.src, run.tgt, run.speakers])}\n".encode())
        if scattered := [name for name, places in offsets.items() if places[1:]]:
            file.warn(
                f"gathered the scattered rows of {len(scattered):,} document(s), such as "
                f"'{scattered[0]}', so the sentences are no longer in the file's order"
            )
        for places in offsets.values():
            sources, targets, speakers = [], [], list[str]()
            for offset in places:
                waiting.seek(offset)
                name, src, tgt, named = json.loads(waiting.readline())
                sources += src
                targets += tgt
                speakers += named or [""] * len(src)
            yield Document(name, sources, targets, speakers=speakers if any(speakers) else ())
