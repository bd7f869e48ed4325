"""Running the Snakemake workflow that ships with the package."""

from __future__ import annotations

import atexit
import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from anaphor.core.errors import require
from anaphor.experiment.machine import workflow_folder
from anaphor.planning.local_jobs import PLAIN_VARIABLE
from anaphor.planning.progress.watcher import Watcher, watching
from anaphor.stages.folder_lock import is_shared
from anaphor.stages.notes import FOLDER_VARIABLE, ask_to_stop, is_any_stopping

log = logging.getLogger(__name__)


_DRY_RUN = {"-n", "--dry-run", "--dryrun"}
_LAUNCHER_VARIABLE = "ANAPHOR_LAUNCHER"  # the process id of `anaphor run`


def obey_launcher(is_main_process: bool) -> None:
    """In Snakemake's process: cancel at SIGUSR2 as at Ctrl-C, which `anaphor run` keeps from it.
    SIGUSR1 asks training jobs to save, and may be sent to a whole process group."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        signal.signal(signal.SIGUSR2, signal.default_int_handler)
        if is_main_process and (launcher := os.environ.pop(_LAUNCHER_VARIABLE, None)):
            threading.Thread(target=_stop_without, args=[int(launcher)], daemon=True).start()


def _stop_without(launcher: int) -> None:
    """A launcher that is killed outright cannot stop the workflow, so we do it in its place."""
    while os.getppid() == launcher:
        time.sleep(0.1)
    notes = Path(os.environ[FOLDER_VARIABLE])
    atexit.register(shutil.rmtree, notes, ignore_errors=True)
    _stop(os.getpid(), notes)


def _stop(snakemake: int, notes: Path) -> set[psutil.Process]:
    """Let Snakemake cancel and its jobs save. Return those jobs."""
    ask_to_stop(notes)
    jobs = _jobs(snakemake, notes)
    with suppress(ProcessLookupError):
        os.kill(snakemake, signal.SIGUSR2)
    _send(signal.SIGTERM, jobs)
    return jobs


def _jobs(snakemake: int, notes: Path) -> set[psutil.Process]:
    """They are known by their environment, since they may have lost their parent. A job itself
    tells the workers that it has put in a group of their own."""
    jobs = set()
    for job in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_ours = job.pid != snakemake and os.getpgid(job.pid) == os.getpgrp()
            if is_ours and job.environ().get(FOLDER_VARIABLE) == str(notes):
                jobs.add(job)
    return jobs


def _send(number: int, jobs: Iterable[psutil.Process]) -> None:
    for job in jobs:
        with suppress(psutil.Error):
            job.send_signal(number)


@contextmanager
def snakemake(
    targets: Sequence[str],
    config: Mapping[str, str],
    options: Sequence[str],
    workdir: Path,
    *,
    verbose: bool = False,
    plain_jobs: bool = False,
) -> Iterator[subprocess.Popen[bytes]]:
    """Start the workflow, show its progress, and wait for it when the block ends.

    `options` override our own. If a job stopped at bad input, that is raised here.
    """
    require("snakemake", "The workflow needs Python 3.11 or later")
    command = [sys.executable, "-m", "snakemake", *targets]
    command += ["--snakefile", str(workflow_folder() / "Snakefile"), "--directory", str(workdir)]
    options = [_shipped_profile(option) for option in options]
    command += ["--quiet", "host", *["rules"] * bool(_DRY_RUN.intersection(options))]
    command += ["--cores", "all", "--rerun-incomplete", *options]
    if config:
        command += ["--config", *(f"{key}={value}" for key, value in config.items())]
    variables = {PLAIN_VARIABLE: "1"} if plain_jobs else {}
    if is_any_stopping(workdir) and is_shared(workdir):
        log.warning("waiting for the jobs of a stopped run to save")
        while is_any_stopping(workdir) and is_shared(workdir):
            time.sleep(0.1)
    with (
        watching(workdir, verbose) as watcher,
        _signalled_with_us(command, variables, watcher) as process,
    ):
        yield process
    if watcher.stopped_by:
        log.warning("stopped. The same command goes on from here")
        raise SystemExit(128 + watcher.stopped_by)
    if process.returncode:
        watcher.explain_failure()
        if any("LockException" in error for error in watcher.state.errors) and is_shared(workdir):
            log.warning(
                "another run, or a job that one has left, is still at work in this folder. "
                "Wait for it or stop it; the lock then goes by itself"
            )


@contextmanager
def _signalled_with_us(
    command: Sequence[str], variables: Mapping[str, str], watcher: Watcher
) -> Iterator[subprocess.Popen[bytes]]:
    """At Ctrl-C or SIGTERM, let Snakemake cancel, and wait until the jobs have saved. Pass on
    SIGUSR1, at which they save and go on. If Snakemake dies, stop the jobs that it leaves."""
    stopping: set[psutil.Process] = set()

    def jobs() -> set[psutil.Process]:
        return _jobs(process.pid, watcher.notes)

    def stop(number: int, _: object) -> None:
        if not watcher.stopped_by:
            watcher.stopped_by = number
            stopping.update(_stop(process.pid, watcher.notes))

    # All that is started now ignores these and a closed terminal, and waits for our word.
    ignored = [signal.SIGUSR1, signal.SIGINT]
    ignored += [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
    before = {number: signal.signal(number, signal.SIG_IGN) for number in ignored}
    environment = {**os.environ, **variables, **watcher.variables}
    environment[_LAUNCHER_VARIABLE] = str(os.getpid())
    try:
        with subprocess.Popen(
            command, env=environment, stdout=watcher.stdout, stderr=watcher.stderr
        ) as process:
            signal.signal(signal.SIGUSR1, lambda number, _: _send(number, jobs()))
            for number in ignored[1:]:
                signal.signal(number, stop)
            before[signal.SIGTERM] = signal.signal(signal.SIGTERM, stop)
            yield process
        while (process.returncode or watcher.stopped_by) and (left := jobs()):
            _send(signal.SIGTERM, left - stopping)
            stopping.update(left)
            time.sleep(0.05)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _shipped_profile(option: str) -> str:
    """Let `--profile profiles/slurm` mean ours, where the user has none of that name."""
    shipped = workflow_folder() / option
    is_ours = option.startswith("profiles/") and not Path(option).exists() and shipped.is_dir()
    return str(shipped) if is_ours else option
