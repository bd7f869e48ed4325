"""Translations of "it" and "they", which must agree with the translation of their antecedent.

The source suggests antecedents, and the reference chooses among them: the noun's translation must
have the gender and number of the pronoun's. A system may translate that noun otherwise, so its
pronoun is held against its own noun.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anaphor.core.languages import base_language
from anaphor.evaluation.discourse.antecedents import Antecedents, Candidate
from anaphor.evaluation.discourse.case import GENDER, NEITHER, PRONOUN, RIGHT, WRONG, Case
from anaphor.evaluation.discourse.noun_gender import Chances, NounGenders
from anaphor.evaluation.discourse.word_alignment import Alignment, align
from anaphor.evaluation.discourse.word_lists import WordList, listed
from anaphor.evaluation.metric import NotApplicableError, Segments

_ANAPHORS = ("it", "they")
_LIKELY, _UNLIKELY = 0.6, 0.2
_UNKNOWN_AGREES = 0.3  # the chance that a noun that was not found would agree
_UNSEEN_ANTECEDENT = 0.1  # and the weight of one that the source did not suggest


class Pronoun(NamedTuple):
    """The numbers of words in the source and in the reference."""

    kind: str
    source: int
    target: int
    antecedent: Candidate | None


class Paradigm:
    """A language's pronouns of the third person, as a table [singular or plural, gender, role]."""

    def __init__(self, words: WordList) -> None:
        genders = words.genders.values()
        rows = [e.singular.split() for e in genders], [e.plural.split() for e in genders]
        self._table = np.array(rows)

    def stands_for(self, pronoun: str) -> NDArray[np.bool_]:
        """Return which nouns [singular or plural, gender] it can stand for."""
        return (self._table == pronoun.lower()).any(-1)

    def are_alike(self, pronoun: str, other: str) -> bool:
        return bool((self.stands_for(pronoun) & self.stands_for(other)).any())

    def in_place_of(self, pronoun: str, noun: Chances) -> str:
        """Return the pronoun that has the same role, and agrees with a noun."""
        role = (self._table == pronoun.lower()).any((0, 1)).argmax()
        return str(self._table[..., role].flat[noun.argmax()])

    def rivals(self, pronoun: str) -> tuple[str, ...]:
        """Return the pronouns of its number and role that have another gender."""
        number, _, role = np.argwhere(self._table == pronoun)[0]
        return tuple(sorted({*self._table[number, :, role].tolist()} - {pronoun}))


def judge_pronouns(segments: Segments) -> list[Case]:
    """Judge the translation of each "it" and "they" that is a pronoun in the reference."""
    return segments.once(_judge, segments.hypotheses)


def judge_gender(segments: Segments) -> list[Case]:
    return [case for case in judge_pronouns(segments) if case.kind == GENDER]


def find_gender(segments: Segments) -> list[Case]:
    paradigm = Paradigm(listed(segments, "genders"))
    return [case._replace(rivals=paradigm.rivals(case.got)) for case in judge_gender(segments)]


def _judge(segments: Segments, lines: Sequence[str]) -> list[Case]:
    words = listed(segments, "genders")
    if base_language(segments.src_lang) != "en":
        raise NotApplicableError("pronouns are followed only in an English source", "Use another")
    theirs, ours = align(segments, segments.references), align(segments, lines)
    reference, output, paradigm = theirs.target, ours.target, Paradigm(words)
    genders = NounGenders(*dict.fromkeys([output, reference]))
    written, cases = ours.pronouns(words.translations), []
    for kind, anaphor, target, antecedent in segments.once(_find, segments.references):
        expected = reference[target].lower()
        got = output[written[anaphor]].lower() if anaphor in written else ""
        agrees = paradigm.are_alike(got, expected)
        verdict, cue = (RIGHT if agrees else WRONG) if got else NEITHER, None
        if antecedent:
            noun = _own_noun(antecedent.head, ours, theirs)
            cue = ours.place(antecedent.head, noun)
            if noun < 0 or output[noun] != reference[theirs.noun(antecedent.head)]:
                chances = genders.chances(noun, antecedent.is_plural)
                expected, verdict = _by_own_noun(paradigm, chances, expected, got, agrees)
        word = ours.place(anaphor, written.get(anaphor, -1))
        cases.append(Case(kind, word, cue, got if verdict == RIGHT else expected, got, verdict))
    return cases


def _by_own_noun(
    paradigm: Paradigm, noun: Chances | None, expected: str, got: str, is_like_reference: bool
) -> tuple[str, str]:
    """Return what is expected of a system that did not write the reference's noun, and the verdict.
    Where its noun is in doubt, only the reference's pronoun is right, and none is wrong."""
    if noun is None:
        return expected, RIGHT if is_like_reference else NEITHER
    if noun[paradigm.stands_for(expected)].sum() < _UNLIKELY:
        expected = paradigm.in_place_of(expected, noun)
    chance = noun[paradigm.stands_for(got)].sum()
    if chance > (_UNLIKELY if is_like_reference else _LIKELY):
        return expected, RIGHT
    return expected, WRONG if got and chance < _UNLIKELY else NEITHER


def _own_noun(head: int, ours: Alignment, theirs: Alignment) -> int:
    """Return the output's translation of an antecedent, or -1."""
    output, term = ours.target, theirs.target.stem(theirs.noun(head))
    if (noun := ours.noun(head)) >= 0 and ours.confidence[head] > _LIKELY:
        return noun
    same = (n for n in output.numbers(ours.source.line[head]) if output.stem(n) == term)
    return next(same, noun)


def _find(segments: Segments, references: Sequence[str]) -> list[Pronoun]:
    words, alignment = listed(segments, "genders"), align(segments, references)
    source, reference = alignment.source, alignment.target
    paradigm, genders, antecedents = Paradigm(words), NounGenders(reference), Antecedents(source)
    first_lines = [lines.start for lines in segments.documents for _ in lines]
    found: dict[int, Pronoun] = {}
    for anaphor, target in alignment.pronouns(words.translations).items():
        if source[anaphor].lower() not in _ANAPHORS:
            continue
        line, pronoun = source.line[anaphor], reference[target].lower()
        fits = paradigm.stands_for(pronoun)
        candidates = antecedents.of(anaphor, first_lines[line])
        rest = 1 - sum(candidate.chance for candidate in candidates)
        total = rest * (1 if pronoun == words.impersonal else _UNSEEN_ANTECEDENT)
        weights: dict[str, float] = defaultdict(float)
        nearest: dict[str, Candidate] = {}
        for candidate in candidates:
            head, chance = candidate.head, candidate.chance
            if head in found:
                earlier = found[head]
                if not paradigm.are_alike(pronoun, reference[earlier.target]):
                    continue
                if not earlier.antecedent:
                    total += chance
                    continue
                candidate = earlier.antecedent
            noun = genders.chances(alignment.noun(candidate.head), candidate.is_plural)
            agrees = _UNKNOWN_AGREES if noun is None else noun[fits].sum()
            total += chance * agrees
            if agrees > _LIKELY:
                stem = source.stem(candidate.head)
                weights[stem] += chance * agrees
                nearest[stem] = max(candidate, nearest.get(stem, candidate))
        antecedent = next((nearest[s] for s, w in weights.items() if w > _LIKELY * total), None)
        has_choice = len(words.translations[source[anaphor].lower()].split()) > 1
        is_case = antecedent and has_choice and source.line[antecedent.head] < line
        found[anaphor] = Pronoun(GENDER if is_case else PRONOUN, anaphor, target, antecedent)
    return [*found.values()]
