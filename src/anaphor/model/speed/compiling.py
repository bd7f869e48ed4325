"""A Transformer's layers through `torch.compile`, which fuses their many small operations.

All layers and shapes share a few compiled functions, so compiling is done once, and early.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from anaphor.model.transformer import Transformer


class CompiledLayers:
    """Compiled versions of the methods that training spends its time in."""

    def __init__(self, model: Transformer) -> None:
        parts: list[tuple[object, str]] = [(layer, "forward") for layer in model.encoder]
        parts += [
            (layer, name)
            for layer in model.decoder
            for name in ("attend_to_self", "attend_to_memory")
        ]
        self._methods = [
            (layer, name, torch.compile(getattr(layer, name), dynamic=True))
            for layer, name in parts
        ]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Outside this block the layers are plain, so validation and search compile nothing."""
        for layer, name, method in self._methods:
            setattr(layer, name, method)
        try:
            yield
        finally:
            for layer, name, _ in self._methods:
                delattr(layer, name)
