"""Where a split of a corpus comes from, as an experiment file says it, and how to read it."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from operator import eq
from pathlib import Path, PurePosixPath

from anaphor.core.documents import Document, check_sentences
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.settings import Section, at_least
from anaphor.corpus.files import leaves_its_folder, open_files
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.detection import choose_format
from anaphor.corpus.readers.formats import READERS
from anaphor.corpus.readers.markup import one_line

logger = logging.getLogger(__name__)

# Wong et al. split 100 : 1 : 1.5, and hold a fifth of the training part out.
_PARTS = {"train": (0, 80), "held-out": (80, 100), "valid": (100, 101), "test": (101, 102.5)}
_WHOLE = _PARTS["test"][1]
_FORMATS_THAT_READ = {"columns": ("table", "jsonl", "parquet"), "wong_filter": ("opus",)}


@dataclass(frozen=True)
class Download(Section):
    """A published file. `name` is its relative path in the mirror and in the cache. One with
    no `url` can only come from there. Several `sha256` are those of files that read alike."""

    url: str | None
    name: str
    sha256: str | tuple[str, ...] | None = None
    git_blob: str | None = None

    def __post_init__(self) -> None:
        if self.url is not None and not self.url.startswith(("https://", "http://")):
            raise AnaphorError(
                f"'{self.url}' is not an http or https address",
                "Give a local file as a plain path, without `url`",
            )
        if not PurePosixPath(self.name).name or leaves_its_folder(self.name):
            raise AnaphorError(
                f"the name '{self.name}' does not lie inside the cache",
                "Give a relative path without '..', such as corpus/train.tsv",
            )
        for key, digits in (("sha256", 64), ("git_blob", 40)):
            if not all(re.fullmatch(f"[0-9a-f]{{{digits}}}", e) for e in self.checksums(key)):
                raise AnaphorError(
                    f"the {key} of '{self.name}' is not {digits} hexadecimal digits",
                    "Copy the whole checksum",
                )

    def checksums(self, key: str) -> list[str]:
        """Return what `sha256` or `git_blob` allows."""
        declared = getattr(self, key)
        return [*map(str.lower, [declared] if isinstance(declared, str) else declared or ())]

    @property
    def has_checksum(self) -> bool:
        return bool(self.sha256 or self.git_blob)

    @property
    def address(self) -> str:
        """A `url` that ends in a slash is a folder, so that many files can share it."""
        url = self.url or "its makers"
        return url + PurePosixPath(self.name).name if url.endswith("/") else url


@dataclass(frozen=True)
class Source(Section):
    """One split of a corpus. docs/data.md describes the keys."""

    files: tuple[str | Download, ...]
    format: str | None = None
    members: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    wong_filter: bool = False
    part: str | None = None
    max_sentences: int | None = at_least(1, default=None)
    only: tuple[str | int, ...] = ()
    without: tuple[str | int, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.files:
            raise AnaphorError("a split has no files", "List at least one under `files`")
        if self.format is not None:
            READERS.check(self.format)
        if len(self.columns) not in (0, 2, 3):
            raise AnaphorError(
                f"{len(self.columns)} column(s) are named",
                "Name the source column, the target column and, if there is one, the document's",
            )
        if self.part is not None and self.part not in _PARTS:
            raise AnaphorError(f"unknown part '{self.part}'", suggest(self.part, _PARTS))
        if (self.only or self.without) and (
            self.part or self.max_sentences or (self.only and self.without)
        ):
            raise AnaphorError(
                "documents are chosen in two ways",
                "Give `only`, or `without`, or else `part` and `max_sentences`",
            )


class Corpus(list[Document]):
    """Documents that know their languages."""

    def __init__(self, documents: Iterable[Document], src: str, tgt: str) -> None:
        super().__init__(documents)
        self.src, self.tgt = src, tgt


def read_corpus(*paths: str | Path, src: str, tgt: str) -> Corpus:
    """Return the documents of a parallel corpus, in any format that `anaphor inspect` reads."""
    return Corpus(read_source(Source(tuple(map(str, paths))), paths, src, tgt), src, tgt)


def read_source(
    source: Source, paths: Sequence[str | Path], src: str, tgt: str
) -> Iterator[Document]:
    """Yield the documents of a split, each with an id of its own and at least one sentence.

    `paths` are the local paths of `source.files`, in order.
    """
    with open_source(source, paths, src, tgt) as (_, documents):
        yield from (document for document in documents if document.src)


@contextmanager
def open_source(
    source: Source, paths: Sequence[str | Path], src: str, tgt: str
) -> Iterator[tuple[str, Iterator[Document]]]:
    """Yield the name of the format, and every document that the files mark, empty ones too."""
    with open_files(paths, source.members) as found:
        name, files = choose_format(found, source.format, src, tgt)
        for key, formats in _FORMATS_THAT_READ.items():
            if getattr(source, key) and name in READERS and name not in formats:
                raise AnaphorError(
                    f"`{key}` has no meaning in the format '{name}'", "Remove it", paths[0]
                )

        def read(drawn_from: float, drawn_to: float) -> Iterator[Document]:
            reading = Reading(
                files,
                src,
                tgt,
                tuple(source.columns),
                source.wong_filter,
                wants=lambda document_id: drawn_from <= draw(document_id) < drawn_to,
            )
            return _checked(READERS[name](reading), reading, paths[0])

        start, end = _PARTS[source.part] if source.part else (0, _WHOLE)
        if source.max_sentences:
            end = min(end, _end_of_sample(read(start, end), source.max_sentences))
        yield name, _selected(_with_distinct_ids(read(start, end)), source, paths[0])


def _selected(
    documents: Iterator[Document], source: Source, path: str | Path
) -> Iterator[Document]:
    """An id that no document has is refused: a slip in it could put validation into training."""
    only, without = {*map(str, source.only)}, {*map(str, source.without)}
    unseen, kept = only | without, 0
    for document in documents:
        unseen.discard(document.id)
        if document.id in only if only else document.id not in without:
            kept += 1
            yield document
    if unseen:
        raise AnaphorError(
            f"there is no document '{min(unseen)}'",
            "See the ids with `anaphor inspect --dump`",
            path,
        )
    if not kept:
        raise AnaphorError("`without` leaves no document", "Name fewer", path)


def _checked(
    documents: Iterator[Document], reading: Reading, path: str | Path
) -> Iterator[Document]:
    """Yield the documents that are wanted, numbered if they have no id, and trimmed."""
    pairs = 0
    odd: Counter[str] = Counter()
    for number, document in enumerate(documents, start=1):
        name = document.id or str(number)
        if reading.wants(name):
            sources, targets = (_as_lines(s, name, path) for s in (document.src, document.tgt))
            pairs += len(sources)
            odd["have no source"] += sources.count("")
            odd["have no translation"] += targets.count("")
            odd["have the same text on both sides"] += sum(map(eq, sources, targets))
            yield replace(document, id=name, src=sources, tgt=targets)
    if not pairs:
        raise AnaphorError(
            f"no {reading.src}-{reading.tgt} sentence pair was found",
            "Check the file, the languages and any filter",
            path,
        )
    for fault, count in odd.items():
        if 2 * count > pairs:
            logger.warning(f"{path}: {count:,} of its {pairs:,} sentence pairs {fault}")


def _as_lines(sentences: Sequence[str], name: str, path: str | Path) -> list[str]:
    """Make sure that each sentence can be written as one line of UTF-8, and trim it."""
    check_sentences(sentences, f"document '{name}'", str(path))
    return [one_line(sentence) if "\n" in sentence else sentence.strip() for sentence in sentences]


def _with_distinct_ids(documents: Iterator[Document]) -> Iterator[Document]:
    seen: Counter[str] = Counter()
    for document in documents:
        seen[document.id] += 1
        repeat = seen[document.id]
        yield replace(document, id=f"{document.id}#{repeat}") if repeat > 1 else document


def draw(document_id: str) -> float:
    """Draw a place from the id alone, so that it is the same in every run and direction."""
    digest = hashlib.sha256(document_id.encode(errors="replace")).digest()
    return int.from_bytes(digest[:6], "big") / 2**48 * _WHOLE


def _end_of_sample(documents: Iterator[Document], max_sentences: int) -> float:
    """Return the draw below which the documents hold at most `max_sentences` sentences."""
    total = 0
    for place, size in sorted((draw(document.id), len(document.src)) for document in documents):
        total += size
        if total > max_sentences:
            return place
    return _WHOLE
