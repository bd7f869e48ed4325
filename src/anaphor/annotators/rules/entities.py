"""The mentions of a passage, and the entities that the sieves gather them into."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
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
        self.offset_of: list[int] = []
        offset = 0
        for number, sentence in enumerate(sentences):
            self.mentions += sentence.mentions
            self.sentence_of += [number] * len(sentence.mentions)
            self.offset_of += [offset] * len(sentence.mentions)
            offset += len(sentence.words)
        self.heads = Counter([mention.head for mention in self.mentions])
        # For each "it" and "they", the mentions that it may stand for, with their probabilities.
        self.weighed: dict[int, list[tuple[int, float]]] = {}
        self.agreement = [mention.agreement for mention in self.mentions]
        self.only_pronouns = [mention.kind == PRONOUN for mention in self.mentions]
        self.size = [1] * len(self.mentions)
        self._parent = list(range(len(self.mentions)))

    def root(self, index: int) -> int:
        while self._parent[index] != index:
            index = self._parent[index]
        return index

    def merge(self, one: int, other: int) -> None:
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

    def clusters(self) -> Clusters:
        spans: dict[int, list[Span]] = {}
        for index, (mention, offset) in enumerate(zip(self.mentions, self.offset_of, strict=True)):
            if self.size[root := self.root(index)] > 1:
                spans.setdefault(root, []).append((offset + mention.start, offset + mention.end))
        return tidy_clusters(list(spans.values()))

    def antecedents(self) -> dict[int, list[Antecedent]]:
        """Return what was `weighed`, by token, with each entity given as its latest noun phrase."""
        latest_noun: dict[int, int] = {}
        found = {}
        for index, mention in enumerate(self.mentions):
            if mention.kind != PRONOUN:
                latest_noun[self.root(index)] = index
            elif index in self.weighed:
                found[self.offset_of[index] + mention.start] = [
                    self._antecedent(noun, probability)
                    for other, probability in sorted(self.weighed[index], key=lambda pair: -pair[1])
                    if (noun := latest_noun.get(self.root(other))) is not None
                ]
        return found

    def _antecedent(self, index: int, probability: float) -> Antecedent:
        noun, offset = self.mentions[index], self.offset_of[index]
        return Antecedent(
            offset + noun.start, offset + noun.end, offset + noun.head_at, probability
        )
