"""Finding in a translation the places where its source had line breaks or tags."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import budoux
import regex

from anaphor.core.languages import base_language

_AFTER_A_PAUSE = regex.compile(r"[,;:–—…，、；：]\s*$")
_PAUSE_IS_WORTH = 0.25  # of the sentence's length
_PARSERS = {
    "ja": cache(budoux.load_default_japanese_parser),
    "th": cache(budoux.load_default_thai_parser),
    "zh": cache(budoux.load_default_simplified_chinese_parser),
}
# A number, a word in an alphabet, and a sign with what it belongs to.
_INSEPARABLE = regex.compile(
    r"(?<=[!-~\p{Latin}])(?=[!-~\p{Latin}])|(?<=[\p{Ps}\xa0\u202f])"
    r"|(?=[\p{M}\p{Pe}!?;:%，。、！？；：])|(?<=\d[.,:\s])(?=\d\d\d)"
)


def places_like(source: str, places: Sequence[int], target: str, lang: str) -> list[int]:
    """Return for each place the edge of a word at about the same share of the target, in order.
    A place after a comma prefers one after a comma, and no word is cut."""
    if source == target or not places:
        return [*places]
    starts = word_starts(target, lang)
    ends = [len(regex.sub(r"\W+$", "", target[:start])) for start in (*starts, len(target))]
    found: list[int] = []
    closes = [source[n - 1 : n].isalnum() and not source[n : n + 1].isalnum() for n in places]
    for number, (place, ends_a_word) in enumerate(zip(places, closes, strict=True)):
        last = found[-1] if found else 0
        edges = [edge for edge in (ends if ends_a_word else starts) if edge > last]
        if number and place == places[number - 1]:
            found.append(last)
        elif place in (0, len(source)) or not edges:
            found.append(len(target) if place else 0)
        else:
            # Later places need words too.
            free = edges[: max(1, len(edges) - closes[number + 1 :].count(ends_a_word))]
            share, pauses = place / len(source), _pauses(source, place)
            costs = [
                abs(edge / len(target) - share)
                - _PAUSE_IS_WORTH * (pauses and _pauses(target, edge))
                for edge in free
            ]
            found.append(free[costs.index(min(costs))])
    return found


def word_starts(text: str, lang: str) -> list[int]:
    """Return where a line may break. Without spaces, that is between BudouX's phrases. In a
    script that it does not know, only spaces and pauses are sure to part words."""
    starts = {gap.end() for gap in regex.finditer(r"[\s\u200b，、་]+", text)}
    if (lang := base_language(lang)) in _PARSERS:
        starts |= {*accumulate(map(len, _PARSERS[lang]().parse(text)))}
    inner = (start for start in sorted(starts) if text[start : start + 1].strip())
    return [start for start in inner if not _INSEPARABLE.match(text, start)]


def _pauses(text: str, place: int) -> bool:
    return bool(_AFTER_A_PAUSE.search(text, max(0, place - 3), place))
