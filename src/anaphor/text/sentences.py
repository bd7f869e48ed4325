"""Running text as sentences, and their translations as the lines that the text had."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise

import regex

from anaphor.core.documents import Span
from anaphor.core.languages import UNSPACED, base_language
from anaphor.text.break_placement import places_like, word_starts
from anaphor.text.verbatim import VERBATIM

_MAY_END_INSIDE = re.compile(r"[.!?]\S*\s+\S")
# The splitter knows only the stops that a space and a capital follow. Hasty writers omit either.
_HASTY_START = regex.compile(
    r"(?<=\p{Ll}{2}[.!?]+)\p{Lu}(?=\p{Ll}| )"
    r"|(?<=\b(?=\w*[aeiouy])(?!(?:etc|approx|incl|excl)\.)\p{Ll}{2,}(?:\.|[!?]+) )\p{Ll}"
)
# A stop inside a title or a quotation ends nothing, unless another quotation follows at once.
_QUOTED = r'《[^》]*》|「[^」]*」|『[^』]*』|“[^”]*”|（[^）]*）|"[^"]*"'
_OTHER_STOP = re.compile(
    rf"(?:{_QUOTED})(?P<turn>(?<=[。！？].)(?=[「“]))?|(?P<stop>[。！？।؟]+[」』”）]*)"
)
_TRIMMED = re.compile(r"\S(.*\S)?", re.DOTALL)
_PAUSE = re.compile(r"(?:[,;:–—，、；：]|--)\s*$")
_SHORTEST_CLAUSE = 25  # characters
_PAUSE_IS_WORTH = 0.3  # of the sentence's length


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
    ends = {*known_ends, *(found.end() for found in _OTHER_STOP.finditer(text) if found.lastgroup)}
    masked = VERBATIM.sub(lambda item: re.sub(r"\S", "X", item[0]), text)
    tidy = _HASTY_START.sub(" A", masked)
    if _MAY_END_INSIDE.search(tidy):
        visible = [found.end() for found in re.finditer(r"\S", text)]
        sentences = splitter(lang)(" ".join(tidy.split()))
        ends |= {
            visible[n - 1] for n in accumulate(len(part.replace(" ", "")) for part in sentences)
        }
    pieces = (_TRIMMED.search(text, *span) for span in pairwise(sorted({0, *ends, len(text)})))
    return [found.span() for found in pieces if found]


def clauses(sentence: str, halvings: int, lang: str) -> list[str]:
    """Halve a sentence so many times, at a comma or the like if there is one near the middle."""
    size = len(sentence)
    starts = [n for n in word_starts(sentence, lang) if min(n, size - n) >= _SHORTEST_CLAUSE]
    if not halvings or not starts:
        return [sentence]
    costs = {
        n: abs(n / size - 0.5) - _PAUSE_IS_WORTH * bool(_PAUSE.search(sentence[:n])) for n in starts
    }
    cut = min(starts, key=costs.__getitem__)
    halves = sentence[:cut].rstrip(), sentence[cut:]
    return [clause for half in halves for clause in clauses(half, halvings - 1, lang)]


def joined_clauses(sources: Sequence[str], translations: Sequence[str], lang: str) -> str:
    """A model ends a clause as if it were a sentence, and may start it as an item of a list."""
    *inner, last = [translations[0], *(text.removeprefix("- ") for text in translations[1:])]
    ends = ("".join(_PAUSE.findall(source)) for source in sources)
    inner = [re.sub(r"\.$", end, text) for text, end in zip(inner, ends, strict=False)]
    return _space(lang).join([*inner, last])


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
                keeps_gap = is_alike and (done < start or translation == self._text[start:end])
                text += self._text[done:start] if keeps_gap else _space(lang)
            cuts += [len(text) for cut in self._breaks if done <= cut <= start]
            inside = [cut - start for cut in self._breaks if start < cut < end]
            places = places_like(self._text[start:end], inside, translation, lang)
            cuts += [len(text) + place for place in places]
            text, done = text + translation, end
        cuts += [len(text)] * (len(self._breaks) - len(cuts))
        return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _space(lang: str) -> str:
    return "" if base_language(lang) in UNSPACED else " "
