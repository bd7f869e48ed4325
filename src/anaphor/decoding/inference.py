"""Translating a set of windows, in batches of like length."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.progress import under_way
from anaphor.core.settings import DecodingSettings, Precision
from anaphor.core.symbols import EOS, PAD
from anaphor.data.arrays import Integers
from anaphor.data.batch import Batch
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import WindowSet
from anaphor.decoding.beam_search import Hypothesis, beam_search
from anaphor.decoding.han_encoder import encoded_batches
from anaphor.decoding.nbest import Candidate
from anaphor.decoding.prefixes import rounds, written_so_far
from anaphor.model.han import HanTransformer
from anaphor.model.memory import halving
from anaphor.model.precision import searching
from anaphor.model.transformer import Transformer

BATCH_TOKENS = 16_000
_SHARE_OF_GPU = 0.25
_RESCORE_EVERY = 8  # tokens, in the prefix mode, where a search meets no end of a sentence

Search = Callable[..., list[list[Hypothesis]]]


@torch.inference_mode()
def translate_windows(
    model: Transformer,
    windows: WindowSet,
    settings: DecodingSettings,
    detokenize: Callable[[Sequence[int]], str],
    *,
    explain: bool,
    batch_tokens: int | None = None,
    beta: float | None = None,
    varied: bool = False,
    continues: bool = False,
    precision: Precision | None = None,
) -> list[list[Candidate]]:
    """Return the N-best list of each window, with log p(C | y, x) if `explain` is set.

    `batch_tokens` counts source tokens once for each beam. With a `beta`, the search itself
    ranks by eq. 13. `varied` is as for `beam_search`. With `continues`, a window is one text, and
    its target is the start of its translation, which the candidates leave out.
    """
    model.eval()
    batch_tokens = batch_tokens or search_tokens(model, settings.beam)
    forces = settings.mode == "prefix" and windows.whole_target and windows.back > 0
    run = partial(_from_prefixes, beta=beta) if forces else _whole_windows
    search: Search = partial(beam_search, explain=explain, beta=beta, varied=varied)
    if continues:
        search = partial(_continued, search)
    lists: list[list[Candidate]] = [[] for _ in range(len(windows))]
    with searching(model, precision):
        for window, found in run(search, model, windows, settings, batch_tokens):
            if not found:
                raise AnaphorError("the model's scores are not finite", "Train the model again")
            # An aligned head's β weighs it against the whole of log p(y | x), not against its mean.
            scale = 1.0 if found[0].wording is None else 1 / found[0].norm
            lists[window] = [
                Candidate(
                    detokenize(each.sentence),
                    each.score,
                    each.coreference,
                    each.cut,
                    each.wording,
                    scale,
                )
                for each in found
            ]
            under_way(1)
    return lists


def search_tokens(model: Transformer, beam: int) -> int:
    """Return the size of batch that suits the model's device.

    A GPU's is sized by its whole memory, and not by what is free, so that a run can be repeated.
    A source token stands for keys and values of its own and of about three target tokens, and a
    hypothesis of 16 tokens for three copies of its logits.
    """
    if model.device.type != "cuda":
        return BATCH_TOKENS
    numbers = 8 * len(model.decoder) * model.width / beam + 3 * len(model.matrix()) / 16
    memory = torch.cuda.get_device_properties(model.device).total_memory
    return min(int(_SHARE_OF_GPU * memory / (4 * numbers)), 32 * BATCH_TOKENS)


def device_batches(
    model: Transformer,
    windows: WindowSet,
    offsets: Sequence[int] | None,
    beam: int,
    batch_tokens: int,
) -> Iterator[tuple[Integers, Batch]]:
    """Yield each batch, on the model's device, with the numbers of its windows."""
    if isinstance(model, HanTransformer):
        offsets = windows.offsets if offsets is None else offsets
        yield from encoded_batches(model, windows, offsets, beam, batch_tokens)
    else:
        for chosen in batches_by_length(windows.lengths * beam, batch_tokens):
            yield chosen, windows.batch(chosen).to(model.device)


def _continued(
    search: Search, model: Transformer, batch: Batch, settings: DecodingSettings
) -> list[list[Hypothesis]]:
    written = batch.tgt.masked_fill(batch.tgt == EOS, PAD)
    lists, sizes = search(model, batch, settings, written=written), (written != PAD).sum(1).tolist()
    return [
        [replace(each, sentence=each.sentence[size:]) for each in found]
        for found, size in zip(lists, sizes, strict=True)
    ]


def _whole_windows(
    search: Search,
    model: Transformer,
    windows: WindowSet,
    settings: DecodingSettings,
    batch_tokens: int,
) -> Iterator[tuple[int, list[Hypothesis]]]:
    batches = device_batches(model, windows, settings.offsets, settings.beam, batch_tokens)

    def translate(whole: Batch, pieces: Sequence[Integers]) -> list[list[Hypothesis]]:
        some = (whole.select(whole.src.new_tensor(rows)) for rows in pieces)
        parts = [whole] if len(pieces) == 1 else some
        return [found for batch in parts for found in search(model, batch, settings)]

    for chosen, batch in batches:
        rows, in_batch = [np.arange(len(chosen))], windows.select(chosen)
        found = halving(partial(translate, batch), rows, in_batch, model.device)
        yield from zip(chosen.tolist(), found, strict=True)


def _from_prefixes(
    search: Search,
    model: Transformer,
    windows: WindowSet,
    settings: DecodingSettings,
    batch_tokens: int,
    beta: float | None,
) -> Iterator[tuple[int, list[Hypothesis]]]:
    """The prefix is the search's own best, so the lists do not depend on a later reranking."""
    known: dict[int, list[int]] = {}
    settings = replace(settings, rescore_every=settings.rescore_every or _RESCORE_EVERY)
    # All beams share the prefix, so only its own sentences count for each of them.
    copies = windows.back + settings.beam * (windows.size - windows.back)
    costs = windows.lengths * copies // windows.size

    def translate(batches: Sequence[Integers]) -> list[tuple[int, list[Hypothesis]]]:
        found: list[tuple[int, list[Hypothesis]]] = []
        for chosen in batches:
            batch = windows.batch(chosen).to(model.device)
            written = written_so_far(windows, chosen, known).to(model.device)
            lists = search(model, batch, settings, written=written)
            found += zip(chosen.tolist(), lists, strict=True)
        return found

    for ready in rounds(windows):
        batches = [ready[rows] for rows in batches_by_length(costs[ready], batch_tokens)]
        # Halved here, as a caller that took the windows apart would lose their prefixes.
        for window, found in halving(translate, batches, windows, model.device):
            yield window, found
            best = max(found, key=lambda each: each.score + (beta or 0) * (each.coreference or 0))
            known[int(windows.current[window])] = best.sentence
