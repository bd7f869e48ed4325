"""BLEU: counted by sacreBLEU (Post 2018), and scored for many sets of counts at once."""

from __future__ import annotations

import logging
import re

import numpy as np
from numpy.typing import NDArray

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.evaluation.metric import Counted, Counts, Metric, Segments

_ORDERS = 4
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")

log = logging.getLogger(__name__)


def count_bleu(segments: Segments) -> Counted:
    """Count [hypothesis length, reference length, 4 x matched n-grams, 4 x all n-grams]."""
    import sacrebleu

    lang = base_language(segments.lang)
    try:
        # `force` only silences a warning about text that looks tokenised.
        bleu = sacrebleu.BLEU(segments.lowercase, force=True, trg_lang=lang)
    except RuntimeError as error:
        raise AnaphorError(
            f"sacreBLEU's tokenizer for '{segments.lang}' is not installed",
            f"Run: pip install 'sacrebleu[{lang}]'",
        ) from error
    sample = "".join(segments.references[:100])
    if lang not in ("ja", "zh") and 2 * len(_HAN_OR_KANA.findall(sample)) > len(sample):
        log.warning("the text looks Japanese or Chinese, but BLEU splits it as '%s'", lang)
    counts = bleu._extract_corpus_statistics(segments.hypotheses, [segments.references])
    return Counted(np.array(counts), bleu.get_signature().format())


def bleu_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Return corpus BLEU [...] of counts [..., 10], with sacreBLEU's default smoothing."""
    length, reference_length = counts[..., 0], counts[..., 1]
    matched, total = counts[..., 2 : 2 + _ORDERS], counts[..., 2 + _ORDERS :]
    # The k-th order with no match counts as 2^-k of one.
    smoothed = np.where(matched > 0, matched, 0.5 ** (matched == 0).cumsum(-1))
    log_precision = np.log(smoothed / np.maximum(total, 1)).mean(-1)
    log_brevity = np.minimum(0, 1 - reference_length / np.maximum(length, 1))
    defined = matched.any(-1) & total.all(-1)
    return np.where(defined, 100 * np.exp(log_precision + log_brevity), 0.0)


BLEU = Metric("BLEU", bleu_from_counts, count_bleu)
