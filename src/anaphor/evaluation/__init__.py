"""Metrics and significance tests."""

import logging

import numpy as np

from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.evaluation.metric import Counted, Metric, Segments

METRICS: Registry[Metric] = Registry(
    "metric",
    {
        "bleu": "anaphor.evaluation.bleu:BLEU",
        "chrf": "anaphor.evaluation.chrf:CHRF",
        "tokenized-bleu": "anaphor.evaluation.bleu:TOKENIZED_BLEU",
        "comet": "anaphor.evaluation.comet:COMET",
        "bartscore": "anaphor.evaluation.bartscore:BARTSCORE",
        "apt": "anaphor.evaluation.pronouns.apt:APT",
        "pronoun-precision": "anaphor.evaluation.pronouns.prf:PRECISION",
        "pronoun-recall": "anaphor.evaluation.pronouns.prf:RECALL",
        "pronoun-f1": "anaphor.evaluation.pronouns.prf:F1",
        "crc": "anaphor.evaluation.pronouns.crc:CRC",
        "pronoun-accuracy": "anaphor.evaluation.contrastive:PRONOUN_ACCURACY",
        "cataphor-accuracy": "anaphor.evaluation.contrastive:CATAPHOR_ACCURACY",
    },
    Metric,
)

log = logging.getLogger(__name__)


def count_segments(name: str, segments: Segments) -> Counted:
    metric, sentences = METRICS[name], len(segments.references)
    if metric.count is None:
        raise AnaphorError(
            f"'{name}' is measured on a model's scores, not on its translations",
            "List it under `metrics` in an experiment",
        )
    if metric.reads_sources and not segments.sources:
        raise AnaphorError(f"{metric.label} reads the source sentences too", "Give them with --src")
    if segments.other_references and not metric.reads_all_references:
        log.warning("%s reads only the first reference", metric.label)
    if isinstance(counts := metric.count(segments), Counted):
        return counts
    if (table := np.array(counts)).ndim != 2 or len(table) != sentences:
        raise AnaphorError(
            f"'{name}' gave counts of the shape {table.shape} for {sentences} sentences",
            "Give one list of numbers for each sentence, all of one length",
        )
    return Counted(table, "")
