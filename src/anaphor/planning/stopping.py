"""Stopping a run so that its jobs can save. `anaphor run` starts Snakemake through this module.

Snakemake and its jobs ignore Ctrl-C and a closed terminal. `anaphor run` gets those, and then sends
SIGUSR2 to Snakemake, which cancels, and SIGTERM to each job.
"""

import atexit
import os
import runpy
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from anaphor.stages.messages import FOLDER_VARIABLE, ask_to_stop


class Processes:
    """Those of one run on this machine: the Snakemake with this process id, and its jobs."""

    def __init__(self, snakemake: int, messages: Path) -> None:
        self._snakemake, self._messages = snakemake, messages
        self._terminated: set[psutil.Process] = set()

    def stop(self) -> None:
        """Let Snakemake cancel, and its jobs save."""
        ask_to_stop(self._messages)
        with suppress(ProcessLookupError):
            os.kill(self._snakemake, signal.SIGUSR2)
        self.signal_jobs(signal.SIGTERM)

    def signal_jobs(self, number: int) -> int:
        """Signal each job that is not already saving after SIGTERM, and count all that are alive.

        Jobs are known by their environment, since they may have lost their parent. A job itself
        tells the workers that it has put in a process group of their own.
        """
        alive = 0
        for job in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if self._is_job(job):
                    alive += 1
                    if job not in self._terminated:
                        job.send_signal(number)
                    if number == signal.SIGTERM:
                        self._terminated.add(job)
        return alive

    def _is_job(self, process: psutil.Process) -> bool:
        return (
            process.pid != self._snakemake
            and os.getpgid(process.pid) == os.getpgrp()
            and process.environ().get(FOLDER_VARIABLE) == str(self._messages)
        )


def _stop_without(launcher: int) -> None:
    """A launcher that is killed outright cannot stop the workflow, so we do it in its place."""
    while os.getppid() == launcher:
        time.sleep(0.1)
    messages = Path(os.environ[FOLDER_VARIABLE])
    atexit.register(shutil.rmtree, messages, ignore_errors=True)
    Processes(os.getpid(), messages).stop()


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
