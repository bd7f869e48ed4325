"""Choosing a device, and claiming it."""

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.gpus import claim_device, refuse_unusable_gpus
from anaphor.model.speed.process import tune_process


def choose_device(name: str) -> torch.device:
    """Return the device for "auto", "cpu", "cuda", "cuda:N" or "mps"."""
    refuse_unusable_gpus(name)
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    present = ["cpu", *(["cuda"] if gpus else []), *gpus]
    present += ["mps"] if torch.backends.mps.is_available() else []
    if name not in present:
        raise AnaphorError(
            f"this machine has no device '{name}'", f"Choose from: auto, {', '.join(present)}"
        )
    return torch.device(name)


def claim_hardware(device: str, threads: int) -> torch.device:
    """Set up a process that does nothing but run a model, and return its device.

    A GPU is this process's alone, and is waited for if other jobs have them all.
    """
    tune_process(threads)
    chosen = choose_device(device)
    if chosen.type == "cpu" or not torch.version.cuda:  # the locks know only NVIDIA's GPUs
        return chosen
    claimed = torch.device(claim_device(device))
    torch.cuda.set_device(claimed)
    return claimed
