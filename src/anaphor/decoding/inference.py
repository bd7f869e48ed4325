"""Running a trained model over a set of windows, in batches of like length."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import PAD
from anaphor.decoding.beam_search import Hypothesis, beam_search
from anaphor.decoding.nbest import Candidate
from anaphor.decoding.neighbours import encoded_batches
from anaphor.model.batch import Batch
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.han import HanTransformer
from anaphor.model.transformer import Transformer
from anaphor.training.arrays import Integers
from anaphor.training.batching import batches_by_length
from anaphor.training.windows import WindowSet

BATCH_TOKENS = 16_000

log = logging.getLogger(__name__)


@torch.inference_mode()
def translate_windows(
    model: Transformer,
    windows: WindowSet,
    settings: DecodingSettings,
    detokenize: Callable[[Sequence[int]], str],
    *,
    explain: bool,
    batch_tokens: int = BATCH_TOKENS,
) -> list[list[Candidate]]:
    """Return the N-best list of each window, with log p(C | y, x) if `explain` is set.

    `batch_tokens` counts source tokens once for each beam.
    """
    model.eval()
    if windows.shortened:
        log.warning(
            f"{windows.shortened} of {len(windows)} windows lost their farthest sentences, "
            f"to stay within {windows.max_tokens} subwords"
        )
    lists: list[list[Candidate]] = [[] for _ in range(len(windows))]
    for chosen, batch in _batches(model, windows, settings.offsets, settings.beam, batch_tokens):
        found = beam_search(model, batch, settings)
        if not all(found):
            raise AnaphorError("the model's scores are not finite", "Train the model again")
        owners = chosen.repeat([len(each) for each in found])
        hypotheses = [hypothesis for each in found for hypothesis in each]
        explained = (
            _explain(model, windows, owners, hypotheses) if explain else [None] * len(owners)
        )
        for owner, hypothesis, coreference in zip(owners, hypotheses, explained, strict=True):
            text = detokenize(hypothesis.sentence)
            lists[owner].append(Candidate(text, hypothesis.score, coreference, hypothesis.cut))
    return lists


@torch.inference_mode()
def score_references(
    model: Transformer, windows: WindowSet, length_penalty: float, beta: float | None
) -> NDArray[np.float64]:
    """Return log p(y | x) of each window's given translation, or with a β, its score in eq. 13."""
    model.eval()
    scores = np.zeros(len(windows))
    for chosen, batch in _batches(model, windows, None, 1, BATCH_TOKENS):
        score = model.translation_log_prob(batch)
        if beta is not None:
            norm = batch.tgt_real.sum(1) ** length_penalty
            score = score / norm + beta * _coreference_log_prob(model, batch)
        scores[chosen] = score.cpu().numpy()
    return scores


def _batches(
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


def _explain(
    model: Transformer, windows: WindowSet, owners: Integers, hypotheses: Sequence[Hypothesis]
) -> Sequence[float | None]:
    tgt = pad_sequence([torch.tensor(each.ids) for each in hypotheses], True, PAD)
    batch = replace(windows.batch(owners), tgt=tgt).to(model.device)
    return _coreference_log_prob(model, batch).tolist()


def _coreference_log_prob(model: Transformer, batch: Batch) -> Tensor:
    if not isinstance(model, CoreferenceTransformer):
        raise AnaphorError("this model has no coreference head", "Rerank with 'trans-coref'")
    return model.coreference_log_prob(batch)
