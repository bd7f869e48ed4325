"""What must hold on a GPU. Each check returns what it measured, or raises `CheckFailed`.

They need no test framework, which a bare node lacks.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, distributed

from anaphor.bench.gpu.runs import Run, count_syncs
from anaphor.bench.workload import DECODING, SEED
from anaphor.core.formats import Record
from anaphor.core.settings import Execution, Mode, ModelSettings, TrainingSettings
from anaphor.data.batching import epoch_updates
from anaphor.decoding.inference import translate_windows
from anaphor.model.architecture import Architecture
from anaphor.model.weights import copy_weights, set_weights
from anaphor.training.interruptions import Stopped
from anaphor.training.loop import Trainer

SMALL = ModelSettings(2, 2, width=128, heads=4, feed_forward=256, dropout=0, norm="pre")
BRIEF = TrainingSettings(
    updates=20, batch_tokens=1500, learning_rate=2e-3, warmup=10, validate_every=12, clip_norm=1
)
# The most that a gradient may differ from the CPU's in fp32, as a share of its norm.
TOLERANCES = {"fp32": 1e-3, "tf32": 1e-2, "fp16": 3e-2, "bf16": 5e-2}

_LIKE_T5 = Architecture(
    positions="relative",
    rms_norm=True,
    biases=False,
    output_bias=True,
    src_prefix=(5, 6),
    src_suffix=(7,),
)


class CheckFailed(Exception):
    pass


def _require(holds: bool, measured: Record) -> Record:
    if not holds:
        raise CheckFailed(measured)
    return measured


def _networks(run: Run) -> Iterator[tuple[str, Run]]:
    head = replace(run.coreference, dropout=0, hidden=64, mention_weight=0.1, keep_gold=True)
    for system in ("base-doc", "trans-coref", "trans-enc", "trans-c-embedding"):
        yield system, replace(run, system=system, coreference=head)
    for system in ("g-transformer", "hybrid-context", "han-both"):
        yield system, replace(run, system=system)
    yield "sentence-aware", replace(run, sentence_aware=True)
    like_t5 = replace(run, architecture=_LIKE_T5)
    yield "like T5, frozen", replace(like_t5, sentence_aware=True, tuning="frozen")
    yield "like T5, LoRA", replace(like_t5, tuning="lora")
    yield "like T5", replace(like_t5, tuning="full")


def _update(trainer: Trainer, count: int) -> None:
    for batches in epoch_updates(trainer.train, trainer.settings, SEED, 0)[:count]:
        trainer.update(batches, 0.0)


def _gradient(run: Run, device: str, execution: Execution, folder: Path) -> list[Tensor]:
    """That of the second update, on two batches: each must find the gradients as they should be."""
    trainer = run.changed(accumulate=2, clip_norm=None).trainer(device, execution, folder)
    if trainer.passes.scaler.is_enabled():  # it would find this factor after a few updates
        trainer.passes.scaler.load_state_dict(trainer.passes.scaler.state_dict() | {"scale": 128.0})
    _update(trainer, 2)
    trainer.read_losses()
    found = (each.grad for each in trainer.model.parameters() if each.grad is not None)
    return [each.flatten().cpu().double() for each in found]


def _gap(found: list[Tensor], expected: list[Tensor]) -> float:
    """Return the gap of the whole gradient as a share of its norm, or a tenth of the worst
    parameter's own if that is more. A gradient of next to nothing is only rounding."""
    gaps = torch.stack([(a - b).norm() for a, b in zip(found, expected, strict=True)])
    norms = torch.stack([each.norm() for each in expected])
    worst = (gaps / norms.clamp(min=1e-4 * norms.norm())).max()
    return float(f"{torch.maximum(gaps.norm() / norms.norm(), worst / 10):.2g}")


def gradients(run: Run, folder: Path, tolerances: Mapping[str, float] = TOLERANCES) -> Record:
    """Padded and replayed on the GPU, each network has the gradient that it has on the CPU."""
    measured, holds = {}, True
    for name, own in _networks(run):
        expected = _gradient(own.changed(precision="fp32"), "cpu", "eager", folder)
        # Which spans a head keeps turns on the last bits of their scores.
        prunes = name in ("trans-coref", "trans-enc")
        rounds = run.is_on_gpu and not prunes  # the tolerances are for a GPU's kernels
        gaps = measured[name] = {
            precision: _gap(
                _gradient(own.changed(precision=precision), run.device, "graphs", folder), expected
            )
            for precision in (tolerances if rounds else ["fp32"])
        }
        holds &= all(gap <= tolerances[precision] for precision, gap in gaps.items())
    return _require(holds, measured)


def compiled(run: Run, folder: Path) -> Record:
    """The frame of the second network gives it lengths that are not multiples of eight."""
    measured = {}
    for name, own in {"base-doc": run, "like T5": replace(run, architecture=_LIKE_T5)}.items():
        expected = _gradient(own.changed(precision="fp32"), "cpu", "eager", folder)
        found = _gradient(own.changed(precision="bf16"), run.device, "compiled", folder)
        measured[name] = _gap(found, expected)
    return _require(max(measured.values()) <= TOLERANCES["bf16"], measured)


def resuming(run: Run, folder: Path, precisions: tuple[str, ...] = ("auto", "fp16")) -> Record:
    """A run with dropout that is stopped and resumed ends with the very weights of another."""
    run = replace(run, model=replace(run.model, dropout=0.1, attention_dropout=0.1))
    executions: tuple[Execution, ...] = ("eager", "graphs")
    measured = {
        f"{system}, {execution}, {precision}": _resumes(
            replace(run, system=system).changed(precision=precision),
            execution,
            folder / f"{system}-{execution}-{precision}",
        )
        for system, execution in (*(("trans-coref", e) for e in executions), ("base-doc", "graphs"))
        for precision in precisions
    }
    return _require(all(measured.values()), measured)


def _resumes(run: Run, execution: Execution, folder: Path) -> bool:
    unbroken = run.trainer(run.device, execution, folder / "unbroken")
    unbroken.run("unbroken")
    broken = run.trainer(run.device, execution, folder / "broken")

    def stop_early(*_: object) -> None:
        if broken.progress.updates == run.training.updates // 3:
            signal.raise_signal(signal.SIGTERM)

    with broken.optimizer.register_step_post_hook(stop_early), suppress(Stopped):
        broken.run("stopped")
    resumed = run.trainer(run.device, execution, folder / "broken")
    was_stopped = 0 < resumed.progress.updates < run.training.updates
    resumed.run("resumed")
    one, other = copy_weights(unbroken.model), copy_weights(resumed.model)
    return was_stopped and all(torch.equal(one[name], other[name]) for name in one)


def syncs(run: Run, folder: Path) -> Record:
    """No update waits for the GPU. Only reading the losses of several does, once."""
    measured: Record = {}
    for name, own in _networks(run):
        for execution in ("eager", "graphs"):
            measured[f"{name}, {execution}"] = _syncs_of(own.trainer(run.device, execution, folder))
    holds = all(each == {"updates": 0, "reading": 1} for each in measured.values())
    return _require(holds, measured)


def _syncs_of(trainer: Trainer) -> Record:
    _update(trainer, 3)
    return {
        "updates": count_syncs(lambda: _update(trainer, 3)),
        "reading": count_syncs(trainer.read_losses),
    }


def search(run: Run, folder: Path) -> Record:
    """In fp32 the search finds what the CPU's does, and waits for the GPU less than once a step."""
    run = replace(run, system="trans-coref", sentence_aware=True)
    updates = 15 * run.training.updates  # enough for the best translation to stand out
    run = run.changed(updates=updates, validate_every=updates)
    trainer = run.trainer(run.device, "graphs", folder)
    on_cpu, on_gpu, steps = run.network("cpu"), trainer.model, []
    set_weights(on_cpu, trainer.run("search"))
    windows = trainer.valid
    on_gpu.decoder_norm.register_forward_hook(lambda *_: steps.append(1))
    measured = {}
    cases: list[tuple[Mode, float | None]] = [("window", None), ("prefix", None), ("window", 0.1)]
    for mode, beta in cases:
        given = windows, replace(DECODING, mode=mode), str
        expected, found = (
            translate_windows(model, *given, explain=True, beta=beta, precision="fp32")
            for model in (on_cpu, on_gpu)
        )
        same = [
            one.text == other.text and np.isclose(one.score(1), other.score(1), 1e-3, 1e-2)
            for (one, *_), (other, *_) in zip(found, expected, strict=True)
        ]
        measured[f"same best, {mode}{', rescored' if beta else ''}"] = sum(map(bool, same)) / len(
            same
        )
    holds = min(measured.values()) >= 0.9  # rounding can decide a near tie
    if not run.is_on_gpu:
        return _require(holds, measured)
    steps.clear()
    count = count_syncs(lambda: translate_windows(on_gpu, windows, DECODING, str, explain=True))
    return _require(holds and count < len(steps), measured | {"syncs": count, "steps": len(steps)})


def out_of_memory(run: Run, folder: Path) -> Record:
    """A batch that really does not fit is done in halves, to the same gradient."""
    run = run.changed(precision="fp32", batch_tokens=60_000)
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    expected = _gradient(run, run.device, "eager", folder)
    allowed = before + (torch.cuda.max_memory_allocated() - before) * 0.8
    torch.cuda.empty_cache()
    refused = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        gap = _gap(_gradient(run, run.device, "graphs", folder), expected)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    refused = torch.cuda.memory_stats()["num_ooms"] - refused
    return _require(refused > 0 and gap <= TOLERANCES["fp32"], {"refusals": refused, "gap": gap})


def two_workers(run: Run, folder: Path) -> Record:
    """Two processes, which send gradients in the midst of a pass, get the gradient of one. With
    one GPU they share it, and send by gloo, since NCCL refuses that."""
    run = run.changed(precision="fp32")
    if run.is_on_gpu:  # with a model that is large enough to send its gradients in several buckets
        run = replace(run, model=ModelSettings(3, 3, dropout=0), device="cuda")
    backend = "nccl" if torch.cuda.device_count() > 1 else "gloo"
    torch.multiprocessing.spawn(_be_worker, (run, folder, backend), nprocs=2)  # type: ignore[attr-defined]
    return {"backend": backend, "gaps": [*map(float, (folder / "gaps").read_text().split())]}


def _be_worker(rank: int, run: Run, folder: Path, backend: str) -> None:
    if run.is_on_gpu:
        torch.cuda.set_device(rank % torch.cuda.device_count())
    expected = _gradient(run, run.device, "eager", folder)
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    meeting = f"file://{folder}/meeting"
    backends = f"cpu:gloo,cuda:{backend}" if run.is_on_gpu else backend
    distributed.init_process_group(backends, meeting, world_size=2, rank=rank)
    gaps = [
        _gap(_gradient(run, run.device, each, folder), expected) for each in ("eager", "graphs")
    ]
    distributed.destroy_process_group()
    _require(max(gaps) <= TOLERANCES["fp32"], {"gaps": gaps})
    if rank == 0:
        (folder / "gaps").write_text(" ".join(map(str, gaps)))


NEED_A_GPU = (syncs, out_of_memory)
CHECKS: dict[str, Callable[[Run, Path], Record]] = {
    each.__name__: each
    for each in (compiled, gradients, resuming, syncs, search, two_workers, out_of_memory)
}
