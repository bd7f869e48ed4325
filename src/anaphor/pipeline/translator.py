"""Translating raw documents with a model folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from anaphor.annotators import Annotator, load_annotator
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AnnotationSettings
from anaphor.decoding.inference import BATCH_TOKENS, translate_windows
from anaphor.decoding.nbest import pick_all
from anaphor.model.hardware import choose_device
from anaphor.pipeline.model_folder import SUBWORDS_FILE, WEIGHTS_FILE, read_card
from anaphor.pipeline.stages.annotate import annotate_windows
from anaphor.pipeline.stages.encode import check_translatable, encode_documents
from anaphor.pipeline.stages.mentions import locate_mentions
from anaphor.pipeline.stages.tokenize import TokenizedDocument
from anaphor.systems import SYSTEMS
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenizers import load_tokenizer
from anaphor.training.arrays import Arrays, join_chunks
from anaphor.training.windows import WindowSet


@dataclass(frozen=True)
class Translation:
    text: str
    score: float  # of the whole window: log p(y | x) normalised for length, or eq. 13 if reranked


class Translator:
    """Opens a model folder. `clusters` names a file of the input's clusters, to be used in place
    of the model's own annotator."""

    def __init__(
        self, folder: str | Path, *, device: str = "auto", clusters: str | Path | None = None
    ) -> None:
        self._folder, self._clusters = Path(folder), clusters
        self.card = read_card(self._folder)
        self.vocabulary = Vocabulary.load(self._folder / SUBWORDS_FILE)
        weights = self._folder / WEIGHTS_FILE
        self.model = self.card.recipe.load(self.vocabulary, weights, choose_device(device))
        self.tokenizer = load_tokenizer(self.card.src, self.card.tokenizer)

    def translate(
        self,
        documents: Sequence[Sequence[str]],
        *,
        beam: int | None = None,
        rerank: bool = False,
        batch_tokens: int | None = None,
    ) -> list[list[Translation]]:
        """Return a translation of every sentence of every document."""
        card = self.card
        if any(isinstance(document, str) for document in documents):
            raise AnaphorError("a document is a string", "Give each as a list of its sentences")
        if rerank and card.beta is None:
            raise AnaphorError(
                f"a '{card.recipe.system}' model cannot rerank",
                "Use a 'trans-coref' model, or translate without reranking",
                self._folder,
            )
        settings = card.decoding if beam is None else replace(card.decoding, beam=beam)
        tokenized = [
            TokenizedDocument(str(number), self.tokenizer.tokenize(sentences))
            for number, sentences in enumerate(documents, start=1)
            if sentences
        ]
        if not tokenized:
            return [[] for _ in documents]

        text = encode_documents(self.vocabulary, tokenized)
        check_translatable(text, tokenized)
        needs_clusters = rerank or SYSTEMS[card.recipe.system].reads_clusters
        mentions = self._mentions(tokenized) if needs_clusters else None
        lists = translate_windows(
            self.model,
            WindowSet(text, mentions, card.recipe.window),
            settings,
            self.vocabulary.tgt.decode,
            explain=rerank,
            batch_tokens=batch_tokens or BATCH_TOKENS,
        )
        beta = card.beta if rerank and card.beta else 0.0
        best = (Translation(each.text, each.score(beta)) for each in pick_all(lists, beta))
        return [list(islice(best, len(sentences))) for sentences in documents]

    @cached_property
    def _annotation(self) -> AnnotationSettings:
        settings = self.card.annotation or AnnotationSettings()
        if self._clusters:
            return replace(settings, annotator="file", path=str(self._clusters), scope="document")
        return settings

    @cached_property
    def _annotator(self) -> Annotator:
        name, path = self._annotation.annotator, self._annotation.path
        return load_annotator(name, self.card.src, path, str(self.model.device))

    def _mentions(self, documents: Sequence[TokenizedDocument]) -> Arrays:
        settings, size = self._annotation, self.card.recipe.window.size
        clusters = annotate_windows(self._annotator, documents, size, settings.scope)
        limits = settings.max_clusters, settings.max_span
        return join_chunks(
            [
                locate_mentions(document, found, self.vocabulary.src, size, *limits)
                for document, found in zip(documents, clusters, strict=True)
            ]
        )
