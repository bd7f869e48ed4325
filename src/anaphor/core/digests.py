"""The checksum of a file of any size."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from pathlib import Path


def file_digest(path: str | Path) -> str:
    """Return the SHA-256 of a file's content, holding one block at a time."""
    digest = hashlib.sha256()
    with Path(path).open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def checksums(paths: Mapping[str, str]) -> dict[str, str]:
    """Identify files and folders by their content, which touching or moving them leaves alone."""
    return {name: _checksum(Path(path)) for name, path in paths.items()}


def _checksum(path: Path) -> str:
    digest = hashlib.sha256()
    if path.is_dir():
        for member in sorted(path.glob("[!.]*")):
            digest.update(f"{member.name} {_checksum(member)}".encode())
    else:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
