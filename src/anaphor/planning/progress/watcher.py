"""Keeping Snakemake's output off the screen, and showing the run's state in its place."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.console import Console
from rich.live import Live

from anaphor.core.errors import AnaphorError
from anaphor.planning.progress.display import display
from anaphor.planning.progress.run_state import RunState

_SECONDS_BETWEEN_LOOKS = 0.5


class Watcher(ExitStack):
    """Within its block, Snakemake is to be started with `stdout`, `stderr` and the folder
    `messages`. It writes to files, since a pipe would break under its jobs if we were killed."""

    def __init__(self, workdir: Path, verbose: bool) -> None:
        super().__init__()
        ours, logs = workdir / ".snakemake/anaphor", workdir / ".snakemake/log"
        for folder in (ours, logs):
            folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory("", "messages-", ours, ignore_cleanup_errors=True)
        self.messages = Path(self.enter_context(scratch)).resolve()
        self._log = logs / f"{time.strftime('%Y-%m-%dT%H%M%S')}.{os.getpid()}.anaphor.log"
        printed = self.messages / "stdout"
        self._printed = self.enter_context(printed.open("w+b"))
        self.stdout = None if verbose else self.enter_context(printed.open("ab"))
        self.stderr = None if verbose else self.enter_context(self._log.open("ab"))
        console = Console(stderr=True)
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._is_live = console.is_interactive and sys.stderr.isatty() and not verbose
        self._state = RunState(self.messages, workdir, self._say, self._is_live)

    def follow(self, snakemake: subprocess.Popen[bytes]) -> None:
        """Show the run until this process ends. It goes on if our terminal or pipe is closed."""
        with suppress(OSError), ExitStack() as closing:
            closing.callback(snakemake.wait)  # even if we fail, so that Ctrl-C still stops the run
            closing.callback(self._live.stop)
            while snakemake.poll() is None:
                self._look()
                if self._is_live:
                    self._live.start()
                    self._live.update(display(self._state), refresh=True)
                with suppress(subprocess.TimeoutExpired):
                    snakemake.wait(_SECONDS_BETWEEN_LOOKS)

    def conclude(self, has_failed: bool) -> None:
        """Say how the run has ended. If a job stopped at bad input, raise that."""
        with suppress(OSError):
            self._look()
            if self._state.is_stopping:
                for job in filter(lambda job: job.news, self._state.running):
                    self._say(f"{job.subject}: {job.outcome}")
                self._say("anaphor: stopped. The same command goes on from here")
            elif not self._state.has_plan:
                if self.stderr:  # no workflow has run, so this is Snakemake's answer to the user
                    sys.stderr.write(self._log.read_text("utf-8", "replace"))
                    self._log.unlink()
            elif has_failed:
                self._explain_failure()
            elif not self._state.jobs:
                self._say("Nothing to be done: all is up to date.")

    def _look(self) -> None:
        """Read what is new. The standard output has the answers of queries and of `check`."""
        self._state.update()
        if printed := self._printed.read():
            self._live.stop()
            sys.stdout.buffer.write(printed)
            sys.stdout.flush()

    def _explain_failure(self) -> None:
        failed = [job for job in self._state.jobs.values() if job.has_failed]
        last = next((job for job in failed if job.fault), None)
        for job in failed:
            if job.error and (last is None or job.error != last.error):
                self._say(f"anaphor: {job.name}: {job.error}")
            for log in job.logs[1:]:
                self._say(f"anaphor: {job.name}: the cluster's log is {self._state.workdir / log}")
        # A job that was killed, or could not start, says nothing itself.
        if self.stderr and not (failed and all(job.error for job in failed)):
            for error in dict.fromkeys(self._state.errors):
                self._say(error)
            self._say(f"anaphor: the workflow failed; its log is {self._log}")
        if last:
            raise AnaphorError(*last.fault)

    def _say(self, line: str) -> None:
        if self._live.is_started:
            self._live.console.out(line, highlight=False)
        else:
            print(line, file=sys.stderr, flush=True)
