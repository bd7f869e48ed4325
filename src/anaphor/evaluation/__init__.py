"""Metrics and significance tests."""

from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.evaluation.metric import Counted, Metric, Segments

METRICS: Registry[Metric] = Registry(
    "metric",
    {
        "bleu": "anaphor.evaluation.bleu:BLEU",
        "chrf": "anaphor.evaluation.chrf:CHRF",
        "pronoun-accuracy": "anaphor.evaluation.contrastive:PRONOUN_ACCURACY",
    },
    of=Metric,
)


def count_segments(metric: str, segments: Segments) -> Counted:
    count = METRICS[metric].count
    if count is None:
        raise AnaphorError(
            f"'{metric}' is measured on a model's scores, not on its translations",
            "List it under `metrics` in an experiment",
        )
    return count(segments)
