"""A Transformer whose attentions know which sentence of the window each token is in.

In place of a mask they get distances, [batch, 1, query, key]: how many sentences the key lies
before the query, or HIDDEN for padding and for the target's future.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from anaphor.core.symbols import PAD
from anaphor.data.batch import Batch
from anaphor.model.attention import (
    CrossAttention,
    History,
    KeysValues,
    SelfAttention,
    padding_mask,
)
from anaphor.model.sentences import DecoderView, source_sentences
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.window_layout import SentenceAware

HIDDEN = -(2**30)

_GATE_BIAS = 2.0  # 88% local


def _on_source(distances: Tensor, src: Tensor) -> Tensor:
    """Map [batch, query, src] to [batch, 1, query, src], with the padding hidden."""
    return distances[:, None].masked_fill(~padding_mask(src != PAD), HIDDEN)


class GroupSelfAttention(SelfAttention):
    """Reads the query's own sentence only."""

    def forward(self, states: Tensor, distances: Tensor | None) -> Tensor:
        assert distances is not None
        return super().forward(states, distances == 0)

    def step(self, states: Tensor, history: History, distances: Tensor) -> Tensor:
        return super().step(states, history, distances == 0)

    def weights(self, states: Tensor, distances: Tensor) -> Tensor:
        return super().weights(states, distances == 0)


class GroupCrossAttention(CrossAttention):
    """Reads only the source sentence that the query translates."""

    def forward(self, states: Tensor, read: KeysValues, distances: Tensor) -> Tensor:
        return super().forward(states, read, distances == 0)


class Gate(nn.Module):
    """Mixes two states unit by unit. It starts on the local side, to keep a warm start."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.share = nn.Linear(2 * width, width)
        nn.init.zeros_(self.share.weight)
        nn.init.constant_(self.share.bias, _GATE_BIAS)

    def forward(self, local: Tensor, context: Tensor) -> Tensor:
        """Return g ⊙ local + (1 − g) ⊙ context, with g = σ(W [local; context] + b)."""
        share = self.share(torch.cat([local, context], dim=-1)).sigmoid()
        return share * local + (1 - share) * context


class SentenceWiseTransformer(Transformer):
    """By itself it translates a window's sentences apart. A system adds the ways across."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        if blueprint.sentence_aware:  # these attentions need no bias
            self.layout = SentenceAware(blueprint.model, blueprint.architecture)
        for layer in [*self.encoder, *self.decoder]:
            layer.self_attention = GroupSelfAttention(blueprint.model)
        for layer in self.decoder:
            layer.cross_attention = GroupCrossAttention(blueprint.model)

    def encoder_masks(self, batch: Batch) -> Sequence[Tensor]:
        sentences = source_sentences(batch.src)
        distances = sentences[..., None] - sentences[:, None]
        return [_on_source(distances, batch.src)] * len(self.encoder)

    def decoder_masks(self, view: DecoderView) -> Sequence[tuple[Tensor, Tensor | None]]:
        to_target = view.to_target.masked_fill(~view.visible, HIDDEN)[:, None]
        return [(_on_source(view.to_source, view.src), to_target)] * len(self.decoder)
