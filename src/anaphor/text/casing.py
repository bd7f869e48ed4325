"""Lowercasing, and truecasing by the rules of Moses.

Moses and sacremoses read `|` and `<b>` as markup and may change the number of tokens, which would
break offsets. So the rules are applied here, token for token.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from anaphor.core.settings import Casing

_SENTENCE_ENDS = frozenset(".:?!")
_OPENERS = frozenset("([\"'“‘„«¿¡")
_FIRST_LETTER = re.compile(
    rf"(?:^|[{re.escape(''.join(_SENTENCE_ENDS))}]\s)[\s{re.escape(''.join(_OPENERS))}]*\w"
)


class Caser:
    """`forms` lists, for each lowercased word, its spellings inside sentences, commonest first."""

    def __init__(self, casing: Casing, forms: Mapping[str, Sequence[str]]) -> None:
        self.casing, self.forms = casing, forms

    @classmethod
    def learn(cls, casing: Casing, sentences: Iterable[Sequence[str]]) -> Caser:
        counts: Counter[str] = Counter()
        if casing == "truecase":
            for tokens in sentences:
                counts.update(token for token, first in _with_starts(tokens) if not first)
        forms = defaultdict(list)
        for token, _ in counts.most_common():
            if token.lower() != token.upper():
                forms[token.lower()].append(token)
        return cls(casing, dict(forms))

    def apply(self, tokens: list[str]) -> list[str]:
        if self.casing == "lowercase":
            return [token.lower() for token in tokens]
        if self.casing == "truecase":
            return [self._true_case(token, first) for token, first in _with_starts(tokens)]
        return tokens

    def restore(self, text: str) -> str:
        """Give sentences their capitals back. Lowercased text stays lowercased."""
        if self.casing != "truecase":
            return text
        return _FIRST_LETTER.sub(lambda match: match[0][:-1] + match[0][-1].title(), text)

    def _true_case(self, token: str, starts_sentence: bool) -> str:
        spellings = self.forms.get(token.lower())
        if spellings and (starts_sentence or token not in spellings):
            return spellings[0]
        return token


def _with_starts(tokens: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield each token, and whether it stands where a sentence starts."""
    first = True
    for token in tokens:
        yield token, first
        first = token in _SENTENCE_ENDS or (first and token in _OPENERS)
