"""Finding fairseq, or building its environment."""

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.experiment.machine import workflow_folder

_BUILT = ".env_setup_done"  # Snakemake's mark, beside an environment and the copy of its file

log = logging.getLogger(__name__)


def fairseq_python(cache: Path, on_gpu: bool) -> str:
    """Return an interpreter that has fairseq: this one, or that of the workflow's environment."""
    if importlib.util.find_spec("fairseq"):
        return sys.executable
    file = workflow_folder() / "envs" / ("cuda" if on_gpu else "") / "fairseq.yaml"
    conda = cache.expanduser() / "conda"
    built = (
        copy.with_suffix("")
        for folder in (conda, Path(".snakemake/conda"), workflow_folder() / ".cache/conda")
        for copy in sorted(folder.glob("*.yaml"))
        if copy.with_suffix(_BUILT).exists() and copy.read_bytes() == file.read_bytes()
    )
    prefix = next((prefix for prefix in built if (prefix / "bin/python").exists()), None)
    return str((prefix or _build(file, conda)).absolute() / "bin/python")


def _build(file: Path, folder: Path) -> Path:
    programs = os.environ.get("CONDA_EXE", "conda"), "mamba", "micromamba"
    program = next(filter(None, map(shutil.which, programs)), None)
    if program is None:
        raise AnaphorError(
            "fairseq's environment is not built, and nothing here can build it",
            "Put conda, mamba or micromamba on the PATH",
            file,
        )
    prefix = (folder / f"fairseq-{file_digest(file)[:8]}").absolute()
    log.info("building fairseq's environment in %s, which takes some minutes", prefix)
    shutil.rmtree(prefix, ignore_errors=True)  # what a build that failed has left
    folder.mkdir(parents=True, exist_ok=True)
    command = [program, "env", "create", "--yes", "--quiet", "--prefix", prefix, "--file", file]
    if subprocess.run([*map(str, command)], stdout=2, check=False).returncode:
        raise AnaphorError("fairseq's environment could not be built", "See the report above", file)
    shutil.copyfile(file, prefix.with_suffix(".yaml"))
    prefix.with_suffix(_BUILT).touch()
    return prefix
