"""The log of a training run, with one validation on each line."""

from anaphor.core.formats import Format

METRICS_LOG = Format("training-metrics", 1)
