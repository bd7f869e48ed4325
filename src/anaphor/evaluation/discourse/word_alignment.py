"""Which word translates which, learnt from the scored text alone.

This is IBM Model 1 with a prior for the diagonal (Dyer et al. 2013), in both directions. Unlike
a sampler, it gives the same links each time. It is weak on rare words, and fair on the repeated
ones and the pronouns that the discourse metrics ask about.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.discourse.word_lists import (
    Word,
    WordList,
    source_words,
    target_words,
    word_list,
)
from anaphor.evaluation.metric import Segments

_REACH = 10  # words on either side of the diagonal
_FALL = 0.25  # of the prior's logarithm, with each word off the diagonal
_SAME_SPELLING = 20.0  # the prior's factor for names, numbers and marks
_ITERATIONS = 4


@dataclass(frozen=True)
class Link:
    source: int  # the word's number in its line
    target: int
    term: tuple[str, str] | None  # the two stems, if both are content words


def align_words(segments: Segments, lines: Sequence[str]) -> list[list[Link]]:
    """Return the links between each source and its line, on which both directions agree."""
    lists = word_list(segments.src_lang), word_list(segments.lang, segments.word_list)
    sides = segments.once(source_words, segments.sources), segments.once(target_words, lines)
    (src, src_content), (tgt, tgt_content) = map(_stems, sides, lists)
    src_lengths, tgt_lengths = (np.array([*map(len, side)]) for side in sides)
    src_starts, tgt_starts = (each.cumsum() - each for each in (src_lengths, tgt_lengths))

    # A cell is a source word and a target word of its line, near the diagonal.
    line = np.arange(len(lines)).repeat(src_lengths)
    diagonal = (np.arange(len(line)) - src_starts[line] + 0.5) * (
        tgt_lengths[line] / src_lengths[line]
    )
    near = diagonal.astype(int)[:, None] + np.arange(-_REACH, _REACH + 1)
    source, slot = ((near >= 0) & (near < tgt_lengths[line, None])).nonzero()
    target = tgt_starts[line[source]] + near[source, slot]
    kinds = np.unique(np.array([*src, *tgt], object), return_inverse=True)[1]
    src_kind, tgt_kind = kinds[source], kinds[len(src) + target]
    prior = np.exp(-_FALL * abs(slot - _REACH)) * np.where(src_kind == tgt_kind, _SAME_SPELLING, 1)
    pair = np.unique(src_kind * len(kinds) + tgt_kind, return_inverse=True)[1]

    agreed = _best(target, src_kind, pair, prior) & _best(source, tgt_kind, pair, prior)
    links: list[list[Link]] = [[] for _ in lines]
    for i, j in zip(source[agreed].tolist(), target[agreed].tolist(), strict=True):
        term = (src[i], tgt[j]) if src_content[i] and tgt_content[j] else None
        links[line[i]].append(Link(i - src_starts[line[i]], j - tgt_starts[line[i]], term))
    return links


def _stems(lines: Sequence[Sequence[Word]], words: WordList) -> tuple[list[str], list[bool]]:
    """Return all words' stems, and which of them are content words."""
    stem, function_words = words.stemming(), {*words.function_words.split()}
    lower = [word.text.lower() for line in lines for word in line]
    content = [w.isalpha() and len(w.encode()) > 2 and w not in function_words for w in lower]
    return [
        stem(w) if is_content else w for w, is_content in zip(lower, content, strict=True)
    ], content


def _best(
    word: NDArray[np.intp], given: NDArray[np.intp], pair: NDArray[np.intp], prior: np.ndarray
) -> NDArray[np.bool_]:
    """Return which cells explain their `word` best, by p(its kind | the kind `given`). All
    arguments are [cell], and `pair` numbers the cell's two kinds."""
    shares = prior
    for _ in range(_ITERATIONS):
        shares = shares / np.bincount(word, shares)[word]
        # Without the added count, a rare word would explain all that stands near it.
        shares = prior * np.bincount(pair, shares)[pair] / (np.bincount(given, shares)[given] + 3)
    most = np.zeros(word.max(initial=0) + 1)
    np.maximum.at(most, word, shares)
    return shares == most[word]
