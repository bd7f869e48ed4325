"""Long jobs that keep their finished parts, so that a rerun does only the rest."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from anaphor.core.atomic import remove_leftovers
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record
from anaphor.core.progress import found_done
from anaphor.core.user_code import loaded_code

PART = Format("part", 1)

Piece = TypeVar("Piece")

log = logging.getLogger(__name__)


@contextmanager
def in_parts(
    output: str | Path,
    origin: Record,
    pieces: Iterable[Piece],
    work: Callable[[Piece], Iterable[Record]],
) -> Iterator[Iterator[Record]]:
    """Yield the records that `work` gives for each piece, for the block to write to `output`.

    `origin` holds all that decides them, but for the user's code. The parts lie beside `output`
    until the block ends well. Snakemake does not know of them, so they outlive a rerun.
    """
    folder = Path(f"{output}.parts")
    if code := loaded_code():
        origin = origin | {"code": code}
    fingerprint = json.dumps(origin, sort_keys=True).encode()
    own = folder / hashlib.sha256(fingerprint).hexdigest()[:24]
    if own.is_dir():
        log.info("%s: resuming with %d finished part(s)", output, len([*own.glob("*.jsonl")]))
    elif folder.is_dir():
        log.warning("%s: starting afresh, as its inputs or settings have changed", output)
        shutil.rmtree(folder)
    remove_leftovers(output)

    def records() -> Iterator[Record]:
        for number, piece in enumerate(pieces):
            path = own / f"{number}.jsonl"
            if (found := _finished(path)) is None:
                found = list(work(piece))
                PART.write_lines(path, found)
            else:
                found_done(len(found))
            yield from found

    yield records()
    shutil.rmtree(folder, ignore_errors=True)


def _finished(part: Path) -> list[Record] | None:
    try:
        return list(PART.read_lines(part))
    except AnaphorError:  # not written yet, or damaged since
        return None
