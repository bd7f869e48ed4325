"""Sentence breaks for files that mark none."""

from collections.abc import Sequence
from itertools import repeat

_STOPS = ".!?…。！？"
_CLOSERS = {")", "]", "”", "’", "»", "''", "」", "』", "）"}


def infer_sentences(tokens: Sequence[str]) -> list[list[str]]:
    """Break after a token of final punctuation, and after the quotes and brackets that close it."""
    if all(map(str.strip, tokens[:-1], repeat(_STOPS))):  # as in most lines of a corpus
        return [list(tokens)] if tokens else []
    sentences: list[list[str]] = [[]]
    stopped = quoted = False
    for token in tokens:
        is_stop = not token.strip(_STOPS)
        closes = token in _CLOSERS or (token == '"' and quoted)
        if stopped and not (is_stop or closes):
            sentences.append([])
        sentences[-1].append(token)
        stopped = is_stop or (stopped and closes)
        quoted ^= token == '"'
    return sentences
