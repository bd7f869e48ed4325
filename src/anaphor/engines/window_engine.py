"""The engines of our model folders, which read a text as windows of subwords."""

from __future__ import annotations

import copy
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.settings import DecodingSettings, Mode
from anaphor.corpus.long_documents import cut_pieces
from anaphor.data.encoding import MAX_SENTENCE_SUBWORDS
from anaphor.decoding.nbest import Candidate, warn_of_cut, warn_of_shortened
from anaphor.engines.context import JoinedContext, LimitedContext
from anaphor.engines.engine import Engine, Options, Translation
from anaphor.engines.model_folder import ModelCard
from anaphor.systems import SYSTEMS
from anaphor.text.pretrained import PretrainedSubwords
from anaphor.text.subwords import Vocabulary

if TYPE_CHECKING:
    from anaphor.data.windows import WindowSet

PIECE_SENTENCES = 1000  # the prefix mode starts afresh after so many of one document
# The prefix mode takes one sentence of each piece at a time, so it needs many to fill a batch.
CHUNK_SENTENCES = {"window": 2000, "prefix": 20_000}

log = logging.getLogger(__name__)


class WindowEngine(Engine):
    """A subclass gives the N-best lists of windows. `clusters` names a file of the input's
    clusters, to be used in place of the model's own annotator."""

    options = Options()

    def __init__(
        self,
        name: str,
        card: ModelCard,
        vocabulary: Vocabulary,
        device: str,
        clusters: str | Path | None,
    ) -> None:
        from anaphor.engines.preprocessing import Preprocessor

        super().__init__(card.src, card.tgt, device)
        self.name, self.card, self.vocabulary = name, card, vocabulary
        window, offsets = card.recipe.window, card.recipe.offsets
        self.reach = (
            (-min(0, *offsets), max(0, *offsets)) if offsets else (window.back, window.ahead)
        )
        self.preprocessor = Preprocessor(card, vocabulary, clusters, device)
        if isinstance(vocabulary.tgt, PretrainedSubwords):
            vocabulary.tgt.lang = card.tgt  # older folders name it only in their card
        # A file of clusters finds a document by its very words.
        if isinstance(vocabulary.src, PretrainedSubwords) and not clusters:
            from anaphor.engines.limits import Limits

            is_untrained = not SYSTEMS[card.recipe.system].trains
            self.limits = Limits(card.src, card.tgt, vocabulary.src.as_read, is_untrained)
        if card.wordnet is not None and card.wordnet != has_wordnet():
            log.warning(
                "this model was trained %s WordNet, unlike here, so it gets other cohesion chains",
                "with" if card.wordnet else "without",
            )

    def candidates(self, windows: WindowSet) -> list[list[Candidate]]:
        raise NotImplementedError

    def nbest(self, documents: Iterable[Document]) -> Iterator[list[Translation]]:
        """It reads only a chunk ahead, and gives its warnings at the end."""
        settings, beta, tally = self.settings, self.beta or 0.0, _Tally()
        chunks = gather(documents, lambda each: len(each.scored), CHUNK_SENTENCES[settings.mode])
        for chunk in chunks:
            windows = self.preprocessor.windows(chunk, rerank=self.beta is not None)
            tally.shortened += windows.shortened
            for found in self.candidates(windows):
                ranked = sorted(found, key=lambda each: -each.score(beta))
                tally.add(ranked[0])
                yield [Translation(each.text, each.score(beta)) for each in ranked]
        tally.warn(settings.max_tokens or self.card.recipe.window.max_tokens)

    @property
    def settings(self) -> DecodingSettings:
        own, (beam, mode) = self.card.decoding, (self.options.beam, self.options.mode)
        return replace(own, beam=own.beam if beam is None else beam, mode=mode or own.mode)

    @property
    def beta(self) -> float | None:
        """The weight of the head's score, if that is asked for."""
        return self.card.beta if self.options.rerank or self.options.rescore else None

    def with_options(self, options: Options) -> WindowEngine:
        if options.mode is not None and options.mode not in get_args(Mode):
            cure = suggest(options.mode, get_args(Mode))
            raise AnaphorError(f"there is no mode '{options.mode}'", cure)
        if options.prompt or options.whole_documents:
            raise AnaphorError("only an LLM takes a prompt or whole documents", "Leave that out")
        if options.rescore and self.card.recipe.aligned:
            raise AnaphorError("the aligned head cannot score inside the search", "Rerank instead")
        if (options.rerank or options.rescore) and self.card.beta is None:
            raise AnaphorError(
                f"a '{self.card.recipe.system}' model cannot rerank",
                "Use a 'trans-coref' model, or do without reranking",
                self.name,
            )
        changed = copy.copy(self)
        changed.options = options
        return changed

    def with_context(self, sentences: int) -> Engine:
        if not SYSTEMS[self.card.recipe.system].trains:
            return JoinedContext(self, sentences) if sentences else self
        if sentences > self.reach[0]:
            log.warning(
                "this model reads only the %d earlier sentences of its training", self.reach[0]
            )
            sentences = self.reach[0]
        return self if sentences == self.reach[0] > 0 else LimitedContext(self, sentences)

    def as_documents(self, texts: Iterable[Iterable[str]]) -> Iterable[Document]:
        whole = self.preprocessor.needs_whole_documents(self.beta is not None)
        return cut_pieces(texts, self.card.recipe.window, None if whole else PIECE_SENTENCES)

    def check_sentence(self, sentence: str) -> None:
        # A subword takes about a byte at the least, so short lines need no counting.
        if len(sentence.encode()) <= MAX_SENTENCE_SUBWORDS // 2:
            return
        (words,) = self.preprocessor.tokenizer.tokenize([sentence])
        if (count := len(self.vocabulary.src.ids(words))) > MAX_SENTENCE_SUBWORDS:
            raise AnaphorError(
                f"the line has {count:,} subwords, over the limit of {MAX_SENTENCE_SUBWORDS:,}",
                "Split it into shorter sentences",
            )


@dataclass
class _Tally:
    """What a whole input is warned of, once."""

    sentences: int = 0
    shortened: int = 0
    cut: int = 0
    first_cut: int = 0

    def add(self, best: Candidate) -> None:
        self.sentences += 1
        if best.cut:
            self.cut, self.first_cut = self.cut + 1, self.first_cut or self.sentences

    def warn(self, max_tokens: int) -> None:
        warn_of_shortened(self.shortened, self.sentences, max_tokens)
        if self.cut:
            warn_of_cut(self.cut, self.sentences, self.first_cut)
