"""Giving each job on a machine GPUs of its own. It needs no torch, so it serves any environment."""

from __future__ import annotations

import ctypes
import importlib.util
import logging
import os
import runpy
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from anaphor.core.errors import AnaphorError

# Not TMPDIR, which differs between users and between jobs.
_LOCK_FOLDER = Path("/tmp")
_SECONDS_BETWEEN_TRIES = 2.0

# The open lock file of each GPU that this process has. The kernel frees it when the process ends.
_held: dict[str, int] = {}

log = logging.getLogger(__name__)


def claim_device(name: str) -> str:
    """Turn "auto", "cpu", "cuda" or "cuda:N" into "cpu", or a "cuda:N" that no other job has."""
    return claim_devices(name, 1)[0]


def claim_devices(name: str, count: int) -> list[str]:
    """Return a device for each of `count` processes, waiting until that many GPUs are free."""
    if name == "cpu" or (name == "auto" and _torch_lacks_cuda()):
        return ["cpu"] * count
    gpus = {f"cuda:{number}": gpu for number, gpu in enumerate(visible_gpus())}
    if name == "auto" and not gpus:
        return ["cpu"] * count
    if name not in ("auto", "cuda"):
        gpus = {name: gpus[name]} if name in gpus else {}
    if len(gpus) < count:
        raise AnaphorError(
            f"the job needs {count} GPU(s), and device '{name}' offers {len(gpus)} here",
            "Lower `gpus`, or set `device: auto` and choose GPUs with CUDA_VISIBLE_DEVICES",
        )
    if not (claimed := _claim(gpus, count)):
        log.warning("waiting for %d of %s, which other jobs hold", count, ", ".join(gpus))
    while not claimed:
        time.sleep(_SECONDS_BETWEEN_TRIES)
        claimed = _claim(gpus, count)
    return claimed


def child_environment(devices: Sequence[str]) -> dict[str, str]:
    """Return the variables of a process that is to see only `devices`, numbered from 0."""
    numbers = [device.partition(":")[2] for device in devices if device != "cpu"]
    if visible := os.environ.get("CUDA_VISIBLE_DEVICES"):
        numbers = [visible.split(",")[int(number)].strip() for number in numbers]
    return {**os.environ, "CUDA_VISIBLE_DEVICES": ",".join(numbers)}


def _claim(gpus: dict[str, str], count: int) -> list[str]:
    """Take all `count` or none, since jobs that each kept a few could wait for ever."""
    own = [device for device, gpu in gpus.items() if gpu in _held]
    new: dict[str, int] = {}
    for device, gpu in gpus.items():
        if len(own) + len(new) < count and device not in own and (lock := _lock(gpu)) is not None:
            new[device] = lock
    if len(own) + len(new) < count:
        for lock in new.values():
            os.close(lock)
        return []
    _held.update({gpus[device]: lock for device, lock in new.items()})
    return [*own, *new][:count]


def _lock(gpu: str) -> int | None:
    """Return the open lock file of a GPU, or None if another process has it."""
    import fcntl  # Windows has none, and translates without this module's locks

    path = _LOCK_FOLDER / f"anaphor-gpu-{gpu}.lock"
    with suppress(FileExistsError):
        path.touch(exist_ok=False)
        path.chmod(0o644)
    try:
        # Reading is enough for a lock, and is all that another user's file allows.
        lock = os.open(path, os.O_RDONLY)
    except PermissionError:  # its maker has yet to set its mode
        return None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


def visible_gpus() -> list[str]:
    """Return the UUIDs of cuda:0, cuda:1 and so on.

    Numbers differ between jobs. The driver applies CUDA_VISIBLE_DEVICES here as it does for torch.
    """
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    count, device, uuid = ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(16)
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.pointer(count)):
        return []
    # The later call tells the parts of a divided (MIG) card apart.
    read_uuid = getattr(driver, "cuDeviceGetUuid_v2", None) or driver.cuDeviceGetUuid
    uuids = []
    for number in range(count.value):
        if status := driver.cuDeviceGet(ctypes.pointer(device), number) or read_uuid(uuid, device):
            cause = f"the driver cannot identify cuda:{number} (error {status})"
            raise AnaphorError(cause, "Check the GPU with nvidia-smi")
        uuids.append(uuid.raw.hex())
    return uuids


def _torch_lacks_cuda() -> bool:
    """Whether this environment has a CPU build of torch, found out without importing it."""
    torch = importlib.util.find_spec("torch")
    if torch is None or torch.origin is None:
        return False
    return not runpy.run_path(str(Path(torch.origin).with_name("version.py"))).get("cuda")
