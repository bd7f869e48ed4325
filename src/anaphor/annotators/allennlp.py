"""AllenNLP's resolver, by default on SpanBERT-large as in Vu et al. Runs in envs/allennlp.yaml."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from anaphor.annotators import DEFAULT_MODELS
from anaphor.annotators.chunks import annotate_in_chunks
from anaphor.core.chunks import gather
from anaphor.core.documents import Clusters, Passage
from anaphor.core.errors import AnaphorError, require
from anaphor.core.hub import cache_first

_INSTALL = "It needs its own environment, envs/allennlp.yaml: run the workflow with `--sdm conda`"
_CHUNK_TOKENS = 1000
_BATCH_TOKENS = 1000
# The model keeps 0.4 spans for each token, and a link needs two.
_FEWEST_TOKENS = 5
# An encoder has some of these.
_TOKENIZER_FILES = (
    *("vocab.txt", "vocab.json", "merges.txt", "spiece.model", "sentencepiece.bpe.model"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
)


class AllenNLPAnnotator:
    """Annotates with the archive at `path`, a file or an address, or else with Vu et al.'s."""

    def __init__(self, lang: str, path: str | None, device: str) -> None:
        require("allennlp_models.coref", _INSTALL)  # importing it registers the model
        from allennlp.predictors import Predictor

        from anaphor.model.hardware import choose_device

        address, chosen = path or DEFAULT_MODELS["allennlp"], choose_device(device)
        try:
            archive = _load_archive(address)
        except Exception as error:  # each step of the loader has its own exceptions
            raise AnaphorError(
                f"the archive cannot be loaded ({error})",
                "Give the path of a coreference archive, or run `fetch` where there is a network",
                address,
            ) from error
        self._reader = archive.validation_dataset_reader
        # The coreference predictor adds only spaCy's sentence splitter, which needs a download.
        self._predictor = Predictor(archive.model.to(chosen), self._reader)

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        return annotate_in_chunks(self._annotate_chunks, passages, _CHUNK_TOKENS, _FEWEST_TOKENS)

    def _annotate_chunks(self, chunks: Sequence[Passage]) -> list[Clusters]:
        # Padding would raise the number of spans that are kept, so a batch has one length.
        by_length = defaultdict(list)
        for index, chunk in enumerate(chunks):
            by_length[len(chunk.tokens)].append(index)
        found: dict[int, Clusters] = {}
        for length, indexes in by_length.items():
            for batch in gather(indexes, lambda _: 1, _BATCH_TOKENS // length):
                instances = [self._reader.text_to_instance(chunks[at].sentences) for at in batch]
                outputs = self._predictor.predict_batch_instance(instances)
                for at, output in zip(batch, outputs, strict=True):
                    found[at] = [
                        [(start, last + 1) for start, last in cluster]
                        for cluster in output["clusters"]
                    ]
        return [found[index] for index in range(len(chunks))]


def _load_archive(address: str) -> Any:
    """transformers 4.20 can neither follow the hub's redirects nor load from its cache offline,
    so the archive is pointed at a folder with its encoder's settings and tokenizer."""
    from allennlp.common.file_utils import cached_path
    from allennlp.models.archival import extracted_archive, load_archive

    local = cached_path(address)
    with nullcontext(local) if Path(local).is_dir() else extracted_archive(local) as folder:
        config = json.loads(Path(folder, "config.json").read_text("utf-8"))
        readers = [key for key in ("dataset_reader", "validation_dataset_reader") if key in config]
        used = config[readers[-1]]
        if used["type"] not in ("coref", "preco") or used.get("wordpiece_modeling_tokenizer"):
            raise ValueError("its reader is not one for coreference between whole words")
        # With a limit, it would drop later sentences without a word.
        overrides: dict[str, object] = {f"{readers[-1]}.max_sentences": None}
        for part in (*readers, "model"):
            for key, name in _encoders_on_the_hub(config[part], part):
                overrides[f"{key}.model_name"] = cache_first(partial(_fetch_encoder, name))
                if part == "model":  # the archive has the encoder's weights too
                    overrides[f"{key}.load_weights"] = False
        return load_archive(folder, overrides=overrides)


def _encoders_on_the_hub(settings: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(settings, dict):
        if "model_name" in settings and not Path(settings["model_name"]).is_dir():
            yield key, settings["model_name"]
        for name, inner in settings.items():
            yield from _encoders_on_the_hub(inner, f"{key}.{name}")


def _fetch_encoder(name: str, offline: bool) -> str:
    from huggingface_hub import hf_hub_download
    from requests import HTTPError

    for file in () if offline else _TOKENIZER_FILES:
        try:
            hf_hub_download(name, file)
        except HTTPError as error:  # a mirror's 404 does not become EntryNotFoundError
            if error.response is None or error.response.status_code != 404:
                raise
    # It comes last, so a cache that has it has the rest.
    return str(Path(hf_hub_download(name, "config.json", local_files_only=offline)).parent)
