"""What every job of the workflow runs inside."""

from __future__ import annotations

import json
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from anaphor.core.errors import AnaphorError
from anaphor.core.receipts import Job, receipted

# Names a file where jobs note bad input, so that `anaphor run` can end with that message.
FAULTS_VARIABLE = "ANAPHOR_FAULTS"


@contextmanager
def job(snakemake: Job) -> Iterator[None]:
    """Log to the job's file and to the terminal, and leave a receipt. Bad input ends the job
    without a traceback."""
    # It asks training to save, and may be sent to all jobs. By default it would kill them.
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    log = logging.getLogger("anaphor")
    log.setLevel(logging.INFO)
    log.propagate = False
    to_file = logging.FileHandler(snakemake.log[0], "w", "utf-8")
    log.handlers = [to_file, logging.StreamHandler()]
    try:
        with receipted(snakemake):
            yield
    except AnaphorError as error:
        log.error("anaphor: %s", error)
        if faults := os.environ.get(FAULTS_VARIABLE):
            with Path(faults).open("a", encoding="utf-8") as file:
                print(json.dumps(error.args, default=str), file=file)
        sys.exit(2)
    except Exception:
        log.exception("anaphor: the job failed")
        sys.exit(1)
