"""A reader turns a `Reading` into documents. `formats` lists them, and `detection` chooses one.

Most formats have a module of their name. They share these steps:

- `file_pairs` finds the two files of one text, and `sides` joins their documents.
- `cells` cuts a table's lines, and `markup` streams through XML and tagged text.
- `records` reads the labelled fields of tables, JSON and Parquet, by the labels in `columns`.
- `directions` and `varieties` check the languages that rows state.
- `rows` gathers sentences into documents.
"""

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
