"""One run at a time for each experiment in a working folder.

A run and its jobs share a lock that the system frees however they end. So a killed run leaves none
behind, and yet a job that outlives its run keeps the next one out. filelock has no shared locks.
"""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

LOCKS = Path(".snakemake/anaphor/locks")

_LOCK_VARIABLE = "ANAPHOR_LOCK"


def lock_experiment(name: str) -> bool:
    """Take the lock for this process and the jobs that it starts, unless another run has it."""
    LOCKS.mkdir(parents=True, exist_ok=True)
    os.environ[_LOCK_VARIABLE] = str(LOCKS / name)
    return share_lock(alone_first=True)


def share_lock(alone_first: bool = False) -> bool:
    """Hold the run's lock until this process ends. Without locks, Snakemake's own are on."""
    try:
        lock = os.open(os.environ[_LOCK_VARIABLE], os.O_RDWR | os.O_CREAT, 0o666)
        if alone_first:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(lock, fcntl.LOCK_SH)
    except (KeyError, OSError) as error:
        return not isinstance(error, BlockingIOError)
    return True


def can_lock(path: Path) -> bool:
    """Whether no process has locked this file, and its file system has locks, as not all do."""
    with suppress(OSError), path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False
