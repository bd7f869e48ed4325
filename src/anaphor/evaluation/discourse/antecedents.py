"""What each translated "it" and "they" stands for.

The source suggests antecedents, and the reference chooses among them, as in Bayes' rule: the noun's
translation must have the gender and the number of the pronoun's.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from anaphor.annotators.rules import RulesAnnotator
from anaphor.annotators.rules.tagging import HAVE, PREPOSITION, TO, VERB, VERBS, tag
from anaphor.core.documents import Passage
from anaphor.evaluation.discourse.noun_gender import NounGenders
from anaphor.evaluation.discourse.paradigm import Paradigm
from anaphor.evaluation.discourse.split_text import SplitText
from anaphor.evaluation.discourse.word_alignment import Alignment, align
from anaphor.evaluation.metric import Segments

# These were set on development text. They weigh an antecedent by how many lines back it is, and
# the lack of one by the pronoun: an "er" or "elle" nearly always has one, an "es" or "il" need not.
_BY_DISTANCE = (2.5, 1.0, 0.4, 0.2)
_LACK = {"it": 0.015, "they": 0.08}
_LACK_IF_DOUBTFUL, _LACK_IF_IMPERSONAL = 0.3, 10.0
_UNTRANSLATED = 0.4  # a noun that has no noun for its translation is often wrongly tagged
_ABOVE_CHANCE, _SURE = 0.12, 0.75
_DO = ("do", "does", "did", "doing", "done")  # "do it" stands for a deed


class Pronoun(NamedTuple):
    """`source` and `antecedent` number words of the source, and `target` one of the reference."""

    source: int
    target: int
    antecedent: int | None
    is_subject: bool
    is_case: bool


def find_pronouns(segments: Segments, references: Sequence[str]) -> list[Pronoun]:
    alignment = align(segments, references)
    resolver, source = _Resolver(alignment), alignment.source
    pairs = alignment.pronouns(alignment.target.list.translations)
    pairs = {i: j for i, j in pairs.items() if source[i].lower() in _LACK}
    suggested = dict(_suggestions(source, segments.documents, pairs))
    return [resolver.resolve(i, j, suggested.get(i, {})) for i, j in pairs.items()]


class _Resolver:
    def __init__(self, alignment: Alignment) -> None:
        self._alignment, self._source, self._words = (
            alignment,
            alignment.source,
            alignment.target.list,
        )
        self._genders = NounGenders(alignment, alignment.target)
        self._paradigm = Paradigm(self._words)
        self._least_agreement = 1 / len(self._words.genders) + _ABOVE_CHANCE

    def resolve(self, anaphor: int, target: int, chances: dict[int, float]) -> Pronoun:
        """`chances` has the heads that the source suggests. Mentions of one noun add up."""
        source, pronoun = self._source, self._alignment.target[target].lower()
        is_subject = _is_subject(source, anaphor)
        total = self._lack(anaphor, target, is_subject) * (1 - sum(chances.values()))
        confirmed: dict[str, dict[int, float]] = defaultdict(dict)
        for head, chance in chances.items():
            noun = self._alignment.noun(head)
            agreement = self._paradigm.agreement(pronoun, self._genders.chances(head, noun))
            distance = source.line[anaphor] - source.line[head]
            weight = chance * agreement * _BY_DISTANCE[: distance + 1][-1]
            total += weight if noun >= 0 else weight * _UNTRANSLATED
            if agreement > self._least_agreement and distance < len(_BY_DISTANCE):
                confirmed[self._alignment.target.stem(noun)][head] = weight
        sure = (heads for heads in confirmed.values() if sum(heads.values()) > _SURE * total)
        nearest = next(map(max, sure), None)
        is_earlier = nearest is not None and source.line[nearest] < source.line[anaphor]
        has_choice = len(self._words.translations[source[anaphor].lower()].split()) > 1
        return Pronoun(anaphor, target, nearest, is_subject, is_earlier and has_choice)

    def _lack(self, anaphor: int, target: int, is_subject: bool) -> float:
        """Return the weight of having no antecedent."""
        reference = self._alignment.target
        pronoun = reference[target].lower()
        if not is_subject and self._source.before(anaphor) in _DO:
            return _LACK_IF_IMPERSONAL
        if pronoun == self._words.impersonal:
            rest = reference.lines[reference.line[target]][reference.end[target] :]
            is_phrase = any(re.match(phrase, rest) for phrase in self._words.impersonal_before)
            return _LACK_IF_IMPERSONAL if is_phrase else _LACK_IF_DOUBTFUL
        # An object that became a subject is more often a slip of the aligner than a passive.
        if not is_subject and self._paradigm.is_only_subject(pronoun):
            return _LACK_IF_DOUBTFUL
        return _LACK[self._source[anaphor].lower()]


def _suggestions(
    source: SplitText, documents: Sequence[range], anaphors: Collection[int]
) -> Iterator[tuple[int, dict[int, float]]]:
    """Yield each anaphor with the heads of the phrases that it may stand for, and their chances."""
    annotator, lines = RulesAnnotator(), {source.line.item(anaphor) for anaphor in anaphors}
    for document in documents:
        if not lines.isdisjoint(document):
            first = source.bounds.item(document.start)
            passage = Passage("", [*map(source.tokens, document)])
            for token, found in annotator.antecedents(passage).items():
                if first + token in anaphors:
                    yield first + token, {first + e.head: e.probability for e in found}


def _is_subject(source: SplitText, pronoun: int) -> bool:
    line = source.line[pronoun]
    tags, at = tag(source.tokens(line))[1], pronoun - source.bounds[line]
    return tags[at + 1] in VERBS or tags[at - 1] not in (VERB, HAVE, PREPOSITION, TO)
