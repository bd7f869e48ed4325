"""Translating a set of windows, in batches of like length."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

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
from anaphor.decoding.nbest import Candidate, pick
from anaphor.decoding.prefixes import rounds, written_so_far
from anaphor.model.han import HanTransformer
from anaphor.model.memory import halving
from anaphor.model.precision import searching
from anaphor.model.transformer import Transformer

BATCH_TOKENS = 16_000
_SHARE_OF_GPU = 0.25
_RESCORE_EVERY = 8  # tokens, in the prefix mode, where a search meets no end of a sentence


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
    if forces:
        settings = replace(settings, rescore_every=settings.rescore_every or _RESCORE_EVERY)
    known: dict[int, list[int]] = {}  # each sentence's translation, for the prefixes of later ones

    def search(whole: Batch, pieces: Sequence[Integers]) -> list[list[Hypothesis]]:
        """Search a batch, or if that did not fit in memory, its pieces."""
        found: list[list[Hypothesis]] = []
        for chosen in pieces:
            batch = whole if len(pieces) == 1 else windows.batch(chosen).to(model.device)
            written = written_so_far(windows, chosen, known).to(model.device) if forces else None
            if continues:
                written = batch.tgt.masked_fill(batch.tgt == EOS, PAD)
            found += beam_search(
                model, batch, settings, written=written, explain=explain, beta=beta, varied=varied
            )
        return found

    batches = _batches_in_rounds if forces else device_batches
    lists: list[list[Candidate]] = [[] for _ in range(len(windows))]
    with searching(model, precision):
        for chosen, batch in batches(model, windows, settings.beam, batch_tokens):
            searched = halving(partial(search, batch), [chosen], windows, model.device)
            for window, found in zip(chosen.tolist(), searched, strict=True):
                lists[window] = candidates = _candidates(found, detokenize)
                # The search's own best, so that the lists do not depend on a later reranking.
                best = found[candidates.index(pick(candidates, beta or 0.0))]
                known[int(windows.current[window])] = best.sentence
            under_way(len(chosen))
    return lists


def _candidates(
    found: Sequence[Hypothesis], detokenize: Callable[[Sequence[int]], str]
) -> list[Candidate]:
    if not found:
        raise AnaphorError("the model's scores are not finite", "Train the model again")
    # An aligned head's β weighs it against the whole of log p(y | x), not against its mean.
    scale = 1.0 if found[0].wording is None else 1 / found[0].norm
    return [
        Candidate(
            detokenize(hypothesis.sentence),
            hypothesis.score,
            hypothesis.coreference,
            hypothesis.cut,
            hypothesis.wording,
            scale,
        )
        for hypothesis in found
    ]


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
    model: Transformer, windows: WindowSet, beam: int, batch_tokens: int
) -> Iterator[tuple[Integers, Batch]]:
    """Yield each batch, on the model's device, with the numbers of its windows."""
    if isinstance(model, HanTransformer):
        yield from encoded_batches(model, windows, beam, batch_tokens)
    else:
        for chosen in batches_by_length(windows.lengths * beam, batch_tokens):
            yield chosen, windows.batch(chosen).to(model.device)


def _batches_in_rounds(
    model: Transformer, windows: WindowSet, beam: int, batch_tokens: int
) -> Iterator[tuple[Integers, Batch]]:
    """The same for the prefix mode, in which a window comes after those of its context."""
    # All beams share the prefix, so only its own sentences count for each of them.
    copies = windows.back + beam * (windows.size - windows.back)
    costs = windows.lengths * copies // windows.size
    for ready in rounds(windows):
        for rows in batches_by_length(costs[ready], batch_tokens):
            yield ready[rows], windows.batch(ready[rows]).to(model.device)
