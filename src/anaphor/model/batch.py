"""What every model reads."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

from anaphor.core.symbols import EOS, PAD


@dataclass(frozen=True)
class Batch:
    """Windows as `sentence SEPARATOR ... sentence EOS`, padded on the right with PAD.

    src:      [batch, src]
    tgt:      [batch, tgt]
    mentions: [mention, 4] rows of (batch row, start, end, cluster), as positions in `src`.
    """

    src: Tensor
    tgt: Tensor
    mentions: Tensor

    @property
    def src_real(self) -> Tensor:
        return self.src != PAD

    @property
    def tgt_real(self) -> Tensor:
        return self.tgt != PAD

    @property
    def decoder_input(self) -> Tensor:
        """The target shifted right, [batch, tgt]."""
        return torch.nn.functional.pad(self.tgt[:, :-1], (1, 0), value=EOS)

    def to(self, device: torch.device) -> Batch:
        return Batch(self.src.to(device), self.tgt.to(device), self.mentions.to(device))
