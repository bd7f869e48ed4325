"""`anaphor compare` beside `sacrebleu --paired-bs`, each as a whole command."""

from __future__ import annotations

import json
import logging
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from anaphor.bench.turns import processor, summary
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.lines import read_lines

_LONGER = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Finished:
    printed: str
    seconds: float
    peak_memory_mb: int


def benchmark_compare(wmt24: Path, repeats: int) -> Record:
    """`wmt24` is laid out as txt/ of WMT's repository wmt24-news-systems."""
    references = sorted(wmt24.glob("references/en-de.ref*"))
    outputs = sorted(wmt24.glob("system-outputs/en-de/*"))
    documents = sorted(wmt24.glob("documents/en-de.docs*"))
    if not (references and outputs and documents):
        cure = "Give --data as the folder txt/ of github.com/wmt-conference/wmt24-news-systems"
        raise AnaphorError("WMT24's English-German outputs are not here", cure, wmt24)
    with tempfile.TemporaryDirectory() as scratch:
        once, longer = (
            _commands(Path(scratch, str(times)), references, outputs, documents[0], times)
            for times in (1, _LONGER)
        )
        ours, peer = zip(*([*map(_run, once)] for _ in range(repeats)), strict=True)
        ours_longer = _run(longer[0])
    seconds = summary("seconds", (each.seconds for each in ours))
    return {
        **summary("ratio", (b.seconds / a.seconds for a, b in zip(ours, peer, strict=True))),
        "largest_score_gap": _largest_gap(ours[0].printed, peer[0].printed),
        "systems": len(outputs),
        "references": len(references),
        "repeats": repeats,
        "threads": 1,
        "processor": processor(),
        "ours": {**seconds, "peak_memory_mb": ours[0].peak_memory_mb},
        "peer": {
            **summary("seconds", (each.seconds for each in peer)),
            "peak_memory_mb": peer[0].peak_memory_mb,
        },
        "ten_times_the_text": {
            "time_ratio": round(ours_longer.seconds / seconds["seconds"], 2),
            "peak_memory_mb": ours_longer.peak_memory_mb,
        },
    }


def _commands(
    folder: Path, references: Sequence[Path], outputs: Sequence[Path], documents: Path, times: int
) -> tuple[list[str], list[str]]:
    """Write each file `times` over as plain text. Return our command, and sacreBLEU's."""

    def copy(path: Path) -> str:
        lines, plain = [*read_lines(path)], folder / path.name.removesuffix(".gz")
        # A copy's number keeps its documents apart, and its lines from being counted once.
        copies = (f"{line} {n}\n" if n else f"{line}\n" for n in range(times) for line in lines)
        plain.write_text("".join(copies), "utf-8")
        return str(plain)

    folder.mkdir()
    refs, systems = [*map(copy, references)], [*map(copy, outputs)]
    ours = ["anaphor", "compare", *systems, *(f"--ref={each}" for each in refs), "--lang=de"]
    ours += [f"--docs={copy(documents)}", "--metrics=bleu,chrf", "--json"]
    peer = ["sacrebleu", *refs, "-i", *systems, "-m", "bleu", "chrf", "--paired-bs", "--quiet"]
    return ours, [*peer, "--format=text", "--width=6"]


def _run(command: Sequence[str]) -> _Finished:
    started, environment = time.monotonic(), os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, "-m", *command], stdout=subprocess.PIPE, env=environment, text=True
    ) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise AnaphorError(f"{command[0]} failed", "See its messages above")
    seconds = time.monotonic() - started
    log.info("%s: %.1f s", command[0], seconds)
    unit = 1 if sys.platform == "darwin" else 1024
    return _Finished(printed, seconds, usage.ru_maxrss * unit // 10**6)


def _largest_gap(ours: str, peer: str) -> float:
    values = [json.loads(line)["value"] for line in ours.splitlines()]
    printed = [*map(float, re.findall(r"([\d.]+) \([\d.]+ ±", peer))]
    theirs = printed[0::2] + printed[1::2]
    return max(abs(a - b) for a, b in zip(values, theirs, strict=True))
