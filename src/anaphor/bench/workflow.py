"""Timing what the workflow spends outside training and search, with forked jobs and plain ones."""

from __future__ import annotations

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.yaml_files import read_yaml
from anaphor.experiment.machine import workflow_folder
from anaphor.planning.launcher import PLAIN_VARIABLE

_SYSTEMS = "base-sent,base-doc,trans-c-embedding,trans-enc,trans-coref,trans-coref-rr"

# The targets of each size, and its machine settings. The first is `make demo`.
SIZES = {
    "demo": (["table3", "figure1", "figure2"], ["corpora=demo-en-de", f"systems={_SYSTEMS}"]),
    "table4": (["table4"], []),
    "all": (["reproduce-all"], []),
}

_BRIEF_TRAINING = {"updates": 2, "warmup": 1, "validate_every": 2}
_BRIEF_SEARCH = {"beam": 2, "max_length_ratio": 0.01, "max_length_extra": 1}
# These hold no time and no date.
_COMPARED = ("tables/*.csv", "figures/*.csv", "runs/*/*/weights.safetensors", "runs/*/*/*.nbest.*")
_TIMED = ("table11.csv",)


@dataclass(frozen=True)
class Turn:
    seconds: float
    cpu_seconds: float
    jobs: int
    digests: dict[str, str]


def brief_demo() -> Record:
    """The demo with all its data and jobs, but with next to no training and search."""

    def shortened(section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        own = {key: shortened(value) for key, value in section.items()}
        return own | _BRIEF_TRAINING if "updates" in own else own

    demo = shortened(read_yaml(workflow_folder() / "experiments/demo.yaml"))
    return demo | {"decoding": _BRIEF_SEARCH}


def benchmark_workflow(
    experiment: Record, targets: Sequence[str], settings: Sequence[str], repeats: int
) -> Record:
    """Each turn is a whole `anaphor run` in an empty folder. All must write the same results."""
    turns: dict[str, list[Turn]] = {"forked": [], "plain": []}
    for repeat in range(repeats):
        for side in sorted(turns, reverse=bool(repeat % 2)):
            turns[side].append(_turn(experiment, targets, settings, side == "plain"))
    first = turns["plain"][0]
    for turn in (*turns["forked"], *turns["plain"]):
        for name, _ in sorted(turn.digests.items() ^ first.digests.items()):
            raise AnaphorError(f"two runs wrote different {name}", "Report this fault")

    result: Record = {"jobs": first.jobs, "cores": os.cpu_count(), "same_files": len(first.digests)}
    for prefix in ("", "cpu_"):
        key = f"{prefix}seconds"
        times = {side: [getattr(turn, key) for turn in own] for side, own in turns.items()}
        for side, own in times.items():
            result.setdefault(side, {})[key] = round(statistics.median(own), 1)
        ratios = [round(a / b, 2) for a, b in zip(times["plain"], times["forked"], strict=True)]
        result[f"{prefix}ratio"] = statistics.median(ratios)
        result[f"{prefix}ratio_spread"] = [min(ratios), max(ratios)]
    return result


def _turn(experiment: Record, targets: Sequence[str], settings: Sequence[str], plain: bool) -> Turn:
    command = [sys.executable, "-m", "anaphor", "run", *targets, "--experiment", "brief.yaml"]
    command += ["--", "--config", "device=cpu", *settings]
    environment = os.environ | {PLAIN_VARIABLE: "1" if plain else ""}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "brief.yaml").write_text(yaml.safe_dump(experiment, sort_keys=False), "utf-8")
        started, cpu_before = time.monotonic(), _cpu_seconds()
        done = subprocess.run(
            command, cwd=scratch, env=environment, capture_output=True, text=True, check=False
        )
        seconds, cpu_seconds = time.monotonic() - started, _cpu_seconds() - cpu_before
        if done.returncode:
            raise AnaphorError(f"the workflow failed:\n{done.stderr}", "Report this fault")
        results = Path(scratch, "results/brief")
        files = (path for each in _COMPARED for path in results.glob(each))
        digests = {
            str(path.relative_to(results)): file_digest(path)
            for path in files
            if path.name not in _TIMED and not path.name.startswith(".")
        }
        return Turn(seconds, cpu_seconds, len([*results.glob("logs/**/*.log")]), digests)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
