"""Prepared data: named integer arrays, written chunk by chunk and read through memory maps."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from anaphor.core.atomic import atomic_folder
from anaphor.core.formats import Format, Record

ARRAYS = Format("arrays", 1)

Integers = NDArray[np.integer[Any]]
Arrays = Mapping[str, Integers]

_TYPE = np.dtype("<i4")
_MANIFEST = "arrays.json"


def join_chunks(chunks: Sequence[Arrays]) -> Arrays:
    """Return in memory what `write_arrays` and `read_arrays` would give."""
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def write_arrays(folder: str | Path, chunks: Iterable[Arrays]) -> None:
    """Join the chunks' arrays of each name along their first axis, holding one chunk at a time."""
    shapes: dict[str, list[int]] = {}
    files: dict[str, BinaryIO] = {}
    digest = hashlib.sha256()
    with atomic_folder(folder) as scratch, ExitStack() as open_files:
        for chunk in chunks:
            for name, values in chunk.items():
                if name not in files:
                    files[name] = open_files.enter_context((scratch / f"{name}.bin").open("wb"))
                    shapes[name] = [0, *values.shape[1:]]
                shapes[name][0] += len(values)
                data = values.astype(_TYPE).tobytes()
                files[name].write(data)
                digest.update(len(data).to_bytes(8, "little") + data)
        ARRAYS.write(scratch / _MANIFEST, {"sha256": digest.hexdigest(), "shapes": shapes})


def read_arrays(folder: str | Path) -> Arrays:
    """Map the arrays of a folder into memory, read-only."""
    return {
        # An empty file cannot be mapped.
        name: np.asarray(np.memmap(Path(folder, f"{name}.bin"), _TYPE, "r", shape=tuple(shape)))
        if shape[0]
        else np.zeros(shape, _TYPE)
        for name, shape in _manifest(folder)["shapes"].items()
    }


def arrays_checksum(folder: str | Path) -> str:
    """Return the hash of the contents, which was taken as they were written."""
    return _manifest(folder)["sha256"]


def _manifest(folder: str | Path) -> Record:
    return ARRAYS.read(Path(folder, _MANIFEST))
