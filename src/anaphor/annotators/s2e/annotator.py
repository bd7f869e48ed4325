"""The `s2e` annotator."""

from collections.abc import Sequence
from pathlib import Path

import torch

from anaphor.annotators.chunks import annotate_in_chunks
from anaphor.annotators.s2e.head import CHUNK_WORDS
from anaphor.annotators.s2e.model import S2EModel, read_settings
from anaphor.core.documents import Clusters, Passage
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.data.batching import batches_by_length
from anaphor.model.hardware import choose_device

_WORDS_IN_MEMORY = 16_384


class S2EAnnotator:
    """Annotates with the model that `train_s2e` wrote to the folder `path`."""

    def __init__(self, lang: str, path: str | None, device: str) -> None:
        folder = Path(str(path))
        trained_for = read_settings(folder).lang
        if base_language(trained_for) != base_language(lang):
            raise AnaphorError(
                f"this model was trained on '{trained_for}', and the text is in '{lang}'",
                "Train an s2e model for the language, or bring your own clusters with 'file'",
                path,
            )
        self._model = S2EModel.load(folder).to(choose_device(device)).eval()

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        return annotate_in_chunks(self._annotate_chunks, passages, CHUNK_WORDS)

    @torch.inference_mode()
    def _annotate_chunks(self, chunks: Sequence[Passage]) -> list[Clusters]:
        found: dict[int, Clusters] = {}
        for batch in batches_by_length([len(chunk.tokens) for chunk in chunks], _WORDS_IN_MEMORY):
            texts = [chunks[index].tokens for index in batch]
            clusters = self._model.head.clusters(texts, self._model.encoder(texts))
            found.update(zip(batch, clusters, strict=True))
        return [found[index] for index in range(len(chunks))]
