"""Keeping each finished model that a run replaces.

Snakemake deletes a job's outputs before the job starts, so they are set aside before any job has.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from anaphor.core.atomic import atomic_folder
from anaphor.core.digests import file_digest
from anaphor.engines.model_folder import SUBWORDS_FILE, WEIGHTS_FILE
from anaphor.planning.paths import Paths

Members = dict[Path, Path]  # a model's files, by their place in its folder


class EarlierModels:
    """The models that one run has set aside in results/EXPERIMENT/earlier/."""

    def __init__(self, paths: Paths) -> None:
        self._paths, self.folder = paths, f"{paths.root}/earlier"
        self._kept: dict[Path, Members] = {}

    def keep(self, to_be_made: Iterable[str]) -> int:
        """Set aside each model that would lose a file, and return their number."""
        doomed = {*map(Path, to_be_made)}
        for folder, members in self._finished():
            if doomed.isdisjoint([folder, *members.values()]):
                continue
            weights = next(file for file in members.values() if file.suffix == ".safetensors")
            # A run and its model folder have the same weights, and so are kept as one.
            name = f"{folder.name}.{file_digest(weights)[:8]}"
            kept = Path(self.folder, folder.parent.name, name)
            # What is there already belongs to these weights, as today's subwords may not.
            _link_all(members | _members(kept), kept)
            self._kept[kept] = self._kept.get(kept, {}) | members
        return len(self._kept)

    def settle(self) -> Iterator[str]:
        """Drop what still stands in its place, or came out the same, and tell of the rest."""
        for kept, members in self._kept.items():
            learned = (n for n in members if n.suffix == ".safetensors" or n.name == SUBWORDS_FILE)
            if all(_is_same(kept / name, members[name]) for name in learned):
                shutil.rmtree(kept)
            else:
                yield f"anaphor: the model that this run replaces is kept in {kept}"

    def _finished(self) -> Iterator[tuple[Path, Members]]:
        root = Path(self._paths.root)
        for folder in (*root.glob("models/*/[!.]*"), Path(self._paths.s2e())):
            if any(folder.glob("*.safetensors")):
                yield folder, _members(folder)
        for weights in root.glob(f"runs/*/*/{WEIGHTS_FILE}"):
            files = weights, Path(self._paths.subwords(weights.parent.parent.name))
            yield weights.parent, {Path(file.name): file for file in files if file.exists()}


def _members(folder: Path) -> Members:
    """Those at the top come first."""
    files = sorted(folder.rglob("[!.]*"), key=lambda file: (len(file.parts), file))
    return {file.relative_to(folder): file for file in files if file.is_file()}


def _link_all(members: Members, folder: Path) -> None:
    """A link takes no room, and no result is ever changed in place."""
    with atomic_folder(folder) as scratch:
        for name, file in members.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(file, scratch / name)
            except OSError:  # a file system without links
                shutil.copy2(file, scratch / name)


def _is_same(kept: Path, file: Path) -> bool:
    return file.exists() and file_digest(file) == file_digest(kept)
