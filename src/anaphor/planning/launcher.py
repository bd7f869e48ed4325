"""Running the Snakemake workflow that ships with the package."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from anaphor.core.errors import AnaphorError, require
from anaphor.experiment.machine import workflow_folder
from anaphor.stages.job import FAULTS_VARIABLE


def outlive_save_requests() -> None:
    """SIGUSR1 asks training jobs to save. Sent to a whole process group, it would kill the rest."""
    if hasattr(signal, "SIGUSR1") and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)


@contextmanager
def snakemake(
    targets: Sequence[str], config: Mapping[str, str], options: Sequence[str], workdir: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """Start the workflow, and wait for it when the block ends. `options` override our own.

    If a job stopped at bad input, that is raised here.
    """
    require("snakemake", "The workflow needs Python 3.11 or later")
    outlive_save_requests()
    command = [sys.executable, "-m", "snakemake", *targets]
    command += ["--snakefile", str(workflow_folder() / "Snakefile"), "--directory", str(workdir)]
    options = [_shipped_profile(option) for option in options]
    command += ["--quiet", "rules", "host", "--cores", "all", "--rerun-incomplete", *options]
    if config:
        command += ["--config", *(f"{key}={value}" for key, value in config.items())]
    with tempfile.TemporaryDirectory() as scratch:
        faults = Path(scratch, "faults")
        environment = {**os.environ, FAULTS_VARIABLE: str(faults)}
        with subprocess.Popen(command, env=environment) as process:
            yield process
        if process.returncode and faults.exists():
            raise AnaphorError(*json.loads(faults.read_text("utf-8").splitlines()[0]))


def _shipped_profile(option: str) -> str:
    """Let `--profile profiles/slurm` mean ours, where the user has none of that name."""
    shipped = workflow_folder() / option
    is_ours = option.startswith("profiles/") and not Path(option).exists() and shipped.is_dir()
    return str(shipped) if is_ours else option
