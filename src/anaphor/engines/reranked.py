"""Any engine's translations, reranked by a model that was trained on wrong pronouns."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.decoding.scoring import score_terms
from anaphor.decoding.suite_terms import Terms
from anaphor.engines.engine import Engine, windows
from anaphor.engines.native.engine import NativeEngine
from anaphor.engines.options import Options
from anaphor.engines.pronoun_choice import RerankedPronouns
from anaphor.engines.translation import Translation
from anaphor.text.agreement import table_of_choices

_CHUNK_SENTENCES = 500

log = logging.getLogger(__name__)


def open_reranked(engine: Engine, options: Options) -> Engine:
    """Put the model of `options.reranker` on top of an engine."""
    folder = str(options.reranker)
    model = NativeEngine(
        Options(folder, engine.src, engine.tgt, options.device, trust=options.trust)
    )
    card = model.card
    if card.recipe.aligned and card.beta is not None:
        return Reranked(engine, model)
    if not (card.recipe.negatives and (table := table_of_choices(card.src, card.tgt))):
        cure = "Give a 'trans-coref-aligned' model, or into German a 'base-doc-negatives' one"
        raise AnaphorError("this model has not learned to rerank", cure, folder)
    if any(engine.reach) or options.whole_documents or not engine.can("score"):
        cause = "it chooses pronouns only for a model that reads no context, and that can score"
        raise AnaphorError(cause, "Run the model on this machine, with --context 0", folder)
    return RerankedPronouns(engine, model, table)


class Reranked(Engine):
    """Vu et al., eq. 13, with the first term from `engine`. The translator in the head's folder
    only aligns the words, and β is the one that was chosen for it."""

    def __init__(self, engine: Engine, head: NativeEngine) -> None:
        assert head.card.beta is not None
        super().__init__(head.src, head.tgt, engine.device)
        self._engine, self._head, self._beta = engine, head, head.card.beta
        self.limits, self.is_mended = engine.limits, engine.is_mended
        self.piece_sentences = engine.piece_sentences
        self.reach = max(engine.reach[0], head.reach[0]), max(engine.reach[1], head.reach[1])

    def nbest(self, documents: Iterable[Document]) -> Iterator[list[Translation]]:
        for chunk in gather(documents, lambda document: len(document.src), _CHUNK_SENTENCES):
            lists, candidates = self._candidates(chunk)
            if len(candidates) == len(lists):
                log.warning("no list has two translations to rerank; give --beam 2 or more")
            terms = iter(self._terms(candidates))
            for found in lists:
                list_terms = [*islice(terms, len(found))]
                # A list's scores are means over tokens, and the head's is a sum.
                weight = self._beta / list_terms[0].length
                rescored = (
                    replace(line, score=(line.score or 0) + weight * (term.coreference or 0))
                    for line, term in zip(found, list_terms, strict=True)
                )
                yield sorted(rescored, key=lambda line: -(line.score or 0))

    def score(self, documents: Sequence[Document]) -> Iterator[float]:
        for score, term in zip(self._engine.score(documents), self._terms(documents), strict=True):
            yield score + self._beta * (term.coreference or 0)

    def can(self, method: str) -> bool:
        return method == "nbest" or self._engine.can(method)

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        raise self._lacks("score a sentence apart from its context")

    def with_options(self, options: Options) -> Engine:
        return Reranked(self._engine.with_options(options), self._head)

    def check_sentence(self, sentence: str) -> None:
        self._engine.check_sentence(sentence)
        self._head.check_sentence(sentence)

    def _candidates(
        self, chunk: Sequence[Document]
    ) -> tuple[list[Sequence[Translation]], list[Document]]:
        """Return each scored sentence's list, and a window for each of their entries. The head
        reads the context's translation too, which is the engine's best."""
        sources = (Document(text.id, text.src, speakers=text.speakers) for text in chunk)
        found = iter([*self._engine.nbest(sources)])
        lists: list[Sequence[Translation]] = []
        candidates: list[Document] = []
        for document in chunk:
            nbests = [*islice(found, len(document.src))]
            best = replace(document, tgt=[nbest[0].text for nbest in nbests])
            for number, window in zip(best.scored, windows([best], *self.reach), strict=True):
                if window.src[window.context] and nbests[number][0].score is None:
                    cure = "Run the model on this machine, with --beam 2 or more"
                    raise AnaphorError("the engine gives no scored lists to rerank", cure)
                lists.append(nbests[number])
                candidates += (window.with_translation(line.text) for line in nbests[number])
        return lists, candidates

    def _terms(self, documents: Sequence[Document]) -> list[Terms]:
        prepared = self._head.preprocessor.windows(documents, rerank=True, with_targets=True)
        return score_terms(self._head.model, prepared, explain=True)
