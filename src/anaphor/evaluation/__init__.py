"""Metrics and significance tests."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from anaphor.core import progress
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.evaluation.metric import Counted, Metric, NotApplicableError, Preparation, Segments

BY_PRONOUN = "pronoun-f1-"
CXMI = "cxmi"


class _Metrics(Registry[Metric]):
    """Any pronoun is a metric too, as in `pronoun-f1-sie`."""

    def __getitem__(self, name: str) -> Metric:
        if name.startswith(BY_PRONOUN) and name != BY_PRONOUN:
            from anaphor.evaluation.pronouns.prf import f1_of

            return f1_of(name.removeprefix(BY_PRONOUN))
        return super().__getitem__(name)


METRICS = _Metrics(
    "metric",
    {
        "bleu": "anaphor.evaluation.bleu:BLEU",
        "chrf": "anaphor.evaluation.chrf:CHRF",
        "d-bleu": "anaphor.evaluation.bleu:D_BLEU",
        "ter": "anaphor.evaluation.ter:TER",
        "tokenized-bleu": "anaphor.evaluation.bleu:TOKENIZED_BLEU",
        "comet": "anaphor.evaluation.comet:COMET",
        "doc-comet": "anaphor.evaluation.comet:DOC_COMET",
        "bartscore": "anaphor.evaluation.bartscore:BARTSCORE",
        "gender": "anaphor.evaluation.discourse.cases:GENDER",
        "pronoun-choice": "anaphor.evaluation.discourse.cases:PRONOUN_CHOICE",
        "formality": "anaphor.evaluation.discourse.cases:FORMALITY",
        "formality-switches": "anaphor.evaluation.discourse.cases:SWITCHES",
        "term-consistency": "anaphor.evaluation.discourse.cases:TERM_CONSISTENCY",
        "muda-formality": "anaphor.evaluation.discourse.muda:FORMALITY",
        "muda-pronouns": "anaphor.evaluation.discourse.muda:PRONOUNS",
        "muda-cohesion": "anaphor.evaluation.discourse.muda:COHESION",
        "muda-verb-form": "anaphor.evaluation.discourse.muda:VERB_FORM",
        "apt": "anaphor.evaluation.pronouns.apt:APT",
        "pronoun-precision": "anaphor.evaluation.pronouns.prf:PRECISION",
        "pronoun-recall": "anaphor.evaluation.pronouns.prf:RECALL",
        "pronoun-f1": "anaphor.evaluation.pronouns.prf:F1",
        "crc": "anaphor.evaluation.pronouns.crc:CRC",
        CXMI: "anaphor.evaluation.cxmi:CXMI",
        "pronoun-accuracy": "anaphor.evaluation.contrastive:PRONOUN_ACCURACY",
        "cataphor-accuracy": "anaphor.evaluation.contrastive:CATAPHOR_ACCURACY",
        "case-accuracy": "anaphor.evaluation.contrastive:CASE_ACCURACY",
    },
    Metric,
)


@contextmanager
def prepared(
    name: str, segments: Segments, training: Callable[[], Iterable[Document]]
) -> Iterator[Segments]:
    """Prepare a metric outside the workflow, for as long as the block lasts."""
    with TemporaryDirectory() as folder:
        if prepare := METRICS[name].prepare:
            given = segments.src_lang, segments.lang, training, segments.model, segments.device
            prepare(Preparation(*given), Path(folder))
        yield replace(segments, prepared=Path(folder))


def count_segments(name: str, segments: Segments) -> Counted:
    return count_outputs(name, segments, [segments.hypotheses])[0]


def count_outputs(name: str, segments: Segments, outputs: Sequence[Sequence[str]]) -> list[Counted]:
    """Count each system's translations, or say why the metric is n/a for them."""
    metric = METRICS[name]
    if metric.count is None:
        raise AnaphorError(
            f"'{name}' is measured on a model's scores, not on its translations",
            "List it under `metrics` in an experiment",
        )
    if metric.reads_sources and not segments.sources:
        raise AnaphorError(f"{metric.label} reads the source sentences too", "Give them with --src")
    texts = [*map(tuple, outputs)]
    if metric.count_all:
        return metric.count_all(segments, outputs)
    # Equal texts are counted once, since a metric may sample.
    distinct = {*texts}
    pairs: Iterator[tuple[tuple[str, ...], Counted]]
    pairs = ((each, _count(metric, replace(segments, hypotheses=each))) for each in distinct)
    if len(distinct) > 2:  # of fewer, a slow metric's own count says more
        pairs = progress.counted(pairs, metric.label, len(distinct), "outputs")
    counted = dict(pairs)
    return [counted[each] for each in texts]


def _count(metric: Metric, segments: Segments) -> Counted:
    assert metric.count
    try:
        found = metric.count(segments)
    except NotApplicableError as error:
        return Counted.absent(error.cause)
    counted = found if isinstance(found, Counted) else Counted(np.array(found), "")
    shape, sentences = counted.counts.shape, len(segments.hypotheses)
    if not counted.missing and (len(shape) != 2 or shape[0] != sentences):
        raise AnaphorError(
            f"{metric.label} gave counts of the shape {shape} for {sentences} sentences",
            "Give one list of numbers for each sentence, all of one length",
        )
    if not counted.missing and metric.cases_in(counted.counts) == 0:
        return replace(counted, missing=f"the text has no case for {metric.label}")
    return counted
