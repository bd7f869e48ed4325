"""Multi-head attention on torch's fused kernel. A mask is True where a key may be read."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from anaphor.core.settings import ModelSettings

KeysValues = tuple[Tensor, Tensor]


def padding_mask(real: Tensor) -> Tensor:
    """Turn `real` [batch, key] into a mask [batch, 1, 1, key] for every head and query."""
    return real[:, None, None, :]


def projection(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    linear = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(linear.weight, gain)
    nn.init.zeros_(linear.bias)
    return linear


class _Attention(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.heads, self.dropout = settings.heads, settings.attention_dropout
        self.output = projection(settings.width, settings.width)

    def _split(self, states: Tensor, parts: int) -> tuple[Tensor, ...]:
        """[batch, token, parts * width] to `parts` views [batch, head, token, width / heads]."""
        return states.unflatten(-1, (parts, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind(0)

    def _attend(
        self, queries: Tensor, read: KeysValues, mask: Tensor | None, causal: bool = False
    ) -> Tensor:
        mixed = nn.functional.scaled_dot_product_attention(
            queries, *read, mask, self.dropout if self.training else 0.0, is_causal=causal
        )
        return self.output(mixed.transpose(1, 2).flatten(2))


class SelfAttention(_Attention):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.queries_keys_values = projection(settings.width, 3 * settings.width)
        self.history_width = 2 * settings.width

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """Attend within states [batch, token, width]. With no mask, attention is causal."""
        queries, keys, values = self._split(self.queries_keys_values(states), 3)
        return self._attend(queries, (keys, values), mask, causal=mask is None)

    def step(self, states: Tensor, history: Tensor, mask: Tensor | None = None) -> Tensor:
        """Attend from the newest token of each hypothesis, states [batch, beam, width].

        history: [step, batch * beam, 2 * width] keys and values; its last step is written here.
        mask:    [batch * beam, 1, 1, step], or None to read all of the history.
        """
        width = states.size(-1)
        projected = self.queries_keys_values(states.flatten(0, 1))
        history[-1] = projected[:, width:]
        (queries,) = self._split(projected[:, None, :width], 1)
        keys, values = self._split(history.transpose(0, 1), 2)
        return self._attend(queries, (keys, values), mask).view_as(states)

    def weights(self, states: Tensor, mask: Tensor) -> Tensor:
        """Return what the fused kernel never stores: [batch, head, query, key] probabilities."""
        queries, keys, _ = self._split(self.queries_keys_values(states), 3)
        scores = queries @ keys.transpose(2, 3) / queries.size(-1) ** 0.5
        return scores.masked_fill(~mask, -torch.inf).softmax(-1)


class CrossAttention(_Attention):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.queries = projection(settings.width, settings.width, gain=0.5**0.5)
        self.keys_values = projection(settings.width, 2 * settings.width)

    def read(self, memory: Tensor) -> KeysValues:
        """Project memory [batch, key, width] once, for any number of later queries."""
        keys, values = self._split(self.keys_values(memory), 2)
        return keys, values

    def forward(self, states: Tensor, read: KeysValues, mask: Tensor) -> Tensor:
        """Attend from states [batch, query, width] to what `read` returned."""
        (queries,) = self._split(self.queries(states), 1)
        return self._attend(queries, read, mask)
