"""Running the Snakemake workflow that ships with the package."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from anaphor.experiment.machine import workflow_folder
from anaphor.planning import stopping
from anaphor.planning.progress.watcher import Watcher
from anaphor.stages.experiment_lock import LOCKS, can_lock
from anaphor.stages.messages import FOLDER_VARIABLE, is_any_stopping

PLAIN_VARIABLE = "ANAPHOR_PLAIN_JOBS"

_DRY_RUN = {"-n", "--dry-run", "--dryrun"}

log = logging.getLogger(__name__)


def run_workflow(
    targets: Sequence[str], options: Sequence[str], workdir: Path, verbose: bool, plain_jobs: bool
) -> int:
    """Run Snakemake, show its progress, and return its exit status.

    `options` override our own. If a job stopped at bad input, that is raised here.
    """
    command = [sys.executable, "-m", stopping.__name__, str(os.getpid()), *targets]
    command += ["--snakefile", str(workflow_folder() / "Snakefile"), "--directory", str(workdir)]
    command += ["--quiet", "host", *(["rules"] if _DRY_RUN.intersection(options) else [])]
    command += ["--cores", "all", "--rerun-incomplete", "--logger", "anaphor"]
    with Watcher(workdir, verbose) as watcher:
        if can_lock(watcher.messages / "trial"):
            command.append("--nolock")  # Snakemake's locks would outlast a kill, and ours do not
            _wait_for_stopped_run(workdir)
        command += [word for option in options for word in _completed(option)]
        environment = os.environ | {FOLDER_VARIABLE: str(watcher.messages)}
        if not (plain_jobs or os.environ.get(PLAIN_VARIABLE)):
            # Given in this way, it yields to any profile or executor that the user names.
            environment.setdefault("SNAKEMAKE_PROFILE", str(workflow_folder() / "profiles/local"))
        status = _supervise(command, environment, watcher)
        watcher.conclude(has_failed=bool(status))
    return status


def _completed(option: str) -> list[str]:
    """Keep our logger beside the user's, and let `profiles/slurm` mean ours where the user has
    none of that name."""
    shipped = workflow_folder() / option
    if option.startswith("profiles/") and not Path(option).exists() and shipped.is_dir():
        return [str(shipped)]
    return [option, "anaphor"] if option == "--logger" else [option]


def _wait_for_stopped_run(workdir: Path) -> None:
    def is_saving() -> bool:
        return is_any_stopping(workdir) and not all(map(can_lock, (workdir / LOCKS).glob("*")))

    if is_saving():
        log.warning("waiting for the jobs of a stopped run to save")
    while is_saving():
        time.sleep(0.1)


def _supervise(command: Sequence[str], environment: dict[str, str], watcher: Watcher) -> int:
    """Follow Snakemake until it and its jobs have ended, and pass our signals on to them."""
    stopped_by = 0

    def on_signal(number: int, _: object) -> None:
        nonlocal stopped_by
        if number == signal.SIGUSR1:  # training saves, and goes on
            run.signal_jobs(number)
        elif not stopped_by:
            stopped_by = number
            run.stop()

    from_terminal = [signal.SIGUSR1, signal.SIGINT]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        from_terminal.append(signal.SIGHUP)
    # Snakemake and its jobs inherit that these are ignored, and so wait for our word.
    with (
        _handling(from_terminal, signal.SIG_IGN),
        subprocess.Popen(
            command, env=environment, stdout=watcher.stdout, stderr=watcher.stderr
        ) as process,
    ):
        run = stopping.Processes(process.pid, watcher.messages)
        with _handling([*from_terminal, signal.SIGTERM], on_signal):
            watcher.follow(process)
            # A Snakemake that has died or cancelled leaves its jobs behind.
            while (process.returncode or stopped_by) and run.signal_jobs(signal.SIGTERM):
                time.sleep(0.05)
    return 128 + stopped_by if stopped_by else process.returncode


@contextmanager
def _handling(numbers: Iterable[int], handler: Any) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
