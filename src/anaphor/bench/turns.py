"""Long-lived processes that take turns at the same work, and the figures that come of it."""

import json
import logging
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import anaphor
from anaphor.core.cpu import cpu_description
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record

# LLVM's OpenMP, which conda's torch has, keeps its threads busy for 0.2 s after their last work.
_SECONDS_TO_SETTLE = 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Side:
    """`entry` is a `module:Class`, which `python` makes from `job`, as that comes out of JSON."""

    entry: str
    job: object
    python: str = sys.executable


@dataclass(frozen=True)
class Timings:
    """A side's answers. Each timed turn has its `seconds` and its `amount` of work."""

    turns: list[Record]
    about: Record

    @property
    def rates(self) -> list[float]:
        return [turn["amount"] / turn["seconds"] for turn in self.turns]

    def report(self, unit: str) -> Record:
        """Return the median rate under the name `unit`, each turn's time, and the peak memory."""
        return {
            **self.about,
            **summary(unit, self.rates),
            "seconds": [round(turn["seconds"], 3) for turn in self.turns],
            "peak_memory_mb": self.turns[-1]["peak_memory_mb"],
        }


def processor() -> str:
    """Return this machine's processor and its number of cores."""
    name = re.search(r"model name\s*: (.*)", cpu_description())
    return f"{name[1] if name else platform.machine()}, {os.cpu_count()} cores"


def summary(name: str, values: Iterable[float]) -> Record:
    """Return the median under `name`, with the least and the greatest value as its spread."""
    ordered = sorted(values)
    median, *spread = (
        float(f"{value:.4g}") for value in (statistics.median(ordered), ordered[0], ordered[-1])
    )
    return {name: median, f"{name}_spread": spread}


def speed_ratio(name: str, ours: Timings, theirs: Timings) -> Record:
    """Compare turn by turn, so that a slow minute of the machine falls on both sides."""
    return summary(name, (a / b for a, b in zip(ours.rates, theirs.rates, strict=True)))


def fastest(timings: Mapping[str, Timings], family: str) -> Timings:
    """Return the fastest of the sides whose names start with `family`."""
    sides = (side for name, side in timings.items() if name.startswith(family))
    return max(sides, key=lambda side: statistics.median(side.rates))


def take_turns(sides: Mapping[str, Side], repeats: int, threads: int) -> dict[str, Timings]:
    """Warm each side up, then time it `repeats` times. The order turns round after each round."""
    answers: dict[str, list[Record]] = {name: [] for name in sides}
    with ExitStack() as stack:
        ask = {name: stack.enter_context(_started(name, sides[name], threads)) for name in sides}
        for turn in range(repeats + 1):
            for name in reversed([*sides]) if turn % 2 else sides:
                time.sleep(_SECONDS_TO_SETTLE)
                answers[name].append(answer := ask[name]("turn", turn))
                what = f"{turn} of {repeats}" if turn else "warm-up"
                log.info("%s, %s: %.2f s", name, what, answer["seconds"])
        return {name: Timings(answers[name][1:], ask[name]("about")) for name in sides}


@contextmanager
def _started(name: str, side: Side, threads: int) -> Iterator[Callable[..., Record]]:
    """Make a side in a process of its own, and yield what calls its methods there."""

    def ask(*message: object) -> Record:
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(message, default=asdict), file=process.stdin, flush=True)
        if answer := process.stdout.readline():
            return json.loads(answer)
        raise AnaphorError(
            f"the process of '{name}' ended with status {process.wait()}",
            "See its messages above. If there are none, it probably ran out of memory",
        )

    with TemporaryDirectory() as folder:
        # Make anaphor importable alone: the packages that lie beside it would hide a peer's own.
        Path(folder, "anaphor").symlink_to(Path(anaphor.__file__).parent)
        environment = os.environ | {
            "PYTHONPATH": folder,
            "OMP_NUM_THREADS": str(threads),
            "MKL_NUM_THREADS": str(threads),
            # What `tune_process` does, from each process's first allocation.
            "MALLOC_MMAP_MAX_": "0",
            "MALLOC_TRIM_THRESHOLD_": str(2**40),
        }
        command, pipe = [side.python, "-m", "anaphor.bench.worker"], subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env=environment, text=True
        ) as process:
            try:
                ask(side.entry, side.job)
                yield ask
            finally:
                process.kill()
