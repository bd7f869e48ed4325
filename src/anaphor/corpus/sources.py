"""Where a split of a corpus comes from, as an experiment file says it, and how to read it."""

# No `from __future__ import annotations`: pydantic reads these fields' types.
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS, Document
from anaphor.core.errors import AnaphorError, suggest
from anaphor.corpus.files import leaves_its_folder, open_files
from anaphor.corpus.readers import READERS, Reading

# Wong et al. split 100 : 1 : 1.5, and hold a fifth of the training part out.
_PARTS = {"train": (0, 80), "held-out": (80, 100), "valid": (100, 101), "test": (101, 102.5)}


@dataclass(frozen=True)
class Download:
    """A published file. `name` is its relative path in the mirror and in the cache."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    url: str
    name: str
    sha256: str | None = None
    git_blob: str | None = None

    def __post_init__(self) -> None:
        if not self.url.startswith(("https://", "http://")):
            raise AnaphorError(
                f"'{self.url}' is not an http or https address",
                "Give a local file as a plain path, without `url`",
            )
        if not PurePosixPath(self.name).name or leaves_its_folder(self.name):
            raise AnaphorError(
                f"the name '{self.name}' does not lie inside the cache",
                "Give a relative path without '..', such as corpus/train.tsv",
            )
        for key, value, digits in (("sha256", self.sha256, 64), ("git_blob", self.git_blob, 40)):
            if value is not None and not re.fullmatch(f"[0-9a-fA-F]{{{digits}}}", value):
                raise AnaphorError(
                    f"the {key} of '{self.name}' is not {digits} hexadecimal digits",
                    "Copy the whole checksum",
                )

    @property
    def address(self) -> str:
        """A `url` that ends in a slash is a folder, so that many files can share it."""
        return self.url + PurePosixPath(self.name).name if self.url.endswith("/") else self.url


@dataclass(frozen=True)
class Source:
    """One split of a corpus. docs/corpora.md describes the keys."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    files: tuple[str | Download, ...]
    format: str | None = None
    members: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    part: str | None = None

    def __post_init__(self) -> None:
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


def read_source(
    source: Source, paths: Sequence[str | Path], src: str, tgt: str
) -> Iterator[Document]:
    """Yield the documents of a split, each with an id of its own and at least one sentence.

    `paths` are the local paths of `source.files`, in order.
    """
    seen: Counter[str] = Counter()
    number = 0
    with open_files(paths, source.members) as files:
        name = source.format or ("bcontrast" if files[0].basename.endswith(".json") else "lines")
        for document in READERS[name](Reading(files, src, tgt, source.columns)):
            if not document.src:
                continue
            number += 1
            _check(document, paths[0])
            if source.part and not _in_part(document.id or str(number), source.part):
                continue
            if not document.id:
                yield replace(document, id=str(number))
                continue
            seen[document.id] += 1
            repeat = seen[document.id]
            yield replace(document, id=f"{document.id}#{repeat}") if repeat > 1 else document
    if not number:
        raise AnaphorError(
            f"no {src}-{tgt} sentence pair was found", "Check the file and the languages", paths[0]
        )


def _check(document: Document, path: str | Path) -> None:
    if max(map(len, [*document.src, *document.tgt])) > MAX_SENTENCE_CHARACTERS:
        raise AnaphorError(
            f"a sentence of document '{document.id}' is longer than the limit of "
            f"{MAX_SENTENCE_CHARACTERS:,} characters",
            "Split it into sentences",
            path,
        )


def _in_part(document_id: str, part: str) -> bool:
    """Draw the part from the id alone, so that it is the same in every run and direction."""
    draw = int.from_bytes(hashlib.sha256(document_id.encode()).digest()[:6], "big") / 2**48
    start, end = _PARTS[part]
    return start <= draw * _PARTS["test"][1] < end
