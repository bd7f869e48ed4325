"""Cutting a document that was translated whole at its reference's line breaks.

The least edit distance gives rough cuts (Matusov et al. 2005). On freely worded text those are
often a few words off, so each is then chosen among its neighbours, with a preference for the end
of a sentence.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import UNSPACED, base_language

MOST_CHARACTERS = 200_000  # of one document; the time grows with their square

_STOP = r"""(?:[.!?…]["'“”‘’»«)\]]*(?=\s|$)|[。！？][」』”）]*)\s*"""
_SENTENCE_END, _ENDS_A_SENTENCE = re.compile(_STOP), re.compile(f"{_STOP}$")
_NEAREST = 4  # gaps between words, and ends of sentences, on either side of a rough cut
# In edits: cutting inside a sentence where the reference's line ends one, and starting a line in
# another case than the reference's.
_INSIDE_A_SENTENCE, _OTHER_CASE = 20, 6


def resegment(text: str, references: Sequence[str], lang: str) -> list[str]:
    """Return one line of `text` for each reference. A line that was left out is empty."""
    text = " ".join(text.split())
    if max(len(text), sum(map(len, references))) > MOST_CHARACTERS:
        raise AnaphorError(
            f"a document of over {MOST_CHARACTERS:,} characters cannot be cut",
            "Give its translation line by line, or split the document",
        )
    ends = sorted({0, len(text), *(found.end() for found in _SENTENCE_END.finditer(text))})
    gap = r"\S\s*" if base_language(lang) in UNSPACED else r"\s+"
    gaps, is_end = [found.end() for found in re.finditer(gap, text)], {*ends}
    choices = [
        [0],
        *(sorted({*_near(ends, cut), *_near(gaps, cut)}) for cut in _rough_cuts(text, references)),
        [len(text)],
    ]

    # For each choice of the latest cut: the least cost so far, and the cuts that have it.
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [0])}
    for (line, following), cuts in zip(pairwise([*references, ""]), choices[1:], strict=True):
        ends_one, earlier, best = bool(_ENDS_A_SENTENCE.search(line)), best, {}
        for cut in cuts:
            penalty = _INSIDE_A_SENTENCE * (ends_one and cut not in is_end)
            penalty += _OTHER_CASE * (text[cut : cut + 1].islower() != following[:1].islower())
            options = [
                (cost + penalty + Indel.distance(line, text[start:cut].rstrip()), [*path, cut])
                for start, (cost, path) in earlier.items()
                if start <= cut
            ]
            if options:
                best[cut] = min(options)
    return [text[start:end].strip() for start, end in pairwise(best[len(text)][1])]


def _rough_cuts(text: str, references: Sequence[str]) -> list[int]:
    """Return where the characters that both share put each break between two references."""
    blocks = Levenshtein.opcodes(" ".join(references), text).as_matching_blocks()
    theirs, ours = ([0, *(getattr(block, side) for block in blocks)] for side in "ab")
    breaks = [*accumulate(len(line) + 1 for line in references[:-1])]
    return np.interp(breaks, theirs, ours).round().astype(int).tolist()


def _near(positions: Sequence[int], cut: int) -> Sequence[int]:
    after = bisect_left(positions, cut)
    return positions[max(0, after - _NEAREST) : after + _NEAREST]
