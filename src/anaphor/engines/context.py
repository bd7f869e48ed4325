"""An engine that limits how much context another one reads."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace

from anaphor.core.documents import Document
from anaphor.engines.engine import Engine, windows
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation


class LimitedContext(Engine):
    """It gives another engine each sentence with just so many earlier ones."""

    def __init__(self, engine: Engine, sentences: int) -> None:
        super().__init__(engine.src, engine.tgt, engine.device)
        self._engine, self.reach = engine, (sentences, min(sentences, engine.reach[1]))
        self.limits, self.is_mended = engine.limits, engine.is_mended
        self.piece_sentences = engine.piece_sentences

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
        changed = copy.copy(self)
        changed._engine = self._engine.with_options(replace(options, context=None))
        changed.piece_sentences = changed._engine.piece_sentences
        return changed

    def check_sentence(self, sentence: str) -> None:
        self._engine.check_sentence(sentence)
