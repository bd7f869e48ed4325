"""The checksum of a file or folder of any size."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

Digest = TypeVar("Digest")


def file_digest(path: str | Path, algorithm: str = "sha256", prefix: bytes = b"") -> str:
    """Return the hash of `prefix` and a file's content, holding one block at a time."""
    digest = hashlib.new(algorithm, prefix)
    with Path(path).open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def checksums(paths: Mapping[str, str]) -> dict[str, str]:
    """Identify files and folders by their content, which touching or moving them leaves alone."""
    return {name: tree_digest(Path(path), file_digest, "") for name, path in paths.items()}


def tree_digest(path: Path, of_file: Callable[[Path], Digest], end: str) -> str | Digest:
    """A folder's is that of its visible members' names and digests, with `end` after each.
    Stored results hold these, so each caller must keep to its `end`."""
    if not path.is_dir():
        return of_file(path)
    members = (f"{e.name} {tree_digest(e, of_file, end)}{end}" for e in sorted(path.glob("[!.]*")))
    return hashlib.sha256("".join(members).encode(errors="surrogateescape")).hexdigest()
