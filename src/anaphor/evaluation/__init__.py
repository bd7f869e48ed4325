"""Metrics and significance tests."""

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

# The metrics that are a model's accuracy on a corpus's contrastive suite of that name.
SUITE_OF_METRIC = {"pronoun-accuracy": "pronouns", "cataphor-accuracy": "cataphors"}


def count_segments(metric: str, segments: Segments) -> Counted:
    count = METRICS[metric].count
    if count is None:
        raise AnaphorError(
            f"'{metric}' is measured on a model's scores, not on its translations",
            "List it under `metrics` in an experiment",
        )
    return count(segments)
