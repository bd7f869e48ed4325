"""Choosing a device, and the number format that it is fastest in."""

from __future__ import annotations

import ctypes
import platform
from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError

_NARROWEST_BF16_ON_CPU = 256  # narrower models spend their time outside matrix products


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


def gains_from_bf16(device: torch.device, width: int) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    cpu = Path("/proc/cpuinfo")
    return width >= _NARROWEST_BF16_ON_CPU and cpu.exists() and "avx512_bf16" in cpu.read_text()


def claim_hardware(device: str, threads: int) -> torch.device:
    """Set up a process that does nothing but run a model, and return its device.

    glibc hands each large freed tensor back to the kernel, which zeroes it again for the next
    one. Keeping freed memory avoids that.
    """
    torch.set_num_threads(threads)
    if platform.libc_ver()[0] == "glibc":
        m_trim_threshold, m_mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(m_trim_threshold, 2**31 - 1)
        libc.mallopt(m_mmap_max, 0)
    return choose_device(device)
