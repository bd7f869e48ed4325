"""BARTScore (Yuan et al. 2021): how likely BART finds a translation given its reference, and
the reference given the translation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.languages import base_language
from anaphor.core.progress import counted
from anaphor.evaluation.metric import Counted, Metric, Preparation, Segments, mean_from_counts
from anaphor.evaluation.neural import cased, count_scores, load_pretrained

DEFAULT_MODEL = "facebook/mbart-large-50"
BATCH_SUBWORDS = 1024  # each has 1 MB of logits over mBART's vocabulary

Ids = list[int]


@dataclass(frozen=True)
class _Bart:
    model: Any
    tokenizer: Any
    code: str | None  # mBART's name for the language, such as de_DE

    @property
    def limit(self) -> int:
        return self.model.config.max_position_embeddings

    def encode(self, texts: Sequence[str]) -> tuple[list[Ids], NDArray[np.bool_]]:
        """Return each text's ids within the limit, and whether it had to be cut."""
        tokenize = partial(self.tokenizer, split_special_tokens=True, verbose=False)
        over = np.array([len(ids) > self.limit for ids in tokenize(texts)["input_ids"]])
        return tokenize(texts, truncation=True, max_length=self.limit)["input_ids"], over

    def log_probs(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> NDArray[np.float64]:
        """Return the mean log p of each target's subwords given its source, shape [pair] (eq. 2).

        The language code is given to the decoder, so its own probability is left out.
        """
        import torch
        from torch.nn.utils.rnn import pad_sequence

        from anaphor.data.batching import batches_by_length

        def padded(rows: Sequence[Ids], fill: int) -> torch.Tensor:
            return pad_sequence(list(map(torch.tensor, rows)), True, fill).to(self.model.device)

        config, pad, ignored = self.model.config, self.tokenizer.pad_token_id, -100
        code = self.tokenizer.lang_code_to_id[self.code] if self.code else ignored
        scores = np.zeros(len(sources))
        lengths = np.maximum(list(map(len, sources)), list(map(len, targets)))
        batches = batches_by_length(lengths, BATCH_SUBWORDS)
        for chosen in counted(batches, "BARTScore", len(batches), "batches"):
            given, wanted = ([side[pair] for pair in chosen] for side in (sources, targets))
            # mBART's decoder starts from the target's last symbol: </s>, or in cc25 the code.
            shifted = [
                [
                    ids[-1] if config.model_type == "mbart" else config.decoder_start_token_id,
                    *ids[:-1],
                ]
                for ids in wanted
            ]
            labels = padded(wanted, ignored)
            labels = labels.masked_fill(labels == code, ignored)
            with torch.inference_mode():
                logits = self.model(
                    input_ids=padded(given, pad),
                    attention_mask=padded([[1] * len(ids) for ids in given], 0),
                    decoder_input_ids=padded(shifted, pad),
                    use_cache=False,
                ).logits
                losses = torch.nn.functional.cross_entropy(
                    logits.flatten(0, 1), labels.flatten(), ignore_index=ignored, reduction="none"
                ).view_as(labels)
            scores[chosen] = (-losses.sum(1) / (labels != ignored).sum(1)).cpu().numpy()
        return scores


def prepare_bartscore(preparation: Preparation, folder: Path) -> None:
    """Put the model in the hub's cache, and check that it loads and knows the language."""
    _load(preparation.model or DEFAULT_MODEL, preparation.lang)


def count_bartscore(segments: Segments) -> Counted:
    """Count [the mean of both directions, 1]: the F score, which its authors use for MT."""
    from anaphor.model.hardware import choose_device

    name, device = segments.model or DEFAULT_MODEL, choose_device(segments.device)
    bart = _load(name, segments.lang)
    bart.model.to(device)
    hypotheses, hypothesis_cut = bart.encode(cased(segments.hypotheses, segments.lowercase))
    references, reference_cut = bart.encode(cased(segments.references, segments.lowercase))
    scores = bart.log_probs(references + hypotheses, hypotheses + references).reshape(2, -1).mean(0)
    truncated = int((hypothesis_cut | reference_cut).sum())
    case = "lc" if segments.lowercase else "mixed"
    settings = f"lang:{bart.code or 'none'}|direction:both|case:{case}"
    return count_scores(scores, truncated, bart.limit, "BARTScore", name, settings)


def _load(name: str, lang: str) -> _Bart:
    transformers = require("transformers", install_extra("bartscore"))
    # The tokenizer comes first, to refuse a language before gigabytes of weights are fetched.
    tokenizer = load_pretrained(partial(_open_tokenizer, transformers, name), "BARTScore", name)
    code = _language_code(tokenizer, name, lang)
    if code:
        tokenizer.src_lang = code  # both texts are in the target language, and framed alike
    model = load_pretrained(partial(_open_model, transformers, name), "BARTScore", name)
    return _Bart(model.float().eval(), tokenizer, code)


def _open_tokenizer(transformers: Any, name: str, offline: bool) -> Any:
    how = {"local_files_only": offline, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(name, **how)
    if config.model_type not in ("bart", "mbart"):
        raise ValueError(f"it is of the kind '{config.model_type}', not BART or mBART")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **how)
    # Where its files are missing, the library makes up a tokenizer of special tokens and "▁".
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ValueError("it has no tokenizer")
    return tokenizer


def _open_model(transformers: Any, name: str, offline: bool) -> Any:
    model, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        name, local_files_only=offline, trust_remote_code=False, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
    return model


def _language_code(tokenizer: Any, name: str, lang: str) -> str | None:
    codes = {base_language(code): code for code in getattr(tokenizer, "lang_code_to_id", ())}
    if codes and base_language(lang) not in codes:
        raise AnaphorError(
            f"BARTScore's model '{name}' does not know the language '{lang}'",
            f"Name another model; this one knows {', '.join(sorted(codes))}",
        )
    return codes.get(base_language(lang))


BARTSCORE = Metric(
    "BARTScore",
    mean_from_counts,
    count_bartscore,
    prepare=prepare_bartscore,
    model=DEFAULT_MODEL,
    fetch=_load,
    decimals=3,  # it is a log-probability, and systems differ in its third place
)
