"""A metric's counts for one run's translations of the test set."""

from __future__ import annotations

from anaphor.core.lines import read_lines
from anaphor.evaluation import count_segments
from anaphor.evaluation.metric import Segments
from anaphor.pipeline.stages.read import scored_sentences


def score_translations(
    metric: str, translations: str, documents: str, lang: str, lowercase: bool, output: str
) -> None:
    sources, references = scored_sentences(documents)
    segments = Segments(list(read_lines(translations)), references, lang, sources, lowercase)
    count_segments(metric, segments).save(output)
