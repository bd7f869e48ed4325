"""Stopping a run so that its jobs can save. `anaphor run` starts Snakemake through this module.

Snakemake and its jobs ignore Ctrl-C and a closed terminal. `anaphor run` gets those, and then sends
SIGUSR2 to Snakemake, which cancels, and SIGTERM to each job.
"""

from __future__ import annotations

import atexit
import os
import runpy
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from anaphor.stages.messages import FOLDER_VARIABLE, ask_to_stop


def stop_workflow(snakemake: int, messages: Path) -> set[psutil.Process]:
    """Let the Snakemake with this process id cancel, and its jobs save. Return those jobs."""
    ask_to_stop(messages)
    jobs = running_jobs(snakemake, messages)
    with suppress(ProcessLookupError):
        os.kill(snakemake, signal.SIGUSR2)
    send(signal.SIGTERM, jobs)
    return jobs


def running_jobs(snakemake: int, messages: Path) -> set[psutil.Process]:
    """Find the run's jobs on this machine by their environment, since they may have lost their
    parent. A job itself tells the workers that it has put in a process group of their own."""
    jobs = set()
    for job in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_ours = job.pid != snakemake and os.getpgid(job.pid) == os.getpgrp()
            if is_ours and job.environ().get(FOLDER_VARIABLE) == str(messages):
                jobs.add(job)
    return jobs


def send(number: int, jobs: Iterable[psutil.Process]) -> None:
    """Send a signal to each job that is still there."""
    for job in jobs:
        with suppress(psutil.Error):
            job.send_signal(number)


def _stop_without(launcher: int) -> None:
    """A launcher that is killed outright cannot stop the workflow, so we do it in its place."""
    while os.getppid() == launcher:
        time.sleep(0.1)
    messages = Path(os.environ[FOLDER_VARIABLE])
    atexit.register(shutil.rmtree, messages, ignore_errors=True)
    stop_workflow(os.getpid(), messages)


def _run_snakemake() -> None:
    """The arguments are the launcher's process id, and then those of `snakemake`."""
    threading.Thread(target=_stop_without, args=[int(sys.argv.pop(1))], daemon=True).start()
    signal.signal(signal.SIGUSR2, signal.default_int_handler)
    # Jobs inherit this. A file in the user's folder must not stand in for a library.
    sys.path.sort(key=lambda folder: Path(folder) == Path.cwd())
    try:
        runpy.run_module("snakemake", run_name="__main__")
    finally:
        # Python would wait for the timers that Snakemake has set for its next span of planning.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()


if __name__ == "__main__":
    _run_snakemake()
