"""Choosing the number format that a model computes in, and a GPU's choice of kernels."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

import torch

from anaphor.core.cpu import cpu_description
from anaphor.model.speed.linear import packed_weights
from anaphor.model.transformer import Transformer

SIXTEEN_BITS = {"bf16": torch.bfloat16, "fp16": torch.float16}
_NARROWEST_BF16_ON_CPU = 128  # narrower models spend their time outside matrix products

_warn_once = cache(logging.getLogger(__name__).warning)


def has_bf16(device: torch.device) -> bool:
    """Whether it multiplies in bf16 by instructions of its own, and so faster than in fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return device.type == "cpu" and "avx512_bf16" in cpu_description()


def trains_in_bf16(precision: str, device: torch.device, width: int) -> bool:
    """Whether training uses bf16. With "auto" it does wherever that is faster."""
    if precision != "auto":
        return precision == "bf16"
    return has_bf16(device) and (device.type == "cuda" or width >= _NARROWEST_BF16_ON_CPU)


def training_precision(asked: str, model: Transformer) -> str:
    """Resolve "auto" to the fastest format that the model's device has."""
    device = model.device
    if asked != "auto":
        return asked
    if trains_in_bf16(asked, device, model.width):
        return "bf16"
    has_fp16 = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (7, 0)
    # T5 was trained in bf16, and its states overflow fp16.
    return "fp16" if has_fp16 and model.architecture.positions != "relative" else "fp32"


def search_precision(asked: str | None, device: torch.device) -> str:
    """Return the format that a search takes. By default that is fp32, whose products an NVIDIA GPU
    does in TF32. For one that the device lacks it warns, and takes the next wider one."""
    if asked is None:
        return "tf32" if device.type == "cuda" else "fp32"
    taken = "bf16" if asked != "fp32" and has_bf16(device) else "fp32"
    if asked == "int8":
        _warn_once(f"only a model from `anaphor export` can run in int8, so {taken} is used")
    elif taken != asked:
        _warn_once(f"this {device} has no instructions for bf16, so fp32 is used, which is faster")
    return taken


@contextmanager
def searching(model: Transformer, asked: str | None) -> Iterator[None]:
    """Set a model up for inference in the precision that is `asked`."""
    device = model.device
    precision = search_precision(asked, device)
    with (
        packed_weights(model, precision),
        gpu_kernels(precision, device),
        nullcontext() if device.type == "cpu" else autocast(precision, device),
    ):
        yield


def autocast(precision: str, device: torch.device) -> AbstractContextManager[object]:
    """Do a forward pass's products in 16 bits, if `precision` has 16."""
    kind = SIXTEEN_BITS.get(precision)
    return torch.autocast(device.type, kind) if kind else nullcontext()


@contextmanager
def gpu_kernels(precision: str, device: torch.device, repeatable: bool = False) -> Iterator[None]:
    """Use tensor cores unless `precision` is fp32, and leave out cuDNN's attention: it plans anew
    for each shape, and can give NaN under a mask (pytorch#196678).

    `repeatable` rules out kernels that sum in the order in which their threads happen to end.
    """
    if device.type != "cuda":
        yield
        return
    cuda, filling = torch.backends.cuda, torch.utils.deterministic

    def choose(tf32: bool, cudnn: bool, deterministic: bool, fills: bool) -> None:
        cuda.matmul.allow_tf32 = tf32
        cuda.enable_cudnn_sdp(cudnn)
        torch.use_deterministic_algorithms(deterministic)
        filling.fill_uninitialized_memory = fills  # type: ignore[attr-defined]

    deterministic = torch.are_deterministic_algorithms_enabled()
    fills = filling.fill_uninitialized_memory  # type: ignore[attr-defined]
    before = cuda.matmul.allow_tf32, cuda.cudnn_sdp_enabled(), deterministic, fills
    choose(precision != "fp32", False, repeatable or deterministic, False)
    try:
        yield
    finally:
        choose(*before)
