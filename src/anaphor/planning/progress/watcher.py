"""Keeping Snakemake's output off the screen, and showing the run's state in its place."""

from __future__ import annotations

import codecs
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from rich.console import Console
from rich.live import Live

from anaphor.core.errors import AnaphorError
from anaphor.planning.progress.display import display
from anaphor.planning.progress.run_state import RunState

_SECONDS_BETWEEN_LOOKS = 0.5


class Watcher:
    """Snakemake is to be started with `stdout`, `stderr` and the folder `messages`."""

    stdout: IO[bytes] | None = None
    stderr: IO[bytes] | None = None
    stopped_by = 0  # a signal

    def __init__(self, messages: Path, workdir: Path, verbose: bool) -> None:
        self.messages = messages.resolve()
        console = Console(stderr=True)
        self.live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
        self.is_live = console.is_interactive and sys.stderr.isatty() and not verbose
        self.state = RunState(messages, workdir, self._say, self.is_live)
        self._relayed, self._decoder = 0, codecs.getincrementaldecoder("utf-8")("replace")

    def look(self) -> None:
        """Read what is new, and show it."""
        self.state.is_stopping = bool(self.stopped_by)
        self.state.update()
        if self.stdout:
            self._relay(self.stdout.fileno())
        if self.live.is_started:
            self.live.update(display(self.state), refresh=True)

    def conclude(self) -> None:
        """Snakemake has ended. If it ran no workflow, what it wrote is its answer to the user."""
        self.look()
        if self.stopped_by:
            for job in filter(lambda job: job.news, self.state.running):
                self._say(f"{job.subject}: {job.news.rpartition(': ')[2]}")
        elif self.state.has_plan and not self.state.jobs:
            self._say("Nothing to be done: all is up to date.")
        elif self.stderr and not self.state.has_plan:
            sys.stderr.write(Path(self.stderr.name).read_text("utf-8", "replace"))
            Path(self.stderr.name).unlink()

    def explain_failure(self) -> None:
        """Show each failed job's error. If one stopped at bad input, raise that."""
        if not self.state.has_plan:
            return
        failed = [job for job in self.state.jobs.values() if job.has_failed]
        last = next((job for job in failed if job.fault), None)
        for job in failed:
            if job.error and (last is None or job.error != last.error):
                self._say(f"anaphor: {job.name}: {job.error}")
            for log in job.logs[1:]:
                self._say(f"anaphor: {job.name}: the cluster's log is {self.state.path(log)}")
        # A job that was killed, or could not start, says nothing itself.
        if self.stderr and not (failed and all(job.error for job in failed)):
            for error in dict.fromkeys(self.state.errors):
                self._say(error)
            self._say(f"anaphor: the workflow failed; its log is {self.stderr.name}")
        if last:
            raise AnaphorError(*last.fault)

    def _say(self, line: str) -> None:
        if self.live.is_started:
            self.live.console.out(line, highlight=False)
        else:
            print(line, file=sys.stderr, flush=True)

    def _relay(self, file: int) -> None:
        """Pass on the standard output, which has the answers of queries and of `check`."""
        new = os.pread(file, os.fstat(file).st_size - self._relayed, self._relayed)
        self._relayed += len(new)
        if text := self._decoder.decode(new):
            was_live = self.live.is_started
            self.live.stop()
            print(text, end="", flush=True)
            if was_live:
                self.live.start()


@contextmanager
def watching(workdir: Path, verbose: bool) -> Iterator[Watcher]:
    """Follow the Snakemake that the block starts and waits for."""
    ours, logs = workdir / ".snakemake/anaphor", workdir / ".snakemake/log"
    for folder in (ours, logs):
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(
            prefix="messages-", dir=ours, ignore_cleanup_errors=True
        )
        watcher = Watcher(Path(stack.enter_context(scratch)), workdir, verbose)
        if not verbose:
            log = logs / f"{time.strftime('%Y-%m-%dT%H%M%S')}.{os.getpid()}.anaphor.log"
            watcher.stdout = stack.enter_context(tempfile.TemporaryFile("a+b"))
            watcher.stderr = stack.enter_context(log.open("ab"))
        with _looking(watcher):
            yield watcher
        with suppress(OSError):
            watcher.conclude()


@contextmanager
def _looking(watcher: Watcher) -> Iterator[None]:
    ended = threading.Event()

    def keep_looking() -> None:
        # The jobs go on, or save, when the terminal or the pipe is closed.
        with suppress(OSError), ExitStack() as stack:
            if watcher.is_live:
                stack.enter_context(watcher.live)
            while not ended.wait(_SECONDS_BETWEEN_LOOKS):
                watcher.look()

    thread = threading.Thread(target=keep_looking)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
