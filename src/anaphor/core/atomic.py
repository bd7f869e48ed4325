"""Outputs that appear whole or not at all, and never in the place of an input."""

import errno
import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from anaphor.core.errors import AnaphorError

_SUFFIX = ".partial"
# The files that each running command has read. Outside a command, nothing is recorded.
_inputs: list[set[tuple[int, int, int]]] = []


@contextmanager
def inputs_protected() -> Iterator[None]:
    """Within the block, no file that `note_input` was given can be replaced."""
    _inputs.append(set())
    try:
        yield
    finally:
        _inputs.pop()


def note_input(file: str | Path | int) -> None:
    """Record that a file, given by its path or its descriptor, is being read."""
    for files in _inputs:
        files.add(_identity(file))


def refuse_input(path: str | Path) -> None:
    """Refuse an output that is an input under any name, or is a folder that holds one.

    Every writer here calls it. Call it yourself only to fail before long work.
    """
    for files in _inputs:
        for file in (Path(path), *Path(path).rglob("*")):
            if file.is_file() and _identity(file) in files:
                cause = "this is an input of the command, and its output would overwrite it"
                raise AnaphorError(cause, "Write the output elsewhere", file)


def _identity(file: str | Path | int) -> tuple[int, int, int]:
    """The time tells a file from a deleted one whose number it has inherited."""
    status = os.stat(file)  # noqa: PTH116
    return status.st_dev, status.st_ino, status.st_mtime_ns


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block has ended without an error."""
    with _scratch_beside(Path(path)) as scratch:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` once the block has ended without an error."""
    with _scratch_beside(Path(path)) as scratch:
        scratch.mkdir()
        yield scratch
        if Path(path).is_dir():
            # Moved, not deleted in place, so that a kill cannot leave half of it.
            Path(path).rename(scratch.with_name("old"))
        scratch.replace(path)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 with its line ends as they are, atomically."""
    with atomic_file(path) as scratch:
        scratch.write_bytes(text.encode())


def remove_leftovers(path: str | Path) -> None:
    """Remove what killed writers of `path` left. No other process may be writing it."""
    path = Path(path)
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.*{_SUFFIX}"):
        if leftover.is_dir():
            shutil.rmtree(leftover, ignore_errors=True)
        else:
            leftover.unlink(missing_ok=True)


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """Yield a path in a new folder, which also catches the temporary files of libraries."""
    refuse_input(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            _SUFFIX, f".{path.name}.", path.parent, ignore_cleanup_errors=True
        ) as folder:
            yield Path(folder, "new")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise unwritable(path, error.strerror) from error


def unwritable(path: str | Path, reason: object) -> AnaphorError:
    """Return the error for a full disk."""
    cure = "Free some disk space; the file's previous version is kept"
    return AnaphorError(f"cannot be written ({reason})", cure, path)
