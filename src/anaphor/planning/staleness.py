"""Making Snakemake run every job whose receipt does not match.

By itself it trusts an output that is newer than its inputs, looks into no folder, and knows a
job's settings only while .snakemake/ is there. So each rule has the input `stale`, which is empty
while the job's receipt holds, and otherwise a file that is newer than any result.
"""

import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from anaphor.core.receipts import AWAITED, STALE, Job, has_receipt, is_current, remembering
from anaphor.evaluation.failed_requests import may_pass
from anaphor.planning.named_list import NamedList
from anaphor.planning.plan import Plan

Wildcards = Any

# A download was checked when it came, perhaps by hand, and an annotator has no checkpoint from
# which it could be had again. Without a receipt, Snakemake judges them.
_TRUSTED_WITHOUT_A_RECEIPT = ("download", "fetch_tool", "train_s2e")
_CLOCKS_DIFFER_SECONDS = 60


class Receipts:
    """`rules` is that of a Snakefile. Only Snakemake's main process chooses which jobs run."""

    def __init__(self, plan: Plan, rules: Any, is_main_process: bool) -> None:
        self._rules, self._is_main_process = rules, is_main_process
        # Results may travel without the cache.
        self._downloads = {plan.files.download_path(name) for name in plan.files.downloads}
        self._digest_of, self._began = remembering(), time.time()

    def check(self, name: str) -> Callable[[Wildcards], list[str]]:
        """Return the input function `stale` of the rule with this name."""

        def stale(wildcards: Wildcards) -> list[str]:
            rule = getattr(self._rules, name)
            outputs = [*_paths(rule.output, wildcards)]
            # A job without outputs runs if another needs it, as each that reads them is stale.
            if not (self._is_main_process and any(map(os.path.exists, outputs))):
                return []
            # Snakemake fails a job whose input is from the future, as another machine's may be.
            _date_back(outputs, self._began + _CLOCKS_DIFFER_SECONDS, self._began)
            if not self._is_stale(name, _job(rule, wildcards, outputs)):
                return []
            now = Path(self._new_file.name).stat().st_mtime
            _date_back(outputs, now, now - 1)
            return [os.path.relpath(self._new_file.name)]

        return stale

    def _is_stale(self, rule: str, job: Job) -> bool:
        if has_receipt(job):
            return may_pass(job.output[0]) or not is_current(job, self._downloads, self._digest_of)
        return rule not in _TRUSTED_WITHOUT_A_RECEIPT

    @cached_property
    def _new_file(self) -> IO[bytes]:
        """It lasts as long as this process. Snakemake names it as its reason to run a job."""
        return tempfile.NamedTemporaryFile(prefix="receipt-differs-", dir=".snakemake")


def _job(rule: Any, wildcards: Wildcards, outputs: list[str]) -> Job:
    """Return what the rule's script would be given."""
    unread = [rule.input.get(AWAITED), rule.input.get(STALE)]
    inputs = _paths([entry for entry in rule.input if entry not in unread], wildcards)
    params = {
        name: value(wildcards) if callable(value) else value for name, value in rule.params.items()
    }
    return SimpleNamespace(input=NamedList(inputs), output=outputs, params=params)


def _paths(declared: Any, wildcards: Wildcards) -> Iterator[str]:
    """Yield the paths of a pattern, of an input function, or of any list or dict of those."""
    if isinstance(declared, str):
        yield re.sub(r"\{(\w+)\}", lambda found: wildcards[found[1]], str(declared))
    elif callable(declared):
        yield from _paths(declared(wildcards), wildcards)
    else:
        for entry in declared.values() if isinstance(declared, dict) else declared:
            yield from _paths(entry, wildcards)


def _date_back(outputs: list[str], limit: float, date: float) -> None:
    """Give `date` to each output that is not older than `limit`. Snakemake dates a folder by a
    file inside, and takes the date 0 for none."""
    for path in (*outputs, *(f"{output}/.snakemake_timestamp" for output in outputs)):
        with suppress(OSError):
            if not 0 < Path(path).stat().st_mtime < limit:
                os.utime(path, (date, date))
