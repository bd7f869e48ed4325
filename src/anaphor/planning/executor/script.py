"""Running a rule's script in a process that the executor has started for it."""

import gc
import os
import resource
import runpy
import signal
import sys
import tempfile
import time
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path

from anaphor.core.receipts import Job


def run_script(script: str, job: Job, environment: Mapping[str, str], benchmark: str) -> None:
    """Make this process like a new one with this environment, and run the script in it."""
    started = time.monotonic()
    gc.freeze()  # or the collector would copy all the pages that a fork shares
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.update(environment)
    tempfile.tempdir = None
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(job.threads)
        torch.default_generator.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    runpy.run_path(script, {"snakemake": job}, "__main__")
    _write_benchmark(benchmark, time.monotonic() - started)


def _write_benchmark(path: str, seconds: float) -> None:
    """Write the main columns of Snakemake's own benchmarks. Memory is in MB."""
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    megabyte = 1 << (20 if sys.platform == "darwin" else 10)
    columns = {
        "s": f"{seconds:.2f}",
        "h:m:s": str(timedelta(seconds=round(seconds))),
        "max_rss": f"{max(usage.ru_maxrss for usage in usages) / megabyte:.2f}",
        "cpu_time": f"{sum(usage.ru_utime + usage.ru_stime for usage in usages):.2f}",
    }
    Path(path).write_text("\t".join(columns) + "\n" + "\t".join(columns.values()) + "\n", "utf-8")
