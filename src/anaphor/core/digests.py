"""The checksum of a file of any size."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from pathlib import Path


def file_digest(path: str | Path, algorithm: str = "sha256", prefix: bytes = b"") -> str:
    """Return the hash of `prefix` and a file's content, holding one block at a time."""
    digest = hashlib.new(algorithm, prefix)
    with Path(path).open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def checksums(paths: Mapping[str, str]) -> dict[str, str]:
    """Identify files and folders by their content, which touching or moving them leaves alone."""
    return {name: _checksum(Path(path)) for name, path in paths.items()}


def _checksum(path: Path) -> str:
    if not path.is_dir():
        return file_digest(path)
    members = (f"{member.name} {_checksum(member)}" for member in sorted(path.glob("[!.]*")))
    return hashlib.sha256("".join(members).encode()).hexdigest()
