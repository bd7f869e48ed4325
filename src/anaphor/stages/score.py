"""A metric's counts for one run's translations, and what it prepares for all runs on a corpus."""

import logging
from dataclasses import replace
from pathlib import Path

from anaphor.core.atomic import atomic_folder
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record
from anaphor.core.lines import read_lines
from anaphor.corpus.stored import read_documents
from anaphor.evaluation import METRICS
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Counted, Preparation, Segments

PREPARED = Format("prepared-metric", 1)

_OUTCOME = "outcome.json"

log = logging.getLogger(__name__)


def prepare_metric(metric: str, preparation: Preparation, attempt: int, output: str) -> None:
    """A metric that cannot be had stops nothing: its cells become n/a, with the reason."""
    with atomic_folder(output) as folder:
        missing = None
        try:
            if prepare := METRICS[metric].prepare:
                prepare(preparation, folder)
        except AnaphorError as error:
            log.warning("'%s' will be n/a: %s", metric, error)
            missing = error.cause
        PREPARED.write(folder / _OUTCOME, {"attempt": attempt, "missing": missing})


def why_unprepared(folder: str) -> str | None:
    """Return why the metric that was to be prepared in this folder is n/a, if it is."""
    return PREPARED.read(Path(folder, _OUTCOME))["missing"]


def next_attempt(folder: str) -> int:
    """Return the number of the last attempt to prepare a metric, plus 1 if that failed."""
    if not Path(folder, _OUTCOME).is_file():
        return 1
    outcome = PREPARED.read(Path(folder, _OUTCOME))
    return outcome["attempt"] + bool(outcome["missing"])


def score_translations(
    metric: str,
    translations: str,
    documents: str,
    prepared: str | None,
    settings: Record,
    output: str,
) -> None:
    """`settings` has the fields of `Segments` that are not text."""
    if prepared and (missing := why_unprepared(prepared)):
        Counted.absent(missing).save(output)
        return
    hypotheses, folder = list(read_lines(translations)), Path(prepared or "")
    segments = Segments.of(list(read_documents(documents)), hypotheses, settings["lang"])
    segments = replace(segments, prepared=folder, **settings)
    count_segments(metric, segments).save(output)
