"""The mentions of a passage, and the entities that the sieves gather them into."""

from collections.abc import Sequence
from itertools import accumulate, compress, count
from operator import itemgetter
from typing import NamedTuple

from anaphor.annotators.rules.mentions import Analysis
from anaphor.annotators.rules.phrases import Mention
from anaphor.annotators.rules.tagging import PRONOUN
from anaphor.core.documents import Clusters, Span, tidy_clusters


class Antecedent(NamedTuple):
    """A noun phrase that a pronoun may stand for. Tokens count from the start of the passage."""

    start: int
    end: int
    head: int
    probability: float


class Entities:
    """A union-find forest. A mention is known by its index, and an entity by its root's."""

    def __init__(self, sentences: Sequence[Analysis]) -> None:
        self.sentences = sentences
        self.mentions: list[Mention] = []
        self.sentence_of: list[int] = []
        for number, sentence in enumerate(sentences):
            self.mentions += sentence.mentions
            self.sentence_of += [number] * len(sentence.mentions)
        self._offsets = [*accumulate([len(sentence.words) for sentence in sentences], initial=0)]
        self.by_head: dict[str, list[int]] = {}  # names and nouns
        # For each "it" and "they", the mentions that it may stand for, with their probabilities.
        self.weighed: dict[int, dict[int, float]] = {}
        self.agreement = [mention.agreement for mention in self.mentions]
        self.only_pronouns = [mention.kind == PRONOUN for mention in self.mentions]
        self.pronouns = [*compress(count(), self.only_pronouns)]
        self.size = [1] * len(self.mentions)
        self._parent = list(range(len(self.mentions)))

    def root(self, index: int) -> int:
        """Return the entity of a mention."""
        while self._parent[index] != index:
            index = self._parent[index]
        return index

    def merge(self, one: int, other: int) -> None:
        """Make the entities of two mentions one."""
        small, large = self.root(one), self.root(other)
        if small == large:
            return
        if self.size[small] > self.size[large]:
            small, large = large, small
        self._parent[small] = large
        self.size[large] += self.size[small]
        self.only_pronouns[large] &= self.only_pronouns[small]
        # Once "the doctor" has been "she", it is no longer "he".
        if shared := self.agreement[large] & self.agreement[small]:
            self.agreement[large] = shared

    def span(self, index: int) -> Span:
        """Return a mention's tokens, counted from the start of the passage."""
        mention, offset = self.mentions[index], self._offsets[self.sentence_of[index]]
        return offset + mention.start, offset + mention.end

    def clusters(self) -> Clusters:
        """Return the entities that have several mentions, as spans of the passage."""
        spans: dict[int, list[Span]] = {}
        for index, parent in enumerate(self._parent):
            if parent != index or self.size[index] > 1:
                spans.setdefault(self.root(index), []).append(self.span(index))
        return tidy_clusters(list(spans.values()))

    def antecedents(self) -> dict[int, list[Antecedent]]:
        """Return what was `weighed`, by token, with each entity given as its latest noun phrase."""
        latest_noun: dict[int, int] = {}
        found = {}
        for index, mention in enumerate(self.mentions):
            if mention.kind != PRONOUN:
                latest_noun[self.root(index)] = index
            elif index in self.weighed:
                likeliest = sorted(self.weighed[index].items(), key=itemgetter(1), reverse=True)
                found[self.span(index)[0]] = [
                    self._antecedent(latest_noun[self.root(other)], probability)
                    for other, probability in likeliest
                    if self.root(other) in latest_noun
                ]
        return found

    def _antecedent(self, index: int, probability: float) -> Antecedent:
        noun, (start, end) = self.mentions[index], self.span(index)
        return Antecedent(start, end, start + noun.head_at - noun.start, probability)
