"""BARTScore (Yuan et al. 2021): how likely BART finds a translation given its reference, and
the reference given the translation, with no prompts.

Vu et al. name no direction. Their English-Russian values near -9.5 suggest that they gave mBART no
language code. A BART that has no codes works too, with its language unchecked.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.hub import from_pretrained
from anaphor.core.languages import base_language
from anaphor.core.progress import counted
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.neural import cased, count_scores, loading, pretrained_metric

DEFAULT_MODEL = "facebook/mbart-large-50"
BATCH_SUBWORDS = 1024  # each has 1 MB of logits over mBART's vocabulary

Ids = list[int]


class _Bart:
    """`code` is mBART's name for the language, such as de_DE, and `limit` the most subwords that
    the model reads."""

    def __init__(self, name: str, lang: str) -> None:
        transformers = require("transformers", install_extra("bartscore"))
        # The tokenizer comes first, to refuse a language before gigabytes of weights are fetched.
        with loading("BARTScore", name):
            kind = from_pretrained(transformers.AutoConfig, name).model_type
            if kind not in ("bart", "mbart"):
                raise ValueError(f"it is of the kind '{kind}', not BART or mBART")
            self.tokenizer = from_pretrained(transformers.AutoTokenizer, name)
        self.code = _language_code(self.tokenizer, name, lang)
        if self.code:  # both texts are in the target language, and framed alike
            self.tokenizer.src_lang = self.code
        with loading("BARTScore", name):
            model, report = from_pretrained(
                transformers.AutoModelForSeq2SeqLM, name, output_loading_info=True
            )
            if report["missing_keys"]:
                raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
        self.model, self.limit = model.float().eval(), model.config.max_position_embeddings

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

        pad, ignored = self.tokenizer.pad_token_id, -100
        code = self.tokenizer.lang_code_to_id[self.code] if self.code else ignored
        scores = np.zeros(len(sources))
        lengths = np.maximum(list(map(len, sources)), list(map(len, targets)))
        batches = batches_by_length(lengths, BATCH_SUBWORDS)
        for chosen in counted(batches, "BARTScore", len(batches), "batches"):
            given, wanted = ([side[pair] for pair in chosen] for side in (sources, targets))
            labels = padded(wanted, ignored)
            shifted = self.model.prepare_decoder_input_ids_from_labels(labels)
            labels = labels.masked_fill(labels == code, ignored)
            with torch.inference_mode():
                logits = self.model(
                    input_ids=padded(given, pad),
                    attention_mask=padded([[1] * len(ids) for ids in given], 0),
                    decoder_input_ids=shifted,
                    use_cache=False,
                ).logits
                losses = torch.nn.functional.cross_entropy(
                    logits.flatten(0, 1), labels.flatten(), ignore_index=ignored, reduction="none"
                ).view_as(labels)
            scores[chosen] = (-losses.sum(1) / (labels != ignored).sum(1)).cpu().numpy()
        return scores


def count_bartscore(segments: Segments) -> Counted:
    """Count [the mean of both directions, 1]: the F score, which its authors use for MT."""
    from anaphor.model.hardware import choose_device

    name, device = segments.model or DEFAULT_MODEL, choose_device(segments.device)
    bart = _Bart(name, segments.lang)
    bart.model.to(device)
    hypotheses, hypothesis_cut = bart.encode(cased(segments.hypotheses, segments.lowercase))
    references, reference_cut = bart.encode(cased(segments.references, segments.lowercase))
    scores = bart.log_probs(references + hypotheses, hypotheses + references).reshape(2, -1).mean(0)
    truncated = int((hypothesis_cut | reference_cut).sum())
    case = "lc" if segments.lowercase else "mixed"
    settings = f"lang:{bart.code or 'none'}|direction:both|case:{case}"
    return count_scores(scores, truncated, bart.limit, "BARTScore", name, settings)


def _language_code(tokenizer: Any, name: str, lang: str) -> str | None:
    codes = {base_language(code): code for code in getattr(tokenizer, "lang_code_to_id", ())}
    if codes and base_language(lang) not in codes:
        raise AnaphorError(
            f"BARTScore's model '{name}' does not know the language '{lang}'",
            f"Name another model; this one knows {', '.join(sorted(codes))}",
        )
    return codes.get(base_language(lang))


# It is a log-probability, and systems differ in its third place.
BARTSCORE = replace(
    pretrained_metric("BARTScore", count_bartscore, DEFAULT_MODEL, _Bart), decimals=3
)
