"""Encoder and decoder layers (Vaswani et al. 2017; Vu et al., eq. 3-4), pre-norm or post-norm.

A layer hands masks to its attentions unread, so a system may swap in attentions of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar, cast

from torch import Tensor, nn

from anaphor.core.settings import ModelSettings
from anaphor.model.attention import CrossAttention, KeysValues, SelfAttention, projection
from anaphor.model.dropout import Dropout

Layer = TypeVar("Layer", bound=nn.Module)


class Residual(nn.Module):
    """The connection around one sublayer: `leave(states, sublayer(enter(states)))`."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.norm_first = settings.norm == "pre"
        self.norm = nn.LayerNorm(settings.width)
        self.dropout = Dropout(settings.dropout)

    def enter(self, states: Tensor) -> Tensor:
        return self.norm(states) if self.norm_first else states

    def leave(self, states: Tensor, change: Tensor) -> Tensor:
        states = states + self.dropout(change)
        return states if self.norm_first else self.norm(states)


def stack(layers: list[Layer]) -> Sequence[Layer]:
    """Return a `ModuleList` whose members keep their type."""
    return cast(Sequence[Layer], nn.ModuleList(layers))


def final_norm(settings: ModelSettings) -> nn.Module:
    """Return the norm that closes a stack of layers. Post-norm layers bring their own."""
    return nn.LayerNorm(settings.width) if settings.norm == "pre" else nn.Identity()


class _Layer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.self_attention = SelfAttention(settings)
        self.around_self = Residual(settings)
        self.feed_forward = nn.Sequential(
            projection(settings.width, settings.feed_forward),
            nn.ReLU(),
            Dropout(settings.activation_dropout),
            projection(settings.feed_forward, settings.width),
        )
        self.around_feed_forward = Residual(settings)

    def self_attention_weights(self, states: Tensor, mask: Tensor) -> Tensor:
        """Return [batch, head, query, key] for this layer's input, [batch, token, width]."""
        return self.self_attention.weights(self.around_self.enter(states), mask)

    def _attend_to_self(self, states: Tensor, mask: Tensor | None) -> Tensor:
        around = self.around_self
        return around.leave(states, self.self_attention(around.enter(states), mask))

    def _transform(self, states: Tensor) -> Tensor:
        around = self.around_feed_forward
        return around.leave(states, self.feed_forward(around.enter(states)))


class EncoderLayer(_Layer):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Map [batch, token, width] to the same shape."""
        return self._transform(self._attend_to_self(states, mask))


class DecoderLayer(_Layer):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.cross_attention = CrossAttention(settings)
        self.around_cross = Residual(settings)

    def forward(
        self, states: Tensor, memory: Tensor, memory_mask: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """Map [batch, token, width] to the same shape, reading memory [batch, key, width].

        Self-attention is causal unless it is given a mask.
        """
        states = self._attend_to_self(states, mask)
        return self._read(states, self.cross_attention.read(memory), memory_mask)

    def step(
        self,
        states: Tensor,
        history: Tensor,
        read: KeysValues,
        mask: Tensor,
        history_mask: Tensor | None = None,
    ) -> Tensor:
        """Advance the newest tokens, [batch, beam, width].

        A window's beams are the queries of one cross-attention, so they share its keys.
        """
        around = self.around_self
        attended = self.self_attention.step(around.enter(states), history, history_mask)
        return self._read(around.leave(states, attended), read, mask)

    def _read(self, states: Tensor, read: KeysValues, mask: Tensor) -> Tensor:
        around = self.around_cross
        states = around.leave(states, self.cross_attention(around.enter(states), read, mask))
        return self._transform(states)
