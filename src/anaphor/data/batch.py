"""What every model reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.data.transfer import sent

NO_CLUSTER = -1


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

    A model that cuts the sentences of `src` apart needs their sizes, and must not ask a GPU for
    them. So `to` notes in `longest` the most subwords that each sentence has in any window.
    """

    src: Tensor
    tgt: Tensor
    mentions: Tensor
    current: int = 0
    whole_target: bool = True
    src_hidden: Tensor | None = None
    tgt_weights: Tensor | None = None
    negatives: Negatives | None = None
    longest: tuple[int, ...] = ()

    @property
    def tensors(self) -> dict[str, Tensor]:
        """The fields that hold a tensor, by name."""
        return {name: field for name, field in vars(self).items() if isinstance(field, Tensor)}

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
        return self.src.masked_fill((separators.cumsum(1) != self.current) | separators, PAD)

    def to(self, device: torch.device) -> Batch:
        """Return the batch on a device, without waiting for a GPU."""
        moved = self._mapped(lambda tensor: sent(tensor, device))
        if self.src.is_cpu and not (moved.src.is_cpu or self.whole_target):
            moved = replace(moved, longest=tuple(sentence_lengths(self.src).amax(0).tolist()))
        return replace(moved, negatives=self.negatives and self.negatives.to(device))

    def select(self, rows: Tensor) -> Batch:
        """Return the given rows, without negatives. One may come more than once."""
        row, mention = (rows[:, None] == self.mentions[:, 0]).nonzero(as_tuple=True)
        mentions = torch.cat([row[:, None], self.mentions[mention, 1:]], dim=1)
        return self._mapped(lambda tensor: mentions if tensor is self.mentions else tensor[rows])

    def _mapped(self, change: Callable[[Tensor], Tensor]) -> Batch:
        changed: dict[str, Any] = {name: change(tensor) for name, tensor in self.tensors.items()}
        return replace(self, **changed, negatives=None)


def sentence_lengths(src: Tensor) -> Tensor:
    """Count the subwords of each sentence, [batch, sentence], in windows [batch, src]."""
    sentence_of_token = (src == SEPARATOR).cumsum(1)
    lengths = src.new_zeros(len(src), int(sentence_of_token.max()) + 1)
    return lengths.scatter_add_(1, sentence_of_token, (src >= RESERVED).long())


def framed(ids: Tensor, prefix: Sequence[int], suffix: Sequence[int] = ()) -> Tensor:
    """Put ids before and after the real tokens of each row of `ids` [batch, token].

    They go in one by one, since a tensor of them would have to be copied to the device.
    """
    for token in suffix:
        ends = (ids != PAD).sum(1, keepdim=True)
        ids = torch.nn.functional.pad(ids, (0, 1), value=PAD).scatter(1, ends, token)
    for token in reversed(prefix):
        ids = torch.nn.functional.pad(ids, (1, 0), value=token)
    return ids


@dataclass(frozen=True)
class Negatives:
    """Copies of a batch's references, each with one wrong pronoun.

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
        return Negatives(*(sent(tensor, device) for tensor in vars(self).values()))
