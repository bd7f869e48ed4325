"""Giving each job on a machine GPUs of its own. It loads without torch, in any environment."""

import ctypes
import importlib.util
import logging
import os
import re
import runpy
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from anaphor.core.errors import AnaphorError

# Not TMPDIR, which differs between users and between jobs.
_LOCK_FOLDER = Path("/tmp")
_SECONDS_BETWEEN_TRIES = 2.0
_OTHER_BUILD = (
    "Install a torch that suits the card and its driver (`--sdm conda` brings one for CUDA 12), "
    "or choose the device 'cpu'"
)

# The open lock file of each GPU that this process has. The kernel frees it when the process ends.
_held: dict[str, int] = {}

log = logging.getLogger(__name__)


def claim_device(name: str) -> str:
    """Turn "auto", "cpu", "cuda" or "cuda:N" into "cpu", or a "cuda:N" that no other job has.
    Apple's one GPU, "mps", is shared."""
    return claim_devices(name, 1)[0]


def claim_devices(name: str, count: int) -> list[str]:
    """Return a device for each of `count` processes, waiting until that many GPUs are free."""
    if name in ("cpu", "mps"):
        return [name] * count
    if name == "auto" and (_torch_lacks_cuda() or not visible_gpus()):
        return ["cpu"] * count
    gpus = claimable_gpus(name, count)
    if not (claimed := _claim(gpus, count)):
        log.warning("waiting for %d of %s, which other jobs hold", count, ", ".join(gpus))
    while not claimed:
        time.sleep(_SECONDS_BETWEEN_TRIES)
        claimed = _claim(gpus, count)
    return claimed


def claimable_gpus(name: str, count: int) -> dict[str, str]:
    """Return the UUID of each device that `name` allows, or refuse if there are too few."""
    gpus = {f"cuda:{number}": gpu for number, gpu in enumerate(visible_gpus())}
    if name not in ("auto", "cuda"):
        gpus = {name: gpus[name]} if name in gpus else {}
    if len(gpus) < count:
        raise AnaphorError(
            f"the job needs {count} GPU(s), and device '{name}' offers {len(gpus)} here",
            "Lower `gpus`, or set `device: auto` and choose GPUs with CUDA_VISIBLE_DEVICES",
        )
    return gpus


def refuse_unusable_gpus(name: str) -> None:
    """Refuse if the device `name` means a visible GPU that this torch cannot run on. Nothing is
    put on any GPU, since other jobs may hold them."""
    if name in ("cpu", "mps") or not (visible := visible_gpus()):
        return
    import torch

    build = f"torch {torch.__version__}"
    if not torch.version.cuda:
        if name != "auto":
            raise AnaphorError(f"a GPU is visible, but {build} is built for CPUs", _OTHER_BUILD)
        log.warning("a GPU is visible, but %s is built for CPUs, so it stays unused", build)
        return
    build += f" for CUDA {torch.version.cuda}"
    with warnings.catch_warnings(record=True) as said:  # torch gives its reason in no other way
        warnings.simplefilter("always")
        starts = torch.cuda.is_available()
    if not starts:
        reason = str(said[0].message).partition(". ")[0] if said else "the driver may be too old"
        raise AnaphorError(
            f"a GPU is visible, but {build} cannot start it ({reason})", _OTHER_BUILD
        )
    for number in range(len(visible)):
        if name in ("auto", "cuda", f"cuda:{number}"):
            card = f"cuda:{number} ({torch.cuda.get_device_name(number)})"
            kinds = _fitting(torch.cuda.get_arch_list(), torch.cuda.get_device_capability(number))
            if not kinds:
                cure = f"{_OTHER_BUILD}, or hide that card with CUDA_VISIBLE_DEVICES"
                raise AnaphorError(f"{build} has no kernels for {card}", cure)
            if "sm" not in kinds:
                log.warning(
                    "%s is older than %s, so its kernels are compiled at first use, which takes "
                    "minutes. Set CUDA_CACHE_MAXSIZE=4294967296 to keep them",
                    *(build, card),
                )


def _fitting(architectures: Sequence[str], capability: tuple[int, int]) -> set[str]:
    """Return the kinds of code that run on a card. Machine code ("sm") runs on later cards of its
    own generation, and the driver compiles "compute" code for any later card."""
    return {
        kind
        for kind, major, minor in re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(architectures))
        if (int(major), int(minor)) <= capability and (kind != "sm" or int(major) == capability[0])
    }


def child_environment(devices: Sequence[str]) -> dict[str, str]:
    """Return the variables of a process that is to see only `devices`, numbered from 0."""
    numbers = [device.partition(":")[2] for device in devices if ":" in device]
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
    """Return the open lock file of a GPU, or None if another process has it.

    Not filelock: it opens the file for writing, which another user's does not allow, and AllenNLP
    holds it at a release that cannot set a file's mode.
    """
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
