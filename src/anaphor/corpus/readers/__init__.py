"""One module for each format. A reader turns a `Reading` into documents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.corpus.files import File

Role = Literal["source", "reference", "output"]


@dataclass(frozen=True)
class Reading:
    """The files to read, the two languages, and the options of the source.

    A document that its file does not name gets the id "", and is numbered later.
    """

    files: Sequence[File]
    src: str
    tgt: str
    columns: Sequence[str] = ()
    wong_filter: bool = False
    # Whether the document with this id is needed. A reader may ask, to save itself the work.
    wants: Callable[[str], bool] = lambda _: True
    # Where one side is read alone, there is one file, and both languages are that side's or "".
    role: Role = "source"
    longest_line: int = MAX_SENTENCE_CHARACTERS
