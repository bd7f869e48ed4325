"""Timing whole runs of the workflow: its preparation of data, and its way of starting jobs."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from anaphor.bench.text import Text
from anaphor.bench.turns import summary
from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.yaml_files import read_yaml, yaml_text
from anaphor.data.arrays import read_arrays
from anaphor.experiment.machine import workflow_folder
from anaphor.experiment.schema import SPLITS
from anaphor.planning.launcher import PLAIN_VARIABLE
from anaphor.planning.paths import Paths
from anaphor.planning.plan import Plan

_SYSTEMS = "base-sent,base-doc,trans-c-embedding,trans-enc,trans-coref,trans-coref-rr"

# The targets of each size, and its machine settings. The first is `make demo`.
SIZES = {
    "demo": (["table3", "figure1", "figure2"], ["corpora=demo-en-de", f"systems={_SYSTEMS}"]),
    "table4": (["table4"], []),
    "all": (["reproduce-all"], []),
}

_BRIEF_TRAINING = {"updates": 2, "warmup": 1, "validate_every": 2}
_BRIEF_SEARCH = {"beam": 2, "max_length_ratio": 0.01, "max_length_extra": 1}
# These hold no time and no date, but for table11.csv.
_COMPARED = ("tables/*.csv", "figures/*.csv", "runs/*/*/weights.safetensors", "runs/*/*/*.nbest.*")
_SECONDS_BETWEEN_SAMPLES = 0.2


def benchmark_prepare(plan: Plan) -> Record:
    """Measure the first main corpus, and then a tenth of it. Fetching its files is not timed."""
    corpus = plan.main_corpora[0]
    sources = {split: asdict(Text(plan, split, files=None).fetched()) for split in SPLITS}
    whole = _prepare(plan, corpus, sources)
    for split, source in sources.items():
        source["max_sentences"] = max(1, whole["pairs"][split] // 10)
    tenth = _prepare(plan, corpus, sources)
    return {
        "ratio": round(whole["seconds"] / tenth["seconds"], 2),
        "memory_ratio": round(whole["peak_memory_mb"] / tenth["peak_memory_mb"], 2),
        "corpus": corpus,
        "annotator": plan.files.annotation(corpus).annotator,
        "cores": os.cpu_count(),
        **whole,
        "tenth": tenth,
    }


def _prepare(plan: Plan, corpus: str, sources: Record) -> Record:
    experiment = {**plan.settings(corpus).model_dump(), "corpora": {corpus: sources}}
    for path in plan.files.annotator_files(corpus):
        experiment["annotation"]["path"] = str(Path(path).resolve())
    with _built(experiment, ["prepare"], watch_memory=True) as (results, seconds, peak):
        paths = Paths(str(results))
        pairs = {split: len(read_arrays(paths.text(corpus, split))["scored"]) for split in SPLITS}
    return {"pairs": pairs, "seconds": round(seconds, 1), "peak_memory_mb": peak // 10**6}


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
    """Time runs with forked jobs and with plain ones. All must write the same results."""
    arguments = [*targets, "--", "--config", "device=cpu", *settings]
    times: dict[str, list[float]] = {"forked": [], "plain": []}
    written = []
    for repeat in range(repeats):
        for side in sorted(times, reverse=bool(repeat % 2)):
            with _built(experiment, arguments, plain_jobs=side == "plain") as (results, seconds, _):
                times[side].append(seconds)
                written.append(_digests(results))
                jobs = len([*results.glob("logs/**/*.log")])
            if differing := written[-1].items() ^ written[0].items():
                name, _ = min(differing)
                raise AnaphorError(f"two runs wrote different {name}", "Report this fault")
    pairs = zip(times["plain"], times["forked"], strict=True)
    return {
        **summary("ratio", (plain / forked for plain, forked in pairs)),
        "jobs": jobs,
        "cores": os.cpu_count(),
        "same_files": len(written[0]),
        **{side: summary("seconds", times[side]) for side in times},
    }


def _digests(results: Path) -> dict[Path, str]:
    return {
        path.relative_to(results): file_digest(path)
        for pattern in _COMPARED
        for path in results.glob(pattern)
        if path.name != "table11.csv" and not path.name.startswith(".")
    }


@contextmanager
def _built(
    experiment: Record,
    arguments: Sequence[str],
    *,
    plain_jobs: bool = False,
    watch_memory: bool = False,
) -> Iterator[tuple[Path, float, int]]:
    """Do `anaphor run` in an empty folder. Yield its folder of results, its seconds and, if that
    is watched, the peak of its memory in bytes."""
    command = [sys.executable, "-m", "anaphor", "run", "--experiment=bench.yaml", *arguments]
    environment = os.environ | {PLAIN_VARIABLE: "1" if plain_jobs else ""}
    with TemporaryDirectory() as folder:
        Path(folder, "bench.yaml").write_text(yaml_text(experiment), "utf-8")
        started, peak = time.monotonic(), 0
        with psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as run:
            while watch_memory and run.poll() is None:
                peak = max(peak, _resident_bytes(run))
                time.sleep(_SECONDS_BETWEEN_SAMPLES)
        if run.returncode:
            raise AnaphorError("the workflow failed", "See its messages above")
        yield Path(folder, "results/bench"), time.monotonic() - started, peak


def _resident_bytes(run: psutil.Process) -> int:
    """Return the memory of Snakemake and all its jobs."""
    total = 0
    for process in run.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)  # forks share pages
    return total
