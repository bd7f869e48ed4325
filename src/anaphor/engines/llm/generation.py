"""Searching and scoring with a causal model, in batches that read their shared start only once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from inspect import signature
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor

from anaphor.data.batching import batches_by_length

Ids = list[int]

_LOGITS_AT_ONCE = 2**26
_BEAM_LIMIT_STEP = 16  # limits are rounded up to it, so that more are equal


@dataclass(frozen=True)
class Continuation:
    ids: Ids
    has_ended: bool
    score: float | None  # only a beam search gives one


@torch.inference_mode()
def generate(
    model: Any, end: int, prompts: Sequence[Ids], limits: Sequence[int], beam: int, tokens: int
) -> list[list[Continuation]]:
    """Return `beam` continuations of each prompt, the best first, of at most its limit."""
    own_ends = model.generation_config.eos_token_id or []
    ends = [end, *([own_ends] if isinstance(own_ends, int) else own_ends)]
    if beam > 1:
        limits = [limit + -limit % _BEAM_LIMIT_STEP for limit in limits]
    found: list[list[Continuation]] = [[] for _ in prompts]
    for rows in _batches(prompts, limits, beam, tokens):
        ids, mask, cache = _after_shared_start(model, [prompts[row] for row in rows], 1, beam)
        most = ids.new_tensor([limits[row] for row in rows]) + ids.size(1)
        stops = [lambda written, *_, most=most: written.size(1) >= most] if beam == 1 else []
        output = model.generate(
            ids,
            attention_mask=mask,
            **{_cache_key(model): cache},
            max_new_tokens=max(limits[row] for row in rows),
            stopping_criteria=stops,
            do_sample=False,
            num_beams=beam,
            num_return_sequences=beam,
            eos_token_id=ends,
            pad_token_id=end,
            return_dict_in_generate=True,
            output_scores=beam > 1,
        )
        for number, written in enumerate(output.sequences[:, ids.size(1) :].tolist()):
            row = rows[number // beam]
            kept = written[: limits[row]]
            length = next((n for n, each in enumerate(kept) if each in ends), len(kept))
            score = float(output.sequences_scores[number]) if beam > 1 else None
            found[row].append(Continuation(kept[:length], length < len(kept), score))
    return found


def _batches(
    prompts: Sequence[Ids], limits: Sequence[int], beam: int, tokens: int
) -> Iterator[list[int]]:
    """A beam's rows change their number and order, so there a batch must have one limit."""
    groups: dict[int, list[int]] = {}
    for row, limit in enumerate(limits):
        groups.setdefault(limit if beam > 1 else 0, []).append(row)
    for rows in groups.values():
        sizes = [(len(prompts[row]) + limits[row]) * beam for row in rows]
        yield from ([rows[n] for n in batch] for batch in batches_by_length(sizes, tokens))


@torch.inference_mode()
def log_probs(
    model: Any, prompts: Sequence[Ids], replies: Sequence[Ids], tokens: int
) -> list[list[float]]:
    """Return the log-probability of each token of each reply."""
    texts = [prompt + reply for prompt, reply in zip(prompts, replies, strict=True)]
    found: list[list[float]] = [[] for _ in texts]
    budget = min(tokens, _LOGITS_AT_ONCE // model.config.vocab_size)
    for rows in batches_by_length([*map(len, texts)], budget):
        longest = max(len(replies[row]) for row in rows)
        ids, mask, cache = _after_shared_start(model, [texts[row] for row in rows], longest + 1, 1)
        new = slice(cache.get_seq_length() if cache else 0, None)
        positions = (mask.cumsum(1) - 1).clamp(min=0)
        given = {
            "attention_mask": mask,
            "position_ids": positions[:, new],
            _cache_key(model): cache,
        }
        logits = model(ids[:, new], **given, logits_to_keep=longest + 1).logits[:, :-1]
        chosen = logits.float().log_softmax(-1).gather(-1, ids[:, -longest:, None])[..., 0]
        for row, own in zip(rows, chosen.tolist(), strict=True):
            found[row] = own[-len(replies[row]) :]
    return found


def _after_shared_start(
    model: Any, texts: Sequence[Ids], unread: int, copies: int
) -> tuple[Tensor, Tensor, Any]:
    """Return ids and their mask [text, token], and the cache of the start that all share, with
    `copies` rows for each. The last `unread` tokens of each text stay outside it.

    Padding stands between that start and the rest, so that all texts end together.
    """
    columns = zip(*(text[:-unread] for text in texts), strict=False)
    shared = len([*takewhile(lambda column: len({*column}) == 1, columns)])
    if len(texts) == 1 or getattr(model.config, "sliding_window", None):
        shared = 0  # a sliding window would count the padding
    longest, ids, mask = max(map(len, texts)), [], []
    for text in texts:
        gap = longest - len(text)
        # A repetition penalty counts the padding too, so that is a token which the text has.
        ids.append(text[:shared] + text[:1] * gap + text[shared:])
        mask.append([1] * shared + [0] * gap + [1] * (len(text) - shared))
    ids_and_mask, cache = torch.tensor([ids, mask], device=model.device), None
    if shared:
        start = model(ids_and_mask[0, :1, :shared], use_cache=True, logits_to_keep=1)
        cache = start[_cache_key(model)]
        cache.batch_repeat_interleave(len(texts) * copies)
    return ids_and_mask[0], ids_and_mask[1], cache


def _cache_key(model: Any) -> str:
    """transformers has renamed it, and a model would ignore a name that it does not know."""
    return "cache" if "cache" in signature(model.forward).parameters else "past_key_values"
