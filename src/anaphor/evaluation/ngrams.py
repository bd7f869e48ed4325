"""Matching the n-grams of many translations of the same sentences at once, for BLEU and chrF."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from anaphor.core.chunks import gather
from anaphor.evaluation.metric import Counts

_TOKENS_AT_ONCE = 50_000  # so that the arrays stay in the processor's cache
_END = np.int32(-1).tobytes()
_SCATTER = 0x61C8864680B583EB  # odd, and near 2^64 over the golden ratio squared


@dataclass(frozen=True)
class Matches:
    """Of some hypotheses, each against all references of its own sentence.

    lengths:           [hypothesis] in tokens
    reference_lengths: [hypothesis, reference]
    matched:           [hypothesis, reference, order] n-grams, clipped to the reference's count
    in_any:            [hypothesis, order] the same, clipped to the most that one reference has
    """

    lengths: Counts
    reference_lengths: Counts
    matched: Counts
    in_any: Counts


def match_ngrams(
    lists: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    tokens: Callable[[str], bytes],
    orders: int,
) -> Iterator[Matches]:
    """Yield the matches of all hypotheses in order, some sentences at a time.

    lists: [sentence][hypothesis]. references: [reference][sentence]. `tokens` gives int32 ids.
    """
    sentences = (
        [*map(tokens, wanted), *map(tokens, found)]
        for found, *wanted in zip(lists, *without_gaps(references), strict=True)
    )
    for some in gather(sentences, lambda lines: sum(map(len, lines)) // 4 + 1, _TOKENS_AT_ONCE):
        yield _match(some, len(references), orders)


def ngram_totals(lengths: Counts, orders: int) -> Counts:
    """Map lengths [...] to the number of n-grams [..., order]."""
    return np.maximum(lengths[..., None] - np.arange(orders), 0)


def without_gaps(references: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """A blank line in a further reference is no reference. The first one's line stands in for it,
    which changes no count."""
    first, *further = references
    pairs = (zip(lines, first, strict=True) for lines in further)
    return [first, *([line if line.strip() else spare for line, spare in pair] for pair in pairs)]


def _match(sentences: Sequence[Sequence[bytes]], references: int, orders: int) -> Matches:
    """Each sentence has its references first, and then its hypotheses.

    An n-gram is numbered by its first n - 1 tokens' number and its last token, starting from the
    number of its sentence. One that no reference has is dropped, and with it all longer ones.
    """
    lines, sizes = [*chain(*sentences)], np.array([*map(len, sentences)])
    is_line = np.arange(sizes.max()) < sizes[:, None]  # [sentence, place]
    sentence, place = is_line.nonzero()
    # A 0 ends each line, and no n-gram reaches over it.
    tokens = np.frombuffer(_END.join([*lines, b""]), np.int32) + np.int64(1)
    lengths, vocabulary = np.array([*map(len, lines)]) // len(_END), tokens.max() + 1
    places, position = place.repeat(lengths + 1), np.arange(len(tokens))
    gram, owner = sentence.repeat(lengths + 1), np.arange(len(sizes))
    matched = np.zeros((*is_line.shape, references + 1, orders), np.int64)
    for order in range(orders):
        keys = gram * vocabulary + tokens[position + order]
        known = np.unique(keys[places < references])
        if not len(known := known[known % vocabulary > 0]):
            break
        gram, owner = _index_in(known, keys), owner[known // vocabulary]
        found = np.flatnonzero(gram >= 0)
        gram, places, position = gram[found], places[found], position[found]

        used = np.bincount(places * len(known) + gram, minlength=sizes.max() * len(known))
        used = used.reshape(-1, len(known))  # [place, n-gram]
        owners, starts = np.unique(owner, return_index=True)
        for number, limit in enumerate([*used[:references], used[:references].max(0)]):
            matched[owners, :, number, order] = np.add.reduceat(used.clip(max=limit), starts, 1).T
    is_hypothesis = place >= references
    ours, theirs = matched[is_line][is_hypothesis], lengths[~is_hypothesis].reshape(-1, references)
    return Matches(
        lengths[is_hypothesis], theirs[sentence[is_hypothesis]], ours[:, :-1], ours[:, -1]
    )


def _index_in(known: Counts, keys: Counts) -> Counts:
    """Return each key's index in the sorted `known`, or -1. A hash table answers for nearly all,
    several times as fast as a binary search."""
    bits = len(known).bit_length() + 3

    def slots(numbers: Counts) -> Counts:
        return (numbers * _SCATTER >> 64 - bits) & (1 << bits) - 1

    table = np.full(1 << bits, -1, np.int32)
    table[slots(known)] = np.arange(len(known))
    index = table[slots(keys)].astype(np.int64)
    clashes = np.flatnonzero((index >= 0) & (known[index] != keys))
    nearest = known[:-1].searchsorted(keys[clashes])
    index[clashes] = np.where(known[nearest] == keys[clashes], nearest, -1)
    return index
