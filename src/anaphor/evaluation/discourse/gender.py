"""Translations of "it" and "they", which must agree with the translation of their antecedent.

A system may translate the antecedent otherwise than the reference, so its pronoun is held against
its own noun.
"""

from collections.abc import Sequence

from anaphor.core.languages import base_language
from anaphor.evaluation.discourse.antecedents import Pronoun, find_pronouns
from anaphor.evaluation.discourse.case import GENDER, NEITHER, PRONOUN, RIGHT, WRONG, Case
from anaphor.evaluation.discourse.noun_gender import NounGenders
from anaphor.evaluation.discourse.paradigm import Paradigm
from anaphor.evaluation.discourse.word_alignment import Alignment, align
from anaphor.evaluation.discourse.word_lists import listed
from anaphor.evaluation.metric import NotApplicableError, Segments, shared

_LIKELY, _UNLIKELY = 0.6, 0.2


@shared
def judge_pronouns(segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Judge the translation of each "it" and "they" that is a pronoun in the reference."""
    listed(segments, "genders")
    if base_language(segments.src_lang) != "en":
        raise NotApplicableError("pronouns are followed only in an English source", "Use another")
    judge = _Judge(align(segments, lines), align(segments, segments.references))
    return [*map(judge.case, find_pronouns(segments))]


def judge_gender(segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Judge only the pronouns that an earlier line decides."""
    return [case for case in judge_pronouns(segments, lines) if case.kind == GENDER]


def find_gender(segments: Segments) -> list[Case]:
    """Return the reference's cases of gender, each with the pronouns that could replace it.

    A subject has no rival if a word after it shows its gender, since that needs no context.
    """
    words = listed(segments, "genders")
    paradigm, cases = Paradigm(words), judge_pronouns(segments, segments.references)

    def rivals(case: Case, is_subject: bool) -> tuple[str, ...]:
        assert case.word.target
        rest = segments.references[case.word.line][case.word.target.end :]
        is_shown = any(phrase.match(rest) for phrase in words.agreeing)
        is_given_away = is_shown and paradigm.is_only_subject(case.got)
        return () if is_given_away else paradigm.rivals(case.got, is_subject)

    return [
        case._replace(rivals=rivals(case, pronoun.is_subject))
        for case, pronoun in zip(cases, find_pronouns(segments), strict=True)
        if case.kind == GENDER
    ]


class _Judge:
    """`ours` aligns the source with a system's output, and `theirs` with the reference."""

    def __init__(self, ours: Alignment, theirs: Alignment) -> None:
        self._ours, self._theirs, words = ours, theirs, ours.target.list
        self._paradigm, self._written = Paradigm(words), ours.pronouns(words.translations)
        self._genders = NounGenders(ours, theirs.target)

    def case(self, pronoun: Pronoun) -> Case:
        """Judge the output's pronoun against its own noun, or else against the reference's."""
        output, reference, head = self._ours.target, self._theirs.target, pronoun.antecedent
        written = self._written.get(pronoun.source, -1)
        expected = reference[pronoun.target].lower()
        got = output[written].lower() if written >= 0 else ""
        is_like_reference = self._paradigm.are_alike(got, expected)
        agreement, cue = float(is_like_reference), None
        if head is not None:
            noun = self._own_noun(head)
            cue = self._ours.place(head, noun)
            if noun < 0 or output[noun] != reference[self._theirs.noun(head)]:
                chances = self._genders.chances(head, noun)
                agreement = self._paradigm.agreement(got, chances)
                if chances is not None and self._paradigm.agreement(expected, chances) < _UNLIKELY:
                    expected = self._paradigm.in_place_of(expected, chances, pronoun.is_subject)
        # Where the system's noun is in doubt, the reference's pronoun is right, and none is wrong.
        if agreement > (_UNLIKELY if is_like_reference else _LIKELY):
            expected, verdict = got, RIGHT
        elif head is None and any(self._fits_other_noun(got, noun) for noun in pronoun.possible):
            verdict = NEITHER
        else:
            verdict = WRONG if got and agreement < _UNLIKELY else NEITHER
        kind = GENDER if pronoun.is_case else PRONOUN
        return Case(kind, self._ours.place(pronoun.source, written), cue, expected, got, verdict)

    def _fits_other_noun(self, pronoun: str, head: int) -> bool:
        """Tell whether the output has another noun than the reference, and agrees with that."""
        noun = self._own_noun(head)
        return (
            noun >= 0
            and self._ours.target[noun] != self._theirs.target[self._theirs.noun(head)]
            and self._paradigm.agreement(pronoun, self._genders.chances(head, noun)) > _LIKELY
        )

    def _own_noun(self, head: int) -> int:
        """Return the output's translation of an antecedent, or -1. Unless the aligner is sure of
        another, it is the reference's noun if the line has that."""
        output, noun = self._ours.target, self._ours.noun(head)
        term = self._theirs.target.stem(self._theirs.noun(head))
        if noun >= 0 and (self._ours.confidence[head] > _LIKELY or output.stem(noun) == term):
            return noun
        line = output.numbers(self._ours.source.line[head])
        return next((number for number in line if output.stem(number) == term), noun)
