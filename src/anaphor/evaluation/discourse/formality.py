"""Whether a translation addresses its reader as the reference does: familiarly, or politely."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from anaphor.core.languages import base_language
from anaphor.evaluation.discourse.word_lists import Word, listed, target_words
from anaphor.evaluation.metric import Counted, Metric, Segments
from anaphor.evaluation.pronouns.prf import precision_from_counts

FAMILIAR, UNDECIDED, POLITE = -1, 0, 1

_SIGNATURE = "unit:line|register:majority"
_YOU = re.compile(r"\b(you|yours?|yourself|yourselves)\b", re.IGNORECASE)
_OTHERS = re.compile(r"\b(he|him|his|she|hers?|its|they|them|theirs?)\b", re.IGNORECASE)


def forms_of_address(segments: Segments, lines: Sequence[str]) -> list[list[tuple[Word, int]]]:
    """Return each line's forms of address, with their register.

    A polite word that is listed with a capital needs it. At the start of a sentence that capital
    says nothing, so there the word counts only if the English source addresses someone and speaks
    of no one else. The words of `polite_if_addressed` always need that. Otherwise it is undecided.
    """
    words = listed(segments, "polite", "familiar")
    familiar, polite = {*words.familiar.split()}, {*words.polite.split()}
    doubtful = {*words.polite_if_addressed.split()}
    exceptions = re.compile("|".join(map(re.escape, words.exceptions.split())), re.IGNORECASE)
    is_english = segments.sources and base_language(segments.src_lang) == "en"
    found: list[list[tuple[Word, int]]] = []
    for number, line in enumerate(segments.once(target_words, lines)):
        source = segments.sources[number] if is_english else ""
        is_addressed = _YOU.search(source) and not _OTHERS.search(source)
        excepted = {n for each in exceptions.finditer(lines[number]) for n in range(*each.span())}
        found.append([])
        for before, word in pairwise([Word(".", 0, 0), *line]):
            lower = word.text.lower()
            if words.inside_words:
                lower = min((each for each in familiar | polite if each in lower), default=lower)
            if word.start in excepted or word.end - 1 in excepted:
                continue
            if lower in familiar:
                found[-1].append((word, FAMILIAR))
            elif lower in polite or word.text in polite or lower in doubtful:
                is_inside = before.text.isalnum() or before.text in ",;"
                is_sure = lower in polite or is_addressed or (word.text in polite and is_inside)
                found[-1].append((word, POLITE if is_sure else UNDECIDED))
    return found


def count_formality(segments: Segments) -> Counted:
    """Count [same register, 1] for each line in which the reference has one."""
    ours, theirs = _registers(segments)
    return Counted(np.column_stack([(ours == theirs) & (theirs != 0), theirs != 0]) * 1, _SIGNATURE)


def count_switches(segments: Segments) -> Counted:
    """Count [switched, 1] for each line that addresses the reader after an earlier one of its
    document did, unless the reference switches there too."""
    ours, theirs = _registers(segments)
    counts = np.zeros((len(ours), 2), int)
    for document in segments.documents:
        for last, own in pairwise(n for n in document if ours[n] and theirs[n]):
            if theirs[last] == theirs[own]:
                counts[own] = ours[last] != ours[own], 1
    return Counted(counts, _SIGNATURE)


def _registers(segments: Segments) -> list[np.ndarray]:
    """A line has the register of most of its forms, or else 0. Where the reference is polite, so
    is a translation that has only undecided forms."""
    sides = [segments.once(forms_of_address, e) for e in (segments.hypotheses, segments.references)]
    ours, theirs = (np.sign([sum(kind for _, kind in line) for line in side]) for side in sides)
    undecided = [{kind for _, kind in line} == {UNDECIDED} for line in sides[0]]
    return [np.where(np.logical_and(undecided, theirs == POLITE), POLITE, ours), theirs]


FORMALITY = Metric(
    "Formality",
    precision_from_counts,
    count_formality,
    cases=lambda sums: sums[..., 1],
    about="lines that address the reader in the reference's register, in percent",
)
SWITCHES = Metric(
    "Register switches",
    precision_from_counts,
    count_switches,
    higher_is_better=False,
    cases=lambda sums: sums[..., 1],
    about="lines that change the register where the reference keeps it, in percent",
)
