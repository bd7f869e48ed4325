"""The files of a corpus, whether they were named one by one or lie in a folder or an archive."""

from __future__ import annotations

import difflib
import io
import logging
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
from functools import cached_property, partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

import webencodings

from anaphor.core.chunks import gather
from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import (
    decode,
    open_bytes,
    read_chunks,
    refusing_damage,
    shown_name,
    split_lines,
)

logger = logging.getLogger(__name__)

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
MAX_RECORD_CHARACTERS = 10_000_000  # a record may hold a whole document, or many languages
# An archive may unpack to so many times its size, or to so many bytes. Real text stays under 50.
_MAX_UNPACKED_RATIO, _ALWAYS_UNPACKED_BYTES = 500, 100_000_000
_MOST_NAMES_COMPARED = 1000
_NOT_DATA = ("readme", "license", "licence", "copying", "sha256sums", "thumbs.db", "~$")

_Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class File:
    """A file that can be read more than once. Compression is undone on the way."""

    name: str  # as messages show it; an archive counts as a folder
    open: _Opener
    # Its path from the folder or archive that it was found in, that one's own name included.
    found_as: str | None = None

    @classmethod
    def at(cls, path: Path) -> File:
        return cls(str(path), partial(open_bytes, path))

    @classmethod
    def of_lines(cls, name: str, lines: Sequence[str]) -> File:
        """Return a file that is held in memory."""
        data = "".join(f"{line}\n" for line in lines).encode()
        return cls(name, lambda: io.BufferedReader(io.BytesIO(data)))

    @property
    def basename(self) -> str:
        """Its name without any folder or suffix of compression."""
        return unpacked_name(Path(self.name).name)

    @property
    def suffix(self) -> str:
        return Path(self.basename).suffix.lower()

    @property
    def has_byte_order_mark(self) -> bool:
        """The decoder keeps to the encoding that it is given only if there is none."""
        return webencodings.decode(next(self.chunks(), b""), "macintosh")[1].name != "macintosh"

    def opening(self) -> str:
        """Return about the first 64 kB as text. Bad bytes are for the reader to report."""
        head = next(gather(self.chunks(), len, 1 << 16), [])
        return webencodings.decode(b"".join(head), "utf-8")[0]

    def chunks(self) -> Iterator[bytes]:
        """Yield its bytes, a piece at a time."""
        with refusing_damage(self.name), self.open() as stream:
            yield from read_chunks(stream, self.name)

    def texts(self) -> Iterator[str]:
        """Yield its text, a piece at a time."""
        return decode(self.chunks(), self.name)

    def lines(self, limit: int = MAX_SENTENCE_CHARACTERS) -> Iterator[str]:
        """Yield its lines without their ends, and refuse one of over `limit` characters."""
        return split_lines(self.texts(), self.name, limit)

    def error(self, cause: str, cure: str, line: int | None = None) -> AnaphorError:
        """Return the error that refuses this file."""
        return AnaphorError(cause, cure, self.name, line)

    def warn(self, message: str, line: int | None = None) -> None:
        """Tell the user of something odd in this file."""
        logger.warning("%s: %s", f"{self.name}:{line}" if line else self.name, message)


@contextmanager
def open_files(paths: Sequence[str | Path], members: Sequence[str] = ()) -> Iterator[list[File]]:
    """Yield the files at `paths`. Of a folder or archive, only those that match `members`."""
    with _Finder(members) as finder:
        files = [file for path in paths for file in finder.files_at(Path(path))]
        for error in finder.unmatched(paths[0]):
            raise error
        yield files


def missing_members(paths: Sequence[str | Path], members: Sequence[str]) -> list[AnaphorError]:
    """Return all that `open_files` would say of `members`, and unpack nothing."""
    with _Finder(members, unpacks=False) as finder:
        for path in paths:
            finder.files_at(Path(path))
        return [*finder.unmatched(paths[0])]


def one_of_each(files: Sequence[File], patterns: Sequence[str], cure: str) -> list[File]:
    """Return for each pattern the one file whose name matches it."""
    found = {p: [file for file in files if fnmatchcase(file.basename, p)] for p in patterns}
    if missing := [pattern for pattern, matches in found.items() if not matches]:
        raise files[0].error(f"it also needs {' and '.join(missing)}", cure)
    for pattern, (_, *others) in found.items():
        if others:
            raise others[0].error(f"this is a second file named {pattern}", cure)
    return [file for (file,) in found.values()]


def warn_of_all(files: Sequence[File], message: str) -> None:
    """Tell the user of something odd in several files together."""
    others = f" and {len(files) - 1} more" if len(files) > 1 else ""
    logger.warning("%s%s: %s", files[0].name, others, message)


def warn_left_out(files: Sequence[File], count: int, what: str) -> None:
    """Say how many things a reader has skipped, if any."""
    if count:
        warn_of_all(files, f"left out {count:,} {what}")


def unpacked_name(name: str) -> str:
    """Return a name without its suffix of compression."""
    return name.rpartition(".")[0] if name.endswith(COMPRESSED) else name


def leaves_its_folder(relative: str) -> bool:
    """Whether a path is absolute or holds "..", with either kind of slash."""
    path = PureWindowsPath(relative)
    return bool(path.anchor) or ".." in path.parts


class _Finder(ExitStack):
    """Holds archives and copies open. No member is ever written under its own name."""

    def __init__(self, members: Sequence[str], unpacks: bool = True) -> None:
        super().__init__()
        self._members, self._unpacks = members, unpacks
        self._matched: set[str] = set()
        self._seen: list[str] = []

    def files_at(self, path: Path) -> list[File]:
        name = shown_name(path)
        if str(path) == "-" or not (path.is_file() or path.is_dir()):
            with open_bytes(path) as stream:  # a pipe cannot be read twice
                path = self._copy(stream)
        with refusing_damage(name):
            if path.is_dir():
                found, own_name = self._in_folder(path), path.resolve().name
            elif tarfile.is_tarfile(path):
                found, own_name = self._in_tar(path, name), Path(name).name
            elif path.suffix == ".zip" or zipfile.is_zipfile(path):
                found, own_name = self._in_zip(path, name), Path(name).name
            else:
                return [File(name, partial(open_bytes, path))]
            files = [
                File(str(PurePosixPath(name, member)), opener, str(PurePosixPath(own_name, member)))
                for member, opener in found
            ]
        if not files and not self._members:
            raise AnaphorError("there is no corpus file in it", "Check the path", name)
        return sorted(files, key=lambda file: file.name)

    def unmatched(self, place: str | Path) -> Iterator[AnaphorError]:
        for pattern in self._members:
            if pattern not in self._matched:
                cure = "Correct `members`, which chooses files in a folder or an archive"
                if nearest := difflib.get_close_matches(pattern, self._seen, cutoff=0):
                    cure += f". Nearest in it: {', '.join(nearest)}"
                yield AnaphorError(f"no file in it matches '{pattern}'", cure, place)

    def _in_folder(self, folder: Path) -> Iterator[tuple[str, _Opener]]:
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                if self._wants(member := path.relative_to(folder).as_posix()):
                    yield member, partial(open_bytes, path)

    def _in_zip(self, path: Path, name: str) -> Iterator[tuple[str, _Opener]]:
        archive = self.enter_context(zipfile.ZipFile(path))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise AnaphorError("this is an office document", "Save it as CSV in UTF-8", name)
        _check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), path, name)
        for entry in archive.infolist():
            if not entry.is_dir():  # Dropbox names the top folder "/"
                _check_member(entry.filename, stat.S_ISLNK(entry.external_attr >> 16), name)
                if self._wants(entry.filename):
                    yield entry.filename, partial(archive.open, entry)

    def _in_tar(self, path: Path, name: str) -> Iterator[tuple[str, _Opener]]:
        """A compressed tar has no index, so the wanted members are copied out in one pass."""
        with tarfile.open(path, tarinfo=_StrictHeader) as archive:
            for entry in archive:
                _check_unpacked_size(entry.offset_data + entry.size, path, name)
                _check_member(entry.name, not (entry.isfile() or entry.isdir()), name)
                stream = archive.extractfile(entry)
                if stream and self._wants(entry.name) and self._unpacks:
                    yield entry.name, partial(open_bytes, self._copy(stream))

    def _wants(self, member: str) -> bool:
        path = PurePosixPath(member)
        if any(part.startswith((".", "__MACOSX")) for part in path.parts):
            return False
        if not self._members:
            return not path.name.lower().startswith(_NOT_DATA)
        matching = {pattern for pattern in self._members if fnmatchcase(f"/{path}", f"*/{pattern}")}
        self._matched |= matching
        if len(self._seen) < _MOST_NAMES_COMPARED:
            self._seen.append(member)
        return bool(matching)

    @cached_property
    def _scratch(self) -> str:
        return self.enter_context(tempfile.TemporaryDirectory())

    def _copy(self, stream: IO[bytes]) -> Path:
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)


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


def _check_member(member: str, is_link: bool, archive: str) -> None:
    if is_link or leaves_its_folder(member):
        kind = "a link or a special file" if is_link else "a path that leads out of the archive"
        raise AnaphorError(
            f"the member '{member}' is {kind}", "Pack it again with ordinary files only", archive
        )
