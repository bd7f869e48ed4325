"""The prepared text that travels to a GPU node: one folder of under 50 MB."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.data.arrays import Arrays

BUNDLE = Format("gpu-bundle", 1)
FOLDER = Path(".cache/gpu")
WINDOW = 4
MANIFEST, SUBWORDS = "bundle.json", "subwords.json"


def write_part(folder: Path, name: str, arrays: Arrays) -> None:
    """Store each array in the narrowest type that holds it."""
    narrow = {
        key: values.astype(np.result_type(np.int8, *map(np.min_scalar_type, _extremes(values))))
        for key, values in arrays.items()
    }
    np.savez_compressed(folder / f"{name}.npz", allow_pickle=False, **narrow)


def _extremes(values: np.ndarray) -> tuple[int, int]:
    # As negative numbers, so that their types are signed.
    return int(values.min(initial=0)), -1 - int(values.max(initial=0))


@dataclass(frozen=True)
class Bundle:
    """The splits `train`, `valid` and `test` are in the subwords of `subwords`. `bench` is the
    benchmarks' text, in `bench_vocabulary` others."""

    folder: Path
    bench_vocabulary: int
    checksums: Mapping[str, str]

    @classmethod
    def open(cls, folder: Path) -> Bundle:
        if not (folder / MANIFEST).exists():
            cure = "Run `make gpu-arrays` where anaphor is installed, and copy this folder here"
            raise AnaphorError("the prepared arrays are missing", cure, folder)
        fields = BUNDLE.read(folder / MANIFEST)
        return cls(folder, fields["bench_vocabulary"], fields["checksums"])

    @property
    def subwords(self) -> Path:
        return self.folder / SUBWORDS

    def text(self, split: str) -> Arrays:
        return self._part(f"{split}.text")

    def mentions(self, split: str) -> Arrays:
        return self._part(f"{split}.mentions")

    def _part(self, name: str) -> Arrays:
        with np.load(self.folder / f"{name}.npz") as stored:
            return {key: stored[key].astype(np.int32) for key in stored}
