"""Judging a system's own translations of a suite's examples: right, wrong, or neither."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from anaphor.core.documents import GenerativeExample
from anaphor.evaluation.discourse.case import NEITHER, RIGHT, WRONG
from anaphor.text.sentences import splitter

_SEPARATOR = re.compile("<sep>|<eos>", re.IGNORECASE)
_DROP_MARKS = str.maketrans("", "", string.punctuation)
_MARKS_TO_SPACES = str.maketrans(string.punctuation, " " * len(string.punctuation))


class Judgement(NamedTuple):
    """Whether a translation is right, wrong or neither by our rule."""

    outcome: str
    by_authors: bool  # whether the scorer of the suite's authors passes it


def judge(
    examples: Sequence[GenerativeExample],
    lines: Sequence[str],
    lang: str,
    suite: Sequence[GenerativeExample],
) -> list[Judgement]:
    """Judge a line for each example, by the rule of its kind of suite.

    A line may start with the translation of the context. `suite` has all the examples, of which
    `examples` may be a sample.
    """
    split, forms = splitter(lang), {_spaced(example.expected) for example in suite}
    judgements = []
    for example, line in zip(examples, lines, strict=True):
        own = after_separator(line)
        if example.expected:
            judgements.append(_by_form(example, (split(own) or [""])[-1], forms))
        elif len(example.wrong) == 1:
            judgements.append(_by_two_references(example, own, line))
        else:
            last = split(own)[-max(1, len(split(example.reference))) :]
            judgements.append(_by_pronoun(example, " ".join(last)))
    return judgements


def after_separator(line: str) -> str:
    """Return a line without the context's translation, where a separator marks its end."""
    return _SEPARATOR.split(line)[-1]


def deciding_word(example: GenerativeExample) -> str:
    """Return the first word that the reference has more often than any wrong translation."""
    right, *wrong = (Counter(_words(text)) for text in (example.reference, *example.wrong))
    return next((word for word in right if all(right[word] > rival[word] for rival in wrong)), "")


def _by_form(example: GenerativeExample, sentence: str, forms: set[str]) -> Judgement:
    """CTXPRO. Marks part words here, in the expected form too. A sentence that hedges with most of
    the suite's other forms is neither."""
    found, expected, reference = map(_spaced, (sentence, example.expected, example.reference))
    rivals = forms - {expected}
    added = sum(form in found and form not in reference for form in rivals)
    if expected in found:
        outcome = NEITHER if 2 * added > len(rivals) else RIGHT
    else:
        outcome = WRONG if added else NEITHER
    stripped = sentence.lower().translate(_DROP_MARKS)
    return Judgement(outcome, f" {example.expected.lower()} " in f" {stripped} ")


def _by_two_references(example: GenerativeExample, sentence: str, line: str) -> Judgement:
    """MT-GenEval. Its authors pass whatever has no word of the wrong reference alone."""
    texts = sentence, example.reference, example.wrong[0]
    found, right, wrong = ({*_words(text)} for text in texts)
    outcome = WRONG if found & (wrong - right) else RIGHT if found & (right - wrong) else NEITHER
    found, right, wrong = (
        {*text.lower().translate(_MARKS_TO_SPACES).split()} for text in (line, *texts[1:])
    )
    return Judgement(outcome, not found & (wrong - right))


def _by_pronoun(example: GenerativeExample, sentence: str) -> Judgement:
    """ContraPro, as Post and Junczys-Dowmunt (2023) score it, but for a sentence that holds a word
    of every wrong translation too."""
    found, right = Counter(_words(sentence)), Counter(_words(example.reference))
    added = [bool((Counter(_words(text)) - right) & (found - right)) for text in example.wrong]
    if passes := deciding_word(example) in found:
        return Judgement(NEITHER if all(added) else RIGHT, passes)
    return Judgement(WRONG if any(added) else NEITHER, passes)


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))


def _spaced(text: str) -> str:
    return f" {' '.join(_words(text))} "
