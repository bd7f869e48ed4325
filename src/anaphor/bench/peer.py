"""Finding fairseq, or building its environment."""

from __future__ import annotations

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.experiment.machine import workflow_folder

_BUILT = ".env_setup_done"  # Snakemake's mark, beside an environment and the copy of its file

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Peer:
    """A module of `bench.sides`, and the interpreter that can run it."""

    module: str
    python: str = sys.executable


TORCH_TRANSFORMER = Peer("torch_transformer")


def find_peer(cache: Path, on_gpu: bool) -> Peer:
    """Return fairseq. On a GPU, where no environment of it is built, return torch's Transformer."""
    if importlib.util.find_spec("fairseq"):
        return Peer("fairseq")
    file = workflow_folder() / "envs" / ("cuda" if on_gpu else "") / "fairseq.yaml"
    own = cache.expanduser() / "conda"
    folders = own, Path(".snakemake/conda"), workflow_folder() / ".cache/conda"
    built = (
        copy.with_suffix("")
        for folder in folders
        for copy in sorted(folder.glob("*.yaml"))
        if copy.with_suffix(_BUILT).exists() and copy.read_bytes() == file.read_bytes()
    )
    prefix = next((each for each in built if (each / "bin/python").exists()), None)
    if prefix is None and on_gpu:
        return TORCH_TRANSFORMER
    return Peer("fairseq", str((prefix or _build(file, own)).absolute() / "bin/python"))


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
