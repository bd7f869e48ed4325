"""Whether a translation addresses its reader as the reference does: familiarly, or politely."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from anaphor.core.languages import base_language
from anaphor.evaluation.discourse.case import NEITHER, REGISTER, RIGHT, WRONG, Case, Place, Word
from anaphor.evaluation.discourse.split_text import target_text
from anaphor.evaluation.discourse.word_lists import listed
from anaphor.evaluation.metric import Segments, shared

FAMILIAR, POLITE, UNDECIDED = "familiar", "polite", "undecided"

_YOU = re.compile(r"\b(you|yours?|yourself|yourselves)\b", re.IGNORECASE)
_OTHERS = re.compile(r"\b(he|him|his|she|hers?|its|they|them|theirs?)\b", re.IGNORECASE)


class Address(NamedTuple):
    """A word that addresses the reader, and whether it is familiar, polite or undecided."""

    word: Word
    register: str


def judge_formality(segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Judge each line in which the reference has a register. Its cue is the last line of the
    document in which the reference had the same."""
    ours, theirs = _registers(segments, lines)
    cases = []
    for document in segments.documents:
        last: dict[str, int] = {}
        for line in filter(theirs.__contains__, document):
            expected = theirs[line].register
            cases.append(_case(segments, ours, line, last.get(expected), expected))
            last[expected] = line
    return cases


def judge_switches(segments: Segments, lines: Sequence[str]) -> list[Case]:
    """Hold each line that addresses the reader against the last that did. If there is a reference,
    it must address the reader in both, and in one register."""
    ours, theirs = _registers(segments, lines)
    wanted = {line: address.register for line, address in theirs.items()}
    if not segments.references:
        wanted = dict.fromkeys(ours, UNDECIDED)
    return [
        _case(segments, ours, line, last, ours[last].register)
        for document in segments.documents
        for last, line in pairwise(n for n in document if n in ours and n in wanted)
        if wanted[last] == wanted[line]
    ]


def find_register(segments: Segments) -> list[Case]:
    """Return the reference's forms of address that follow another of their register.

    A form has a rival if it is the only one of its line, and no verb has to agree with it.
    """
    swaps = listed(segments, "polite", "familiar").polite_for
    swaps = swaps | {polite: familiar for familiar, polite in swaps.items()}
    forms = forms_of_address(segments, segments.references)

    def rivals(line: int) -> tuple[str, ...]:
        (word, _), *others = forms[line]
        rival = swaps.get(word.text) or swaps.get(word.text.lower())
        return (rival,) if rival and not others else ()

    cases = judge_formality(segments, segments.references)
    return [case._replace(rivals=rivals(case.word.line)) for case in cases if case.cue]


@shared
def forms_of_address(segments: Segments, lines: Sequence[str]) -> dict[int, list[Address]]:
    """Return the forms of address of each line that has any.

    A polite word that is listed with a capital needs it. At the start of a sentence that capital
    says nothing, so there the word counts only if the English source addresses someone and speaks
    of no one else. The words of `polite_if_addressed` always need that. Otherwise it is undecided.
    """
    words, text = listed(segments, "polite", "familiar"), target_text(segments, lines)
    familiar, polite = {*words.familiar.split()}, {*words.polite.split()}
    forms = familiar | polite | {*words.polite_if_addressed.split()}
    exceptions = re.compile("|".join(map(re.escape, words.exceptions.split())) or "$^", re.I)

    def form_in(word: str) -> str | None:
        if words.inside_words:
            return min((form for form in forms if form in word.lower()), default=None)
        return next(filter(forms.__contains__, (word.lower(), word)), None)

    found: dict[int, list[Address]] = {}
    may_be_form = form_in if words.inside_words else {*map(str.lower, forms)}.__contains__
    for line, numbers in text.by_line(text.where(may_be_form)).items():
        source = _english_source(segments, line)
        is_addressed = _YOU.search(source) and not _OTHERS.search(source)
        excepted = {n for match in exceptions.finditer(lines[line]) for n in range(*match.span())}
        for number in numbers:
            word, form = text.word(number), form_in(text[number]) or ""
            if form and word.start not in excepted and word.end - 1 not in excepted:
                is_plain = form in polite and (form == form.lower() or text.is_inside(number))
                register = POLITE if is_plain or is_addressed else UNDECIDED
                address = Address(word, FAMILIAR if form in familiar else register)
                found.setdefault(line, []).append(address)
    return found


def _registers(
    segments: Segments, lines: Sequence[str]
) -> tuple[dict[int, Address], dict[int, Address]]:
    """Return the register of each line that has one, in the output and in the reference. Where the
    reference is polite, so is a translation that has only undecided forms."""
    ours, theirs = _by_majority(segments, lines), _by_majority(segments, segments.references)
    undecided = {
        line: Address(forms[0].word, POLITE)
        for line, forms in forms_of_address(segments, lines).items()
        if all(form.register == UNDECIDED for form in forms)
        and line in theirs
        and theirs[line].register == POLITE
    }
    return ours | undecided, theirs


@shared
def _by_majority(segments: Segments, lines: Sequence[str]) -> dict[int, Address]:
    """A line has the register of most of its forms. The first of those stands for it."""
    found = {}
    for line, forms in forms_of_address(segments, lines).items():
        familiar, polite = (
            [form for form in forms if form.register == register] for register in (FAMILIAR, POLITE)
        )
        if len(familiar) != len(polite):
            found[line] = max(familiar, polite, key=len)[0]
    return found


def _case(
    segments: Segments, ours: dict[int, Address], line: int, cue: int | None, expected: str
) -> Case:
    def place(line: int) -> Place:
        you = _YOU.search(_english_source(segments, line))
        source = Word(you[0], *you.span()) if you else None
        return Place(line, source, ours[line].word if line in ours else None)

    got = ours[line].register if line in ours else ""
    verdict = RIGHT if got == expected else WRONG if got else NEITHER
    return Case(REGISTER, place(line), None if cue is None else place(cue), expected, got, verdict)


def _english_source(segments: Segments, line: int) -> str:
    is_english = segments.sources and base_language(segments.src_lang) == "en"
    return segments.sources[line] if is_english else ""
