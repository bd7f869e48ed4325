"""`make train-gpu`: Base Sent, Base Doc and Trans+COREF at base size, on English-French Europarl.

As in the `europarl` experiment, all three go on from one sentence model, for the same updates.
"""

from __future__ import annotations

import argparse
import os
import signal
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

import torch

from anaphor.core.atomic import write_text
from anaphor.core.settings import (
    CoreferenceSettings,
    DecodingSettings,
    Execution,
    ModelSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import translate_windows
from anaphor.model.transformer import Transformer
from anaphor.model.weights import Tensors, set_weights, weights_digest
from anaphor.systems.datasets import windows_of
from anaphor.systems.networks import build_model
from anaphor.systems.recipe import Recipe
from anaphor.systems.registry import SYSTEMS
from anaphor.text.subwords import Vocabulary
from anaphor.training.interruptions import Stopped, handling_signals
from anaphor.training.loop import Trainer
from gpu_node.bundle import WINDOW, Bundle
from gpu_node.command import card_name, run_command
from gpu_node.runs import TINY_MODEL

_SECONDS_TO_SAVE = 20
_UNFINISHED = 75  # the status by which Unix programs ask to be run again


@dataclass(frozen=True)
class Schedule:
    """The sentence model, how each system goes on from it, and how they all search."""

    first: Recipe
    further: TrainingSettings
    decoding: DecodingSettings


_WARM_START = Recipe(
    "base-sent",
    seed=1,
    window=WindowSettings(size=1),
    model=ModelSettings(dropout=0.2, norm="pre", tie_embeddings="all"),
    coreference=CoreferenceSettings(alpha=1, keep_gold=True),
    max_span=10,
    training=TrainingSettings(
        updates=9000,
        batch_tokens=8192,
        learning_rate=1e-3,
        warmup=1000,
        schedule="linear",
        clip_norm=1,
        validate_every=3000,
    ),
)
_FURTHER = replace(
    _WARM_START.training, updates=3000, learning_rate=5e-4, warmup=200, validate_every=1500
)
_BRIEF = replace(_FURTHER, updates=2, batch_tokens=300)
BASE_SIZE = Schedule(_WARM_START, _FURTHER, DecodingSettings())
TINY = Schedule(
    replace(
        _WARM_START,
        model=TINY_MODEL,
        coreference=replace(_WARM_START.coreference, hidden=8),
        training=_BRIEF,
    ),
    _BRIEF,
    DecodingSettings(beam=1, max_length_ratio=0, max_length_extra=2),
)
_WINDOWS = WindowSettings(WINDOW, stride=WINDOW, sentence_aware=True)


def train_systems(
    bundle: Bundle, folder: Path, device: torch.device, execution: Execution, schedule: Schedule
) -> None:
    """Write each system's test translations as `SYSTEM.txt`. What is done is not done again."""
    vocabulary, first = Vocabulary.load(bundle.subwords), schedule.first

    def trained(name: str, recipe: Recipe, start: Tensors) -> tuple[Transformer, Tensors]:
        torch.manual_seed(recipe.seed)
        model = build_model(recipe, vocabulary)
        set_weights(model, start, partly=True)
        origin = asdict(recipe) | {"data": bundle.checksums, "start": weights_digest(start)}
        sets = (_windows(bundle, recipe, split) for split in ("train", "valid"))
        given = next(sets), next(sets), recipe.training, recipe.seed, folder / name, origin
        trainer = Trainer(model.to(device), *given, execution=execution)
        if not trainer.progress.finished:
            (folder / f"{name}.txt").unlink(missing_ok=True)
        set_weights(model, best := trainer.run(name))
        return model, best

    _, start = trained("warm-start", first, {})
    for system in ("base-sent", "base-doc", "trans-coref"):
        window = _WINDOWS if SYSTEMS[system].uses_context else first.window
        recipe = replace(first, system=system, window=window, training=schedule.further)
        model, _ = trained(system, recipe, start)
        if not (output := folder / f"{system}.txt").exists():
            given = _windows(bundle, recipe, "test"), schedule.decoding, vocabulary.tgt.decode
            lists = translate_windows(model, *given, explain=False)
            write_text(output, "".join(f"{' '.join(found[0].text.split())}\n" for found in lists))


def _windows(bundle: Bundle, recipe: Recipe, split: str) -> WindowSet:
    mentions = bundle.mentions(split) if SYSTEMS[recipe.system].explains_clusters else None
    return windows_of(recipe, bundle.text(split), mentions, training=split != "test")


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


def _train(options: argparse.Namespace, bundle: Bundle, device: torch.device) -> int:
    schedule = TINY if options.rehearse else BASE_SIZE
    train = partial(train_systems, bundle, options.out, device, options.execution, schedule)
    if not (status := train_for(options.minutes, train)):
        print(f"The translations are in {options.out}, made on {card_name(device)}.")
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m gpu_node.train")
    parser.add_argument("--minutes", type=float, default=8, help="of one piece of training")
    parser.add_argument("--execution", choices=get_args(Execution), default="eager")
    run_command(parser, _train)
