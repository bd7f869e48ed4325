"""Making Snakemake run every job whose receipt does not match.

By itself it trusts an output that is newer than its inputs, looks into no folder, and knows a
job's settings only while .snakemake/ is there.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from anaphor.core.receipts import Digests, Job, has_receipt, is_current, remembering
from anaphor.evaluation.failed_requests import may_pass
from anaphor.planning.snakemake_internals import force_jobs

# A download was checked when it came, perhaps by hand, and an annotator has no checkpoint from
# which it could be had again. Without a receipt, Snakemake judges them.
_TRUSTED_WITHOUT_A_RECEIPT = ("download", "fetch_tool", "train_s2e")
_NOW, _CLOCKS_DIFFER_SECONDS = time.time(), 60


def force_stale_jobs() -> None:
    force_jobs(_stale_jobs)


def _stale_jobs(jobs: list[Job]) -> list[Job]:
    for job in jobs:
        _bring_back_from_the_future(job)
    # Results may travel without the cache.
    downloads = {job.output[0] for job in jobs if job.rule.name == "download"}
    digest_of = remembering()
    return [job for job in jobs if _is_stale(job, downloads, digest_of)]


def _bring_back_from_the_future(job: Job) -> None:
    """Snakemake fails a job whose input is dated after its output, as another machine's may be."""
    # It dates a folder by a file inside.
    for path in (each for own in job.output for each in (own, f"{own}/.snakemake_timestamp")):
        with suppress(OSError):
            if Path(path).stat().st_mtime > _NOW + _CLOCKS_DIFFER_SECONDS:
                os.utime(path, (_NOW, _NOW))


def _is_stale(job: Job, downloads: set[str], digest_of: Digests) -> bool:
    if not any(Path(path).exists() for path in job.output):
        return False  # it runs if a stale job needs it, as each job that reads its output is
    if has_receipt(job):
        return may_pass(job.output[0]) or not is_current(job, downloads, digest_of)
    return job.rule.name not in _TRUSTED_WITHOUT_A_RECEIPT
