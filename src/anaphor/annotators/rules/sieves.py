"""Links the mentions of a passage from left to right, trying the most precise sieve first.

Names and nouns are looked up in indexes and a pronoun sees a fixed number of mentions, so the time
is linear in the passage's length.
"""

from __future__ import annotations

from collections.abc import Sequence

from anaphor.annotators.rules.lexicon import HE, IT, SHE, WE, YOU, I
from anaphor.annotators.rules.mentions import (
    BARE,
    DEFINITE,
    MODIFIER,
    OBJECT,
    OBLIQUE,
    OWNER,
    PREDICATE,
    SUBJECT,
    Analysis,
    Mention,
)
from anaphor.annotators.rules.tagging import NAME, NOUN, PRONOUN
from anaphor.core.documents import Clusters, Span, tidy_clusters

_SALIENCE = {SUBJECT: 3.0, OBJECT: 2.0, OWNER: 1.5, PREDICATE: 0.5, OBLIQUE: 0.0, MODIFIER: -3.0}
_MENTIONS_IN_VIEW = 40
_HEADS_IN_VIEW = 5


def resolve(sentences: Sequence[Analysis]) -> Clusters:
    return _Resolver(sentences).clusters()


class _Resolver:
    """Mentions are known by their index, and an entity by the index of one of its mentions."""

    def __init__(self, sentences: Sequence[Analysis]) -> None:
        self.sentences = sentences
        self.mentions: list[Mention] = []
        self.sentence_of: list[int] = []
        self.offsets: list[int] = []
        self.quotes: list[int] = []
        offset = quotes = 0
        for number, sentence in enumerate(sentences):
            self.mentions += sentence.mentions
            self.sentence_of += [number] * len(sentence.mentions)
            self.offsets.append(offset)
            self.quotes.append(quotes)
            offset += sentence.length
            quotes += sentence.quotes
        self.parent = list(range(len(self.mentions)))
        self.agreement = [mention.agreement for mention in self.mentions]
        self.size = [1] * len(self.mentions)
        self.by_head: dict[str, list[int]] = {}
        self.by_name: dict[tuple[str, ...], int] = {}
        self.participants: dict[tuple[int, int], int] = {}

    def clusters(self) -> Clusters:
        for index, mention in enumerate(self.mentions):
            if mention.kind == NOUN:
                other = self._same_head(index)
            elif mention.kind == NAME:
                other = self._same_name(index)
            elif mention.agreement & (I | WE | YOU):
                other = self._same_participant(index)
            else:
                other = self._pronoun_referent(index)
            if other is not None:
                self._merge(index, other)
        spans: dict[int, list[Span]] = {}
        for index, mention in enumerate(self.mentions):
            entity = self._entity(index)
            if self.size[entity] > 1:
                offset = self.offsets[self.sentence_of[index]]
                spans.setdefault(entity, []).append((offset + mention.start, offset + mention.end))
        return tidy_clusters(list(spans.values()))

    def _entity(self, index: int) -> int:
        while self.parent[index] != index:
            index = self.parent[index]
        return index

    def _merge(self, one: int, other: int) -> None:
        small, large = self._entity(one), self._entity(other)
        if small == large:
            return
        if self.size[small] > self.size[large]:
            small, large = large, small
        self.parent[small] = large
        self.size[large] += self.size[small]
        self.agreement[large] = (
            self.agreement[large] & self.agreement[small] or self.agreement[large]
        )

    def _nested(self, index: int, earlier: int) -> bool:
        return (
            self.sentence_of[index] == self.sentence_of[earlier]
            and self.mentions[index].start < self.mentions[earlier].end
        )

    def _same_name(self, index: int) -> int | None:
        """Match the same name, or a part of a person's name, or an acronym."""
        mention = self.mentions[index]
        name = (*mention.words, mention.complement) if mention.complement else mention.words
        match = self.by_name.get(name)
        self.by_name[name] = index
        if len(name) > 1 and not mention.complement:
            if mention.agreement & (HE | SHE) and mention.article == BARE:
                self.by_name[name[-1:]] = index
                self.by_name.setdefault(name[:1], index)
            self.by_name.setdefault(("".join(word[0] for word in name),), index)
        self.by_head.setdefault(mention.head, []).append(index)
        return match

    def _same_head(self, index: int) -> int | None:
        """Match a definite phrase to one with the same head, unless it says something new."""
        mention = self.mentions[index]
        earlier = self.by_head.setdefault(mention.head, [])
        candidates = earlier[: -_HEADS_IN_VIEW - 1 : -1]
        earlier.append(index)
        if mention.article != DEFINITE or not mention.prominent:
            return None
        for candidate in candidates:
            other = self.mentions[candidate]
            if (
                mention.complement in ("", other.complement)
                and all(word in other.words for word in mention.words)
                and not self._nested(index, candidate)
            ):
                return candidate
        return None

    def _same_participant(self, index: int) -> int | None:
        """Match "I", "we" and "you" to their last use; a quotation has a speaker of its own."""
        mention = self.mentions[index]
        quotes = self.quotes[self.sentence_of[index]] + mention.quotes_before
        key = (mention.agreement, quotes % 2)
        match = self.participants.get(key)
        self.participants[key] = index
        return match

    def _pronoun_referent(self, index: int) -> int | None:
        sentence = self.sentence_of[index]
        referent = self._antecedent(index)
        if referent is not None and self.sentence_of[referent] == sentence:
            return referent
        if referent is None or self.sentences[sentence].points_forward:
            return self._postcedent(index) or referent
        return referent

    def _antecedent(self, index: int) -> int | None:
        pronoun, sentence = self.mentions[index], self.sentence_of[index]
        reflexive = pronoun.head.endswith(("self", "selves"))
        possessive = pronoun.role == OWNER
        best, best_score = None, -8.0
        for candidate in range(index - 1, max(index - _MENTIONS_IN_VIEW, 0) - 1, -1):
            other = self.mentions[candidate]
            entity = self._entity(candidate)
            if not self.agreement[entity] & pronoun.agreement:
                continue
            distance = sentence - self.sentence_of[candidate]
            if distance == 0:
                if other.end > pronoun.start and (other.start == pronoun.start or not possessive):
                    continue
                clause_mate = other.clause == pronoun.clause and other.role in (SUBJECT, OBJECT)
                if clause_mate and not (possessive or reflexive):
                    continue
            score = _SALIENCE[other.role] - 1.5 * distance - 0.1 * (index - candidate)
            score += 1.0 * (other.kind == PRONOUN) + 0.5 * (self.size[entity] > 1)
            score -= 4.0 * (not other.prominent)
            if self.agreement[entity] & IT and self.agreement[entity] != pronoun.agreement:
                score -= 2.0
            if score > best_score:
                best, best_score = candidate, score
        return best

    def _postcedent(self, index: int) -> int | None:
        """Return the most salient agreeing phrase after a pronoun, up to the next sentence."""
        pronoun, sentence = self.mentions[index], self.sentence_of[index]
        if not self.sentences[sentence].points_forward:
            return None
        candidates = [
            candidate
            for candidate in range(index + 1, min(index + _MENTIONS_IN_VIEW, len(self.mentions)))
            if self.sentence_of[candidate] == sentence + 1
            and self.mentions[candidate].kind != PRONOUN
            and self.mentions[candidate].prominent
            and self.mentions[candidate].agreement & pronoun.agreement
        ]
        return max(candidates, key=lambda at: _SALIENCE[self.mentions[at].role], default=None)
