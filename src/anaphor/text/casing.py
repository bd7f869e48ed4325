"""Lowercasing, and truecasing by the rules of Moses.

Moses and sacremoses read `|` and `<b>` as markup and may change the number of tokens, which would
break offsets. So the rules are applied here, token for token.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from anaphor.core.settings import Casing

_SENTENCE_ENDS = frozenset(".:?!")
_OPENERS = "([\"'“‘„«¿¡"


class Caser:
    """`forms` lists, for each lowercased word, its spellings inside sentences, commonest first."""

    def __init__(self, casing: Casing, forms: Mapping[str, Sequence[str]]) -> None:
        self.casing, self.forms = casing, forms

    @classmethod
    def learn(cls, casing: Casing, sentences: Iterable[Sequence[str]]) -> Caser:
        """Count the spellings in tokenised sentences. Only truecasing reads them."""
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
        """Return a sentence's tokens as the model is to read them."""
        if self.casing == "lowercase":
            return [token.lower() for token in tokens]
        if self.casing == "truecase":
            return [self._true_case(token, first) for token, first in _with_starts(tokens)]
        return tokens

    def restore(self, text: str) -> str:
        """Give sentences their capitals back. Lowercased text stays lowercased."""
        if self.casing != "truecase":
            return text
        words, first = [], True
        for word in text.split(" "):
            start = len(word) - len(word.lstrip(_OPENERS))
            capitalised = word[:start] + word[start : start + 1].title() + word[start + 1 :]
            words.append(capitalised if first else word)
            first = self._ends_sentence(word[start:]) or (first and start == len(word))
        return " ".join(words)

    def _ends_sentence(self, word: str) -> bool:
        """An abbreviation or an ellipsis was one token with its dots, and ended no sentence."""
        is_one_token = word.lower() in self.forms or word.endswith("..")
        return word[-1:] in _SENTENCE_ENDS and not is_one_token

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
        first = token in _SENTENCE_ENDS or (first and not token.strip(_OPENERS))
