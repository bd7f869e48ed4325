"""The clusters that a model's own coreference head finds in a text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from anaphor.annotators.chunks import join_clusters
from anaphor.core.documents import Clusters, Document, Sentence, Span
from anaphor.core.errors import AnaphorError
from anaphor.core.symbols import RESERVED
from anaphor.data.arrays import Integers
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.engines.native.engine import NativeEngine
from anaphor.engines.options import Options
from anaphor.model.clusters import follow_links
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.text.pieces import covering_pieces


class HeadResolver:
    """Runs the head of a Trans+COREF or Trans+ENC model folder on raw documents."""

    def __init__(self, options: Options) -> None:
        self._engine = NativeEngine(options)
        if not isinstance(self._engine.model, CoreferenceTransformer):
            raise AnaphorError(
                f"a '{self._engine.card.recipe.system}' model has no head that finds mentions",
                "Give the folder of a 'trans-coref' or 'trans-enc' model",
                options.model,
            )
        self._model = self._engine.model
        self.lang, self.tokenizer = self._engine.card.src, self._engine.preprocessor.tokenizer

    def clusters(self, document: Document) -> Clusters:
        """Return spans of the document's tokens. The head reads one window at a time, with the
        model's own translation, and clusters that share a mention are joined."""
        reads_translation = self._model.head.reads_translation
        if reads_translation:
            document = replace(document, tgt=list(self._engine.translate([document])))
        windows = self._engine.preprocessor.windows(
            [document], rerank=False, with_targets=reads_translation
        )
        words = self._words_of_subwords(self.tokenizer.tokenize(document.src))
        found = []
        for cluster in self._subword_clusters(windows):
            spans = [(int(words[start, 0]), int(words[end - 1, 1])) for start, end in cluster]
            found.append([(start, end) for start, end in spans if start < end])
        return _without_overlaps(join_clusters(found))

    @torch.inference_mode()
    def _subword_clusters(self, windows: WindowSet) -> Iterator[list[Span]]:
        """Yield each window's clusters, as spans of the document's subwords and separators."""
        sentence_starts = np.append(0, windows.text["src_lengths"].cumsum())
        for chosen in batches_by_length(windows.lengths, BATCH_TOKENS):
            batch = windows.batch(chosen)
            links = self._model.predict_links(batch.to(self._model.device))
            shifts = sentence_starts[windows.first[chosen]] - windows.before[chosen]
            for ids, shift, clusters in zip(batch.src, shifts, follow_links(links), strict=True):
                for cluster in clusters:
                    # A span over a separator is in no one sentence.
                    yield [(shift + s, shift + e) for s, e in cluster if ids[s:e].min() >= RESERVED]

    def _words_of_subwords(self, sentences: Sequence[Sentence]) -> Integers:
        """Return [subword, 2]: the document's tokens that each subword or separator overlaps."""
        spans, earlier = [], 0
        for sentence in sentences:
            words = np.array(sentence.offsets, dtype=np.int64).reshape(-1, 2)
            subwords = self._engine.vocabulary.src.pieces(sentence).offsets
            spans += [earlier + covering_pieces(words, subwords), np.zeros((1, 2), np.int64)]
            earlier += len(words)
        return np.concatenate(spans)


def _without_overlaps(clusters: Clusters) -> Clusters:
    """Windows can disagree on where a mention ends. Keep the first of such rivals."""
    kept = []
    for first, *others in clusters:
        mentions = [first]
        for start, end in others:
            if start >= mentions[-1][1]:
                mentions.append((start, end))
        if len(mentions) > 1:
            kept.append(mentions)
    return kept
