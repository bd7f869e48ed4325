"""Multi-head attention.

A mask is True where a key may be read, or else holds numbers to add to the scores.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from anaphor.core.settings import ModelSettings
from anaphor.model.architecture import PLAIN, Architecture
from anaphor.model.speed.linear import projection

KeysValues = tuple[Tensor, Tensor]

_FEW = 16  # queries, for which plain products beat the fused kernel on a CPU


class History(NamedTuple):
    """A search's keys and values, [batch, head, slot, head width], and the slots
    [batch, newest] where those of its newest tokens go."""

    keys: Tensor
    values: Tensor
    newest: Tensor


def padding_mask(real: Tensor) -> Tensor:
    """Turn `real` [batch, key], padded on the right, into a mask [batch, 1, 1, key].

    A softmax needs a key, so a row that is all padding reads its first.
    """
    return nn.functional.pad(real[:, 1:], (1, 0), value=True)[:, None, None, :]


class _Attention(nn.Module):
    def __init__(self, settings: ModelSettings, architecture: Architecture) -> None:
        super().__init__()
        self.heads, self.dropout = settings.heads, settings.attention_dropout
        head_width = architecture.head_width or settings.width // settings.heads
        self.inner = self.heads * head_width
        self.scale = head_width**-0.5 if architecture.scales_attention else 1.0
        self.output = projection(self.inner, settings.width, bias=architecture.biases)

    def _split(self, states: Tensor, parts: int) -> tuple[Tensor, ...]:
        """[batch, token, parts * inner] to `parts` views [batch, head, token, head width]."""
        views = states.unflatten(-1, (parts, self.heads, -1))
        # Taken apart in this order, the gradients are joined with one copy and not two.
        apart = views.unbind(2) if parts > 1 else [views.squeeze(2)]
        return tuple(view.transpose(1, 2) for view in apart)

    def _attend(self, queries: Tensor, read: KeysValues, mask: Tensor | None) -> Tensor:
        if not (queries.is_cpu and queries.dtype == torch.bfloat16):
            return self.output(self._mix(queries, read, mask))
        # A CPU's kernel takes up to three times as long for its gradients in bf16.
        if mask is not None and mask.is_floating_point():
            mask = mask.float()
        with torch.autocast("cpu", enabled=False):
            mixed = self._mix(queries.float(), (read[0].float(), read[1].float()), mask)
        return self.output(mixed)

    def _mix(self, queries: Tensor, read: KeysValues, mask: Tensor | None) -> Tensor:
        """Return the values that each query reads, [batch, query, inner]."""
        dropout = self.dropout if self.training else 0.0
        if not self.training and mask is not None and queries.is_cpu and queries.size(2) <= _FEW:
            mixed = self._shares(queries, read[0], mask) @ read[1]
        else:
            if mask is not None and mask.requires_grad and not queries.requires_grad:
                # Or a GPU's kernel keeps nothing for the mask's gradient (pytorch#148476).
                queries = queries.detach().requires_grad_()
            mixed = nn.functional.scaled_dot_product_attention(
                queries, *read, mask, dropout, is_causal=mask is None, scale=self.scale
            )
        return mixed.transpose(1, 2).flatten(2)

    def _shares(self, queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        """Return the probabilities, [batch, head, query, key]."""
        bias = mask if mask.is_floating_point() else torch.where(mask, 0.0, -torch.inf)
        return torch.add(bias, queries @ keys.mT, alpha=self.scale).softmax(-1)


class SelfAttention(_Attention):
    def __init__(self, settings: ModelSettings, architecture: Architecture = PLAIN) -> None:
        super().__init__(settings, architecture)
        self.queries_keys_values = projection(
            settings.width, 3 * self.inner, bias=architecture.biases
        )

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """Attend within states [batch, token, width]. With no mask, attention is causal."""
        queries, keys, values = self._split(self.queries_keys_values(states), 3)
        return self._attend(queries, (keys, values), mask)

    def step(self, states: Tensor, history: History, mask: Tensor) -> Tensor:
        """Attend from the newest tokens of a search, states [batch, newest, width].

        mask: [batch, 1, newest, slot]
        """
        queries, keys, values = self._split(self.queries_keys_values(states), 3)
        rows = torch.arange(len(states), device=states.device)[:, None]
        for stored, new in ((history.keys, keys), (history.values, values)):
            stored[rows, :, history.newest] = new.transpose(1, 2)
        return self._attend(queries, (history.keys, history.values), mask)

    def weights(self, states: Tensor, mask: Tensor) -> Tensor:
        """Return what the fused kernel never stores: [batch, head, query, key] probabilities."""
        queries, keys, _ = self._split(self.queries_keys_values(states), 3)
        return self._shares(queries, keys, mask)


class CrossAttention(_Attention):
    def __init__(self, settings: ModelSettings, architecture: Architecture = PLAIN) -> None:
        super().__init__(settings, architecture)
        self.queries = projection(settings.width, self.inner, 0.5**0.5, architecture.biases)
        self.keys_values = projection(settings.width, 2 * self.inner, bias=architecture.biases)

    def read(self, memory: Tensor) -> KeysValues:
        """Project memory [batch, key, width] once, for any number of later queries."""
        keys, values = self._split(self.keys_values(memory), 2)
        return keys, values

    def forward(self, states: Tensor, read: KeysValues, mask: Tensor) -> Tensor:
        """Attend from states [batch, query, width] to what `read` returned."""
        (queries,) = self._split(self.queries(states), 1)
        return self._attend(queries, read, mask)

    def weights(self, states: Tensor, read: KeysValues, mask: Tensor) -> Tensor:
        """Return what the fused kernel never stores: [batch, head, query, key] probabilities."""
        (queries,) = self._split(self.queries(states), 1)
        return self._shares(queries, read[0], mask)
