"""Keeps a slow annotator's results on disk.

Results are stored in packs. A pack is written once, atomically, under a name that no other job
takes, so jobs can share a folder on a network file system, with no lock, and be killed at any time.
"""

import hashlib
import json
import logging
import uuid
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from anaphor.annotators import ANNOTATORS
from anaphor.core.chunks import gather
from anaphor.core.digests import file_digest
from anaphor.core.documents import Clusters, Passage, tidy_clusters
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record

logger = logging.getLogger(__name__)

# Its first record has the keys, so that the index can be read alone; its second has their clusters.
# Raise the version when an annotator comes to give other results from the same model.
_PACK = Format("annotation-cache", 1)
_PASSAGES_IN_A_PACK = 512


class CachedAnnotator:
    """Loads the annotator that it stands for only when a passage is new."""

    def __init__(
        self, name: str, lang: str, path: str | None, device: str, cache_folder: str | Path
    ) -> None:
        self._annotator = cache(lambda: ANNOTATORS[name](lang, path, device))
        identity = _digest([_PACK.version, name, lang, _fingerprint(path)])
        self._folder = Path(cache_folder) / identity
        self._pack_of: dict[str, Path] = {}
        for pack in self._folder.glob("*.jsonl"):
            self._pack_of.update(dict.fromkeys(_read_pack(pack, records=1).get("keys", ()), pack))

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        """Return the stored clusters of known passages, and annotate and store the others."""
        keys = [_digest([list(tokens) for tokens in passage.sentences]) for passage in passages]
        known = self._stored(set(keys))
        new = {
            key: passage for key, passage in zip(keys, passages, strict=True) if key not in known
        }
        for batch in gather(new, lambda _: 1, _PASSAGES_IN_A_PACK):
            results = self._annotator().annotate([new[key] for key in batch])
            known.update(zip(batch, results, strict=True))
            pack = self._folder / f"{uuid.uuid4().hex}.jsonl"
            _PACK.write_lines(pack, [{"keys": batch}, {"clusters": results}])
            self._pack_of.update(dict.fromkeys(batch, pack))
        return [tidy_clusters(known[key]) for key in keys]

    def _stored(self, keys: set[str]) -> dict[str, Clusters]:
        stored: dict[str, Clusters] = {}
        for pack in {self._pack_of[key] for key in keys if key in self._pack_of}:
            fields = _read_pack(pack, records=2)
            entries = zip(fields.get("keys", ()), fields.get("clusters", ()), strict=False)
            stored.update((key, clusters) for key, clusters in entries if key in keys)
        return stored


def _read_pack(pack: Path, records: int) -> Record:
    """Return the fields of a pack's first records. A damaged one has none, and is removed."""
    try:
        first = islice(_PACK.read_lines(pack), records)
        return {name: value for record in first for name, value in record.items()}
    except (AnaphorError, FileNotFoundError):
        logger.warning("%s is damaged or gone, so its passages are annotated again", pack)
        pack.unlink(missing_ok=True)
        return {}


def _fingerprint(path: str | None) -> object:
    """Identify a local model by its content, and one on a hub by its name."""
    if path is None or not Path(path).exists():
        return path
    root = Path(path)
    if root.is_file():
        return file_digest(root)
    names = sorted(file.relative_to(root) for file in root.rglob("*") if file.is_file())
    visible = (name for name in names if not any(part[0] == "." for part in name.parts))
    return {name.as_posix(): file_digest(root / name) for name in visible}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]
