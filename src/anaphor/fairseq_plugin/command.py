"""Running `fairseq-train` on a job."""

import logging
import os
import re
import signal
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.gpus import child_environment
from anaphor.fairseq_plugin.conversion import architecture
from anaphor.systems.recipe import Recipe

USE_ITS_ENVIRONMENT = "Run the workflow with `--sdm conda`, which builds envs/fairseq.yaml"

_NEVER = 10**9
_WORTH_SHOWING = re.compile(
    r" \| (train_inner|valid|WARNING \| fairseq\.trainer) \| (?P<news>.*)|Loaded checkpoint .*"
)

log = logging.getLogger(__name__)


def fairseq_train(
    recipe: Recipe, updates: int, folder: Path, device: torch.device, label: str
) -> None:
    """Train the job in `folder` to its end, from its newest checkpoint if there is one."""
    options = _options(recipe, updates, folder) | {"cpu": device.type == "cpu"}
    program = Path(sys.executable).with_name("fairseq-train")
    if not program.exists():
        raise AnaphorError("fairseq is not installed here", USE_ITS_ENVIRONMENT)
    log_file, line, diverged = folder / "train.log", "", False
    with (
        log_file.open("a", buffering=1, encoding="utf-8") as transcript,
        _supervised([sys.executable, str(program), *_flags(options)], device) as process,
    ):
        for line in process.stdout or ():
            transcript.write(line)
            diverged |= line.startswith("FloatingPointError")
            if shown := _WORTH_SHOWING.search(line):
                log.info("%s: %s", label, shown["news"] or shown[0])
    if process.returncode < 0:
        log.warning("%s: fairseq-train was stopped; it will resume from its last checkpoint", label)
        sys.exit(128 - process.returncode)
    if diverged:
        cure = "The last checkpoint is kept. Lower training.learning_rate"
        raise AnaphorError("the loss or its gradient is not finite", cure, log_file)
    if process.returncode:
        cure = "The last checkpoint is kept, and this file has fairseq's whole report"
        raise AnaphorError(f"fairseq-train failed ({line.strip()})", cure, log_file)


def _options(recipe: Recipe, updates: int, folder: Path) -> dict[str, Any]:
    """The task makes the batches, and applies the rates, patience, precision and smoothing."""
    settings = recipe.training
    return {
        "user_dir": Path(__file__).parent,
        "task": "anaphor",
        "job_folder": folder,
        "job_updates": updates,
        "job_owner": os.getpid(),
        "criterion": "anaphor",
        **architecture(recipe.model),
        "seed": recipe.seed,
        "max_update": updates,
        "max_tokens": settings.batch_tokens,
        "update_freq": settings.accumulate,
        "optimizer": "adam",
        "adam_betas": str(settings.betas),
        "adam_eps": 1e-9,
        "weight_decay": settings.weight_decay,
        "clip_norm": settings.clip_norm,
        "lr_scheduler": "anaphor",
        "validate_interval_updates": settings.validate_every,
        "save_interval_updates": settings.validate_every,
        # These two count epochs.
        "validate_interval": _NEVER,
        "save_interval": _NEVER,
        "save_dir": folder,
        "restore_file": _newest_checkpoint(folder),
        "keep_interval_updates": 1,
        "no_epoch_checkpoints": True,
        "best_checkpoint_metric": "translation",
        "distributed_world_size": 1,
        "log_format": "simple",
    }


def _flags(options: Mapping[str, Any]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _newest_checkpoint(folder: Path) -> Path | None:
    """fairseq writes one file atomically and copies it to the others, which a kill cuts short."""
    whole = filter(zipfile.is_zipfile, folder.glob("checkpoint*.pt"))
    return max(whole, key=lambda path: path.stat().st_mtime_ns, default=None)


def _environment(device: torch.device) -> dict[str, str]:
    variables = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),  # the workflow has added anaphor's own folder
        "PYTHONUNBUFFERED": "1",
        "OMP_NUM_THREADS": str(torch.get_num_threads()),
        "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",  # fairseq resumes from its own pickles
        # glibc keeps freed memory, as it does for the native engine.
        "MALLOC_MMAP_MAX_": "0",
        "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1),
    }
    if device.index is not None:  # fairseq takes the first GPU that it sees
        variables["CUDA_VISIBLE_DEVICES"] = child_environment([str(device)])["CUDA_VISIBLE_DEVICES"]
    return variables


@contextmanager
def _supervised(command: list[str], device: torch.device) -> Iterator[subprocess.Popen[str]]:
    """Start a process that ends when this one is told to stop, or fails."""
    # SIGUSR1 asks for a checkpoint, which fairseq cannot give. It inherits being deaf to that.
    on_request = signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    with subprocess.Popen(
        command,
        env=_environment(device),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        on_stop = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            yield process
        except BaseException:
            process.terminate()
            raise
        finally:
            signal.signal(signal.SIGTERM, on_stop)
            signal.signal(signal.SIGUSR1, on_request)
