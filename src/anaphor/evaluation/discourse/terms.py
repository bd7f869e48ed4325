"""Term consistency, or LTCR (Lyu et al. 2021): whether a repeated noun keeps its translation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from anaphor.annotators.rules.lexicon import inflected
from anaphor.evaluation.discourse.case import RIGHT, TERM, WRONG, Case, Place
from anaphor.evaluation.discourse.split_text import source_text
from anaphor.evaluation.discourse.word_alignment import Alignment, align
from anaphor.evaluation.discourse.word_lists import listed
from anaphor.evaluation.metric import NotApplicableError, Segments, shared

SURE = 0.5  # the confidence from which a link counts
_OFTEN = 0.2  # of a noun's translations
_VAGUE = inflected("empty") | {"people", "thing", "things"}


def judge_terms(segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Hold each later mention of a noun against the first in its document. Mentions whose
    translation is not found are left out. The reference is not read."""
    alignment, nouns = _translated_nouns(segments, lines)
    line = alignment.source.line.item
    pairs = [(n, first) for first, *later in nouns for n in later if line(n) > line(first)]
    return _cases(alignment, sorted(pairs))


def find_terms(segments: Segments) -> list[Case]:
    """Return the nouns that keep the translation of their last mention, though the corpus often
    has another. That one is a rival if it stood after the same two words, and so fits the line."""
    alignment, nouns = _translated_nouns(segments, segments.references)
    source, target, partner = alignment.source, alignment.target, alignment.partner

    def slot(number: int) -> tuple[str, ...]:
        first = max(partner[number] - 2, target.bounds[source.line[number]])
        return tuple(target[before].lower() for before in range(first, partner[number]))

    translations: dict[str, Counter[int]] = defaultdict(Counter)
    seen = set()
    for number in np.flatnonzero(_is_translated(alignment) & source.may_be_noun).tolist():
        spelling = target.spelling.item(partner[number])
        translations[source[number].lower()][spelling] += 1
        seen.add((slot(number), spelling))

    @cache
    def others(noun: str, stem: str) -> list[int]:
        least = max(2, _OFTEN * translations[noun].total())
        common = (spelling for spelling, times in translations[noun].items() if times >= least)
        return [spelling for spelling in common if not _is_alike(target.stems[spelling], stem)]

    rivals = {}
    for number, last in sorted((n, last) for mentions in nouns for last, n in pairwise(mentions)):
        found = others(source[number].lower(), target.stem(partner[number]))
        if found and source.line[last] < source.line[number]:
            fitting = (spelling for spelling in found if (slot(number), spelling) in seen)
            rivals[number, last] = tuple(target.spellings[spelling] for spelling in fitting)
    cases = zip(_cases(alignment, [*rivals]), rivals.values(), strict=True)
    return [case._replace(rivals=words) for case, words in cases if case.verdict == RIGHT]


def check_content_words(segments: Segments) -> None:
    """Refuse languages in which content words cannot be told from function words."""
    listed(segments, "function_words")
    if not (segments.sources and source_text(segments).list.function_words):
        cause = f"the function words of the source language '{segments.src_lang}' are not known"
        raise NotApplicableError(cause, "Give --src-lang, as one that has a word list")


def _translated_nouns(
    segments: Segments, lines: Sequence[str]
) -> tuple[Alignment, list[list[int]]]:
    check_content_words(segments)
    alignment = align(segments, lines)
    is_translated = _is_translated(alignment).tolist()
    nouns = _repeated_nouns(segments)
    found = ([number for number in mentions if is_translated[number]] for mentions in nouns)
    return alignment, [mentions for mentions in found if mentions]


def _is_translated(alignment: Alignment) -> NDArray[np.bool_]:
    is_sure = alignment.confidence > SURE
    is_sure[is_sure] = alignment.target.may_be_noun[alignment.partner[is_sure]]
    return is_sure


@shared
def _repeated_nouns(segments: Segments) -> list[list[int]]:
    """Return the mentions of each noun that a document has in several lines."""
    source, repeated = source_text(segments), []
    is_english, is_noun = source.lang == "en", source.may_be_noun
    if is_english:
        # The first of two nouns is often half of a compound in the translation.
        is_noun = is_noun & ~np.roll(is_noun & (source.line == np.roll(source.line, 1)), -1)
        is_noun &= ~source.where(_VAGUE.__contains__)

    def term(number: int) -> tuple[str, bool]:
        """In English a stem joins too much, and a capital tells "Airlines" from "airlines"."""
        if not is_english:
            return source.stem(number), False
        is_name = source[number][0].isupper() and source.is_inside(number)
        return source[number].lower().removesuffix("s"), is_name

    nouns = source.by_line(is_noun)
    for document in segments.documents:
        mentions: dict[tuple[str, bool], list[int]] = {}
        for number in (number for line in document for number in nouns.get(line, ())):
            mentions.setdefault(term(number), []).append(number)
        repeated += [
            same for same in mentions.values() if source.line[same[0]] < source.line[same[-1]]
        ]
    return repeated


def _cases(alignment: Alignment, pairs: Sequence[tuple[int, int]]) -> list[Case]:
    """Hold the first mention of each pair against the second. There are many, so their words are
    looked up all at once."""
    source, target = alignment.source, alignment.target
    mentions = np.unique(np.array(pairs, int))
    partners = alignment.partner[mentions]
    sides = source.line[mentions].tolist(), source.words(mentions), target.words(partners)
    places = dict(zip(mentions.tolist(), map(Place, *sides), strict=True))
    words = dict(zip(places, sides[2], strict=True))
    stems = dict(zip(places, map(target.stem, partners.tolist()), strict=True))

    def case(later: int, cue: int) -> Case:
        verdict = RIGHT if _is_alike(stems[cue], stems[later]) else WRONG
        return Case(TERM, places[later], places[cue], words[cue].text, words[later].text, verdict)

    return [case(*pair) for pair in pairs]


def _is_alike(stem: str, other: str) -> bool:
    """A compound keeps the term, whichever of the two mentions it is."""
    return stem in other or other in stem
