"""A greedy search with a causal model, in which a text that has ended costs nothing more.

In a batch, `generate` reads the prompts with their padding, computes every row until the last has
ended, and copies its whole cache for each token. On a CPU that spends all that batching gains.
"""

from collections.abc import Collection, Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer

from anaphor.data.batching import batches_by_length
from anaphor.engines.llm.prefixes import Ids, cache_key, shared_length

_READ_AT_ONCE_ON_CPU = 256  # tokens; more are no faster there, and need more padding


def search_greedily(
    model: Any, prompts: Sequence[Ids], limits: Sequence[int], ends: Collection[int]
) -> list[Ids]:
    """Return what follows each prompt, up to and with one of `ends`, or up to its limit."""
    width = max(map(len, prompts))
    # A repetition penalty counts the padding too, so that is a token which the text has.
    padded = [prompt[:1] * (width - len(prompt)) + prompt for prompt in prompts]
    ids = torch.tensor(padded, device=model.device)
    adjust = _logits_processors(model, ids, max(limits), ends)
    cache = _read(model, [prompt[:-1] for prompt in prompts], max(limits))
    written: list[Ids] = [[] for _ in prompts]
    rows = [*range(len(prompts))]
    while True:
        lengths = ids.new_tensor([[len(prompts[row]) + len(written[row])] for row in rows])
        given = {
            "attention_mask": torch.arange(width, 0, -1, device=ids.device) <= lengths,
            "position_ids": lengths - 1,
            cache_key(model): cache,
        }
        logits = model(ids[:, -1:], **given, use_cache=True).logits[:, -1]
        chosen = adjust(ids, logits.float()).argmax(-1)
        ids, width, going = torch.cat([ids, chosen[:, None]], 1), width + 1, []
        for place, (row, token) in enumerate(zip(rows, chosen.tolist(), strict=True)):
            written[row].append(token)
            if token not in ends and len(written[row]) < limits[row]:
                going.append(place)
        if not going:
            return written
        if len(going) < len(rows):
            rows, ids, width = [rows[n] for n in going], ids[going], int(lengths[going].max()) + 1
            for layer in cache.layers:
                layer.keep(going, width - 1)


def _logits_processors(model: Any, ids: Tensor, limit: int, ends: Collection[int]) -> Any:
    """What `generate` makes of the model's own settings, such as a repetition penalty."""
    return model.generate(
        ids,
        attention_mask=torch.ones_like(ids),
        max_new_tokens=limit,
        do_sample=False,
        num_beams=1,
        eos_token_id=[*ends],
        pad_token_id=min(ends),
        custom_generate=lambda *_, logits_processor, **__: logits_processor,
    )


def _read(model: Any, texts: Sequence[Ids], spare: int) -> Any:
    """Return the cache of texts that end together, with room for `spare` more tokens."""

    def extend(cache: Any, ids: Sequence[Ids]) -> None:
        if ids[0]:
            given = {cache_key(model): cache, "use_cache": True, "logits_to_keep": 1}
            model(torch.tensor(ids, device=model.device), **given)

    shared, start = shared_length(texts), DynamicCache()
    extend(start, [texts[0][:shared]])
    sizes = [len(text) - shared for text in texts]
    layers: list[_Layer] = []
    budget = _READ_AT_ONCE_ON_CPU if model.device.type == "cpu" else len(texts) * max(sizes)
    for rows in batches_by_length(sizes, budget):
        part = deepcopy(start)
        part.batch_repeat_interleave(len(rows))
        # No token looks ahead, so padding at the end needs no mask.
        extend(part, [texts[row][shared:] + [0] * (sizes[rows[0]] - sizes[row]) for row in rows])
        layers = layers or [
            _Layer(like, len(texts), shared + max(sizes), spare) for like in part.layers
        ]
        for layer, read in zip(layers, part.layers, strict=True):
            for place, row in enumerate(rows):
                layer.put(row, read, place, len(texts[row]))
    whole = DynamicCache()
    whole.layers = [*layers]
    return whole


class _Layer(DynamicLayer):
    """Keys and values [row, head, token, dimension], as views of tensors with room to grow."""

    def __init__(self, like: Any, rows: int, width: int, spare: int) -> None:
        super().__init__()
        self.is_initialized = True
        self._rooms = [
            states.new_zeros(rows, states.size(1), width + spare, states.size(3))
            for states in (like.keys, like.values)
        ]
        self._show(width)

    def put(self, row: int, other: Any, place: int, length: int) -> None:
        for room, states in zip(self._rooms, (other.keys, other.values), strict=True):
            room[row, :, self._width - length : self._width] = states[place, :, :length]

    def update(self, key_states: Tensor, value_states: Tensor, *_: Any, **__: Any) -> Any:
        width = self._width + key_states.size(2)
        for room, states in zip(self._rooms, (key_states, value_states), strict=True):
            room[:, :, self._width : width] = states
        self._show(width)
        return self.keys, self.values

    def keep(self, rows: list[int], width: int) -> None:
        """Drop the other rows, and all but the last `width` tokens."""
        self._rooms = [states[rows, :, self._width - width :] for states in self._rooms]
        self._show(width)

    def _show(self, width: int) -> None:
        self._width = width
        self.keys, self.values = (states[:, :, :width] for states in self._rooms)
