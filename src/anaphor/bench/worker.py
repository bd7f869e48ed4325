"""The process of one side. It reads calls on stdin and answers on stdout, a JSON line each."""

import json
import logging
import os
import pkgutil
import re
import sys
import time
import warnings
from pathlib import Path


def serve() -> None:
    """The first call makes the side. Later ones name its methods, and are timed."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what libraries print is no answer
    warnings.simplefilter("ignore")  # fairseq has a screenful, about its dependencies
    logging.disable(logging.INFO)
    name, job = json.loads(sys.stdin.readline())
    side = pkgutil.resolve_name(name)(job)
    print("{}", file=answers)
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        started = time.perf_counter()
        answer = getattr(side, method)(*arguments)
        measured = {"seconds": time.perf_counter() - started, "peak_memory_mb": _peak_memory_mb()}
        print(json.dumps(measured | answer), file=answers)


def _peak_memory_mb() -> int | None:
    """`getrusage` would count the peak of the process that started this one."""
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(peak[1]) * 1024 // 10**6 if peak else None


if __name__ == "__main__":
    serve()
