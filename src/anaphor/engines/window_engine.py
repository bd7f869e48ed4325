"""The engines of our model folders, which read a text as windows of subwords."""

import copy
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.data.encoding import MAX_SENTENCE_SUBWORDS
from anaphor.data.windows import WindowSet
from anaphor.decoding.nbest import Candidate, warn_of_cut, warn_of_shortened
from anaphor.engines.context import LimitedContext
from anaphor.engines.engine import Engine
from anaphor.engines.joined_context import JoinedContext
from anaphor.engines.model_folder import ModelCard
from anaphor.engines.options import Options
from anaphor.engines.preprocessing import Preprocessor
from anaphor.engines.pretrained_limits import Limits
from anaphor.engines.pronoun_choice import PronounChoice
from anaphor.engines.translation import Translation
from anaphor.systems.registry import SYSTEMS
from anaphor.text.agreement import table_of_choices
from anaphor.text.pretrained import PretrainedSubwords
from anaphor.text.subwords import Vocabulary

PIECE_SENTENCES = 1000  # the prefix mode starts afresh after so many of one document
# The prefix mode takes one sentence of each piece at a time, so it needs many to fill a batch.
CHUNK_SENTENCES = {"window": 2000, "prefix": 20_000}
_OPTIONS = ("clusters", "precision", "beam", "mode", "rerank", "rescore", "batch_tokens")

log = logging.getLogger(__name__)


class WindowEngine(Engine):
    """A subclass gives the N-best lists of windows."""

    def __init__(
        self, options: Options, card: ModelCard, vocabulary: Vocabulary, device: str
    ) -> None:
        super().__init__(card.src, card.tgt, device)
        self.options, self.card, self.vocabulary = options, card, vocabulary
        window, offsets = card.recipe.window, card.recipe.offsets
        self.reach = (
            (-min(0, *offsets), max(0, *offsets)) if offsets else (window.back, window.ahead)
        )
        self.preprocessor = Preprocessor(card, vocabulary, options.clusters, device)
        if isinstance(vocabulary.tgt, PretrainedSubwords):
            vocabulary.tgt.lang = card.tgt  # older folders name it only in their card
        # A file of clusters finds a document by its very words.
        if isinstance(vocabulary.src, PretrainedSubwords) and not options.clusters:
            is_untrained = not SYSTEMS[card.recipe.system].trains
            self.limits = Limits(card.src, card.tgt, vocabulary.src.as_read, is_untrained)
        # The workflow decodes other models from prepared subwords, and both must give one text.
        self.is_mended = self.limits is not None
        if card.wordnet is not None and card.wordnet != has_wordnet():
            log.warning(
                "this model was trained %s WordNet, unlike here, so it gets other cohesion chains",
                "with" if card.wordnet else "without",
            )

    def candidates(self, windows: WindowSet) -> list[list[Candidate]]:
        """Return the N-best list of each window."""
        raise NotImplementedError

    def nbest(self, documents: Iterable[Document]) -> Iterator[list[Translation]]:
        """It reads only a chunk ahead, and gives its warnings at the end."""
        settings, beta = self.settings, self.beta or 0.0
        shortened, are_cut = 0, bytearray()
        for chunk in gather(
            documents, lambda text: len(text.scored), CHUNK_SENTENCES[settings.mode]
        ):
            windows = self.preprocessor.windows(chunk, rerank=self.beta is not None)
            shortened += windows.shortened
            for candidates in self.candidates(windows):
                ranked = sorted(candidates, key=lambda candidate: -candidate.score(beta))
                are_cut.append(ranked[0].cut)
                yield [Translation(candidate.text, candidate.score(beta)) for candidate in ranked]
        max_tokens = settings.max_tokens or self.card.recipe.window.max_tokens
        warn_of_shortened(shortened, len(are_cut), max_tokens)
        if any(are_cut):
            warn_of_cut(sum(are_cut), len(are_cut), are_cut.index(True) + 1)

    @property
    def settings(self) -> DecodingSettings:
        """The folder's settings for the search, with the options' beam and mode."""
        stored, (beam, mode) = self.card.decoding, (self.options.beam, self.options.mode)
        return replace(stored, beam=stored.beam if beam is None else beam, mode=mode or stored.mode)

    @property
    def beta(self) -> float | None:
        """The weight of the head's score, if that is asked for."""
        return self.card.beta if self.options.rerank or self.options.rescore else None

    def with_options(self, options: Options) -> Engine:
        options.allow_only("a model that is no LLM", *_OPTIONS)
        if options.rescore and self.card.recipe.aligned:
            raise AnaphorError("the aligned head cannot score inside the search", "Rerank instead")
        if (options.rerank or options.rescore) and self.card.beta is None:
            raise AnaphorError(
                f"a '{self.card.recipe.system}' model cannot rerank",
                "Use a 'trans-coref' model, or do without reranking",
                options.model,
            )
        changed = copy.copy(self)
        changed.options = options
        is_whole = self.preprocessor.needs_whole_documents(changed.beta is not None)
        changed.piece_sentences = None if is_whole else PIECE_SENTENCES
        return changed if options.context is None else changed._with_context(options.context)

    def _with_context(self, sentences: int) -> Engine:
        # A backbone has learned from texts of several sentences, which one from scratch has not.
        if sentences and self.card.recipe.backbone and not any(self.reach):
            table = table_of_choices(self.card.src, self.card.tgt)
            return (
                PronounChoice(self, sentences, table) if table else JoinedContext(self, sentences)
            )
        sentences = min(sentences, self.reach[0])
        is_whole = sentences == self.reach[0] > 0 or not any(self.reach)
        return self if is_whole else LimitedContext(self, sentences)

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
