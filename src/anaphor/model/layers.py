"""Encoder and decoder layers (Vaswani et al. 2017; Vu et al., eq. 3-4), pre-norm or post-norm.

A layer hands masks to its attentions unread, so a system may swap in attentions of its own.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, cast

from torch import Tensor, nn

from anaphor.core.settings import ModelSettings
from anaphor.model.architecture import PLAIN, Activation, Architecture
from anaphor.model.attention import CrossAttention, History, KeysValues, SelfAttention
from anaphor.model.speed.dropout import Dropout
from anaphor.model.speed.linear import projection
from anaphor.model.speed.packing import Packing

Layer = TypeVar("Layer", bound=nn.Module)

_ACTIVATIONS: dict[Activation, Callable[[], nn.Module]] = {
    "relu": nn.ReLU,
    "gelu": nn.GELU,
    "gelu-tanh": partial(nn.GELU, "tanh"),
    "swish": nn.SiLU,
}


class _Gated(nn.Module):
    def __init__(self, activation: nn.Module) -> None:
        super().__init__()
        self.activation = activation

    def forward(self, states: Tensor) -> Tensor:
        gates, values = states.chunk(2, dim=-1)
        return self.activation(gates) * values


def feed_forward(settings: ModelSettings, architecture: Architecture = PLAIN) -> nn.Sequential:
    """Return the block that maps each state [..., width] by itself."""
    width, inner, gated = settings.width, settings.feed_forward, architecture.gated
    activation = _ACTIVATIONS[architecture.activation]()
    return nn.Sequential(
        projection(width, 2 * inner if gated else inner, bias=architecture.biases),
        _Gated(activation) if gated else activation,
        Dropout(settings.activation_dropout),
        projection(inner, width, bias=architecture.biases),
    )


def new_norm(width: int, architecture: Architecture) -> nn.Module:
    """Return the kind of norm that the architecture has."""
    return (nn.RMSNorm if architecture.rms_norm else nn.LayerNorm)(width, architecture.norm_epsilon)


class Residual(nn.Module):
    """The connection around one sublayer, with its norm and dropout."""

    def __init__(self, settings: ModelSettings, architecture: Architecture = PLAIN) -> None:
        super().__init__()
        self.norm_first = settings.norm == "pre"
        self.norm = new_norm(settings.width, architecture)
        self.dropout = Dropout(settings.dropout)

    def forward(self, states: Tensor, sublayer: Callable[..., Tensor], *others: object) -> Tensor:
        """Add to states [..., width] what `sublayer` makes of them and its `others` arguments."""
        return self.leave(states, sublayer(self.enter(states), *others))

    def enter(self, states: Tensor) -> Tensor:
        """Return the sublayer's input, [..., width]."""
        return self.norm(states) if self.norm_first else states

    def leave(self, states: Tensor, change: Tensor) -> Tensor:
        """Add the sublayer's output to the states that `enter` was given."""
        states = self.dropout.onto(states, change)
        return states if self.norm_first else self.norm(states)


def stack(layers: list[Layer]) -> Sequence[Layer]:
    """Return a `ModuleList` whose members keep their type."""
    return cast(Sequence[Layer], nn.ModuleList(layers))


def final_norm(settings: ModelSettings, architecture: Architecture = PLAIN) -> nn.Module:
    """Return the norm that closes a stack of layers. Post-norm layers bring their own."""
    return new_norm(settings.width, architecture) if settings.norm == "pre" else nn.Identity()


class _Layer(nn.Module):
    def __init__(self, settings: ModelSettings, architecture: Architecture = PLAIN) -> None:
        super().__init__()
        self.self_attention = SelfAttention(settings, architecture)
        self.around_self = Residual(settings, architecture)
        self.feed_forward = feed_forward(settings, architecture)
        self.around_feed_forward = Residual(settings, architecture)

    def self_attention_weights(self, states: Tensor, mask: Tensor) -> Tensor:
        """Return [batch, head, query, key] for this layer's input, [batch, token, width]."""
        return self.self_attention.weights(self.around_self.enter(states), mask)

    def attend_to_self(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """Do the self-attention sublayer on states [batch, token, width]. No mask is causal."""
        return self.around_self(states, self.self_attention, mask)

    def transform(self, states: Tensor) -> Tensor:
        """Do the feed-forward sublayer on states [..., width]."""
        return self.around_feed_forward(states, self.feed_forward)


class EncoderLayer(_Layer):
    """Self-attention and a feed-forward block (eq. 3)."""

    def forward(self, rows: Tensor, packing: Packing, mask: Tensor) -> Tensor:
        """Map packed rows [token, width] to the same shape. Only attention sees the padding."""
        attended = self.self_attention(packing.unpack(self.around_self.enter(rows)), mask)
        return self.transform(self.around_self.leave(rows, packing.pack(attended)))


class DecoderLayer(_Layer):
    """Self-attention, cross-attention and a feed-forward block (eq. 4).

    It runs in two parts: `attend_to_self`, or in a search `attend_to_history`, and then
    `attend_to_memory`.
    """

    def __init__(self, settings: ModelSettings, architecture: Architecture = PLAIN) -> None:
        super().__init__(settings, architecture)
        self.cross_attention = CrossAttention(settings, architecture)
        self.around_cross = Residual(settings, architecture)

    def attend_to_history(self, states: Tensor, history: History, mask: Tensor) -> Tensor:
        """Do the self-attention of a search's newest tokens, [batch, newest, width]."""
        return self.around_self(states, self.self_attention.step, history, mask)

    def cross_attention_weights(self, states: Tensor, read: KeysValues, mask: Tensor) -> Tensor:
        """Return [batch, head, query, key], given what `attend_to_memory` is given."""
        return self.cross_attention.weights(self.around_cross.enter(states), read, mask)

    def attend_to_memory(
        self, states: Tensor, read: KeysValues, mask: Tensor, packing: Packing | None = None
    ) -> Tensor:
        """Do the rest of the layer. A window's beams are queries of one row, so share its keys."""
        states = self.around_cross(states, self.cross_attention, read, mask)
        if packing is None:
            return self.transform(states)
        return packing.unpack(self.transform(packing.pack(states)))
