"""Documents whose rows do not stand together, as in a log of chats that is sorted by time."""

from __future__ import annotations

import json
import logging
import tempfile
from collections.abc import Iterable, Iterator

from anaphor.core.documents import Document
from anaphor.corpus.files import File

logger = logging.getLogger(__name__)


def gathered(runs: Iterable[Document], file: File) -> Iterator[Document]:
    """Join the runs of rows that have the same id, at the place of the first.

    An id may return in the last row, so the runs wait on disk until then.
    """
    offsets: dict[str | int, list[int]] = {}
    with tempfile.TemporaryFile() as waiting:
        for number, run in enumerate(runs):
            if not (run.id or offsets):
                yield run
                continue
            offsets.setdefault(run.id or number, []).append(waiting.tell())
            waiting.write(f"{json.dumps([run.id, run.src, run.tgt, run.speakers])}\n".encode())
        if scattered := [name for name, places in offsets.items() if places[1:]]:
            logger.warning(
                f"{file.name}: gathered the scattered rows of {len(scattered):,} document(s), such "
                f"as '{scattered[0]}', so the sentences are no longer in the file's order"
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
