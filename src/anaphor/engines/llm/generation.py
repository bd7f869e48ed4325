"""Searching and scoring with a causal model, in batches that read their shared start only once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import torch

from anaphor.core.progress import under_way
from anaphor.data.batching import batches_by_length
from anaphor.engines.llm.greedy import search_greedily
from anaphor.engines.llm.prefixes import Ids, after_shared_start, cache_key, has_plain_cache

_BATCH_TOKENS_ON_CPU = 8000
_SHARE_OF_GPU = 0.4  # of what the weights leave
_BYTES_OF_A_LOGIT = 10  # in 16 bits, in 32, and normalised
_BEAM_LIMIT_STEP = 16  # limits are rounded up to it, so that more are equal


@dataclass(frozen=True)
class Continuation:
    """What a model wrote after a prompt, without its end token."""

    ids: Ids
    has_ended: bool
    score: float | None  # only a beam search gives one


def batch_tokens(model: Any) -> int:
    """Return the size of batch that suits the model's device.

    A GPU's is sized by its whole memory, and not by what is free, so that a run can be repeated.
    """
    if model.device.type != "cuda":
        return _BATCH_TOKENS_ON_CPU
    memory = torch.cuda.get_device_properties(model.device).total_memory
    return max(
        1, int(_SHARE_OF_GPU * (memory - model.get_memory_footprint()) / _token_bytes(model))
    )


def _token_bytes(model: Any) -> int:
    """A key and a value in each layer, and the states of the layer that is at work."""
    config = model.config.get_text_config()
    return int((2 * config.num_hidden_layers + 16) * config.hidden_size * model.dtype.itemsize)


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
    is_greedy = beam == 1 and has_plain_cache(model)
    for rows in _batches(prompts, limits, beam, tokens):
        given = model, [prompts[row] for row in rows], [limits[row] for row in rows], ends
        texts, scores = (search_greedily(*given), None) if is_greedy else _search(*given, beam)
        for number, written in enumerate(texts):
            row = rows[number // beam]
            kept = written[: limits[row]]
            length = next((n for n, token in enumerate(kept) if token in ends), len(kept))
            score = scores[number] if scores else None
            found[row].append(Continuation(kept[:length], length < len(kept), score))
        under_way(len(rows))
    return found


def _search(
    model: Any, prompts: Sequence[Ids], limits: Sequence[int], ends: Ids, beam: int
) -> tuple[list[Ids], list[float] | None]:
    """Return what transformers writes, `beam` texts for each prompt, and a beam's scores."""
    ids, mask, cache = after_shared_start(model, prompts, 1, beam)
    output = model.generate(
        ids,
        attention_mask=mask,
        **{cache_key(model): cache},
        use_cache=True,  # or it would read the shared start again, after its own cache
        max_new_tokens=max(limits),
        do_sample=False,
        num_beams=beam,
        num_return_sequences=beam,
        eos_token_id=ends,
        pad_token_id=ends[0],
        return_dict_in_generate=True,
        output_scores=beam > 1,
    )
    scores = output.sequences_scores.tolist() if beam > 1 else None
    return output.sequences[:, ids.size(1) :].tolist(), scores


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
def log_probs(model: Any, pairs: Sequence[tuple[Ids, Ids]], tokens: int) -> list[list[float]]:
    """Return the log-probability of each token of each reply, after its prompt."""
    texts, replies = [prompt + reply for prompt, reply in pairs], [reply for _, reply in pairs]
    found: list[list[float]] = [[] for _ in texts]
    # Only a reply's tokens have logits, which take as much memory as so many tokens more.
    more = ceil(_BYTES_OF_A_LOGIT * model.config.get_text_config().vocab_size / _token_bytes(model))
    sizes = [len(text) + more * len(reply) for text, reply in zip(texts, replies, strict=True)]
    for rows in batches_by_length(sizes, tokens):
        longest = max(len(replies[row]) for row in rows)
        ids, mask, cache = after_shared_start(model, [texts[row] for row in rows], longest + 1, 1)
        new = slice(cache.get_seq_length() if cache else 0, None)
        positions = (mask.cumsum(1) - 1).clamp(min=0)
        given = {
            "attention_mask": mask,
            "position_ids": positions[:, new],
            "use_cache": True,
            cache_key(model): cache,
        }
        logits = model(ids[:, new], **given, logits_to_keep=longest + 1).logits[:, :-1]
        chosen = logits.float().log_softmax(-1).gather(-1, ids[:, -longest:, None])[..., 0]
        for row, scores in zip(rows, chosen.tolist(), strict=True):
            found[row] = scores[-len(replies[row]) :]
    return found
