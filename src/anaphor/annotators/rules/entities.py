"""The mentions of a passage, and the entities that the sieves gather them into."""

from __future__ import annotations

from collections.abc import Sequence

from anaphor.annotators.rules.mentions import Analysis
from anaphor.annotators.rules.phrases import Mention
from anaphor.annotators.rules.tagging import PRONOUN
from anaphor.core.documents import Clusters, Span, tidy_clusters


class Entities:
    """A union-find forest. A mention is known by its index, and an entity by its root's."""

    def __init__(self, sentences: Sequence[Analysis]) -> None:
        self.sentences = sentences
        self.mentions: list[Mention] = []
        self.sentence_of: list[int] = []
        for number, sentence in enumerate(sentences):
            self.mentions += sentence.mentions
            self.sentence_of += [number] * len(sentence.mentions)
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
        offset = index = 0
        for sentence in self.sentences:
            for mention in sentence.mentions:
                if self.size[root := self.root(index)] > 1:
                    span = (offset + mention.start, offset + mention.end)
                    spans.setdefault(root, []).append(span)
                index += 1
            offset += sentence.length
        return tidy_clusters(list(spans.values()))
