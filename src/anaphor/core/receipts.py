"""What made each result: what its job read and wrote, its settings, and the user's code.

A receipt lies beside the job's first output, so it travels with the results. Dates play no part.
"""

import hashlib
import json
import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from anaphor.core.digests import file_digest, tree_digest
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record
from anaphor.core.user_code import edited_modules, loaded_code

RECEIPT = Format("receipt", 1)
# The names of inputs that a job does not read: one that it waits for, and those that force it.
AWAITED, STALE = "awaited", "stale"

_KNOWN_DIGESTS = Path(".snakemake/anaphor/digests")
_SMALL_BYTES = 1 << 20  # such files are always read again
_SETTLED_SECONDS = 2  # a file system's clock may be too coarse to tell two edits apart within this

# Snakemake's own job, or the `snakemake` of a script. Both have `input`, `output` and `params`.
Job = Any
Digests = Callable[[Path], str | None]


@contextmanager
def receipted(job: Job) -> Iterator[None]:
    """Write the receipt once the block has made the job's outputs."""
    mark_superseded(Path(job.output[0]))
    origin = _origin(job, _digest)  # first, since an input may change while the job runs
    yield
    RECEIPT.write(_path(job), origin | _products(job, _digest) | {"code": loaded_code()})


def has_receipt(job: Job) -> bool:
    """Whether the job has ever ended well."""
    return _path(job).exists()


def remembering() -> Digests:
    """For `is_current` to read each file once, however many jobs it is asked about."""
    return cache(_digest)


def is_current(
    job: Job, dispensable: Collection[str] = (), digest_of: Digests | None = None
) -> bool:
    """Whether all that the job read and wrote, its settings and the user's code are as its receipt
    says. `dispensable` are inputs that count as unchanged if they are gone."""
    digest_of = digest_of or _digest
    try:
        receipt, now = RECEIPT.read(_path(job)), _origin(job, digest_of) | _products(job, digest_of)
    except AnaphorError:
        return False
    for path, digest in now["inputs"].items():
        if digest is None and path in dispensable:
            now["inputs"][path] = receipt.get("inputs", {}).get(path)
    # A receipt from before code was recorded cannot vouch for a job that names a user's part.
    if "code" not in receipt and re.search(r'"[\w.]+:[^\W\d][\w.]*"', _settings(job)):
        return False
    return not edited_modules(receipt.pop("code", {})) and receipt == now


def mark_superseded(output: Path) -> None:
    """Note in its receipt that a run has set out to make this result again."""
    with suppress(AnaphorError):  # it has none
        RECEIPT.write(_beside(output), RECEIPT.read(_beside(output)) | {"superseded": True})


def why_stale(outputs: Collection[Path], workdir: Path) -> str | None:
    """Follow the receipts back from a result's files, with no workflow at hand.

    Results may travel without their receipts, or the folders that they were made from.
    """
    digest_of = cache(partial(_digest, workdir=workdir))
    waiting, seen = [*outputs], {*outputs}
    while waiting:
        try:
            receipt = RECEIPT.read(_beside(waiting.pop()))
        except AnaphorError:
            continue
        if receipt.get("superseded"):
            return "a run that was to make it again has not finished"
        for module in edited_modules(receipt.get("code", {})):
            return f"the module '{module}' has changed"
        for name, digest in receipt["inputs"].items():
            path = workdir / name
            could_be_there = name.startswith("results/") and path.parent.exists()
            if digest_of(path) != digest and (path.exists() or could_be_there):
                return f"{name} has changed"
            waiting += {path} - seen
            seen.add(path)
    return None


def _path(job: Job) -> Path:
    return _beside(Path(job.output[0]))


def _beside(output: Path) -> Path:
    return output.with_name(f".{output.name}.receipt")


def _settings(job: Job) -> str:
    return json.dumps(dict(job.params.items()), sort_keys=True, default=str)


def _origin(job: Job, digest_of: Digests) -> Record:
    unread = [job.input.get(AWAITED), *(job.input.get(STALE) or ())]
    return {
        "settings": hashlib.sha256(_settings(job).encode()).hexdigest(),
        "inputs": {str(path): digest_of(Path(path)) for path in job.input if path not in unread},
    }


def _products(job: Job, digest_of: Digests) -> Record:
    return {"outputs": [digest_of(Path(path)) for path in job.output]}


def _digest(path: Path, workdir: Path = Path()) -> str | None:
    return tree_digest(path, partial(_remembered_digest, workdir=workdir), "\n")


def _remembered_digest(path: Path, workdir: Path) -> str | None:
    if not path.is_file():
        return None
    found = path.stat()
    if found.st_size < _SMALL_BYTES or abs(time.time() - found.st_ctime) < _SETTLED_SECONDS:
        return file_digest(path)
    # No program can set the time of a file's last change of status, so no edit can hide.
    state = f"{found.st_ino}-{found.st_size}-{found.st_mtime_ns}-{found.st_ctime_ns}"
    known = workdir / _KNOWN_DIGESTS / state
    with suppress(OSError):
        if len(digest := known.read_text("ascii")) == 64:
            return digest
    digest = file_digest(path)
    with suppress(OSError):
        known.parent.mkdir(parents=True, exist_ok=True)
        known.write_text(digest, "ascii")
    return digest
