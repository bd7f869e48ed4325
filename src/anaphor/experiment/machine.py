"""config.yaml: which experiment to run, and on what. Nothing here retrains a model."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

import anaphor
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.gpus import visible_gpus
from anaphor.core.settings import Execution
from anaphor.core.validation import Schema
from anaphor.core.yaml_files import read_yaml

CONFIG_FILE = Path("config.yaml")

_MOST_DEFAULT_THREADS = 4


def workflow_folder() -> Path:
    """Return the folder of the Snakefile: inside an installed package, or atop a checkout."""
    package = Path(anaphor.__file__).parent
    return package / "workflow" if (package / "workflow").is_dir() else package.parent.parent


def read_config() -> dict[str, Any]:
    """Return what config.yaml in the working folder sets, if there is one."""
    config = (read_yaml(CONFIG_FILE) if CONFIG_FILE.exists() else None) or {}
    if not isinstance(config, dict):
        raise AnaphorError("this is not a list of settings", "Write `key: value`", CONFIG_FILE, 1)
    return config


class Machine(Schema):
    """The keys of config.yaml, which docs/workflow.md explains."""

    experiment: str = "demo"
    corpora: tuple[str, ...] = ()
    systems: tuple[str, ...] = ()
    seeds: tuple[NonNegativeInt, ...] = ()
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    threads: PositiveInt | None = None
    gpus: PositiveInt = 1
    nodes: PositiveInt = 1
    cpu_partition: str | None = None
    gpu_partition: str | None = None
    execution: Execution = "eager"
    checkpoint_minutes: PositiveFloat = 15
    cache: Path = Path(".cache")
    mirror: Path | None = None

    @property
    def experiment_file(self) -> Path:
        """The user's file, or else the bundled experiment of that name."""
        shipped = {path.stem: path for path in workflow_folder().glob("experiments/*.yaml")}
        if Path(self.experiment).is_file():
            return Path(self.experiment)
        if self.experiment not in shipped:
            raise AnaphorError(
                f"'{self.experiment}' is neither an experiment's name nor a file",
                suggest(self.experiment, shipped),
            )
        return shipped[self.experiment]

    @property
    def experiment_name(self) -> str:
        """The name of its folder under results/."""
        return re.sub(r"[^\w.+-]+", "-", self.experiment_file.stem)

    @property
    def mirror_folder(self) -> Path | None:
        """The folder that is searched before a download."""
        folder = os.environ.get("ANAPHOR_MIRROR") or self.mirror
        return Path(folder).expanduser() if folder else None

    @cached_property
    def uses_gpu(self) -> bool:
        """Whether jobs that run a model are to have a GPU, here or on a compute node."""
        return self.device.startswith("cuda") or (self.device == "auto" and bool(visible_gpus()))

    def model_threads(self, cores: int, alone: bool = False) -> int:
        """Two jobs on half the cores each do more than one on all, unless one has to wait."""
        return self.threads or min(_MOST_DEFAULT_THREADS, cores if alone else max(1, cores // 2))
