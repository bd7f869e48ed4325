"""Running the Snakemake workflow that ships with the package."""

from __future__ import annotations

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

from anaphor.core.errors import require
from anaphor.experiment.machine import workflow_folder
from anaphor.planning import stopping
from anaphor.planning.progress.watcher import Watcher, watching
from anaphor.stages.experiment_lock import LOCKS, can_lock
from anaphor.stages.messages import FOLDER_VARIABLE, is_any_stopping

PLAIN_VARIABLE = "ANAPHOR_PLAIN_JOBS"

_DRY_RUN = {"-n", "--dry-run", "--dryrun"}

log = logging.getLogger(__name__)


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
    command = [sys.executable, "-m", stopping.__name__, str(os.getpid()), *targets]
    command += ["--snakefile", str(workflow_folder() / "Snakefile"), "--directory", str(workdir)]
    command += ["--quiet", "host", *["rules"] * bool(_DRY_RUN.intersection(options))]
    command += ["--cores", "all", "--rerun-incomplete", "--logger", "anaphor"]
    with watching(workdir, verbose) as watcher:
        if can_lock(watcher.messages / "trial"):
            command.append("--nolock")  # Snakemake's locks would outlast a kill, and ours do not
            _wait_for_stopped_run(workdir)
        command += [word for option in options for word in _completed(option)]
        if config:
            command += ["--config", *(f"{key}={value}" for key, value in config.items())]
        environment = os.environ | {FOLDER_VARIABLE: str(watcher.messages)}
        if not (plain_jobs or os.environ.get(PLAIN_VARIABLE)):
            # Given in this way, it yields to any profile or executor that the user names.
            environment.setdefault("SNAKEMAKE_PROFILE", str(workflow_folder() / "profiles/local"))
        with _signalled_with_us(command, environment, watcher) as process:
            yield process
    if watcher.stopped_by:
        log.warning("stopped. The same command goes on from here")
        raise SystemExit(128 + watcher.stopped_by)
    if process.returncode:
        watcher.explain_failure()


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


@contextmanager
def _signalled_with_us(
    command: Sequence[str], environment: Mapping[str, str], watcher: Watcher
) -> Iterator[subprocess.Popen[bytes]]:
    """At Ctrl-C or SIGTERM, let Snakemake cancel, and wait until the jobs have saved. Pass on
    SIGUSR1, at which they save and go on. If Snakemake dies, stop the jobs that it leaves."""
    told: set[psutil.Process] = set()

    def jobs() -> set[psutil.Process]:
        return stopping.running_jobs(process.pid, watcher.messages)

    def stop(number: int, _: object) -> None:
        if not watcher.stopped_by:
            watcher.stopped_by = number
            told.update(stopping.stop_workflow(process.pid, watcher.messages))

    # All that is started now ignores these and a closed terminal, and waits for our word.
    ignored = [signal.SIGUSR1, signal.SIGINT]
    ignored += [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
    before = {number: signal.signal(number, signal.SIG_IGN) for number in ignored}
    try:
        with subprocess.Popen(
            command, env=environment, stdout=watcher.stdout, stderr=watcher.stderr
        ) as process:
            signal.signal(signal.SIGUSR1, lambda number, _: stopping.send(number, jobs()))
            for number in ignored[1:]:
                signal.signal(number, stop)
            before[signal.SIGTERM] = signal.signal(signal.SIGTERM, stop)
            yield process
        while (process.returncode or watcher.stopped_by) and (left := jobs()):
            stopping.send(signal.SIGTERM, left - told)
            told.update(left)
            time.sleep(0.05)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
