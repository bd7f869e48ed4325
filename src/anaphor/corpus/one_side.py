"""Text in one language, from a file in any format that the corpus readers know."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from pkgutil import resolve_name

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS, Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File, open_files
from anaphor.corpus.readers import Reading, Role
from anaphor.corpus.readers.detection import format_of
from anaphor.corpus.readers.formats import FORMATS
from anaphor.corpus.readers.lines import document_starts
from anaphor.corpus.readers.rows import Row, runs_of

# A line, which may be blank, or a whole document where the format marks those. Its text is `src`.
Item = str | Document


def read_side(
    path: str | Path, lang: str, role: Role, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[Item]:
    """Read a source, a reference or a system's output. `lang` may be "" if it is not known, and
    `limit` is on the characters of a line of plain text."""
    with open_files([path]) as files:
        if len(files) > 1:
            raise AnaphorError(f"it holds {len(files)} files", "Name the one to read", path)
        yield from read_file_side(files[0], lang, role, limit)


def read_file_side(
    file: File, lang: str, role: Role, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[Item]:
    """Do `read_side` on a file that is already open."""
    name = format_of(file, lang)
    kind = FORMATS[name]
    # A format with one reader knows a text by its language alone, as it would the reference.
    if not kind.side or (kind.side == kind.pairs and (role == "output" or not lang)):
        parallel = f"a parallel corpus in the format '{name}', whose {role} is not known"
        raise file.error(f"this is {parallel if kind.pairs else name}", kind.cure)
    read = resolve_name(f"anaphor.corpus.readers.{kind.side}")
    for item in read(Reading([file], lang, lang, role=role, longest_line=limit)):
        yield item if isinstance(item, str) else replace(item, tgt=())


def as_turns(items: Iterable[Item]) -> Iterator[tuple[str, str]]:
    """Yield each line with its speaker or "", and a blank line between each two documents."""
    for number, item in enumerate(items):
        if isinstance(item, str):
            yield item, ""
        else:
            yield from [("", "")] * bool(number)
            yield from zip_longest(item.src, item.speakers, fillvalue="")


def read_sources(path: str | Path, lang: str) -> Iterator[Document]:
    """Read documents to translate. A blank line or a new id beside the file ends one, and one
    without a name gets its number."""
    starts = document_starts(path)

    def rows() -> Iterator[Row | Document | None]:
        for number, item in enumerate(read_side(path, lang, "source"), start=1):
            if number in starts:
                yield None
            if isinstance(item, Document):
                yield item
            else:
                yield Row("", item.strip(), "") if item.strip() else None

    for number, document in enumerate(runs_of(rows(), File.at(Path(path))), start=1):
        yield replace(document, id=document.id or str(number), tgt=())
