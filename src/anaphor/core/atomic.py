"""Outputs that appear whole or not at all."""

from __future__ import annotations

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
    cure = "Free some disk space; the file's previous version is kept"
    return AnaphorError(f"cannot be written ({reason})", cure, path)
