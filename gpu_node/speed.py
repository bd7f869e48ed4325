"""The second half of `make test-gpu`: how fast Transformer-base trains and searches on this GPU."""

from __future__ import annotations

import argparse
import gc
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from anaphor.bench.turns import processor, summary
from anaphor.bench.workload import DECODING, SEED, forbid_endings
from anaphor.core.formats import Format, Record
from anaphor.core.settings import Execution, ModelSettings, Precision, TrainingSettings
from anaphor.data.batching import epoch_updates
from anaphor.decoding.inference import BATCH_TOKENS, search_tokens, translate_windows
from anaphor.training.loop import UNREAD_ON_GPU
from gpu_node.bundle import Bundle
from gpu_node.command import card_name, run_command
from gpu_node.runs import Run

RESULTS = Format("gpu-results", 1)

# Those of experiments/paper.yaml. The updates are those of one turn.
BASE = ModelSettings(attention_dropout=0.1, activation_dropout=0.1)
PAPERS_BATCHES = TrainingSettings(batch_windows=32, batch_tokens=131_072, updates=96)

_TURNS = 3


def train(
    run: Run, folder: Path, execution: Execution, precision: str = "auto", system: str = "base-doc"
) -> Record:
    """All sides make the same updates, and build their batches while they are timed."""
    run = replace(run, system=system).changed(precision=precision)
    trainer = run.trainer(run.device, execution, folder)
    updates = epoch_updates(trainer.train, trainer.settings, SEED, 0)[: run.training.updates]

    def turn() -> int:
        tokens = 0
        for start in range(0, len(updates), UNREAD_ON_GPU):
            for batches in updates[start : start + UNREAD_ON_GPU]:
                trainer.update(batches, trainer.settings.learning_rate)
            tokens += trainer.read_losses()
        return tokens

    graphs = trainer.passes.graphs
    return _timed("target_tokens_per_second", turn, turn) | {
        "precision": trainer.passes.precision,
        "shapes": graphs and len(graphs),
        "loss": round(trainer.progress.tally.per_token()["translation"], 3),
    }


def search(run: Run, _: Path) -> Record:
    """It translates the windows of middle length. The weights are random, so each sentence is
    made one subword longer than its source."""
    model, windows = run.network(run.device), run.windows()
    forbid_endings(model)
    most = run.training.updates * (run.training.batch_windows or 10) // 2
    middle = windows.lengths.argsort()[max(0, len(windows) - most) // 2 :][:most]

    def side(batch_tokens: int, precision: Precision | None, count: int = most) -> Record:
        def turn(some: int = count) -> int:
            given = model, windows.select(middle[:: max(1, len(middle) // some)]), DECODING, str
            return len(
                translate_windows(
                    *given, explain=False, batch_tokens=batch_tokens, precision=precision
                )
            )

        _forget_memory()
        timed = _timed("sentences_per_second", lambda: turn(8), turn, turns=2)
        return timed | {"batch_tokens": batch_tokens}

    sized = search_tokens(model, DECODING.beam)
    return {
        "a CPU's batches": side(BATCH_TOKENS, None, most // 5),
        "fp32": side(sized, "fp32"),
        "tf32": side(sized, None),
        "bf16": side(sized, "bf16"),
    }


def _forget_memory() -> None:
    gc.collect()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()


def _timed(
    unit: str, warm_up: Callable[[], int], turn: Callable[[], int], turns: int = _TURNS
) -> Record:
    """Each of the two ends by reading from the GPU, and returns its amount of work."""
    seconds, amounts = [], []
    for work in (warm_up, *[turn] * turns):
        started = time.perf_counter()
        amounts.append(work())
        seconds.append(time.perf_counter() - started)
    return {
        **summary(unit, (a / b for a, b in zip(amounts[1:], seconds[1:], strict=True))),
        "warm_up_seconds": round(seconds[0], 1),
        "gpu_memory_mb": torch.cuda.max_memory_reserved() // 10**6,
    }


# Graphs come last, since after some errors CUDA stays unusable in a process.
BENCHMARKS: dict[str, Callable[[Run, Path], Record]] = {
    "train_eager": partial(train, execution="eager"),
    "train_eager_fp32": partial(train, execution="eager", precision="fp32"),
    "search_speed": search,
    "train_graphs": partial(train, execution="graphs"),
    "train_graphs_trans_coref": partial(train, execution="graphs", system="trans-coref"),
    "train_graphs_fp16": partial(train, execution="graphs", precision="fp16"),
    "train_graphs_tf32": partial(train, execution="graphs", precision="tf32"),
    "train_compiled": partial(train, execution="compiled"),
}


def measure(options: argparse.Namespace, bundle: Bundle, device: torch.device) -> int:
    """The results are written after each benchmark, so a run that is cut short keeps them."""
    run = replace(Run.on(bundle, BASE, PAPERS_BATCHES), device=str(device))
    about = {"card": card_name(device), "torch": torch.__version__, "processor": processor()}
    results: Record = {}
    for name in options.only:
        try:
            _forget_memory()
            with tempfile.TemporaryDirectory() as folder:
                measured = BENCHMARKS[name](run if run.is_on_gpu else run.tiny(), Path(folder))
            results[name] = {"passed": True, "measured": measured}
        except Exception as error:  # a node is hard to get, so the others still run
            traceback.print_exc()
            results[name] = {"passed": False, "error": repr(error)}
        print(name, results[name], flush=True)
        RESULTS.write(options.out / "test-gpu.json", about | results)
    return int(not all(result["passed"] for result in results.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m gpu_node.speed")
    parser.add_argument("--only", nargs="+", default=BENCHMARKS, choices=BENCHMARKS)
    run_command(parser, measure)
