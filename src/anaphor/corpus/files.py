"""The files of a corpus, whether they were named one by one or lie in a folder or an archive."""

from __future__ import annotations

import difflib
import io
import os
import shutil
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import decode, open_bytes, read_chunks, refusing_damage, split_lines

COMPRESSED = (".gz", ".bz2", ".xz")
ZIP_MAGIC = b"PK\x03\x04"
MAX_RECORD_CHARACTERS = 10_000_000  # a record may hold a whole document, or many languages
# An archive may unpack to so many times its size, or to so many bytes. Real text stays under 50.
_MAX_UNPACKED_RATIO, _ALWAYS_UNPACKED_BYTES = 500, 100_000_000
_HEAD_BYTES = 1 << 16
_MOST_NAMES_COMPARED = 1000
_NOT_DATA = ("readme", "license", "licence", "copying", "sha256sums", "thumbs.db", "~$")


@dataclass(frozen=True)
class File:
    """A file that can be read more than once. Compression is undone on the way."""

    name: str  # as messages show it; an archive counts as a folder
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    # Its path from the folder or archive that it was found in, that one's own name included.
    found_as: str | None = None

    @classmethod
    def at(cls, path: Path, found_as: str | None = None) -> File:
        return cls(str(path), partial(open_bytes, path), found_as)

    @classmethod
    def of_lines(cls, name: str, lines: Sequence[str]) -> File:
        data = "".join(f"{line}\n" for line in lines).encode()
        return cls(name, lambda: io.BufferedReader(io.BytesIO(data)))

    @property
    def basename(self) -> str:
        return unpacked_name(Path(self.name).name)

    def chunks(self) -> Iterator[bytes]:
        with refusing_damage(self.name), self.open() as stream:
            yield from read_chunks(stream, self.name)

    def head(self) -> bytes:
        head = b""
        for chunk in self.chunks():
            head += chunk
            if len(head) >= _HEAD_BYTES:
                break
        return head

    def texts(self) -> Iterator[str]:
        return decode(self.chunks(), self.name)

    def lines(self, limit: int = MAX_SENTENCE_CHARACTERS) -> Iterator[str]:
        return split_lines(self.texts(), self.name, limit)


@contextmanager
def open_files(paths: Sequence[str | Path], members: Sequence[str] = ()) -> Iterator[list[File]]:
    """Yield the files at `paths`. Of a folder or archive, only those that match `members`."""
    with ExitStack() as stack:
        finder = _Finder(stack, members)
        files = [file for path in paths for file in finder.files_at(Path(path))]
        for error in finder.unmatched(paths[0]):
            raise error
        yield files


def missing_members(paths: Sequence[str | Path], members: Sequence[str]) -> list[AnaphorError]:
    """Return all that `open_files` would say of `members`, and unpack nothing."""
    with ExitStack() as stack:
        finder = _Finder(stack, members, unpacks=False)
        for path in paths:
            finder.files_at(Path(path))
        return [*finder.unmatched(paths[0])]


class _Finder:
    def __init__(self, stack: ExitStack, members: Sequence[str], unpacks: bool = True) -> None:
        self.stack, self.members, self.unpacks = stack, members, unpacks
        self.matched: set[str] = set()
        self.seen: list[str] = []
        self.copies = count()
        self.scratch: Path | None = None

    def files_at(self, path: Path) -> list[File]:
        if path.is_dir():
            return self._sorted(self._in_folder(path), path)
        name = "<stdin>" if str(path) == "-" else str(path)
        if str(path) == "-" or not path.is_file():
            # A pipe can be read only once, and detection needs a first look.
            with open_bytes(path) as stream:
                path = self._copy(stream)
        file = File(name, partial(open_bytes, path))
        head = file.head()
        with refusing_damage(name):
            if head.startswith(ZIP_MAGIC):
                return self._sorted(self._in_zip(path, name), name)
            if head[257:263] in (b"ustar\0", b"ustar "):
                return self._sorted(self._in_tar(path, name), name)
        return [file]

    def unmatched(self, place: str | Path) -> Iterator[AnaphorError]:
        for pattern in self.members:
            if pattern not in self.matched:
                cure = "Correct `members`, which chooses files in a folder or an archive"
                if nearest := difflib.get_close_matches(pattern, self.seen, cutoff=0):
                    cure += f". Nearest in it: {', '.join(nearest)}"
                yield AnaphorError(f"no file in it matches '{pattern}'", cure, place)

    def _sorted(self, found: Iterator[File], container: str | Path) -> list[File]:
        files = sorted(found, key=lambda file: file.name)
        if not files and not self.members:
            raise AnaphorError("there is no corpus file in it", "Check the path", container)
        return files

    def _in_folder(self, folder: Path) -> Iterator[File]:
        own_name = folder.resolve().name
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                member = path.relative_to(folder).as_posix()
                if self._wants(member):
                    yield File.at(path, f"{own_name}/{member}")

    def _in_zip(self, path: Path, name: str) -> Iterator[File]:
        archive = self.stack.enter_context(zipfile.ZipFile(path))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise AnaphorError("this is an office document", "Save it as CSV in UTF-8", name)
        _check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), path, name)
        for entry in archive.infolist():
            if entry.is_dir():  # nothing is unpacked there, and Dropbox names the top one "/"
                continue
            _check_member(entry.filename, stat.S_ISLNK(entry.external_attr >> 16), name)
            if entry.flag_bits & 1:
                raise AnaphorError("the archive is encrypted", "Unpack it first", name)
            if self._wants(entry.filename):
                yield _member(name, entry.filename, partial(archive.open, entry))

    def _in_tar(self, path: Path, name: str) -> Iterator[File]:
        # A compressed tar has no index, so the wanted members are copied out in one pass.
        with tarfile.open(path, tarinfo=_StrictHeader) as archive:
            for entry in archive:
                _check_unpacked_size(entry.offset_data + entry.size, path, name)
                _check_member(entry.name, not (entry.isfile() or entry.isdir()), name)
                if entry.isfile() and self._wants(entry.name) and self.unpacks:
                    if entry.size > shutil.disk_usage(tempfile.gettempdir()).free:
                        raise AnaphorError(
                            f"there is no room to unpack '{entry.name}' ({entry.size:,} bytes)",
                            "Set TMPDIR to a folder on a larger disk",
                            name,
                        )
                    stream = archive.extractfile(entry)
                    assert stream is not None
                    yield _member(name, entry.name, partial(open_bytes, self._copy(stream)))

    def _wants(self, member: str) -> bool:
        path = PurePosixPath(member)
        if any(part.startswith((".", "__MACOSX")) for part in path.parts):
            return False
        if not self.members:
            return not path.name.lower().startswith(_NOT_DATA)
        matching = {
            pattern
            for pattern in self.members
            if fnmatchcase(str(path), pattern) or fnmatchcase(str(path), f"*/{pattern}")
        }
        self.matched |= matching
        if len(self.seen) < _MOST_NAMES_COMPARED:
            self.seen.append(member)
        return bool(matching)

    def _copy(self, stream: IO[bytes]) -> Path:
        if self.scratch is None:
            self.scratch = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        path = self.scratch / str(next(self.copies))
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        return path


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a missing or broken header for the end, which only zeros may mark."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> _StrictHeader:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None


def _check_unpacked_size(size: int, path: Path, name: str) -> None:
    if size > max(_ALWAYS_UNPACKED_BYTES, _MAX_UNPACKED_RATIO * path.stat().st_size):
        raise AnaphorError(
            f"it unpacks to {size:,} bytes, over the limit of {_MAX_UNPACKED_RATIO} times its size",
            "If you trust it, unpack it first",
            name,
        )


def _member(
    archive: str, member: str, open_member: Callable[[], AbstractContextManager[IO[bytes]]]
) -> File:
    inside = PurePosixPath(member)
    return File(f"{archive}/{inside}", open_member, f"{Path(archive).name}/{inside}")


def unpacked_name(name: str) -> str:
    return name.rpartition(".")[0] if name.endswith(COMPRESSED) else name


def leaves_its_folder(relative: str) -> bool:
    path = PureWindowsPath(relative)  # it knows both kinds of slash
    return bool(path.anchor) or ".." in path.parts


def _check_member(member: str, is_link: bool, archive: str) -> None:
    if is_link or leaves_its_folder(member):
        kind = "a link or a special file" if is_link else "a path that leads out of the archive"
        raise AnaphorError(
            f"the member '{member}' is {kind}", "Pack it again with ordinary files only", archive
        )
