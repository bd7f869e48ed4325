"""The gender of a translation's nouns, from the determiners before them and from their endings."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from anaphor.annotators.rules.lexicon import is_plural
from anaphor.evaluation.discourse.russian_nouns import russian_noun
from anaphor.evaluation.discourse.split_text import SplitText
from anaphor.evaluation.discourse.word_alignment import Alignment

_MISREAD = 0.03  # the chance of a determiner that does not fit its noun
_LOOKS_PLURAL = 0.3  # and of one that fits only the noun's plural
_MOST_ADJECTIVES = 3
_ODDS_OF_ENDING = (5, 12, 30)  # of one letter, of two, and of more

Chances = NDArray[np.float64]


class NounGenders:
    """Reads the nouns of an aligned translation. The reference's determiners count too."""

    def __init__(self, alignment: Alignment, reference: SplitText) -> None:
        self._source, words = alignment.source, reference.list
        self._texts = [*dict.fromkeys([alignment.target, reference])]
        self._singular = [{*gender.determiners.split()} for gender in words.genders.values()]
        self._plural = {*words.plural_determiners.split()}
        self._determiners = self._plural.union(*self._singular)
        self._endings = {
            ending: number
            for number, gender in enumerate(words.genders.values())
            for ending in gender.endings.split()
        }
        self._of_noun = cache(self._of_noun_anywhere)

    def chances(self, head: int, number: int) -> Chances | None:
        """Return p(singular or plural, gender), shape [2, gender], or None if there is no noun.
        `head` is the English word that it translates, which hints at its number."""
        text = self._texts[0]
        if number < 0:
            return None
        if text.lang == "ru":
            return russian_noun(text[number].lower())
        genders = self._of_noun(text[number])
        plural = 0.95 if is_plural(self._source[head].lower()) else 0.05
        if text.list.plural_endings and not text[number].endswith((*text.list.plural_endings,)):
            plural = 0
        determiner = self._determiner(text, number)
        if determiner:
            fits = [self._fits(determiner), [determiner in self._plural] * len(genders)]
            chances = np.maximum(fits, _MISREAD**2) * genders
        else:
            chances = np.stack([genders, genders])
        chances *= [[1 - plural], [plural]]
        return chances / chances.sum()

    def _of_noun_anywhere(self, noun: str) -> Chances:
        # French shows the gender only in the singular.
        forms = {noun, noun.rstrip(self._texts[0].list.plural_endings)}
        chances = self._by_ending(min(forms, key=len).lower())
        for text in self._texts:
            numbers = [n for form in forms for n in text.occurrences(form)[:30].tolist()]
            determiners = [self._determiner(text, number) for number in numbers]
            for determiner in {*determiners} - {""}:
                otherwise = _LOOKS_PLURAL if determiner in self._plural else _MISREAD
                fit = np.maximum(self._fits(determiner), otherwise)
                chances *= fit ** np.sqrt(determiners.count(determiner))
        return chances / chances.sum()

    def _by_ending(self, noun: str) -> Chances:
        chances = np.ones(len(self._singular))
        endings = (noun[start:] for start in range(len(noun)))
        if ending := next(filter(self._endings.__contains__, endings), None):
            chances[self._endings[ending]] = _ODDS_OF_ENDING[: len(ending)][-1]
        return chances

    def _fits(self, determiner: str) -> Sequence[bool]:
        return [determiner in listed for listed in self._singular]

    def _determiner(self, text: SplitText, noun: int) -> str:
        """Return the noun's determiner, or "". Where nouns show, adjectives may come between."""
        if text.list.capitalised_nouns:
            if noun != (parts := text.compound(noun))[-1]:
                return ""
            noun = parts[0]
        farthest = noun - _MOST_ADJECTIVES * text.list.capitalised_nouns
        while noun > farthest and text.before(noun).islower() and text.is_content[noun - 1]:
            if text[noun - 1] in self._determiners:
                break
            noun -= 1
        word = text.before(noun).lower()
        return word if word in self._determiners else ""
