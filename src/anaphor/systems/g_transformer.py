"""G-Transformer (Bao et al. 2021): attention within sentences, and on top also across them."""

import torch
from torch import Tensor, nn

from anaphor.core.settings import ModelSettings
from anaphor.model.attention import CrossAttention, History, KeysValues, SelfAttention
from anaphor.model.sentence_wise import (
    HIDDEN,
    Gate,
    GroupCrossAttention,
    GroupSelfAttention,
    SentenceWiseTransformer,
)
from anaphor.model.transformer import Blueprint

_COMBINED_LAYERS = 2


def _halves(read: KeysValues) -> tuple[KeysValues, KeysValues]:
    """Part the group attention's heads from the global attention's."""
    keys, values = (part.chunk(2, dim=1) for part in read)
    return (keys[0], values[0]), (keys[1], values[1])


class CombinedSelfAttention(GroupSelfAttention):
    """Group attention under the sentence model's names, gated with a new global attention."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.across, self.gate = SelfAttention(settings), Gate(settings.width)
        nn.init.zeros_(self.across.output.weight)

    def forward(self, states: Tensor, distances: Tensor | None) -> Tensor:
        assert distances is not None
        local = super().forward(states, distances)
        return self.gate(local, self.across(states, distances != HIDDEN))

    def step(self, states: Tensor, history: History, distances: Tensor) -> Tensor:
        local, across = (History(*half, history.newest) for half in _halves(history[:2]))
        return self.gate(
            super().step(states, local, distances),
            self.across.step(states, across, distances != HIDDEN),
        )


class CombinedCrossAttention(GroupCrossAttention):
    """The same for the attention on the source."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.across, self.gate = CrossAttention(settings), Gate(settings.width)
        nn.init.zeros_(self.across.output.weight)

    def read(self, memory: Tensor) -> KeysValues:
        """Return the heads of both attentions, [batch, 2 * head, key, width / heads]."""
        keys, values = zip(super().read(memory), self.across.read(memory), strict=True)
        return torch.cat(keys, dim=1), torch.cat(values, dim=1)

    def forward(self, states: Tensor, read: KeysValues, distances: Tensor) -> Tensor:
        within, across = _halves(read)
        local = super().forward(states, within, distances)
        return self.gate(local, self.across(states, across, distances != HIDDEN))


class GTransformer(SentenceWiseTransformer, replayable=True):
    """Group attention in every layer, gated with global attention in the top two."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        for layer in [*self.encoder[-_COMBINED_LAYERS:], *self.decoder[-_COMBINED_LAYERS:]]:
            layer.self_attention = CombinedSelfAttention(blueprint.model)
        for layer in self.decoder[-_COMBINED_LAYERS:]:
            layer.cross_attention = CombinedCrossAttention(blueprint.model)
