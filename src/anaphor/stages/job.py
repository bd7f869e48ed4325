"""What every job of the workflow runs inside."""

import logging
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from anaphor.core import progress
from anaphor.core.errors import AnaphorError
from anaphor.core.receipts import AWAITED, STALE, Job, receipted
from anaphor.stages.experiment_lock import share_lock
from anaphor.stages.messages import MessageWriter, is_asked_to_stop

_JOB_VARIABLE = "ANAPHOR_JOB"


@contextmanager
def job(snakemake: Job) -> Iterator[dict[str, Any]]:
    """Log to the job's file, to standard error and to `anaphor run`, and leave a receipt. Bad
    input ends the job without a traceback.

    Yield the files that the job reads, by name. A name that stands for no file is left out.
    """
    # It asks training to save, and may be sent to all jobs. By default it would kill them.
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    if is_asked_to_stop():
        sys.exit(128 + signal.SIGTERM)
    share_lock()
    log = logging.getLogger("anaphor")
    log.setLevel(logging.INFO)
    log.propagate = False
    log.handlers = [logging.FileHandler(snakemake.log[0], "w", "utf-8"), logging.StreamHandler()]
    for handler in log.handlers:
        handler.setFormatter(_Marking())
    os.environ[_JOB_VARIABLE] = str(snakemake.log[0])
    messages = forward_log(log.handlers)
    logging.getLogger().addHandler(_OthersWarnings(logging.WARNING))
    logging.captureWarnings(True)
    messages.write()  # any message shows that the job has left a cluster's queue
    try:
        with receipted(snakemake):
            named = snakemake.input.items()
            yield {name: files for name, files in named if files and name not in (AWAITED, STALE)}
        messages.write(has_ended=True)
    except AnaphorError as error:
        log.error("%s", error, extra={"is_failure": True})
        messages.write(fault=error.args)
        sys.exit(2)
    except Exception:
        log.exception("the job failed", extra={"is_failure": True})
        sys.exit(1)


def forward_log(others: Iterable[logging.Handler]) -> MessageWriter:
    """In a job, or in a process that it has started, let `anaphor run` see what is logged. The
    `others` are spared the records that only a live display needs."""
    for handler in others:
        handler.setLevel(logging.INFO)
    progress.log.setLevel(logging.DEBUG)
    messages = MessageWriter(os.environ.get(_JOB_VARIABLE, ""))
    logging.getLogger("anaphor").addHandler(messages)
    return messages


class _OthersWarnings(logging.Handler):
    """Treats those of a user's module or a library as our own."""

    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger("anaphor").handle(record)


class _Marking(logging.Formatter):
    """Makes warnings and errors stand out from news."""

    def format(self, record: logging.LogRecord) -> str:
        return ("anaphor: " if record.levelno >= logging.WARNING else "") + super().format(record)
