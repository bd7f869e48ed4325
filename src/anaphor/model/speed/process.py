"""Settings of the whole process: how its threads wait, and what it does with freed memory."""

import ctypes
import os
import platform


def limit_spinning() -> None:
    """Make torch's idle threads sleep soon, here and in child processes. Call before its import.

    By default they spin for milliseconds after each operation. When another program takes one of
    the cores, they spin away the time of the thread that they wait for, and training all but stops.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def keep_few_kernels() -> None:
    """Make oneDNN forget old shapes, here and in child processes. Call before its first product.

    It keeps a megabyte of code for each of 1,024 shapes. A search meets them again, but training's
    change with every batch.
    """
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "32")


def tune_process(threads: int) -> None:
    """Set the number of threads, and keep freed memory.

    glibc hands each large freed tensor back to the kernel, which zeroes it again for the next
    one. Keeping freed memory avoids that.
    """
    import torch  # not above, as `limit_spinning` must come first

    torch.set_num_threads(threads)
    if platform.libc_ver()[0] == "glibc":
        m_trim_threshold, m_mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(m_trim_threshold, -1)  # never
        libc.mallopt(m_mmap_max, 0)
