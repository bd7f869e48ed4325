"""Every use of what sacreBLEU does not publish. pyproject.toml caps its minor version for this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

Metric = Any  # sacreBLEU's BLEU, CHRF or TER
# Maps words to their edit distance from one reference, and the edits.
Distance = Callable[[list[str]], tuple[int, str]]


def signature(metric: Metric, references: Sequence[Sequence[str]]) -> str:
    """A metric learns the number of references only when it scores text itself. -1 is "var"."""
    has_gaps = not all(line.strip() for lines in references[1:] for line in lines)
    metric.num_refs = -1 if has_gaps else len(references)
    return metric.get_signature().format()


def tokenizer_name(metric: Metric) -> str:
    return metric.tokenizer_signature


def words(metric: Metric, text: str) -> list[str]:
    return metric._preprocess_segment(text).split()


def sentence_counts(
    metric: Metric, hypotheses: Sequence[str], references: Sequence[str]
) -> list[list[int]]:
    return metric._extract_corpus_statistics(hypotheses, [references])


def ter_reference_words(ter: Metric, references: Sequence[str]) -> list[list[str]]:
    """TER tokenises a reference twice, which is not always the same as once."""
    return ter._extract_reference_info([*map(ter._preprocess_segment, references)])["ref_words"]


def beam_distance(reference: list[str]) -> Distance:
    from sacrebleu.metrics import lib_ter

    return lib_ter.BeamEditDistance(reference)


def best_shift(
    hypothesis: list[str], reference: list[str], distance: Any, tried: int
) -> tuple[int, list[str], int]:
    """Return the edits that it saves, the shifted words, and the shifts tried so far."""
    from sacrebleu.metrics import lib_ter

    return lib_ter._shift(hypothesis, reference, distance, tried)


def most_shifts_tried() -> int:
    from sacrebleu.metrics import lib_ter

    return lib_ter._MAX_SHIFT_CANDIDATES
