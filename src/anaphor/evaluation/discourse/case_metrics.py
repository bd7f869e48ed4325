"""The metrics that judge a list of cases, and what a system changed in it against its baseline."""

from collections.abc import Callable, Sequence
from functools import partial

from anaphor.evaluation.discourse.case import RIGHT, WRONG, Case, tally
from anaphor.evaluation.discourse.formality import judge_formality, judge_switches
from anaphor.evaluation.discourse.gender import judge_gender, judge_pronouns
from anaphor.evaluation.discourse.terms import judge_terms
from anaphor.evaluation.discourse.word_alignment import SIGNATURE
from anaphor.evaluation.metric import (
    Counted,
    Metric,
    NotApplicableError,
    Segments,
    percent_from_counts,
)

FIXED, BROKEN, SAME = "fixed", "broken", "same"

# Each returns the cases behind a translation's score, in the order of the text.
JUDGES: dict[str, Callable[[Segments, Sequence[str]], list[Case]]] = {
    "gender": judge_gender,
    "pronoun-choice": judge_pronouns,
    "formality": judge_formality,
    "formality-switches": judge_switches,
    "term-consistency": judge_terms,
}
WITHOUT_REFERENCE = ("formality-switches", "term-consistency")


def judged_cases(metric: str, segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Return the cases behind a translation's score, or none if its languages rule that out."""
    try:
        return JUDGES[metric](segments, lines)
    except NotApplicableError:
        return []


def changes(cases: Sequence[Case], baseline: Sequence[Case]) -> list[str]:
    """A case is fixed if it is right and the baseline's was wrong, and broken the other way round.
    A paraphrase is neither, and so changes nothing, as does a case that the baseline lacks."""
    before = {case.word[:2]: case.verdict for case in baseline}
    change = {(WRONG, RIGHT): FIXED, (RIGHT, WRONG): BROKEN}
    return [change.get((before.get(case.word[:2], ""), case.verdict), SAME) for case in cases]


def _count(name: str, verdict: str, signature: str, segments: Segments) -> Counted:
    lines = segments.hypotheses
    return Counted(tally(JUDGES[name](segments, lines), len(lines), verdict), signature)


def _metric(name: str, label: str, about: str, signature: str, verdict: str = RIGHT) -> Metric:
    return Metric(
        label,
        percent_from_counts,
        partial(_count, name, verdict, signature),
        higher_is_better=verdict == RIGHT,
        reads_sources=SIGNATURE in signature,
        cases=lambda sums: sums[..., 1],
        about=f"{about}, in percent",
    )


_PRONOUNS, _REGISTER = f"{SIGNATURE}|annotator:rules|noun:own", "unit:line|register:majority"
GENDER = _metric(
    "gender", "Gender", "pronouns that agree with their antecedent in an earlier line", _PRONOUNS
)
PRONOUN_CHOICE = _metric(
    "pronoun-choice",
    "Pronoun choice",
    "“it” and “they” that get the right pronoun, and not a paraphrase",
    _PRONOUNS,
)
FORMALITY = _metric(
    "formality", "Formality", "lines that address the reader in the reference's register", _REGISTER
)
SWITCHES = _metric(
    "formality-switches",
    "Register switches",
    "lines that change the register, unless a reference does too",
    _REGISTER,
    WRONG,
)
TERM_CONSISTENCY = _metric(
    "term-consistency",
    "Term consistency",
    "repeated nouns that keep their first translation",
    f"{SIGNATURE}|words:nouns",
)
