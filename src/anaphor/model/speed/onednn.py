"""fp32 products by oneDNN, for the processors on which torch's usual library, MKL, is slow.

torch hands an fp32 product to oneDNN only when it is allowed to round the factors to bf16. oneDNN
takes that leave on Intel's AMX alone, and elsewhere multiplies in full precision.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from torch import Tensor

from anaphor.core.cpu import cpu_description

FEWEST_WEIGHTS = 2**16  # on a CPU, a smaller product takes less time than the call


def suits_onednn(matrix: Tensor) -> bool:
    """Whether a product with this matrix is faster in `onednn_products`, and as exact."""
    return (
        matrix.is_cpu
        and matrix.dtype == torch.float32
        and matrix.numel() >= FEWEST_WEIGHTS
        and not torch.compiler.is_compiling()
        and not torch.is_autocast_enabled("cpu")
        and _mkl_is_slow()
        and _stays_exact()
    )


@contextmanager
def onednn_products() -> Iterator[None]:
    """Keep attention out of this block: its many small products take several times as long."""
    settings = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before, settings.fp32_precision = settings.fp32_precision, "bf16"
    try:
        yield
    finally:
        settings.fp32_precision = before


@cache
def _mkl_is_slow() -> bool:
    """MKL leaves AMD's AVX-512 unused, and runs at half speed. fairseq may bring an older torch."""
    is_amd = {"AuthenticAMD", "avx512f"} <= set(cpu_description().split())
    return is_amd and torch.__version__ >= "2.10"


@cache
def _stays_exact() -> bool:
    """Try it, since another processor or release may round. bf16 makes 1 of this factor."""
    left = torch.full((256, 256), 1 + 2**-12, dtype=torch.float32, device="cpu")
    with onednn_products():
        return torch.equal(left @ torch.ones_like(left), 256 * left)
