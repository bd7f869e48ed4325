"""BLEU: counted by sacreBLEU (Post 2018), and scored for many sets of counts at once."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.languages import base_language
from anaphor.evaluation.metric import Counted, Counts, Metric, Preparation, Segments
from anaphor.evaluation.words import moses_words, training_text
from anaphor.text.casing import Caser

TRUECASER = Format("truecaser", 1)
_TRUECASER_FILE = "truecaser.json"
_MOST_TRAINING_SENTENCES = 100_000

ORDERS = 4
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")

log = logging.getLogger(__name__)


def sacrebleu_for(language: str, lowercase: bool, references: Sequence[str]) -> Any:
    """Return sacreBLEU's metric with the language's tokenizer, which `references` must suit."""
    import sacrebleu

    lang = base_language(language)
    try:
        # `force` only silences a warning about text that looks tokenised.
        bleu = sacrebleu.BLEU(lowercase, force=True, trg_lang=lang)
    except RuntimeError as error:
        raise AnaphorError(
            f"sacreBLEU's tokenizer for '{language}' is not installed",
            f"Run: pip install 'sacrebleu[{lang}]'",
        ) from error
    sample = "".join(references[:100])
    if lang not in ("ja", "zh") and 2 * len(_HAN_OR_KANA.findall(sample)) > len(sample):
        log.warning("the text looks Japanese or Chinese, but BLEU splits it as '%s'", lang)
    return bleu


def count_bleu(segments: Segments) -> Counted:
    """Count [hypothesis length, reference length, 4 x matched n-grams, 4 x all n-grams]."""
    bleu = sacrebleu_for(segments.lang, segments.lowercase, segments.references)
    counts = bleu._extract_corpus_statistics(segments.hypotheses, segments.all_references)
    return Counted(np.array(counts), bleu.get_signature().format())


def prepare_tokenized_bleu(preparation: Preparation, folder: Path) -> None:
    """Learn how the training set spells each word inside a sentence."""
    _, targets = training_text(preparation, _MOST_TRAINING_SENTENCES)
    words, _ = moses_words(targets, preparation.lang)
    TRUECASER.write(folder / _TRUECASER_FILE, {"forms": Caser.learn("truecase", words).forms})


def count_tokenized_bleu(segments: Segments) -> Counted:
    """Count as `count_bleu` does, on tokenised text that is truecased, or else lowercased."""
    import sacrebleu

    if segments.lowercase:
        caser = Caser("lowercase", {})
    elif segments.prepared:
        caser = Caser("truecase", TRUECASER.read(Path(segments.prepared, _TRUECASER_FILE))["forms"])
    else:
        raise AnaphorError(
            "tokenised BLEU needs a prepared truecaser", "Prepare it, or use `anaphor score`"
        )
    words, tokenizer = moses_words([*segments.hypotheses, *segments.references], segments.lang)
    lines, half = [" ".join(caser.apply(each)) for each in words], len(segments.hypotheses)
    bleu = sacrebleu.BLEU(force=True, tokenize="none")
    counts = bleu._extract_corpus_statistics(lines[:half], [lines[half:]])
    signature = f"words:{tokenizer}|casing:{caser.casing}|{bleu.get_signature().format()}"
    return Counted(np.array(counts), signature)


def bleu_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Return corpus BLEU [...] of counts [..., 10], with sacreBLEU's default smoothing."""
    length, reference_length = counts[..., 0], counts[..., 1]
    matched, total = counts[..., 2 : 2 + ORDERS], counts[..., 2 + ORDERS :]
    # The k-th order with no match counts as 2^-k of one.
    smoothed = np.where(matched > 0, matched, 0.5 ** (matched == 0).cumsum(-1))
    log_precision = np.log(smoothed / np.maximum(total, 1)).mean(-1)
    log_brevity = np.minimum(0, 1 - reference_length / np.maximum(length, 1))
    defined = matched.any(-1) & total.all(-1)
    return np.where(defined, 100 * np.exp(log_precision + log_brevity), 0.0)


BLEU = Metric("BLEU", bleu_from_counts, count_bleu, reads_all_references=True)
TOKENIZED_BLEU = Metric(
    "Tokenised BLEU", bleu_from_counts, count_tokenized_bleu, prepare=prepare_tokenized_bleu
)
