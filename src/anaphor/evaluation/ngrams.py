"""Matching the n-grams of many translations of the same sentences at once, for BLEU and chrF."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from anaphor.core.chunks import gather
from anaphor.evaluation.metric import Counts

_TOKENS_AT_ONCE = 50_000  # so that the arrays stay in the processor's cache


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
        ([*map(tokens, wanted)], [*map(tokens, found)])
        for found, *wanted in zip(lists, *references, strict=True)
    )
    for some in gather(sentences, lambda each: sum(map(len, each[1])) // 4 + 1, _TOKENS_AT_ONCE):
        wanted, found = zip(*some, strict=True)
        yield _match([*chain(*wanted, *found)], [*map(len, found)], len(references), orders)


def ngram_totals(lengths: Counts, orders: int) -> Counts:
    """Map lengths [...] to the number of n-grams [..., order]."""
    return np.maximum(lengths[..., None] - np.arange(orders), 0)


def _match(lines: Sequence[bytes], sizes: Sequence[int], references: int, orders: int) -> Matches:
    """`lines` are each sentence's references, and then `sizes` hypotheses of each.

    An n-gram is numbered by its first n - 1 tokens' number and its last token, starting from the
    number of its sentence. One that no reference has is dropped, and with it all longer ones.
    """
    tokens, sentences = np.frombuffer(b"".join(lines), np.int32), np.arange(len(sizes))
    lengths, first = np.array([*map(len, lines)]) // tokens.itemsize, len(sizes) * references
    owner = np.concatenate([sentences.repeat(references), sentences.repeat(sizes)])
    ends, vocabulary = lengths.cumsum(), int(tokens.max(initial=0)) + 1
    line, position = np.arange(len(lines)).repeat(lengths), np.arange(len(tokens))
    gram, matched = owner[line], np.zeros((len(lines), references + 1, orders), np.int64)
    for order in range(orders):
        fits = position < ends[line]
        line, position = line[fits], position[fits]
        keys = gram[fits] * vocabulary + tokens[position]
        known = np.unique(keys[: line.searchsorted(first)])
        gram = known.searchsorted(keys)
        found = np.append(known, -1)[gram] == keys
        line, position, gram = line[found], position[found] + 1, gram[found]

        pairs, used = np.unique(line * len(known) + gram, return_counts=True)
        user, which = np.divmod(pairs, len(known))
        allowed, own = np.zeros((references, len(known)), np.int64), user < first
        allowed[user[own] % references, which[own]] = used[own]
        for number, limit in enumerate([*allowed, allowed.max(0)]):
            clipped = np.minimum(used, limit[which])
            matched[:, number, order] = np.bincount(user, clipped, len(lines))
    of_references = lengths[:first].reshape(-1, references)[owner[first:]]
    return Matches(lengths[first:], of_references, matched[first:, :-1], matched[first:, -1])
