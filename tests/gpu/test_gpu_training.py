"""What must hold of training on a GPU."""

import signal
from dataclasses import replace

import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import ModelSettings
from anaphor.model.architecture import PLAIN
from anaphor.model.transformer import Transformer
from anaphor.model.weights import copy_weights
from anaphor.training import cuda_graphs
from anaphor.training.interruptions import Stopped
from gpu_node import speed
from gpu_node.runs import Run
from tests.gpu.gradients import (
    LIKE_T5,
    NETWORKS,
    TOLERANCES,
    be_one_of_two_workers,
    gap,
    gradient,
    update,
    with_network,
)


@pytest.mark.gpu
@pytest.mark.parametrize("architecture", [PLAIN, LIKE_T5], ids=["plain", "t5"])
def test_compiled_layers_give_the_cpus_gradient(card, architecture, tmp_path, record_property):
    run = replace(card, architecture=architecture)
    expected = gradient(run, "cpu", "eager", tmp_path)
    found = gap(gradient(run, run.device, "compiled", tmp_path, "bf16"), expected)
    record_property("gap", found)
    assert found <= TOLERANCES["bf16"]


@pytest.mark.parametrize("network", NETWORKS)
def test_padded_and_replayed_passes_give_the_cpus_gradient(
    run, where, network, tmp_path, record_property
):
    run = with_network(run, network)
    tolerances = TOLERANCES if where == "card" and run.is_on_gpu else {"fp32": 1e-4}
    if network in ("trans-coref", "trans-enc"):  # which spans a head keeps turns on the last bits
        tolerances = {"fp32": tolerances["fp32"]}
    expected = gradient(run, "cpu", "eager", tmp_path)
    gaps = {
        precision: gap(gradient(run, run.device, "graphs", tmp_path, precision), expected)
        for precision in tolerances
    }
    record_property("gaps", gaps)
    assert all(gaps[precision] <= most for precision, most in tolerances.items()), gaps


def test_gradients_that_are_left_from_the_update_before_are_noticed(
    pretended, tmp_path, monkeypatch
):
    monkeypatch.setattr(cuda_graphs.CudaGraphs, "zero_gradients", lambda _: None)
    expected = gradient(pretended, "cpu", "eager", tmp_path)
    assert gap(gradient(pretended, "cuda", "graphs", tmp_path), expected) > TOLERANCES["bf16"]


@pytest.mark.parametrize(
    ("where", "precision"),
    [
        ("pretended", "fp32"),
        pytest.param("card", "auto", marks=pytest.mark.gpu),
        pytest.param("card", "fp16", marks=pytest.mark.gpu),
    ],
)
@pytest.mark.parametrize(
    ("system", "execution"),
    [("trans-coref", "eager"), ("trans-coref", "graphs"), ("base-doc", "graphs")],
)
def test_a_resumed_run_with_dropout_ends_with_the_same_bits(
    run, precision, system, execution, tmp_path
):
    model = replace(run.model, dropout=0.1, attention_dropout=0.1)
    run = replace(run, system=system, model=model).changed(precision=precision)
    unbroken = run.trainer(run.device, execution, tmp_path / "unbroken")
    unbroken.run("unbroken")
    broken = run.trainer(run.device, execution, tmp_path / "broken")

    def stop_early(*_):
        if broken.progress.updates == run.training.updates // 3:
            signal.raise_signal(signal.SIGTERM)

    with broken.optimizer.register_step_post_hook(stop_early), pytest.raises(Stopped):
        broken.run("stopped")
    resumed = run.trainer(run.device, execution, tmp_path / "broken")
    assert 0 < resumed.progress.updates < run.training.updates
    resumed.run("resumed")
    expected, found = copy_weights(unbroken.model), copy_weights(resumed.model)
    assert [name for name in expected if not torch.equal(found[name], expected[name])] == []


@pytest.mark.parametrize("execution", ["eager", "graphs"])
@pytest.mark.parametrize("network", NETWORKS)
def test_no_update_waits_and_reading_their_losses_waits_once(
    run, count_syncs, network, execution, tmp_path
):
    trainer = with_network(run, network).trainer(run.device, execution, tmp_path)
    update(trainer, 3)
    assert count_syncs(lambda: update(trainer, 3)) == 0
    assert count_syncs(trainer.read_losses) == 1


@pytest.mark.parametrize("where", ["pretended"])
@pytest.mark.parametrize("execution", ["eager", "graphs"])
def test_a_wait_is_noticed_and_a_network_that_promises_nothing_is_not_replayed(
    run, count_syncs, execution, tmp_path, monkeypatch
):
    class Peeking(Transformer):
        def encode(self, batch):
            assert batch.src.any()
            return super().encode(batch)

    model = run.network("cuda")
    model.__class__ = Peeking
    monkeypatch.setattr(Run, "network", lambda *_: model)
    trainer = run.trainer("cuda", execution, tmp_path)
    update(trainer, 3)
    assert count_syncs(lambda: update(trainer, 3)) == 3


def test_a_pass_that_cannot_be_recorded_names_the_cure(pretended, tmp_path, monkeypatch):
    def refuse(*_):
        raise RuntimeError("operation not permitted when stream is capturing\nSearch for it")

    with monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "graph", refuse)
        with pytest.raises(AnaphorError, match=r"is capturing\).*execution: eager"):
            gradient(pretended, "cuda", "graphs", tmp_path)


def test_a_shape_that_does_not_fit_is_tried_once_and_done_in_halves(
    pretended, tmp_path, monkeypatch
):
    encode, tried = Transformer.encode, []
    expected = gradient(pretended, "cpu", "eager", tmp_path)

    def cramped(model, batch):
        if len(batch.src) > 2:
            tried.append(batch.src.shape)
            raise torch.cuda.OutOfMemoryError
        return encode(model, batch)

    monkeypatch.setattr(Transformer, "encode", cramped)
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: None)
    assert gap(gradient(pretended, "cuda", "graphs", tmp_path), expected) < 1e-4
    assert len(tried) == len({*tried}) > 0


@pytest.mark.gpu
def test_a_batch_that_really_does_not_fit_is_done_in_halves(card, tmp_path):
    if not card.is_on_gpu:
        pytest.skip("only a card's memory can be limited")
    run = card.changed(batch_tokens=60_000)
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    expected = gradient(run, run.device, "eager", tmp_path)
    allowed = before + (torch.cuda.max_memory_allocated() - before) * 0.8
    torch.cuda.empty_cache()
    refused = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        found = gradient(run, run.device, "graphs", tmp_path)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > refused
    assert gap(found, expected) <= TOLERANCES["fp32"]


@pytest.mark.gpu
def test_two_processes_that_share_a_batch_get_the_gradient_of_one(card, tmp_path, record_property):
    """With one GPU they share it, and send by gloo, since NCCL refuses that."""
    # The model is large enough to send its gradients in several buckets, in the midst of a pass.
    run = replace(card, model=ModelSettings(3, 3, dropout=0)) if card.is_on_gpu else card
    backend = "nccl" if run.is_on_gpu and torch.cuda.device_count() > 1 else "gloo"
    torch.multiprocessing.spawn(be_one_of_two_workers, (run, tmp_path, backend), nprocs=2)
    gaps = [float(word) for path in tmp_path.glob("gaps-*") for word in path.read_text().split()]
    record_property("gaps", {backend: gaps})
    assert len(gaps) == 4 and all(found <= TOLERANCES["fp32"] for found in gaps), gaps


def test_the_benchmark_of_graphs_counts_their_shapes(pretended, tmp_path):
    measured = speed.train(pretended.changed(updates=1), tmp_path, "graphs")
    assert measured["shapes"] == 1 and measured["target_tokens_per_second"] > 0
