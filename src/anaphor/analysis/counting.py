"""Counting outputs so that a metric's warnings stay with its counts."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from logging.handlers import BufferingHandler
from sys import maxsize

from anaphor.evaluation.metric import Counted


def with_warnings(count: Callable[[], Sequence[Counted]]) -> list[Counted]:
    """Return the counts with what the metric warned of meanwhile, such as text that was too long
    for its model. Whatever shows their score can then show that too."""
    metrics, heard = logging.getLogger("anaphor.evaluation"), BufferingHandler(maxsize)
    heard.setLevel(logging.WARNING)
    metrics.addHandler(heard)
    try:
        found = count()
    finally:
        metrics.removeHandler(heard)
    warning = "; ".join(dict.fromkeys(record.getMessage() for record in heard.buffer))
    return [replace(counted, warning=warning) for counted in found]
