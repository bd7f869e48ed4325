"""HAN's encoder over a whole text: a sentence is encoded once, however many others read it."""

from collections.abc import Iterator, Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.symbols import PAD
from anaphor.data.arrays import Integers
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import EMPTY, WindowSet
from anaphor.model.han import Context, EncodedBatch, HanTransformer, pick_sentence

# With 16,000 batch tokens a block is 2,000 windows: enough to fill batches of like length.
_BATCH_TOKENS_PER_WINDOW = 8


def encoded_batches(
    model: HanTransformer, windows: WindowSet, beam: int, batch_tokens: int
) -> Iterator[tuple[Integers, EncodedBatch]]:
    """Yield batches that have read their neighbours, with their windows' numbers.

    The text is taken a block at a time. Of one block's states, only those that the next block
    reads are kept, so memory does not grow with the length of a document.
    """
    slots = [windows.back + offset for offset in (0, *sorted({*(windows.offsets or ())}))]
    size, costs = max(1, batch_tokens // _BATCH_TOKENS_PER_WINDOW), windows.lengths * beam
    alone: dict[int, Tensor] = {}
    for start in range(0, len(windows), size):
        block = np.arange(start, min(start + size, len(windows)))
        earliest = windows.current[start] - windows.back
        alone = {number: states for number, states in alone.items() if number >= earliest}
        numbers, src = windows.sentences(block)[:, slots], windows.batch(block).src
        new = {
            number: ids[ids != PAD]
            for slot, column in zip(slots, numbers.T.tolist(), strict=True)
            for number, ids in zip(column, pick_sentence(src, slot), strict=True)
            if number != EMPTY and number not in alone
        }
        alone.update(_encode_alone(model, new, batch_tokens))
        encoded = _read_neighbours(model, numbers, alone, batch_tokens)
        for chosen in batches_by_length(costs[block], batch_tokens):
            batch = windows.batch(block[chosen]).to(model.device)
            states = pad_sequence([encoded[row] for row in chosen], batch_first=True)
            yield block[chosen], EncodedBatch(**vars(batch), encoded=states)


def _encode_alone(
    model: HanTransformer, sentences: Mapping[int, Tensor], batch_tokens: int
) -> Iterator[tuple[int, Tensor]]:
    """Yield each sentence's number with its states, [framed token, width]."""
    numbers, ids = list(sentences), list(sentences.values())
    for chosen in batches_by_length([*map(len, ids)], batch_tokens):
        src = pad_sequence([ids[row] for row in chosen], True, PAD)
        encoded = model.encode_alone(src.to(model.device))
        frame = encoded.size(1) - src.size(1)
        for row, states in zip(chosen, encoded, strict=True):
            # A view would keep the whole batch in memory.
            yield numbers[row], states[: len(ids[row]) + frame].clone()


def _read_neighbours(
    model: HanTransformer, numbers: Integers, alone: Mapping[int, Tensor], batch_tokens: int
) -> list[Tensor]:
    """Return the states [token, width] of the first sentence in each row of `numbers`
    [window, 1 + neighbour], after it has read the others."""
    encoded = [alone[number] for number in numbers[:, 0].tolist()]
    if numbers.shape[1] == 1:
        return encoded
    nothing = torch.zeros_like(encoded[0][:1])  # as long as an empty sentence
    neighbours = [
        [nothing if number == EMPTY else model.unframed(alone[number]) for number in row]
        for row in numbers[:, 1:].tolist()
    ]
    lengths = np.array([[*map(len, row)] for row in neighbours])
    costs = np.maximum([*map(len, encoded)], lengths.max(1)) * lengths.shape[1]
    for chosen in batches_by_length(costs, batch_tokens):
        sentences = pad_sequence([encoded[row] for row in chosen], batch_first=True)
        others = pad_sequence(
            [other for row in chosen for other in neighbours[row]], batch_first=True
        )
        context = Context(
            others.unflatten(0, (len(chosen), -1)),
            torch.from_numpy(lengths[chosen]).to(model.device),
        )
        for row, states in zip(chosen, model.context_layer(sentences, context), strict=True):
            encoded[row] = states[: len(encoded[row])]
    return encoded
