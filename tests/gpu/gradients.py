"""The networks that are checked, their gradients, and how far those may lie from the CPU's."""

import os
from dataclasses import replace

import torch
from torch import distributed

from anaphor.bench.workload import SEED
from anaphor.data.batching import epoch_updates
from anaphor.model.architecture import Architecture

# The most that a gradient may differ from the CPU's in fp32, as a share of its norm.
TOLERANCES = {"fp32": 1e-3, "tf32": 1e-2, "fp16": 3e-2, "bf16": 5e-2}

# Its frame gives it lengths that are not multiples of eight.
LIKE_T5 = Architecture(
    positions="relative",
    rms_norm=True,
    biases=False,
    output_bias=True,
    src_prefix=(5, 6),
    src_suffix=(7,),
)
SYSTEMS = "base-doc trans-coref trans-enc trans-c-embedding g-transformer hybrid-context han-both"
NETWORKS = {system: {"system": system} for system in SYSTEMS.split()} | {
    "sentence-aware": {"sentence_aware": True},
    "t5-frozen": {"architecture": LIKE_T5, "sentence_aware": True, "tuning": "frozen"},
    "t5-lora": {"architecture": LIKE_T5, "tuning": "lora"},
    "t5": {"architecture": LIKE_T5, "tuning": "full"},
}


def with_network(run, name):
    head = replace(run.coreference, dropout=0, hidden=64, mention_weight=0.1, keep_gold=True)
    return replace(run, coreference=head, **NETWORKS[name])


def update(trainer, count):
    """Make the first updates of an epoch, at a rate of 0."""
    for batches in epoch_updates(trainer.train, trainer.settings, SEED, 0)[:count]:
        trainer.update(batches, 0.0)


def gradient(run, device, execution, folder, precision="fp32"):
    """That of the second update, on two batches: each must find the gradients as they should be."""
    run = run.changed(accumulate=2, clip_norm=None, precision=precision)
    trainer = run.trainer(device, execution, folder)
    scaler = trainer.passes.scaler
    if scaler.is_enabled():  # it would find this factor after a few updates
        scaler.load_state_dict(scaler.state_dict() | {"scale": 128.0})
    update(trainer, 2)
    trainer.read_losses()
    found = (weights.grad for weights in trainer.model.parameters() if weights.grad is not None)
    return [slopes.flatten().cpu().double() for slopes in found]


def gap(found, expected):
    """Return the gap of the whole gradient as a share of its norm, or a tenth of the worst
    parameter's own if that is more. A gradient of next to nothing is only rounding."""
    gaps = torch.stack([(a - b).norm() for a, b in zip(found, expected, strict=True)])
    norms = torch.stack([slopes.norm() for slopes in expected])
    worst = (gaps / norms.clamp(min=1e-4 * norms.norm())).max()
    return float(f"{torch.maximum(gaps.norm() / norms.norm(), worst / 10):.2g}")


def be_one_of_two_workers(rank, run, folder, backend):
    """Write the gaps between the gradient that both get and the one that it gets alone."""
    if run.is_on_gpu:
        torch.cuda.set_device(rank % torch.cuda.device_count())
    expected = gradient(run, run.device, "eager", folder)
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    backends = f"cpu:gloo,cuda:{backend}" if run.is_on_gpu else backend
    distributed.init_process_group(backends, f"file://{folder}/meeting", world_size=2, rank=rank)
    gaps = [gap(gradient(run, run.device, way, folder), expected) for way in ("eager", "graphs")]
    distributed.destroy_process_group()
    (folder / f"gaps-{rank}").write_text(" ".join(map(str, gaps)))
