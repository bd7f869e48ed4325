"""What asks a training run to save: SIGTERM, SIGUSR1 and the clock."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum


class Stopped(SystemExit):
    """Ends the process with the status that SIGTERM would have given it."""

    def __init__(self) -> None:
        super().__init__(128 + signal.SIGTERM)


class Request(IntEnum):
    """Where processes differ, the highest wins."""

    NOTHING = 0
    TIMER = 1
    SAVE = 2
    STOP = 3


class Interruptions:
    """Notes requests as they come, for the loop to meet between updates."""

    def __init__(self, minutes: float) -> None:
        self._seconds, self._saved = 60 * minutes, time.monotonic()
        self._signals: list[int] = []

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Catch the signals during a block, and start the clock."""
        self.saved()
        with handling_signals(self._signals.append):
            yield

    def take(self) -> Request:
        """Return the strongest request since the last call."""
        signals = [self._signals.pop() for _ in range(len(self._signals))]
        if signals:
            return Request.STOP if signal.SIGTERM in signals else Request.SAVE
        return Request.TIMER if time.monotonic() - self._saved >= self._seconds else Request.NOTHING

    def saved(self) -> None:
        """Start the clock again."""
        self._saved = time.monotonic()


@contextmanager
def handling_signals(handle: Callable[[int], None]) -> Iterator[None]:
    """Pass SIGTERM and SIGUSR1 to `handle` during a block. Python lets only the main thread."""
    is_main = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, lambda received, _: handle(received))
        for number in ((signal.SIGTERM, signal.SIGUSR1) if is_main else ())
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
