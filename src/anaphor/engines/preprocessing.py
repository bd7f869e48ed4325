"""Raw documents as a model folder's windows: the workflow's stages, in memory."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from anaphor.annotators import Annotator
from anaphor.annotators.loading import load_annotator
from anaphor.annotators.subword_spans import locate_mentions
from anaphor.annotators.windows import annotate_windows
from anaphor.core.documents import Document
from anaphor.core.settings import AnnotationSettings
from anaphor.data.arrays import Arrays, join_chunks
from anaphor.data.encoding import check_translatable, encode_documents
from anaphor.data.windows import WindowSet
from anaphor.engines.model_folder import ModelCard
from anaphor.systems.datasets import windows_of
from anaphor.systems.registry import SYSTEMS
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import TokenizedDocument
from anaphor.text.tokenizers.registry import Tokenizer, default_tokenizer, load_tokenizer


class Preprocessor:
    """`clusters` names a file to use in place of the card's annotator, which runs on `device`."""

    def __init__(
        self, card: ModelCard, vocabulary: Vocabulary, clusters: str | None, device: str
    ) -> None:
        self._card, self._vocabulary, self._device = card, vocabulary, device
        self._system = SYSTEMS[card.recipe.system]
        self.tokenizer = load_tokenizer(card.src, card.tokenizer)
        self._annotation = card.annotation or AnnotationSettings()
        if clusters:
            self._annotation = replace(
                self._annotation, annotator="file", path=clusters, scope="document"
            )

    def windows(
        self, documents: Sequence[Document], *, rerank: bool, with_targets: bool = False
    ) -> WindowSet:
        """Return a window for each scored sentence, with clusters if the model or `rerank` needs
        them."""
        sources = _tokenized(documents, "src", self.tokenizer)
        targets = _tokenized(documents, "tgt", self._tgt_tokenizer) if with_targets else []
        text = encode_documents(self._vocabulary, sources, targets)
        check_translatable(text, sources, targets_too=bool(targets))
        mentions = self._mentions(sources) if self._needs_clusters(rerank) else None
        # Pruning is random, so it would make a translation depend on the rest of the input.
        recipe = replace(self._card.recipe, prune=0.0)
        return windows_of(recipe, text, mentions, decoding=self._card.decoding)

    def use_annotator(self, annotator: Annotator) -> None:
        """Take the clusters of whole documents from this one, in place of the card's."""
        self._annotator, self._annotation = annotator, replace(self._annotation, scope="document")

    def needs_whole_documents(self, rerank: bool) -> bool:
        """A file of clusters finds a document by its whole text."""
        return self._needs_clusters(rerank) and self._annotation.annotator == "file"

    def _needs_clusters(self, rerank: bool) -> bool:
        return rerank or self._system.needs_input_clusters

    @cached_property
    def _tgt_tokenizer(self) -> Tokenizer:
        lang = self._card.tgt
        return load_tokenizer(lang, self._card.tgt_tokenizer or default_tokenizer(lang))

    @cached_property
    def _annotator(self) -> Annotator:
        name, path = self._annotation.annotator, self._annotation.path
        return load_annotator(name, self._card.src, path, self._device)

    def _mentions(self, documents: Sequence[TokenizedDocument]) -> Arrays:
        settings, window = self._annotation, self._card.recipe.window
        clusters = annotate_windows(self._annotator, documents, window, settings.scope)
        subwords, cohesion = self._vocabulary.src, self._system.reads_cohesion
        return join_chunks(
            [
                locate_mentions(document, found, subwords, window, settings, cohesion)
                for document, found in zip(documents, clusters, strict=True)
            ]
        )


def _tokenized(
    documents: Sequence[Document], side: str, tokenizer: Tokenizer
) -> list[TokenizedDocument]:
    return [
        TokenizedDocument(
            document.id,
            tokenizer.tokenize(getattr(document, side)),
            document.context,
            document.lookahead,
            document.speakers,
        )
        for document in documents
    ]
