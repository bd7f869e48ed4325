"""Running the Snakemake workflow that ships with the package."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from anaphor.core.errors import AnaphorError, require
from anaphor.pipeline.job import FAULTS_VARIABLE
from anaphor.pipeline.machine import workflow_folder


@contextmanager
def snakemake(
    targets: Sequence[str], config: Mapping[str, str], options: Sequence[str], workdir: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """Start the workflow, and wait for it when the block ends. `options` override our own.

    If a job stopped at bad input, that is raised here.
    """
    require("snakemake", "The workflow needs Python 3.11 or later")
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
