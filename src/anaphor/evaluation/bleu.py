"""BLEU as sacreBLEU (Post 2018) gives it, with its tokenizers, for many translations at once."""

import logging
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.languages import UNSPACED, base_language
from anaphor.evaluation.metric import Counted, Counts, Metric, Preparation, Segments
from anaphor.evaluation.ngrams import match_ngrams, ngram_totals, without_gaps
from anaphor.evaluation.sacrebleu_signature import signature
from anaphor.evaluation.words import moses_words, training_text
from anaphor.text.casing import Caser

TRUECASER = Format("truecaser", 1)
_TRUECASER_FILE = "truecaser.json"
_MOST_TRAINING_SENTENCES = 100_000

ORDERS = 4
_WITHOUT_A_TOKENIZER = {*UNSPACED} - {"ja", "zh"}
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]")
_CHINESE = re.compile("([\u4e00-\u9fa5]+)")  # each is a token

log = logging.getLogger(__name__)


def _sacrebleu_for(language: str, lowercase: bool, references: Sequence[str]) -> Any:
    """Return sacreBLEU's metric with the language's tokenizer, which `references` must suit."""
    import sacrebleu

    lang = base_language(language)
    try:
        # `force` only silences a warning about text that looks tokenised.
        by_character = "char" if lang in _WITHOUT_A_TOKENIZER else None
        bleu = sacrebleu.BLEU(lowercase, force=True, tokenize=by_character, trg_lang=lang)
    except RuntimeError as error:
        raise AnaphorError(
            f"sacreBLEU's tokenizer for '{language}' is not installed",
            f"Run: pip install 'sacrebleu[{lang}]'",
        ) from error
    sample = "".join(references[:100])
    if lang not in UNSPACED and 2 * len(_UNSPACED_SCRIPT.findall(sample)) > len(sample):
        log.warning("the text has a script without spaces, but BLEU splits it as '%s'", lang)
    return bleu


def count_bleu(segments: Segments) -> Counted:
    """Count as `count_lists` does, for one system."""
    return count_bleu_of_all(segments, [segments.hypotheses])[0]


def count_bleu_of_all(segments: Segments, outputs: Sequence[Sequence[str]]) -> list[Counted]:
    """Count each of several systems, reading the references once."""
    given = segments.all_references, segments.lang, segments.lowercase
    counts, settings = count_lists([*zip(*outputs, strict=True)], *given)
    return [Counted(counts[n :: len(outputs)], settings) for n in range(len(outputs))]


def count_lists(
    lists: Sequence[Sequence[str]], references: Sequence[Sequence[str]], lang: str, lowercase: bool
) -> tuple[Counts, str]:
    """Count [hypothesis length, reference length, 4 x matched n-grams, 4 x all n-grams] for the
    hypotheses of each sentence in turn. Also return sacreBLEU's signature."""
    return _count(_sacrebleu_for(lang, lowercase, references[0]), lists, references)


def _count(
    bleu: Any, lists: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> tuple[Counts, str]:
    counted = []
    for matches in match_ngrams(lists, references, _token_ids(bleu), ORDERS):
        lengths = matches.lengths
        options = np.sort(matches.reference_lengths)  # so that a tie takes the shorter
        closest = options[np.arange(len(lengths)), abs(options - lengths[:, None]).argmin(1)]
        totals = ngram_totals(lengths, ORDERS)
        counted.append(np.column_stack([lengths, closest, matches.in_any, totals]))
    return np.concatenate(counted), signature(bleu, references)


def _token_ids(bleu: Any) -> Callable[[str], bytes]:
    """Return sacreBLEU's tokenizer as a function from a line to int32 ids. It is slow, so where
    it takes the parts of a line one by one, it is asked about each distinct part only once."""
    # The lower ids are left to Chinese characters, which go by their code points.
    numbers: defaultdict[str, int] = defaultdict(count(0x10000).__next__)

    def of_text(text: str) -> bytes:
        cased = text.lower() if bleu.lowercase else text
        words = bleu.tokenizer(cased.rstrip()).split()
        return array("i", map(numbers.__getitem__, words)).tobytes()

    @cache
    def of_word(word: str) -> bytes:
        if word[-1] in ",.!?:" and word[:-1].isalpha():
            return of_word(word[:-1]) + of_word(word[-1])
        is_plain = word.isalpha() and not bleu.lowercase
        return array("i", [numbers[word]]).tobytes() if is_plain else of_text(word)

    def by_words(line: str) -> bytes:
        """13a looks across no space but a line feed."""
        return of_text(line) if "\n" in line else b"".join(map(of_word, line.split()))

    @cache
    def between(text: str, follows: bool, precedes: bool) -> bytes:
        """What stands beside a Chinese character is split otherwise than at the end of a line."""
        ids = of_text("一" * follows + text + "一" * precedes)
        return ids[4 * follows : len(ids) - 4 * precedes]

    def by_characters(line: str) -> bytes:
        parts = _CHINESE.split(line)
        return b"".join(
            part.encode("utf-32-le") if n % 2 else between(part, n > 0, n + 1 < len(parts))
            for n, part in enumerate(parts)
        )

    return {"13a": by_words, "zh": by_characters}.get(bleu.tokenizer.signature(), of_text)


def count_document_bleu(segments: Segments) -> Counted:
    """Count as `count_document_bleu_of_all` does, for one system."""
    return count_document_bleu_of_all(segments, [segments.hypotheses])[0]


def count_document_bleu_of_all(
    segments: Segments, outputs: Sequence[Sequence[str]]
) -> list[Counted]:
    """Count each document as one segment, in the row of its first sentence."""

    def joined(lines: Sequence[str]) -> list[str]:
        return [" ".join(lines[each.start : each.stop]) for each in segments.documents]

    lists = [*zip(*map(joined, outputs), strict=True)]
    references = [*map(joined, without_gaps(segments.all_references))]
    whole, settings = count_lists(lists, references, segments.lang, segments.lowercase)
    counts = np.zeros((len(segments.references), len(outputs), whole.shape[1]), np.int64)
    counts[[each.start for each in segments.documents]] = whole.reshape(
        len(lists), len(outputs), -1
    )
    return [Counted(each, f"segment:document|{settings}") for each in counts.swapaxes(0, 1)]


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
    else:
        caser = Caser("truecase", TRUECASER.read(segments.prepared / _TRUECASER_FILE)["forms"])
    words, tokenizer = moses_words([*segments.hypotheses, *segments.references], segments.lang)
    lines, half = [" ".join(caser.apply(each)) for each in words], len(segments.hypotheses)
    bleu = sacrebleu.BLEU(force=True, tokenize="none")
    counts, settings = _count(bleu, [[line] for line in lines[:half]], [lines[half:]])
    return Counted(counts, f"words:{tokenizer}|casing:{caser.casing}|{settings}")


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


BLEU = Metric(
    "BLEU",
    bleu_from_counts,
    count_bleu,
    reads_all_references=True,
    count_all=count_bleu_of_all,
    about="word sequences shared with the reference",
)
D_BLEU = Metric(
    "d-BLEU",
    bleu_from_counts,
    count_document_bleu,
    reads_all_references=True,
    count_all=count_document_bleu_of_all,
    of_documents=True,
    about="BLEU with each document as one segment",
)
TOKENIZED_BLEU = Metric(
    "Tokenised BLEU", bleu_from_counts, count_tokenized_bleu, prepare=prepare_tokenized_bleu
)
