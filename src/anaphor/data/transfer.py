"""Sending tensors to a device without waiting for the work that it still has to do."""

import torch
from torch import Tensor


def sent(tensor: Tensor, device: torch.device | str) -> Tensor:
    """A plain copy to a GPU waits for all its earlier work. One from pinned memory only queues."""
    if tensor.is_cpu and torch.device(device).type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)
