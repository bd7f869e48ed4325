"""Choosing a device and its fastest number format, and living within its memory."""

from __future__ import annotations

import ctypes
import platform
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.gpus import claim_device
from anaphor.data.windows import WindowSet

Result = TypeVar("Result")

_NARROWEST_BF16_ON_CPU = 128  # narrower models spend their time outside matrix products
# Only CUDA's caching allocator has an error class of its own.
_OUT_OF_MEMORY = (
    "out of memory",
    "allocate memory",
    "not enough memory",
    "alloc_failed",
    "bad_alloc",
)


def choose_device(name: str) -> torch.device:
    """Return the device for "auto", "cpu", "cuda" or "cuda:N"."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    present = ["cpu", *(["cuda"] if gpus else []), *gpus]
    if name not in present:
        raise AnaphorError(
            f"this machine has no device '{name}'", f"Choose from: auto, {', '.join(present)}"
        )
    return torch.device(name)


def trains_in_bf16(precision: str, device: torch.device, width: int) -> bool:
    if precision != "auto":
        return precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    cpu = Path("/proc/cpuinfo")
    return width >= _NARROWEST_BF16_ON_CPU and cpu.exists() and "avx512_bf16" in cpu.read_text()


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


def tune_process(threads: int) -> None:
    """Set the number of threads, and keep freed memory.

    glibc hands each large freed tensor back to the kernel, which zeroes it again for the next
    one. Keeping freed memory avoids that.
    """
    torch.set_num_threads(threads)
    if platform.libc_ver()[0] == "glibc":
        m_trim_threshold, m_mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(m_trim_threshold, -1)  # never
        libc.mallopt(m_mmap_max, 0)


def unless_out_of_memory(work: Callable[[], Result]) -> Result | None:
    """Return the result of `work`, or None if memory ran out. Its tensors are then free again."""
    try:
        return work()
    except (MemoryError, torch.cuda.OutOfMemoryError):
        pass
    except RuntimeError as error:
        if not any(sign in str(error).lower() for sign in _OUT_OF_MEMORY):
            raise
    # Not in the handlers, where the traceback still holds the tensors.
    torch.cuda.empty_cache()
    return None


def too_large(windows: WindowSet, window: int, device: torch.device) -> AnaphorError:
    return AnaphorError(
        f"one window of {windows.lengths[window]} subwords does not fit in the memory of {device}",
        "Give the job more memory, or lower window.max_tokens",
    )
