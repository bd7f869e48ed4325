"""Beam search and scoring with no cache and no shared work, to check the real ones against."""

from dataclasses import replace

import torch

from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, RESERVED, SEPARATOR
from anaphor.model.aligned_head import AlignedTransformer
from anaphor.model.alignment import Wordings
from tests.toys import VOCABULARY

SHORT = DecodingSettings(max_length_ratio=1, max_length_extra=1)


def sentences_of(ids):
    sentences = [[]]
    for token in ids:
        if token == SEPARATOR:
            sentences.append([])
        elif token != EOS:
            sentences[-1].append(token)
    return sentences


def allowed_after(prefix, src, settings):
    written, sources = sentences_of(prefix), sentences_of(src)
    length, source = len(written[-1]), len(sources[len(written) - 1])
    limit = int(source * settings.max_length_ratio) + settings.max_length_extra if source else 0
    end = [EOS if len(written) == len(sources) else SEPARATOR]
    return end if length >= limit else [*range(RESERVED, VOCABULARY), *(end if length else [])]


def plain_coreference(model, batch):
    """Return log p(C | y, x) of each window by either head, [batch] (Vu et al., eq. 11)."""
    encoded = model.encode(batch)
    if isinstance(model, AlignedTransformer):
        _, alignment = model.decode_aligned(batch, encoded)
        return model.explain(Wordings.of(batch.src, batch.mentions, batch.tgt, alignment))
    prepared = model.head.prepare(model.unframed(encoded), batch.src_real)
    return model.head.log_prob(batch, *prepared, model.decode(batch, encoded), batch.tgt_real)


@torch.no_grad()
def plain_search(model, batch, settings, written=(), beta=0.0):
    """One window, one hypothesis at a time, with the whole prefix decoded anew at each step."""
    beam, src, encoded = settings.beam, batch.src[0].tolist(), model.encode(batch)
    live, finished = [(0.0, 0.0, list(written))], []
    while live:
        length, every = len(live[0][2]) - len(written), settings.rescore_every
        due = beta and length and (length % every == 0 if every else live[0][2][-1] == SEPARATOR)
        norm, candidates = (length + 1) ** settings.length_penalty, []
        for total, explained, prefix in live:
            so_far = replace(batch, tgt=torch.tensor([[*prefix, EOS]], device=batch.src.device))
            log_probs = model.next_log_probs(model.decode(so_far, encoded))[0, -1].tolist()
            renewed = plain_coreference(model, so_far).item() if due else explained
            for token in allowed_after(prefix, src, settings):
                candidates.append((total + log_probs[token], renewed, [*prefix, token]))
        candidates.sort(key=lambda each: -(each[0] / norm + beta * each[1]))
        finished += [(total / norm, ids) for total, _, ids in candidates[:beam] if ids[-1] == EOS]
        live = [each for each in candidates if each[2][-1] != EOS][:beam]
        finished = sorted(finished, reverse=True)[:beam]
        if len(finished) == beam and all(total / norm <= finished[-1][0] for total, *_ in live):
            break
    return finished
