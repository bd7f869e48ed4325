"""Running a Transformer's decoder a few tokens at a time, over a `SearchCache`."""

import torch
from torch import Tensor

from anaphor.core.symbols import PAD
from anaphor.data.batch import Batch, framed
from anaphor.decoding.search_cache import SearchCache
from anaphor.model.sentences import running_positions
from anaphor.model.speed.packing import Packing
from anaphor.model.transformer import Transformer


def start_search(
    model: Transformer,
    batch: Batch,
    encoded: Tensor,
    written: Tensor | None = None,
    explains: bool = False,
    aligns: bool = False,
) -> tuple[SearchCache, Tensor]:
    """Return a cache, and the token [batch, 1] to give the first step.

    written: [batch, token] how each translation must begin, padded on the right. Its
    traces are computed only if the search `explains`, as no later token reads them.
    """
    source = [layer.cross_attention.read(encoded) for layer in model.decoder]
    frame = len(model.architecture.tgt_prefix) - 1
    cache = SearchCache(
        batch.src,
        [(_laid_out(keys), values.contiguous()) for keys, values in source],
        model.source_mask(batch),
        frame,
        model.width,
        aligns,
    )
    written = batch.src[:, :0] if written is None else written
    prefix = framed(written, model.architecture.tgt_prefix)
    last = (written != PAD).sum(1, keepdim=True) + frame
    if prefix.size(1) > 1:
        positions = running_positions(prefix[:, :-1])
        cache.add_trees(prefix[:, :-1], (positions <= positions.T)[None])
        _decode_newest(model, prefix[:, :-1], cache, Packing(positions < last), explains)
        cache.branch(positions < last)
    return cache, prefix.gather(1, last)


def _laid_out(keys: Tensor) -> Tensor:
    """A CPU multiplies a few queries half as fast again by keys that are stored transposed."""
    return keys.mT.contiguous().mT if keys.is_cpu else keys.contiguous()


def decode_trees(
    model: Transformer,
    batch: Batch,
    encoded: Tensor,
    tokens: Tensor,
    ancestry: Tensor,
    aligns: bool,
) -> tuple[Tensor, Tensor]:
    """Return the top states [batch, 1 + token, width] and the traces of a root and the
    tokens below it.

    ancestry: [batch, 1 + token, 1 + token] True on each one's own node and on those above.
    """
    cache, root = start_search(model, batch, encoded, aligns=aligns)
    tokens = torch.cat([root, tokens], dim=1)
    cache.add_trees(tokens, ancestry)
    return _decode_newest(model, tokens, cache)


def search_step(model: Transformer, tokens: Tensor, cache: SearchCache) -> Tensor:
    """Return log-probabilities [batch, beam, vocabulary] after `tokens` [batch, beam]."""
    apart = torch.eye(tokens.size(1), dtype=torch.bool, device=tokens.device)
    cache.add_trees(tokens, apart[None])
    return model.next_log_probs(_decode_newest(model, tokens, cache)[0])


def _decode_newest(
    model: Transformer,
    tokens: Tensor,
    cache: SearchCache,
    packing: Packing | None = None,
    top: bool = True,
) -> tuple[Tensor, Tensor]:
    """Return the top states [batch, newest, width] and the traces of the newest tokens."""
    view = cache.view
    states, inputs = model.embed_target(tokens, view), []
    layers = zip(model.decoder, cache.histories, cache.source, strict=True)
    for (layer, history, source), (source_mask, mask) in zip(
        layers, model.decoder_masks(view), strict=True
    ):
        assert mask is not None
        states = layer.attend_to_history(states, history, mask)
        inputs.append((states, source))
        if top or layer is not model.decoder[-1]:
            states = layer.attend_to_memory(states, source, source_mask, packing)
    states = model.decoder_norm(states)
    cache.keep_traces(traces := model.alignment(view, inputs) if cache.aligns else states)
    return states, traces
