"""Running a metric on translations, for the commands and for the workflow's jobs."""

import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from anaphor.core import progress
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted, Metric, NotApplicableError, Preparation, Segments


def prepare_and_count(
    name: str,
    segments: Segments,
    outputs: Sequence[Sequence[str]],
    training: Callable[[], Iterable[Document]],
) -> list[Counted]:
    """Do `count_outputs` outside the workflow, where no earlier job has prepared the metric."""
    with TemporaryDirectory() as folder:
        if prepare := METRICS[name].prepare:
            given = segments.src_lang, segments.lang, training, segments.model, segments.device
            prepare(Preparation(*given), Path(folder))
        return count_outputs(name, replace(segments, prepared=Path(folder)), outputs)


def count_segments(name: str, segments: Segments) -> Counted:
    """Count the one translation that `segments` holds."""
    return count_outputs(name, segments, [segments.hypotheses])[0]


def count_outputs(name: str, segments: Segments, outputs: Sequence[Sequence[str]]) -> list[Counted]:
    """Count each system's translations, or say why the metric is n/a for them.

    What the metric warns of meanwhile, such as text that is too long for its model, stays with the
    counts, so that whatever shows their score can show that too.
    """
    metric = METRICS[name]
    if metric.count is None:
        raise AnaphorError(
            f"'{name}' is measured on a model's scores, not on its translations",
            "List it under `metrics` in an experiment",
        )
    log, heard = logging.getLogger("anaphor.evaluation"), BufferingHandler(sys.maxsize)
    heard.setLevel(logging.WARNING)
    log.addHandler(heard)
    try:
        if metric.count_all:
            found = metric.count_all(segments, outputs)
        else:
            found = _count_in_turn(metric, segments, outputs)
    finally:
        log.removeHandler(heard)
    warning = "; ".join(dict.fromkeys(record.getMessage() for record in heard.buffer))
    return [replace(counted, warning=warning) for counted in found]


def _count_in_turn(
    metric: Metric, segments: Segments, outputs: Sequence[Sequence[str]]
) -> list[Counted]:
    """Equal texts are counted once, since a metric may sample."""
    distinct = dict.fromkeys(map(tuple, outputs))
    found: Iterable[Counted] = (
        _count(metric, replace(segments, hypotheses=lines)) for lines in distinct
    )
    if len(distinct) > 2:  # of fewer, a slow metric's own progress says more
        found = progress.counted(found, metric.label, len(distinct), "outputs")
    by_text = dict(zip(distinct, found, strict=True))
    return [by_text[tuple(lines)] for lines in outputs]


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
