"""What every model reads."""

from __future__ import annotations

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from anaphor.core.symbols import EOS, PAD, SEPARATOR


@dataclass(frozen=True)
class Batch:
    """Windows as `sentence SEPARATOR ... sentence EOS`, padded on the right with PAD.

    src:      [batch, src]
    tgt:      [batch, tgt]
    mentions: [mention, 4] rows of (batch row, start, end, cluster), as positions in `src`.

    `current` says which sentence of each window is the one being translated. Unless
    `whole_target` is set, `tgt` holds that one alone.
    """

    src: Tensor
    tgt: Tensor
    mentions: Tensor
    current: int = -1
    whole_target: bool = True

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

    @property
    def translated_src(self) -> Tensor:
        """`src` with PAD in place of whatever the target does not translate, [batch, src]."""
        if self.whole_target:
            return self.src
        separators = self.src == SEPARATOR
        sentence = separators.cumsum(1)
        other = sentence != self.current % (sentence[:, -1:] + 1)
        return self.src.masked_fill(other | separators, PAD)

    def to(self, device: torch.device) -> Batch:
        src, tgt, mentions = (each.to(device) for each in (self.src, self.tgt, self.mentions))
        return replace(self, src=src, tgt=tgt, mentions=mentions)
