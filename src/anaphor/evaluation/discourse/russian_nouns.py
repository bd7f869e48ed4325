"""Russian has no articles, and its endings change with the case, so pymorphy3 reads its nouns."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_GENDERS = ("masc", "femn", "neut")
_LEAST_CHANCE = 0.3  # of being a noun


@lru_cache(maxsize=200_000)
def russian_noun(word: str) -> NDArray[np.float64] | None:
    """Return p(singular or plural, gender), shape [2, gender], or None if it is no noun."""
    chances = np.zeros((2, len(_GENDERS)))
    for reading in _analyser().parse(word):
        if reading.tag.POS == "NOUN":
            fits = np.array([reading.tag.gender in (gender, None) for gender in _GENDERS])
            chances[int(reading.tag.number == "plur")] += reading.score * fits / fits.sum()
    return chances / chances.sum() if chances.sum() > _LEAST_CHANCE else None


@cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()
