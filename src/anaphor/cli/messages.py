"""A command's messages on standard error, under which a terminal shows one line of progress."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.live import Live
from rich.text import Text

from anaphor.core import progress

_line = Live(
    console=Console(stderr=True),
    auto_refresh=False,
    transient=True,
    redirect_stdout=False,
    redirect_stderr=False,
)


class _Messages(logging.StreamHandler):  # type: ignore[type-arg]
    def emit(self, record: logging.LogRecord) -> None:
        state = getattr(record, "progress", None)
        if state is None or not _line.console.is_interactive:
            _line.stop()
            super().emit(record)
        elif state.is_over:
            _line.stop()
        else:
            _line.update(Text(str(state), no_wrap=True, overflow="ellipsis"))
            _line.start()
            _line.refresh()


_messages = _Messages()


@contextmanager
def shown() -> Iterator[None]:
    """Show the log while a command runs, and leave no line of progress behind."""
    logging.basicConfig(format="anaphor: %(message)s", handlers=[_messages])
    logging.getLogger("anaphor").setLevel(logging.INFO)
    if _line.console.is_interactive:
        progress.log.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        _line.stop()


@contextmanager
def progress_erased() -> Iterator[None]:
    """For printing results while work goes on, which reports from a thread of its own."""
    with _messages.lock or nullcontext():
        _line.stop()
        yield
