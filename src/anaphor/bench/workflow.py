"""Timing what the workflow spends outside training and search, with forked jobs and plain ones."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anaphor.bench.turns import summary
from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.yaml_files import read_yaml, yaml_text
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
    jobs: int
    digests: dict[str, str]


def brief_demo() -> Record:
    """The demo with all its data and jobs, but with next to no training and search."""

    def shortened(section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        keys = {key: shortened(value) for key, value in section.items()}
        return keys | _BRIEF_TRAINING if "updates" in keys else keys

    demo = shortened(read_yaml(workflow_folder() / "experiments/demo.yaml"))
    coreference = demo.get("coreference", {}) | {"frozen_updates": 0}
    return demo | {"decoding": _BRIEF_SEARCH, "coreference": coreference}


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

    forked, plain = ([turn.seconds for turn in turns[side]] for side in ("forked", "plain"))
    return {
        **summary("ratio", (slow / fast for slow, fast in zip(plain, forked, strict=True))),
        "jobs": first.jobs,
        "cores": os.cpu_count(),
        "same_files": len(first.digests),
        "forked": summary("seconds", forked),
        "plain": summary("seconds", plain),
    }


def _turn(experiment: Record, targets: Sequence[str], settings: Sequence[str], plain: bool) -> Turn:
    command = [sys.executable, "-m", "anaphor", "run", *targets, "--experiment", "brief.yaml"]
    command += ["--", "--config", "device=cpu", *settings]
    environment = os.environ | {PLAIN_VARIABLE: "1" if plain else ""}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "brief.yaml").write_text(yaml_text(experiment), "utf-8")
        started = time.monotonic()
        done = subprocess.run(
            command, cwd=scratch, env=environment, capture_output=True, text=True, check=False
        )
        seconds = time.monotonic() - started
        if done.returncode:
            raise AnaphorError(f"the workflow failed:\n{done.stderr}", "Report this fault")
        results = Path(scratch, "results/brief")
        files = (path for pattern in _COMPARED for path in results.glob(pattern))
        digests = {
            str(path.relative_to(results)): file_digest(path)
            for path in files
            if path.name not in _TIMED and not path.name.startswith(".")
        }
        return Turn(seconds, len([*results.glob("logs/**/*.log")]), digests)
