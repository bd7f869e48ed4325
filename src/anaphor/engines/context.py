"""Engines that change how much context another one reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from anaphor.annotators import load_annotator
from anaphor.core.chunks import gather
from anaphor.core.documents import Clusters, Document, Passage
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.engines.engine import Engine, windows
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.text.tokenizers import load_tokenizer

_CHUNK_SENTENCES = 2000
_MOST_JOINED_CHARACTERS = 500  # models of single sentences drop parts of longer texts
_THIRD_PERSON = {"it", "its", "itself", "they", "them", "their", "theirs", "themselves"}


class LimitedContext(Engine):
    """It gives another engine each sentence with just so many earlier ones."""

    def __init__(self, engine: Engine, sentences: int) -> None:
        super().__init__(engine.src, engine.tgt, engine.device)
        self._engine, self.reach = engine, (sentences, min(sentences, engine.reach[1]))
        self.limits = engine.limits

    def translate(self, documents: Iterable[Document]) -> Iterable[str]:
        return self._engine.translate(windows(documents, *self.reach))

    def nbest(self, documents: Iterable[Document]) -> Iterable[Sequence[Translation]]:
        return self._engine.nbest(windows(documents, *self.reach))

    def can(self, method: str) -> bool:
        return self._engine.can(method)

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        return self._engine.score([*windows(documents, *self.reach)])

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        return self._engine.mean_log_probs([*windows(documents, *self.reach)])

    def with_options(self, options: Options) -> Engine:
        engine = self._engine.with_options(replace(options, context=None))
        return type(self)(engine, self.reach[0])

    def check_sentence(self, sentence: str) -> None:
        self._engine.check_sentence(sentence)


class JoinedContext(LimitedContext):
    """Context for a model of single sentences, with no training: it gets them as one text, and
    must go on from its translations of the earlier ones.

    That costs quality, so an English sentence gets its context only where one of its pronouns is
    linked into it, and only from the antecedent's sentence on.
    """

    _engine: Any  # it has `continuations`, as the native engine does

    def translate(self, documents: Iterable[Document]) -> Iterator[str]:
        return (found[0].text for found in self.nbest(documents))

    def nbest(self, documents: Iterable[Document]) -> Iterator[Sequence[Translation]]:
        for chunk in gather(self.windows(documents), lambda _: 1, _CHUNK_SENTENCES):
            needed = [tuple(window.src) for window in chunk]
            texts = list(dict.fromkeys(text for own in needed for text in own))
            found = self._engine.nbest(Document("", [text]) for text in texts)
            alone = dict(zip(texts, [*found], strict=True))
            joined = self._joined([own for own in needed if len(own) > 1 and own[-1]], alone)
            for own in needed:
                # It may have told the whole text in the words that it was given.
                least = len(alone[own[-1]][0].text) / 2
                yield [e for e in joined.get(own, ()) if len(e.text) > least] or alone[own[-1]]

    def _joined(
        self, needed: Sequence[tuple[str, ...]], alone: Mapping[str, Sequence[Translation]]
    ) -> dict[tuple[str, ...], list[Translation]]:
        starts = [" ".join(alone[text][0].text for text in own[:-1]) for own in needed]
        found = self._engine.continuations([*map(" ".join, needed)], starts) if needed else []
        return dict(zip(needed, found, strict=True))

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        """As a model of windows does, it scores the context's translation too."""
        texts = ((" ".join(window.src), " ".join(window.tgt)) for window in self.windows(documents))
        return self._engine.score([Document("", [src], [tgt]) for src, tgt in texts])

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        cause = "a model that reads its context as one text cannot score a sentence apart from it"
        raise AnaphorError(cause, "Do without, or choose another model")

    def windows(self, documents: Iterable[Document]) -> Iterator[Document]:
        for chunk in gather(windows(documents, self.reach[0]), lambda _: 1, _CHUNK_SENTENCES):
            yield from self._narrowed(chunk)

    def _narrowed(self, chunk: Sequence[Document]) -> list[Document]:
        firsts = [0] * len(chunk)
        if base_language(self.src or "") == "en":
            tokenizer = load_tokenizer("en")
            passages = [Passage("", [s.tokens for s in tokenizer.tokenize(e.src)]) for e in chunk]
            clusters = load_annotator("rules", "en", None, "cpu").annotate(passages)
            firsts = [*map(_first_linked, passages, clusters)]
        narrowed = []
        for each, first in zip(chunk, firsts, strict=True):
            while (
                first < each.context and len(" ".join(each.src[first:])) > _MOST_JOINED_CHARACTERS
            ):
                first += 1
            src, tgt = each.src[first:], each.tgt[first:]
            narrowed.append(Document(each.id, src, tgt, each.context - first))
        return narrowed


def _first_linked(passage: Passage, clusters: Clusters) -> int:
    """Return the earliest sentence that a pronoun of the last one needs, or else the last."""
    owners = [number for number, words in enumerate(passage.sentences) for _ in words]
    words, last = passage.tokens, len(passage.sentences) - 1
    needed = [last]
    for cluster in clusters:
        own = [words[start].lower() for start, _ in cluster if owners[start] == last]
        if own and own[0] in _THIRD_PERSON:
            needed.append(owners[cluster[0][0]])
    return min(needed)
