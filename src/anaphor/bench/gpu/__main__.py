"""`make test-gpu` and `make train-gpu`."""

from __future__ import annotations

import argparse
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

import torch

from anaphor.bench.gpu.bundle import FOLDER, Bundle
from anaphor.bench.gpu.checks import BRIEF, CHECKS, NEED_A_GPU, SMALL
from anaphor.bench.gpu.europarl import BASE_SIZE, TINY, train_systems
from anaphor.bench.gpu.parts import run_apart
from anaphor.bench.gpu.runs import Run
from anaphor.bench.gpu.speed import BASE, BENCHMARKS, PAPERS_BATCHES
from anaphor.bench.turns import processor
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format, Record
from anaphor.core.settings import Execution
from anaphor.model.hardware import claim_hardware
from anaphor.training.interruptions import Stopped, handling_signals

RESULTS = Format("gpu-results", 1)

_CORES = os.cpu_count() or 1
_THREADS = min(4, _CORES)
_SECONDS_TO_SAVE = 20
_UNFINISHED = 75  # the status by which Unix programs ask to be run again


def test(bundle: Bundle, output: Path, names: Sequence[str], device: torch.device) -> int:
    """The results are written after each part, so a run that is cut short leaves what it has."""
    about = {"card": _card(device), "torch": torch.__version__, "processor": processor()}
    results: Record = {}
    for parts, run, at_once in (
        (CHECKS, Run.on(bundle, SMALL, BRIEF), min(len(CHECKS), max(1, _CORES // 2))),
        (BENCHMARKS, Run.on(bundle, BASE, PAPERS_BATCHES), 1),
    ):
        run = replace(run, device=str(device))
        chosen = {name: part for name, part in parts.items() if name in names or not names}
        if not run.is_on_gpu:
            run, chosen = run.tiny(), {n: e for n, e in chosen.items() if e not in NEED_A_GPU}
        with ThreadPoolExecutor(at_once) as waiting:
            outcomes = waiting.map(partial(run_apart, run=run, threads=_THREADS), chosen.values())
            for name, outcome in zip(chosen, outcomes, strict=True):
                results[name] = outcome
                print(name, outcome, flush=True)
                RESULTS.write(output, about | results)
    return int(not all(each["passed"] for each in results.values()))


def train_for(minutes: float, train: Callable[[], None]) -> int:
    """Stop `train` in time for it to save its work."""

    def stop(number: int) -> None:
        if number == signal.SIGTERM:
            raise Stopped

    seconds = max(1, 60 * minutes - _SECONDS_TO_SAVE)
    timer = threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGTERM))
    try:
        with handling_signals(stop):
            timer.start()
            train()
    except Stopped:
        print("The time is up, and the work is saved. Run the same command to go on.")
        return _UNFINISHED
    finally:
        timer.cancel()
    return 0


def _card(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "no GPU"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m anaphor.bench.gpu")
    parser.add_argument("command", choices=["test", "train"])
    parser.add_argument("--arrays", type=Path, default=FOLDER)
    parser.add_argument("--out", type=Path, help="results/gpu, or results/gpu-rehearsal")
    parser.add_argument("--only", nargs="+", default=[], choices=[*BENCHMARKS, *CHECKS])
    parser.add_argument("--minutes", type=float, default=8, help="of one piece of training")
    parser.add_argument("--execution", choices=get_args(Execution), default="eager")
    parser.add_argument("--rehearse", action="store_true", help="with tiny models, on the CPU")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("anaphor").setLevel("INFO")
    folder = options.out or Path("results", "gpu-rehearsal" if options.rehearse else "gpu")
    try:
        bundle = Bundle.open(options.arrays)
        device = claim_hardware("cpu" if options.rehearse else "cuda", _THREADS)
        if options.command == "test":
            return test(bundle, folder / "test-gpu.json", options.only, device)
        given = bundle, folder, device, options.execution, TINY if options.rehearse else BASE_SIZE
        if not (status := train_for(options.minutes, partial(train_systems, *given))):
            print(f"The translations are in {folder}, made on {_card(device)}.")
        return status
    except AnaphorError as error:
        print(f"anaphor: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
