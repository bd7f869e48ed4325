"""What an English "it" or "they" may stand for, by the source alone."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

from anaphor.annotators.conll.sentences import infer_sentences
from anaphor.annotators.rules.lexicon import THEY
from anaphor.annotators.rules.mentions import analyse
from anaphor.annotators.rules.phrases import Mention
from anaphor.annotators.rules.salience import _is_barred, salience
from anaphor.evaluation.discourse.split_text import SplitText

_LINES_IN_VIEW = 2
_SENTENCES_IN_VIEW = 3


class Candidate(NamedTuple):
    head: int  # its number in the source
    chance: float
    is_plural: bool


class Antecedents:
    def __init__(self, source: SplitText) -> None:
        self._source = source
        self._sentences = lru_cache(8)(self._analysed)

    def of(self, pronoun: int, first_line: int) -> list[Candidate]:
        """The chance that is left over is that of no antecedent."""
        line = self._source.line.item(pronoun)
        lines = range(max(first_line, line - _LINES_IN_VIEW), line + 1)
        sentences = [e for n in lines for e in self._sentences(n) if e[0] <= pronoun]
        start, mentions = sentences[-1]
        own = next((e for e in mentions if start + e.start == pronoun == start + e.end - 1), None)
        if own is None:
            return []
        weights, rank = [], 0
        for distance, (start, mentions) in enumerate(sentences[::-1][: _SENTENCES_IN_VIEW + 1]):
            for other in reversed(mentions):
                if distance == 0 and (other.start >= own.start or _is_barred(own, other)):
                    continue
                rank += 1
                if other.agreement & own.agreement:
                    words = (n for n in range(start + other.start, start + other.end))
                    head = next((n for n in words if self._source[n].lower() == other.head), None)
                    score = salience(other) - 3.0 * distance**0.7 - 0.1 * rank
                    weights.append((head, math.exp(0.6 * score), other.agreement == THEY))
        total = sum(weight for _, weight, _ in weights) + (0.2 if own.agreement == THEY else 1)
        return [Candidate(h, weight / total, p) for h, weight, p in weights if h is not None]

    def _analysed(self, line: int) -> list[tuple[int, list[Mention]]]:
        start, found = self._source.bounds.item(line), []
        for sentence in infer_sentences(self._source.tokens(line)):
            found.append((start, analyse(sentence[:200]).mentions))
            start += len(sentence)
        return found
