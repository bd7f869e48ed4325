"""`anaphor compare` beside `sacrebleu --paired-bs`, each as a whole command."""

import json
import logging
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from anaphor.bench.turns import summary
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.lines import read_lines

_AS_THE_PEER = "--metrics=bleu,chrf", "--json"

log = logging.getLogger(__name__)


def benchmark_compare(wmt24: Path, lang: str, repeats: int) -> Record:
    """`wmt24` is laid out as txt/ of WMT's repository wmt24-news-systems."""
    kinds = "sources/{}.*", "documents/{}.docs*", "references/{}.ref*", "system-outputs/{}/*"
    files = [sorted(wmt24.glob(kind.format(f"en-{lang}"))) for kind in kinds]
    if not all(files):
        cure = "Give --data as the folder txt/ of github.com/wmt-conference/wmt24-news-systems"
        raise AnaphorError(f"WMT24's outputs for en-{lang} are not here", cure, wmt24)
    with TemporaryDirectory() as folder:
        once = [[_repeated(path, 1, folder) for path in paths] for paths in files]
        tenfold = [[_repeated(path, 10, folder) for path in paths] for paths in files]
        *_, references, outputs = once
        sacrebleu = ["sacrebleu", *references, "-i", *outputs, "-l", f"en-{lang}", "--paired-bs"]
        sacrebleu += ["-m", "bleu", "chrf", "--quiet", "--format=text", "--width=6"]
        commands = [*_ours(once, lang), *_AS_THE_PEER], sacrebleu, _ours(once, lang)
        ours, peer, default = zip(*([*map(_run, commands)] for _ in range(repeats)), strict=True)
        ours_longer = _run([*_ours(tenfold, lang), *_AS_THE_PEER])
        default_longer = _run(_ours(tenfold, lang, systems=4))
    return {
        **summary("ratio", (b["seconds"] / a["seconds"] for a, b in zip(ours, peer, strict=True))),
        "largest_score_gap": _largest_gap(ours[0]["printed"], peer[0]["printed"]),
        "systems": len(outputs),
        "references": len(references),
        "repeats": repeats,
        "threads": 1,
        "ours": _cost(ours),
        "peer": _cost(peer),
        "ten_times_the_text": {
            "time_ratio": round(ours_longer["seconds"] / _cost(ours)["seconds"], 2),
            "peak_memory_mb": ours_longer["peak_memory_mb"],
        },
        "default_metrics": _cost(default),
        "default_metrics_of_four_systems_on_ten_times_the_text": _cost([default_longer]),
    }


def _repeated(path: Path, times: int, folder: str) -> str:
    """Return a plain file that holds the lines of `path`, `times` over."""
    lines, plain = [*read_lines(path)], Path(folder, f"{times}x-{path.name.removesuffix('.gz')}")
    # A copy's number keeps its documents apart, and its lines from being counted once.
    copies = (f"{line} {n}\n" if n else f"{line}\n" for n in range(times) for line in lines)
    plain.write_text("".join(copies), "utf-8")
    return str(plain)


def _ours(files: Sequence[list[str]], lang: str, systems: int | None = None) -> list[str]:
    """Return our command, for all systems or the first few."""
    sources, documents, references, outputs = files
    test_set = f"--src={sources[0]}", f"--docs={documents[0]}", *(f"--ref={r}" for r in references)
    return ["anaphor", "compare", *outputs[:systems], *test_set, "--src-lang=en", f"--lang={lang}"]


def _run(command: Sequence[str]) -> Record:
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
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"printed": printed, "seconds": seconds, "peak_memory_mb": peak // 10**6}


def _cost(runs: Sequence[Record]) -> Record:
    seconds = summary("seconds", (run["seconds"] for run in runs))
    return {**seconds, "peak_memory_mb": runs[0]["peak_memory_mb"]}


def _largest_gap(ours: str, peer: str) -> float:
    values = [json.loads(line)["value"] for line in ours.splitlines()]
    printed = [*map(float, re.findall(r"([\d.]+) \([\d.]+ ±", peer))]
    theirs = printed[0::2] + printed[1::2]
    return max(abs(a - b) for a, b in zip(values, theirs, strict=True))
