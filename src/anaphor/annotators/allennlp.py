"""AllenNLP's resolver, by default on SpanBERT-large as in Vu et al. Runs in envs/allennlp.yaml."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from anaphor.annotators import DEFAULT_MODELS, check_annotator
from anaphor.annotators.chunks import annotate_in_chunks
from anaphor.core.documents import Clusters, Passage
from anaphor.core.errors import AnaphorError, require

_INSTALL = "It needs its own environment, envs/allennlp.yaml: run the workflow with `--sdm conda`"
_CHUNK_TOKENS = 1000
_BATCH_TOKENS = 1000
# The model keeps 0.4 spans for each token, and a link needs two.
_FEWEST_TOKENS = 5


class AllenNLPAnnotator:
    def __init__(self, lang: str, path: str | None, device: str) -> None:
        check_annotator("allennlp", lang, path)
        require("allennlp_models.coref", _INSTALL)  # importing it registers the model
        from allennlp.models.archival import load_archive
        from allennlp.predictors import Predictor

        from anaphor.model.hardware import choose_device

        address, chosen = path or DEFAULT_MODELS["allennlp"], choose_device(device)
        if "://" not in address and not Path(address).exists():
            raise AnaphorError("there is no model archive here", "Check the path", address)
        try:
            archive = load_archive(address)
        except Exception as error:  # each step of the loader has its own exceptions
            raise AnaphorError(
                f"the archive cannot be loaded ({error})",
                "Download an AllenNLP coreference archive, and give its path",
                address,
            ) from error
        self._reader = archive.validation_dataset_reader
        if getattr(self._reader, "_wordpiece_modeling_tokenizer", True):
            raise AnaphorError(
                "this model does not find coreference between whole words",
                "Use an archive whose reader is 'coref', with no wordpiece_modeling_tokenizer",
                address,
            )
        self._reader._max_sentences = None  # or it would drop later sentences without a word
        # The coreference predictor adds only spaCy's sentence splitter, which needs a download.
        self._predictor = Predictor(archive.model.to(chosen), self._reader)

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        return annotate_in_chunks(self._annotate_chunks, passages, _CHUNK_TOKENS)

    def _annotate_chunks(self, chunks: Sequence[Passage]) -> list[Clusters]:
        # Padding would raise the number of spans that are kept, so a batch has one length.
        by_length = defaultdict(list)
        for index, chunk in enumerate(chunks):
            if (length := len(chunk.tokens)) >= _FEWEST_TOKENS:
                by_length[length].append(index)
        results: list[Clusters] = [[] for _ in chunks]
        for length, indexes in by_length.items():
            size = _BATCH_TOKENS // length
            for first in range(0, len(indexes), size):
                batch = indexes[first : first + size]
                instances = [self._reader.text_to_instance(chunks[at].sentences) for at in batch]
                outputs = self._predictor.predict_batch_instance(instances)
                for at, output in zip(batch, outputs, strict=True):
                    results[at] = [
                        [(start, last + 1) for start, last in cluster]
                        for cluster in output["clusters"]
                    ]
        return results
