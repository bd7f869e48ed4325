"""What each translated "it" and "they" stands for.

The source suggests antecedents, and the reference chooses among them, as in Bayes' rule: the noun's
translation must have the gender and the number of the pronoun's.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from anaphor.annotators.rules.annotator import RulesAnnotator
from anaphor.annotators.rules.entities import Antecedent
from anaphor.annotators.rules.tagging import HAVE, PREPOSITION, TO, VERB, VERBS, tag
from anaphor.core.documents import Passage
from anaphor.evaluation.discourse.noun_gender import NounGenders
from anaphor.evaluation.discourse.paradigm import Paradigm
from anaphor.evaluation.discourse.split_text import SplitText
from anaphor.evaluation.discourse.word_alignment import Alignment, align
from anaphor.evaluation.metric import Segments, shared

# These numbers were set on development text. First, the weights of an antecedent.
_BY_DISTANCE = (2.5, 1.0, 0.4, 0.2)  # in lines
_ACROSS_QUOTE = 0.05
_UNTRANSLATED = 0.4  # a noun that has no noun for its translation is often wrongly tagged
_OVERLOOKED, _REACH = 0.04, 40  # the least chance of a noun within so many words of the pronoun
# The weights of having none. An "er" or "elle" nearly always has one; an "es" or "il" is doubtful.
_LACK = {"it": 0.015, "they": 0.1}
_LACK_IF_DOUBTFUL, _LACK_IF_IMPERSONAL = 0.55, 10.0
# What a cue needs.
_SURE = 0.78  # its share of all the weight
_LEAST_CONFIDENCE = 0.4  # in its translation
_ABOVE_CHANCE, _AGREEMENT_IF_DOUBTFUL = 0.12, 0.88  # the chance that its translation agrees
_POSSIBLE = 0.2  # the share of the weight from which a noun may be the antecedent

_QUOTE = re.compile('["“]')
_GENITIVES = ("'s", "’s")  # an owner is wrongly suggested more often than rightly
_DO = ("do", "does", "did", "doing", "done")  # "do it" stands for a deed
_MOST_LINES = 1000  # that the annotator reads at once
_NEAR = 10  # words that the tagger sees on either side


class Pronoun(NamedTuple):
    """`target` numbers a word of the reference, and the others words of the source. `possible`
    has the nouns that it may well stand for, even if none is sure enough to be its `antecedent`."""

    source: int
    target: int
    antecedent: int | None
    possible: tuple[int, ...]
    is_subject: bool
    is_case: bool


@shared
def find_pronouns(segments: Segments) -> list[Pronoun]:
    """Resolve each "it" and "they" of the source that is a pronoun in the reference."""
    alignment = align(segments, segments.references)
    resolver, source = _Resolver(alignment), alignment.source
    pairs = alignment.pronouns(alignment.target.list.translations)
    pairs = {i: j for i, j in pairs.items() if source[i].lower() in _LACK}
    suggested = dict(_suggestions(source, segments.documents, pairs))
    return [resolver.resolve(i, j, suggested.get(i, [])) for i, j in pairs.items()]


class _Resolver:
    def __init__(self, alignment: Alignment) -> None:
        self._alignment, self._source = alignment, alignment.source
        self._words = alignment.target.list
        self._genders = NounGenders(alignment, alignment.target)
        self._paradigm = Paradigm(self._words)
        self._least_agreement = 1 / len(self._words.genders) + _ABOVE_CHANCE

    def resolve(self, anaphor: int, target: int, suggested: Sequence[Antecedent]) -> Pronoun:
        """Weigh each suggested antecedent by its nearness and by its translation's agreement with
        the word `target`, against each other and against having none."""
        source, pronoun = self._source, self._alignment.target[target].lower()
        is_subject = _is_subject(source, anaphor)
        total = self._lack(anaphor, target, is_subject)
        total *= 1 - sum(phrase.probability for phrase in suggested)
        # The mentions of one noun add up, and the nearest stands for them.
        confirmed: dict[str, dict[int, float]] = defaultdict(dict)
        weights: dict[int, float] = {}
        for phrase in [*suggested, *self._overlooked(anaphor, suggested)]:
            head, noun = phrase.head, self._alignment.noun(phrase.head)
            agreement = self._paradigm.agreement(pronoun, self._genders.chances(head, noun))
            weight = phrase.probability * agreement * _nearness(source, anaphor, head)
            total += weight if noun >= 0 else weight * _UNTRANSLATED * (phrase in suggested)
            if noun >= 0:
                weights[head] = weights.get(head, 0) + weight
            if phrase in suggested and self._can_be_cue(phrase, noun, target, agreement):
                confirmed[self._alignment.target.stem(noun)][head] = weight
        sure = (heads for heads in confirmed.values() if sum(heads.values()) > _SURE * total)
        nearest = next(map(max, sure), None)
        is_earlier = nearest is not None and source.line[nearest] < source.line[anaphor]
        has_choice = len(self._words.translations[source[anaphor].lower()].split()) > 1
        possible = tuple(head for head, weight in weights.items() if weight > _POSSIBLE * total)
        return Pronoun(anaphor, target, nearest, possible, is_subject, is_earlier and has_choice)

    def _overlooked(self, anaphor: int, suggested: Sequence[Antecedent]) -> Iterator[Antecedent]:
        """Any noun before it in its own line may be the antecedent, and so casts some doubt."""
        source, chances = self._source, {phrase.head: phrase.probability for phrase in suggested}
        for head in range(max(source.bounds[source.line[anaphor]], anaphor - _REACH), anaphor):
            if source.may_be_noun[head] and chances.get(head, 0) < _OVERLOOKED:
                yield Antecedent(head, head + 1, head, _OVERLOOKED - chances.get(head, 0))

    def _can_be_cue(self, phrase: Antecedent, noun: int, target: int, agreement: float) -> bool:
        """It must agree, be near and be surely translated. No single noun decides for "A and B"."""
        source, reference = self._source, self._alignment.target
        is_doubtful = reference[target].lower() == self._words.impersonal
        least = _AGREEMENT_IF_DOUBTFUL if is_doubtful else self._least_agreement
        farthest = 1 if is_doubtful else len(_BY_DISTANCE) - 1
        words = range(max(phrase.start - 1, 0), min(phrase.head + 2, len(source.line)))
        return bool(
            agreement > least
            and reference.line[target] - source.line[phrase.head] <= farthest
            and self._alignment.noun(phrase.head, _LEAST_CONFIDENCE) == noun
            and source[phrase.end - 1] not in _GENITIVES
            and not any(source[n] == "and" and source.may_be_noun[n - 1] for n in words)
        )

    def _lack(self, anaphor: int, target: int, is_subject: bool) -> float:
        """Return the weight of having no antecedent."""
        reference, words = self._alignment.target, self._words
        pronoun = reference[target].lower()
        if not is_subject and self._source.before(anaphor) in _DO:
            return _LACK_IF_IMPERSONAL
        if pronoun == words.impersonal:
            rest = reference.lines[reference.line[target]][reference.end[target] :]
            is_phrase = any(phrase.match(rest) for phrase in words.impersonal_before)
            is_phrase |= reference.before(target).lower() in words.impersonal_after.split()
            return _LACK_IF_IMPERSONAL if is_phrase else _LACK_IF_DOUBTFUL
        # An object that became a subject is more often a slip of the aligner than a passive.
        if not is_subject and self._paradigm.is_only_subject(pronoun):
            return _LACK_IF_DOUBTFUL
        return _LACK[self._source[anaphor].lower()]


def _nearness(source: SplitText, anaphor: int, head: int) -> float:
    """Someone who is quoted has not read the text around the quotation."""
    own_line, line = source.line[anaphor], source.line[head]
    is_quoted, is_cue_quoted = (
        _QUOTE.search(source.lines[source.line[word]], 0, source.start[word])
        for word in (anaphor, head)
    )
    crosses = line < own_line and is_quoted and not is_cue_quoted
    return _BY_DISTANCE[: own_line - line + 1][-1] * (_ACROSS_QUOTE if crosses else 1)


def _suggestions(
    source: SplitText, documents: Sequence[range], anaphors: Collection[int]
) -> Iterator[tuple[int, list[Antecedent]]]:
    """Yield each anaphor with the phrases that it may stand for, numbered in the whole text."""
    annotator, lines = RulesAnnotator(), {source.line.item(anaphor) for anaphor in anaphors}
    for document in documents:
        # A corpus that marks no documents is one long one, and would fill the memory.
        for start in document[::_MOST_LINES]:
            part = range(start, min(start + _MOST_LINES, document.stop))
            if lines.isdisjoint(part):
                continue
            read = range(max(document.start, start - len(_BY_DISTANCE)), part.stop)
            first = source.bounds.item(read.start)
            passage = Passage("", [*map(source.tokens, read)])
            for token, found in annotator.antecedents(passage).items():
                if first + token in anaphors and source.line[first + token] >= start:
                    yield first + token, [_moved(phrase, first) for phrase in found]


def _moved(phrase: Antecedent, words: int) -> Antecedent:
    start, end, head, probability = phrase
    return Antecedent(start + words, end + words, head + words, probability)


def _is_subject(source: SplitText, pronoun: int) -> bool:
    line = source.numbers(source.line[pronoun])
    near = range(max(line.start, pronoun - _NEAR), min(line.stop, pronoun + _NEAR))
    tags, at = tag([source[number] for number in near])[1], near.index(pronoun)
    follows = tags[at - 1] in (VERB, HAVE, PREPOSITION, TO) or source.before(pronoun) in _DO
    return tags[at + 1] in VERBS or not follows
