"""Products in fp32 from weights that are kept in 16 bits, as most LLMs are published.

A search on a CPU reads every weight for each token, and mostly waits for the memory.
"""

import torch
from torch import Tensor, nn

_MOST_WEIGHTS = 4 * 10**9  # the copy adds half to the model's memory
_MOST_ROUNDING = 2**-25  # what fp16 does to the tiniest of bf16's numbers; it keeps all others


def pack_half_weights(model: nn.Module) -> None:
    """Speed up the inference of an fp32 model on an x86 CPU, in each layer that fits 16 bits."""
    has_kernels = "fbgemm" in torch.backends.quantized.supported_engines
    if not has_kernels or sum(weight.numel() for weight in model.parameters()) > _MOST_WEIGHTS:
        return
    for name, layer in [*model.named_modules()]:
        if type(layer) is nn.Linear and _fits(layer.weight.detach()):
            model.set_submodule(name, HalfLinear(layer))


class HalfLinear(nn.Module):
    """Multiplies in fp32 by a copy in fp16. The layer's own weights stay, as models read them."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        # It takes its shape from the weights, and would first pack zeros of the one named here.
        self.product = torch.ao.nn.quantized.dynamic.Linear(1, 1, dtype=torch.float16)
        self.product.set_weight_bias(layer.weight, layer.bias)

    def forward(self, states: Tensor) -> Tensor:
        return self.product(states)


def _fits(weight: Tensor) -> bool:
    return bool(weight.half().float().sub_(weight).abs_().max() <= _MOST_ROUNDING)
