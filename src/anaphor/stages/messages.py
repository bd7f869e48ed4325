"""What Snakemake and its jobs tell `anaphor run` while they work.

Each appends lines of JSON to a file of its own in the working folder, which every node of a
cluster sees. The files last only as long as the run.
"""

import hashlib
import json
import logging
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from anaphor.core.formats import Record

FOLDER_VARIABLE = "ANAPHOR_MESSAGES"
WORKFLOW = "workflow"  # the name that Snakemake writes under; a job's is the path of its log
STOP = "stop"  # the file that is there once the run has been told to stop


class MessageWriter(logging.Handler):
    """It also passes on what is logged. Without `anaphor run`, it writes nothing."""

    def __init__(self, name: str) -> None:
        super().__init__()
        folder = os.environ.get(FOLDER_VARIABLE)
        self._path = _path(Path(folder), name) if folder else None

    def write(self, **message: object) -> None:
        """Append one message."""
        if self._path:
            # A job on a cluster may outlive the run, and no job should fail for a display's sake.
            with suppress(OSError), self._path.open("ab") as file:
                file.write(f"{json.dumps(message, default=str)}\n".encode())

    def emit(self, record: logging.LogRecord) -> None:
        if progress := getattr(record, "progress", None):
            self.write(progress=asdict(progress))
        elif getattr(record, "is_failure", False):
            self.write(error=self.format(record))
        elif record.levelno >= logging.WARNING:
            self.write(warning=self.format(record))
        else:
            self.write(news=self.format(record))


class MessageReader:
    """It follows what is written in a run's folder of messages."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._offsets = folder, Counter[str]()

    def new_messages(self, name: str) -> Iterator[Record]:
        """Yield the whole messages that have come under this name since the last call."""
        # NFS shows what another node wrote only to a new opening, and remembers an absent file.
        with _path(self._folder, name).open("a+b") as file:
            file.seek(self._offsets[name])
            lines = file.read().split(b"\n")[:-1]
        self._offsets[name] += sum(len(line) + 1 for line in lines)
        for line in lines:
            with suppress(ValueError):  # its writer was killed halfway, and tried again
                yield json.loads(line)


def ask_to_stop(folder: Path) -> None:
    """For a job that is about to start, and so will miss the signal that the others get."""
    with suppress(OSError):
        (folder / STOP).touch()


def is_asked_to_stop() -> bool:
    """In a job: whether its run is stopping."""
    folder = os.environ.get(FOLDER_VARIABLE)
    return bool(folder and Path(folder, STOP).exists())


def is_any_stopping(workdir: Path) -> bool:
    """Whether a run in this folder has been told to stop, and has not yet cleared up."""
    return any(workdir.glob(f".snakemake/anaphor/messages-*/{STOP}"))


def _path(folder: Path, name: str) -> Path:
    return folder / hashlib.sha256(os.fsencode(name)).hexdigest()[:24]
