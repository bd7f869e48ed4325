"""Finding in a translation the places where its source had line breaks or tags."""

from __future__ import annotations

import re
from collections.abc import Sequence

from anaphor.core.languages import UNSPACED, base_language

_AFTER_A_PAUSE = re.compile(r"[,;:–—…，、]\s*$")
_PAUSE_IS_WORTH = 0.25  # of the sentence's length


def places_like(source: str, places: Sequence[int], target: str, lang: str) -> list[int]:
    """Return for each place the edge of a word at about the same share of the target, in order.
    A place after a comma prefers one after a comma, and no word is cut."""
    if source == target:
        return [*places]
    word = r"\w\W*" if base_language(lang) in UNSPACED else r"\S+"
    starts = [each.start() for each in re.finditer(word, target)][1:]
    ends = [each.end() for each in re.finditer(r"\w+", target)]
    found: list[int] = []
    for number, place in enumerate(places):
        last = found[-1] if found else 0
        ends_a_word = source[place - 1 : place].isalnum() and not source[place:][:1].isalnum()
        edges = [each for each in (ends if ends_a_word else starts) if each > last]
        if number and place == places[number - 1]:
            found.append(last)
        elif place in (0, len(source)) or not edges:
            found.append(len(target) if place else 0)
        else:
            # Later places need words too.
            free = edges[: max(1, len(edges) - (len(places) - number - 1))]
            share, pauses = place / len(source), _pauses(source, place)
            costs = [
                abs(e / len(target) - share) - _PAUSE_IS_WORTH * (pauses and _pauses(target, e))
                for e in free
            ]
            found.append(free[costs.index(min(costs))])
    return found


def _pauses(text: str, place: int) -> bool:
    return bool(_AFTER_A_PAUSE.search(text, max(0, place - 3), place))
