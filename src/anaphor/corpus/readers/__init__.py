"""One reader for each corpus format. A reader turns a `Reading` into documents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from anaphor.core.documents import Document
from anaphor.core.registry import Registry
from anaphor.corpus.files import File


@dataclass(frozen=True)
class Reading:
    """The files to read, the two languages, and the options of the source."""

    files: Sequence[File]
    src: str
    tgt: str
    columns: Sequence[str] = ()


# A document that its file does not name has the id "", and `read_source` numbers it.
Reader = Callable[[Reading], Iterator[Document]]

READERS: Registry[Reader] = Registry(
    "format",
    {
        "lines": f"{__name__}.lines:read_aligned_lines",
        "bcontrast": f"{__name__}.bcontrast:read_bcontrast",
    },
)
