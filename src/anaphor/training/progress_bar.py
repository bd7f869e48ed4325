"""A progress bar that prints whole lines, since parallel jobs share one terminal."""

from __future__ import annotations

import logging
import time
from datetime import timedelta

_CELLS = 20
_SECONDS_BETWEEN_LINES = 15

log = logging.getLogger(__name__)


class ProgressBar:
    def __init__(self, label: str, done: int, total: int) -> None:
        self._label, self._done_at_start, self._total = label, done, total
        self._started = self._last_line = time.monotonic()
        self._tokens = 0

    def advance(self, done: int, tokens: int, loss: float) -> None:
        self._tokens += tokens
        now = time.monotonic()
        if now - self._last_line < _SECONDS_BETWEEN_LINES and done < self._total:
            return
        self._last_line, elapsed = now, now - self._started
        left = elapsed / (done - self._done_at_start) * (self._total - done)
        cells = "█" * (_CELLS * done // self._total)
        log.info(
            f"{self._label} {cells:░<{_CELLS}} {done}/{self._total}  loss {loss:.2f}  "
            f"{self._tokens / elapsed:,.0f} tokens/s  {timedelta(seconds=round(left))} left"
        )
