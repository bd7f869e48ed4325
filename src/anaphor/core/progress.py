"""How far long work has come. It is logged, and whoever set up the logging shows it.

Each record has a `Progress` as its attribute `progress`. There is one at the level INFO every 15
seconds, and there are more at DEBUG for a live display.
"""

from __future__ import annotations

import itertools
import logging
import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 15.0
_SECONDS_BETWEEN_RECORDS = 0.5  # at first; a hundredth of the time so far is often enough

log = logging.getLogger(__name__)

_counting: ContextVar[Meter | None] = ContextVar("counting", default=None)


@dataclass(frozen=True)
class Progress:
    """One reading of a meter. Its text is the line that a log shows."""

    label: str
    done: int
    total: int | None
    unit: str
    pace: float | None  # the seconds for each
    detail: str = ""
    is_over: bool = False
    may_end_early: bool = False  # so that the time left is an upper bound

    def __str__(self) -> str:
        bound = "at most " if self.may_end_early else ""
        left = "" if self.seconds_left is None else f"{bound}{clock(self.seconds_left)} left"
        return f"{self.label}: {', '.join(filter(None, [self.count, self.detail, left]))}"

    @property
    def seconds_left(self) -> float | None:
        return self.pace * (self.total - self.done) if self.pace and self.total else None

    @property
    def count(self) -> str:
        return f"{self.done:,}{f'/{self.total:,}' if self.total else ''} {self.unit}"


class Meter:
    """Measures the pace of some work. `done` is what an earlier run did, and took no time."""

    def __init__(
        self, label: str, total: int | None, unit: str, done: int = 0, may_end_early: bool = False
    ) -> None:
        self.label, self._total, self._unit = label, total, unit
        self._may_end_early = may_end_early
        self.done = self._done_before = done
        self._started = self._reached = self._last_line = time.monotonic()
        self._last_record = -math.inf

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def reach(self, done: int) -> None:
        """Note that so many are done in all. The count never falls."""
        if (done := min(done, self._total or done)) > self.done:
            self.done, self._reached = done, time.monotonic()

    def skip(self, count: int) -> None:
        """Count more that an earlier run did."""
        self.done, self._done_before = self.done + count, self._done_before + count

    def report(self, detail: str = "", *, is_over: bool = False) -> None:
        """Log a record if one is due."""
        now = time.monotonic()
        often = max(_SECONDS_BETWEEN_RECORDS, (now - self._started) / 100)
        if now - self._last_line >= _SECONDS_BETWEEN_LINES and not is_over:
            self._last_line, level = now, logging.INFO
        elif now - self._last_record >= often or is_over:
            level = logging.DEBUG
        else:
            return
        self._last_record, done = now, self.done
        new = done - self._done_before
        pace = (self._reached - self._started) / new if new > 0 else None
        progress = Progress(
            self.label, done, self._total, self._unit, pace, detail, is_over, self._may_end_early
        )
        log.log(level, "%s", progress, extra={"progress": progress})


def counted(
    items: Iterable[Item], label: str, total: int | None = None, unit: str = "sentences"
) -> Iterator[Item]:
    """Yield `items`, and log how many have come. Inside another such count, it keeps quiet."""
    if _counting.get():
        yield from items
        return
    meter, remaining, ended = Meter(label, total, unit), iter(items), threading.Event()

    # Items often come in bursts, and the first of one would give a wrong speed.
    def keep_reporting() -> None:
        while not ended.wait(_SECONDS_BETWEEN_RECORDS):
            meter.report()

    threading.Thread(target=keep_reporting, daemon=True).start()
    try:
        for done in itertools.count(1):
            outside = _counting.set(meter)
            try:
                item = next(remaining)
            except StopIteration:
                return
            finally:
                _counting.reset(outside)
            meter.reach(done)
            yield item
    finally:
        ended.set()
        meter.report(is_over=True)


def under_way(count: int, unless: str = "") -> None:
    """Tell `counted` of items that are made but will come later, as a batch of a chunk is. They
    are not those of a count whose label is `unless`."""
    if (meter := _counting.get()) and meter.label != unless:
        meter.reach(meter.done + count)


def found_done(count: int) -> None:
    """Tell `counted` that an earlier run made its next items."""
    if meter := _counting.get():
        meter.skip(count)


def clock(seconds: float) -> str:
    """Write 0:07, 12:30 or 1:12:30."""
    text = str(timedelta(seconds=round(seconds)))
    return text[2:].removeprefix("0") if text.startswith("0:") else text
