"""Context for a model of single sentences that changes nothing but its pronouns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, islice

import numpy as np

from anaphor.annotators.rules.uses_of_it import OF_THINGS
from anaphor.core.documents import Document
from anaphor.engines.engine import Engine
from anaphor.engines.joined_context import JoinedContext, Lists, Place, earlier_lines
from anaphor.engines.translation import Translation
from anaphor.text.agreement import AgreementTable

# These were chosen on development text; docs/any-model.md says how.
_LEAST_WEIGHT = 0.3
_FACTOR_FOR_THINGS = 2
_RERANKERS_WEIGHT = 0.5


class PronounChoice(JoinedContext):
    """Each sentence is translated alone. Where an "it" may refer to an earlier sentence, that
    translation y competes with copies that have other pronouns, by

        log p(y | x) + w [log p(y | x, context) − log p(y | x) − its pronouns' handicaps]

    The weight w is the annotator's chance that it does refer back. It is doubled where "it" is
    used as of a thing ("it broke", "it is old"), since "it is a pity" keeps *es* after any noun.
    """

    def __init__(self, engine: Engine, sentences: int, table: AgreementTable) -> None:
        super().__init__(engine, sentences)
        self._table = table

    def score(self, documents: Sequence[Document]) -> list[float]:
        """Give the score by which it chooses. That is log p(y | x) where it reads no context."""
        return self._scores([*self.windows(documents)])

    def _scores(self, windows: Sequence[Document]) -> list[float]:
        """The joined score includes the context's own translation, which rivals share."""
        alone = [Document("", window.src[-1:], window.tgt[-1:]) for window in windows]
        scores = [*self._engine.score(alone)]
        rows = [row for row, window in enumerate(windows) if window.context]
        joined = self._joined_scores([windows[row] for row in rows]) if rows else []
        weights = cache(self._weights)  # rivals share their source too
        for row, in_context in zip(rows, joined, strict=True):
            gain = in_context - scores[row] - self._table.handicap(windows[row].tgt[-1])
            scores[row] += weights(tuple(windows[row].src))[-1] * gain
        return scores

    def _in_context(
        self, sources: Mapping[Place, Sequence[str]], found: Lists
    ) -> Iterator[tuple[Place, list[Translation]]]:
        rivals: dict[Place, list[Document]] = {}
        for place, src in sources.items():
            texts = self._table.variants(found[place][0].text)
            if len(texts) > 1:
                before = earlier_lines(place, src, found)
                rivals[place] = [Document("", src, [*before, text], len(before)) for text in texts]
        if not rivals:
            return
        scores = iter(self._scores([window for windows in rivals.values() for window in windows]))
        for place, windows in rivals.items():
            best = windows[np.argmax([*islice(scores, len(windows))])].tgt[-1]
            first, *others = found[place]
            yield place, [replace(first, text=best), *(o for o in others if o.text != best)]

    def _first_needed(self, sentences: Sequence[str]) -> int:
        weights = enumerate(self._weights(sentences))
        return next((n for n, weight in weights if weight > _LEAST_WEIGHT), len(sentences) - 1)

    def _weights(self, sentences: Sequence[str]) -> list[float]:
        """Return, for each sentence but the last, the weight of a context that reaches from the
        first sentence to it. Of several anaphors in the last sentence, the heaviest counts."""
        passage, sentence_of = self._passage(sentences)
        entities, words, last = self._rules.entities(passage), passage.tokens, len(sentences) - 1
        weights = [0.0] * last
        for pronoun, candidates in entities.weighed.items():
            token, _ = entities.span(pronoun)
            if sentence_of[token] == last and words[token].lower() in self._table.anaphors:
                is_of_thing = entities.mentions[pronoun].uses[-1] in OF_THINGS
                factor, shares = _FACTOR_FOR_THINGS if is_of_thing else 1, [0.0] * len(sentences)
                for candidate, probability in candidates.items():
                    shares[sentence_of[entities.span(candidate)[0]]] += factor * probability
                weights = [*map(max, weights, accumulate(shares))]
        return weights


class RerankedPronouns(PronounChoice):
    """The same choice for every "it", with log p(y | x, context) from a model of windows that was
    trained on wrong pronouns. That has learned when an "it" refers back, so w is a constant."""

    def __init__(self, engine: Engine, reranker: Engine, table: AgreementTable) -> None:
        super().__init__(engine, reranker.reach[0], replace(table, handicaps={}))
        self._reranker = reranker

    def _joined_scores(self, given: Iterable[Document]) -> Iterable[float]:
        return self._reranker.score([*given])

    def _weights(self, sentences: Sequence[str]) -> list[float]:
        return [_RERANKERS_WEIGHT * self._table.has_anaphor(sentences[-1])] * (len(sentences) - 1)
