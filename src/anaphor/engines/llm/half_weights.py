"""Products in fp32 from weights that are kept in 16 bits, as most LLMs are published.

A search on a CPU reads every weight for each token, and mostly waits for the memory.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from anaphor.model.speed.products import half_product

_MOST_WEIGHTS = 4 * 10**9  # the copy adds half to the model's memory
_MOST_ROUNDING = 2**-25  # what fp16 does to the tiniest of bf16's numbers; it keeps all others


def pack_half_weights(model: nn.Module) -> None:
    """Speed up the inference of an fp32 model on an x86 CPU, in each layer that fits 16 bits."""
    has_kernels = "fbgemm" in torch.backends.quantized.supported_engines
    if not has_kernels or sum(each.numel() for each in model.parameters()) > _MOST_WEIGHTS:
        return
    for layer in model.modules():
        if type(layer) is nn.Linear and _fits(layer.weight.detach()):
            vars(layer)["forward"] = half_product(layer.weight, layer.bias)


def _fits(weight: Tensor) -> bool:
    return bool(weight.half().float().sub_(weight).abs_().max() <= _MOST_ROUNDING)
