"""Timing the workflow from raw files to training arrays, on a corpus and on a tenth of it."""

from __future__ import annotations

import os
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.yaml_files import yaml_text
from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download
from anaphor.data.arrays import read_arrays
from anaphor.experiment.schema import SPLITS
from anaphor.planning.launcher import snakemake
from anaphor.planning.paths import Paths
from anaphor.planning.plan import Plan

_SECONDS_BETWEEN_SAMPLES = 0.2


@dataclass(frozen=True)
class Measurement:
    pairs: dict[str, int]
    seconds: float
    peak_memory_mb: int  # resident, over Snakemake and all its jobs


def benchmark_prepare(plan: Plan) -> Record:
    """Measure the first main corpus. Fetching its files is not timed."""
    corpus = plan.main_corpora[0]
    sources = {split: _local_source(plan, corpus, split) for split in SPLITS}
    whole = _measure(plan, corpus, sources)
    tenths = {
        split: {**source, "max_sentences": max(1, whole.pairs[split] // 10)}
        for split, source in sources.items()
    }
    tenth = _measure(plan, corpus, tenths)
    return {
        "corpus": corpus,
        "annotator": plan.files.annotation(corpus).annotator,
        "cores": os.cpu_count(),
        **asdict(whole),
        "tenth": asdict(tenth),
        "ratio": round(whole.seconds / tenth.seconds, 2),
        "memory_ratio": round(whole.peak_memory_mb / tenth.peak_memory_mb, 2),
    }


def _local_source(plan: Plan, corpus: str, split: str) -> Record:
    source = plan.source(corpus, split)
    if source is None:
        raise AnaphorError(f"'{corpus}' has no raw files", "Choose an experiment on real data")
    paths = [Path(path).resolve() for path in plan.files.source_files(corpus, split)]
    for file, path in zip(source.files, paths, strict=True):
        if isinstance(file, Download):
            fetch(file, path, plan.machine.mirror_folder)
    return {**asdict(source), "files": [*map(str, paths)]}


def _measure(plan: Plan, corpus: str, sources: dict[str, Record]) -> Measurement:
    experiment = {**plan.settings(corpus).model_dump(), "corpora": {corpus: sources}}
    for path in plan.files.annotator_files(corpus):
        experiment["annotation"]["path"] = str(Path(path).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        workdir = Path(scratch)
        (workdir / "bench.yaml").write_text(yaml_text(experiment), "utf-8")
        started, peak = time.monotonic(), 0
        with snakemake(["prepare"], {"experiment": "bench.yaml"}, [], workdir) as process:
            while process.poll() is None:
                peak = max(peak, _resident_bytes(process.pid))
                time.sleep(_SECONDS_BETWEEN_SAMPLES)
        seconds = time.monotonic() - started
        if process.returncode:
            raise AnaphorError("the workflow failed", "See its messages above")
        paths = Paths(f"{workdir}/results/bench")
        pairs = {split: len(read_arrays(paths.text(corpus, split))["scored"]) for split in SPLITS}
    return Measurement(pairs, round(seconds, 1), peak // 10**6)


def _resident_bytes(pid: int) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)  # forks share pages
    return total
