"""Running text as sentences, and their translations as the lines that the text had."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise

from anaphor.core.documents import Span
from anaphor.core.languages import UNSPACED, base_language
from anaphor.corpus.layouts.proportion import places_like

_MAY_END_INSIDE = re.compile(r"[.!?]\S*\s+\S")
# The splitter knows only the stops that a space follows.
_OTHER_STOP = re.compile(r"[。！？।؟]+[」』”）]*")


@cache
def splitter(lang: str) -> Callable[[str], list[str]]:
    """Moses's. A language that it has no abbreviations for gets the English ones."""
    from sentence_splitter import SentenceSplitter, SentenceSplitterException

    try:
        return SentenceSplitter(base_language(lang)).split
    except SentenceSplitterException:
        return SentenceSplitter("en").split


def sentence_spans(text: str, lang: str, known_ends: Sequence[int] = ()) -> list[Span]:
    """The spans hold all of the text but the space between them."""
    ends = {*known_ends, *(found.end() for found in _OTHER_STOP.finditer(text))}
    if _MAY_END_INSIDE.search(text):
        visible = [found.end() for found in re.finditer(r"\S", text)]
        sentences = splitter(lang)(" ".join(text.split()))
        ends |= {visible[n - 1] for n in accumulate(len(e.replace(" ", "")) for e in sentences)}
    pieces = (re.compile(r"\S(.*\S)?", re.S).search(text, *e) for e in _between(ends, len(text)))
    return [found.span() for found in pieces if found]


def _between(cuts: set[int], size: int) -> list[Span]:
    return [*pairwise(sorted({0, *cuts, size}))]


class Paragraph:
    """Lines of text that may run on into each other. With `whole`, it counts as one sentence."""

    def __init__(self, lines: Sequence[str], lang: str, whole: bool = False) -> None:
        self._lang, space = lang, _space(lang)
        self._text = space.join(lines)
        self._breaks = [*accumulate(len(line + space) for line in lines[:-1])]
        blanks = [cut for cut, line in zip(self._breaks, lines[1:], strict=True) if not line]
        self._spans = [(0, len(self._text))] if whole else sentence_spans(self._text, lang, blanks)
        self.sentences = [self._text[start:end] for start, end in self._spans if end > start]

    def refilled(self, translations: Sequence[str], lang: str) -> list[str]:
        """Return as many lines. One ends after the same sentence, or at a like place inside it."""
        text, cuts, done = "", [], 0
        for (start, end), translation in zip(self._spans, translations, strict=False):
            if text:
                is_alike = _space(lang) == _space(self._lang)
                text += self._text[done:start] if is_alike else _space(lang)
            cuts += [len(text) for cut in self._breaks if done <= cut <= start]
            inside = [cut - start for cut in self._breaks if start < cut < end]
            places = places_like(self._text[start:end], inside, translation, lang)
            cuts += [len(text) + place for place in places]
            text, done = text + translation, end
        cuts += [len(text)] * (len(self._breaks) - len(cuts))
        return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _space(lang: str) -> str:
    return "" if base_language(lang) in UNSPACED else " "
