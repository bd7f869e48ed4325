"""Finding a corpus's cases, judging a system on them, and the metrics that count the verdicts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from anaphor.evaluation.discourse.case import RIGHT, WRONG, Case, tally
from anaphor.evaluation.discourse.formality import find_register, judge_formality, judge_switches
from anaphor.evaluation.discourse.gender import find_gender, judge_gender, judge_pronouns
from anaphor.evaluation.discourse.terms import find_terms, judge_terms
from anaphor.evaluation.discourse.word_alignment import SIGNATURE
from anaphor.evaluation.metric import Counted, Metric, NotApplicableError, Segments
from anaphor.evaluation.pronouns.prf import precision_from_counts

FIXED, BROKEN, SAME = "fixed", "broken", "same"

FINDERS = {"gender": find_gender, "register": find_register, "term": find_terms}
JUDGES: dict[str, Callable[[Segments], list[Case]]] = {
    "gender": judge_gender,
    "pronoun-choice": judge_pronouns,
    "formality": judge_formality,
    "formality-switches": judge_switches,
    "term-consistency": judge_terms,
}
WITHOUT_REFERENCE = ("formality-switches", "term-consistency")


def find_cases(segments: Segments) -> dict[str, list[Case]]:
    """Return the reference's cases, for each kind that its languages can have."""
    found = {}
    for kind, find in FINDERS.items():
        with suppress(NotApplicableError):
            found[kind] = find(replace(segments, hypotheses=segments.references))
    return found


def judged_cases(metric: str, segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Return the cases behind a system's score, in the order of the text."""
    return JUDGES[metric](replace(segments, hypotheses=lines))


def changes(cases: Sequence[Case], baseline: Sequence[Case]) -> list[str]:
    """A case is fixed if it is right and the baseline's was wrong, and broken the other way round.
    A paraphrase is neither, and so changes nothing, as does a case that the baseline lacks."""
    before = {case.word[:2]: case.verdict for case in baseline}
    change = {(WRONG, RIGHT): FIXED, (RIGHT, WRONG): BROKEN}
    return [change.get((before.get(e.word[:2], ""), e.verdict), SAME) for e in cases]


def _count(name: str, verdict: str, signature: str, segments: Segments) -> Counted:
    return Counted(tally(JUDGES[name](segments), len(segments.hypotheses), verdict), signature)


def _metric(name: str, label: str, about: str, signature: str, verdict: str = RIGHT) -> Metric:
    return Metric(
        label,
        precision_from_counts,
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
