"""What every model reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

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
    `whole_target` is set, `tgt` holds that one alone. Training may add:

    src_hidden:  [batch, src] True where the encoder gets a mask symbol in place of the token.
    tgt_weights: [batch, tgt] how much each token counts in the translation loss.
    negatives:   copies of the references that contradict the clusters.
    """

    src: Tensor
    tgt: Tensor
    mentions: Tensor
    current: int = -1
    whole_target: bool = True
    src_hidden: Tensor | None = None
    tgt_weights: Tensor | None = None
    negatives: Negatives | None = None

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
        moved = self._mapped(lambda tensor: tensor.to(device))
        return replace(moved, negatives=self.negatives and self.negatives.to(device))

    def select(self, rows: Tensor) -> Batch:
        """Return the given rows, without negatives. One may come more than once."""
        row, mention = (rows[:, None] == self.mentions[:, 0]).nonzero(as_tuple=True)
        mentions = torch.cat([row[:, None], self.mentions[mention, 1:]], dim=1)
        return self._mapped(lambda tensor: mentions if tensor is self.mentions else tensor[rows])

    def _mapped(self, change: Callable[[Tensor], Tensor]) -> Batch:
        tensors = {name: each for name, each in vars(self).items() if isinstance(each, Tensor)}
        changed: dict[str, Any] = {name: change(each) for name, each in tensors.items()}
        return replace(self, **changed, negatives=None)


def framed(ids: Tensor, prefix: Sequence[int], suffix: Sequence[int] = ()) -> Tensor:
    """Put ids before and after the real tokens of each row of `ids` [batch, token]."""
    if suffix:
        positions = (ids != PAD).sum(1, keepdim=True) + torch.arange(len(suffix), device=ids.device)
        room = torch.nn.functional.pad(ids, (0, len(suffix)), value=PAD)
        ids = room.scatter(1, positions, ids.new_tensor(suffix).expand_as(positions))
    return torch.cat([ids.new_tensor(prefix).expand(len(ids), -1), ids], dim=1) if prefix else ids


@dataclass(frozen=True)
class Negatives:
    """
    rows:      [negative] the batch's row that each one is a copy of.
    tgt:       [negative, token] the whole window, padded.
    positions: [negative, token] the reference's position that each token stands for.
    first:     [negative] the first position at which it differs.
    weights:   [negative] how much each one counts.
    """

    rows: Tensor
    tgt: Tensor
    positions: Tensor
    first: Tensor
    weights: Tensor

    def to(self, device: torch.device) -> Negatives:
        return Negatives(*(each.to(device) for each in vars(self).values()))
