"""`anaphor compare` beside `sacrebleu --paired-bs`, each as a whole command."""

from __future__ import annotations

import json
import logging
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from anaphor.bench.turns import processor, summary
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.lines import read_lines

_LONGER = 10
_FEW_SYSTEMS = 4
_AS_THE_PEER = "--metrics=bleu,chrf", "--json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Finished:
    printed: str
    seconds: float
    peak_memory_mb: int


def benchmark_compare(wmt24: Path, lang: str, repeats: int) -> Record:
    """`wmt24` is laid out as txt/ of WMT's repository wmt24-news-systems."""
    kinds = "sources/{}.*", "references/{}.ref*", "system-outputs/{}/*", "documents/{}.docs*"
    files = [sorted(wmt24.glob(kind.format(f"en-{lang}"))) for kind in kinds]
    if not all(files):
        cure = "Give --data as the folder txt/ of github.com/wmt-conference/wmt24-news-systems"
        raise AnaphorError(f"WMT24's outputs for en-{lang} are not here", cure, wmt24)
    with tempfile.TemporaryDirectory() as scratch:
        once, longer = (_Copies.of(files, lang, times, Path(scratch)) for times in (1, _LONGER))
        commands = [*once.ours(), *_AS_THE_PEER], once.peer(), once.ours()
        ours, peer, default = zip(*([*map(_run, commands)] for _ in range(repeats)), strict=True)
        ours_longer = _run([*longer.ours(), *_AS_THE_PEER])
        default_longer = _run(longer.ours(_FEW_SYSTEMS))
    return {
        **summary("ratio", (b.seconds / a.seconds for a, b in zip(ours, peer, strict=True))),
        "largest_score_gap": _largest_gap(ours[0].printed, peer[0].printed),
        "systems": len(once.outputs),
        "references": len(once.references),
        "repeats": repeats,
        "threads": 1,
        "processor": processor(),
        "ours": _cost(ours),
        "peer": _cost(peer),
        "ten_times_the_text": {
            "time_ratio": round(ours_longer.seconds / _cost(ours)["seconds"], 2),
            "peak_memory_mb": ours_longer.peak_memory_mb,
        },
        "default_metrics": _cost(default),
        "default_metrics_of_four_systems_on_ten_times_the_text": _cost([default_longer]),
    }


def _cost(runs: Sequence[_Finished]) -> Record:
    seconds = summary("seconds", (run.seconds for run in runs))
    return {**seconds, "peak_memory_mb": runs[0].peak_memory_mb}


@dataclass(frozen=True)
class _Copies:
    """A test set and its outputs as plain files, and the commands that score them."""

    lang: str
    source: str
    references: list[str]
    outputs: list[str]
    documents: str

    @classmethod
    def of(cls, files: Sequence[Sequence[Path]], lang: str, times: int, scratch: Path) -> _Copies:
        """Write each file `times` over."""

        def copy(path: Path) -> str:
            lines, plain = [*read_lines(path)], folder / path.name.removesuffix(".gz")
            # A copy's number keeps its documents apart, and its lines from being counted once.
            copies = (f"{line} {n}\n" if n else f"{line}\n" for n in range(times) for line in lines)
            plain.write_text("".join(copies), "utf-8")
            return str(plain)

        (folder := scratch / str(times)).mkdir()
        sources, references, outputs, documents = ([*map(copy, paths)] for paths in files)
        return cls(lang, sources[0], references, outputs, documents[0])

    def ours(self, systems: int | None = None) -> list[str]:
        """Return our command, for all systems or the first few."""
        references = (f"--ref={path}" for path in self.references)
        test_set = f"--src={self.source}", "--src-lang=en", f"--docs={self.documents}", *references
        return ["anaphor", "compare", *self.outputs[:systems], *test_set, f"--lang={self.lang}"]

    def peer(self) -> list[str]:
        """Return sacreBLEU's command."""
        files = *self.references, "-i", *self.outputs, "-l", f"en-{self.lang}"
        layout = "--quiet", "--format=text", "--width=6"
        return ["sacrebleu", *files, "-m", "bleu", "chrf", "--paired-bs", *layout]


def _run(command: Sequence[str]) -> _Finished:
    """Its seconds are CPU time, so that other programs disturb them little."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, "-m", *command], stdout=subprocess.PIPE, env=environment, text=True
    ) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise AnaphorError(f"{command[0]} failed", "See its messages above")
    seconds = usage.ru_utime + usage.ru_stime
    log.info("%s: %.1f s", command[0], seconds)
    unit = 1 if sys.platform == "darwin" else 1024
    return _Finished(printed, seconds, usage.ru_maxrss * unit // 10**6)


def _largest_gap(ours: str, peer: str) -> float:
    values = [json.loads(line)["value"] for line in ours.splitlines()]
    printed = [*map(float, re.findall(r"([\d.]+) \([\d.]+ ±", peer))]
    theirs = printed[0::2] + printed[1::2]
    return max(abs(a - b) for a, b in zip(values, theirs, strict=True))
