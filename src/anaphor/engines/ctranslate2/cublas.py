"""CTranslate2 opens cuBLAS 12 at its first product on a GPU, and PyPI's torch brings cuBLAS 13."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

from anaphor.core.errors import AnaphorError

LIBRARY = "libcublas.so.12"


def load_cublas() -> None:
    """Open the system's copy or pip's. CTranslate2 looks only for the first, but takes one that
    is already open."""
    from_pip = (Path(folder, "nvidia/cublas/lib", LIBRARY) for folder in sys.path if folder)
    for library in (LIBRARY, *from_pip):
        with suppress(OSError):
            ctypes.CDLL(str(library))
            return
    raise AnaphorError(
        f"on a GPU, CTranslate2 needs {LIBRARY}, which is not installed",
        "Run `pip install nvidia-cublas-cu12`, or give `--device cpu`",
    )
