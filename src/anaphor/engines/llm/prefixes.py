"""The start that several texts share, which a causal model need read only once."""

from collections.abc import Sequence
from inspect import signature
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

Ids = list[int]


def shared_length(texts: Sequence[Ids]) -> int:
    """Count the tokens that all the texts start with."""
    return len([*takewhile(lambda column: len({*column}) == 1, zip(*texts, strict=False))])


def has_plain_cache(model: Any) -> bool:
    """Whether all that it remembers of a token is a key and a value in each layer."""
    token = torch.zeros(1, 1, dtype=torch.long, device=model.device)
    cache = model(token, use_cache=True).get(cache_key(model))
    plain = DynamicLayer, DynamicSlidingWindowLayer
    return type(cache) is DynamicCache and all(type(layer) in plain for layer in cache.layers)


def after_shared_start(
    model: Any, texts: Sequence[Ids], unread: int, copies: int
) -> tuple[Tensor, Tensor, Any]:
    """Return ids and their mask [text, token], and the cache of the start that all share, with
    `copies` rows for each. The last `unread` tokens of each text stay outside it.

    Padding stands between that start and the rest, so that all texts end together.
    """
    shared = shared_length([text[:-unread] for text in texts])
    slides = getattr(model.config.get_text_config(), "sliding_window", None)
    if len(texts) == 1 or slides or not has_plain_cache(model):
        shared = 0  # a sliding window would count the padding, and a recurrent state take it in
    longest, ids, mask = max(map(len, texts)), [], []
    for text in texts:
        gap = longest - len(text)
        # A repetition penalty counts the padding too, so that is a token which the text has.
        ids.append(text[:shared] + text[:1] * gap + text[shared:])
        mask.append([1] * shared + [0] * gap + [1] * (len(text) - shared))
    ids_and_mask, cache = torch.tensor([ids, mask], device=model.device), None
    if shared:
        start = model(ids_and_mask[0, :1, :shared], use_cache=True, logits_to_keep=1)
        cache = start[cache_key(model)]
        cache.batch_repeat_interleave(len(texts) * copies)
    return ids_and_mask[0], ids_and_mask[1], cache


def cache_key(model: Any) -> str:
    """transformers has renamed it, and a model would ignore a name that it does not know."""
    return "cache" if "cache" in signature(model.forward).parameters else "past_key_values"
