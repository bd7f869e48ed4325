"""The checks of `make test-gpu`, on a pretended GPU."""

from dataclasses import replace

import pytest
import torch

from anaphor.bench.gpu import checks, speed
from anaphor.bench.gpu.runs import Run
from anaphor.core.errors import AnaphorError
from anaphor.model.transformer import Transformer
from anaphor.training import cuda_graphs
from tests.pretend_gpu import pretend_gpu
from tests.toys import VOCABULARY, mention_arrays, text_arrays, toy_documents


@pytest.fixture
def run():
    documents = toy_documents(count=8)
    model = replace(checks.SMALL, encoder_layers=1, decoder_layers=1, width=16, feed_forward=24)
    training = replace(checks.BRIEF, updates=6, batch_tokens=60, validate_every=4)
    given = text_arrays(documents), mention_arrays(documents, 4), VOCABULARY
    run = Run(*given, model, training)
    return replace(run, coreference=replace(run.coreference, hidden=8))


@pytest.fixture(autouse=True)
def _gpu(monkeypatch):
    with pretend_gpu() as syncs:

        def count(work):
            syncs.clear()
            work()
            return len(syncs)

        monkeypatch.setattr(checks, "count_syncs", count)
        yield


def test_padded_and_replayed_passes_give_the_plain_gradient(run, tmp_path):
    assert len(checks.gradients(run, tmp_path, {"fp32": 1e-4})) == 11


def test_gradients_that_are_left_from_the_update_before_are_noticed(run, tmp_path, monkeypatch):
    monkeypatch.setattr(cuda_graphs.CudaGraphs, "zero_gradients", lambda _: None)
    monkeypatch.setattr(checks, "_networks", lambda run: [("base-doc", run)])
    with pytest.raises(checks.CheckFailed):
        checks.gradients(run, tmp_path, {"fp32": 1e-4})


def test_a_resumed_run_ends_with_the_same_weights(run, tmp_path):
    assert len(checks.resuming(run, tmp_path, ("fp32",))) == 3


def test_no_update_waits_for_the_gpu(run, tmp_path):
    assert checks.syncs(run, tmp_path)["han-both, eager"] == {"updates": 0, "reading": 1}


def test_a_wait_is_noticed_and_a_network_that_promises_nothing_is_not_replayed(
    run, tmp_path, monkeypatch
):
    class Peeking(Transformer):
        def encode(self, batch):
            assert batch.src.any()
            return super().encode(batch)

    network = Run.network

    def peeking(run, device):
        model = network(run, device)
        model.__class__ = Peeking
        return model

    monkeypatch.setattr(Run, "network", peeking)
    monkeypatch.setattr(checks, "_networks", lambda run: [("base-doc", run)])
    with pytest.raises(checks.CheckFailed) as failure:
        checks.syncs(run, tmp_path)
    assert [each["updates"] for each in failure.value.args[0].values()] == [3, 3]


def test_the_search_finds_the_same_lists_and_seldom_waits(run, tmp_path):
    measured = checks.search(run.changed(updates=1), tmp_path)
    assert {value for name, value in measured.items() if "same" in name} == {1.0}


def test_the_benchmarks_time_every_side(run, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "max_memory_reserved", lambda: 5 * 10**6)
    run = run.changed(updates=1)
    trained = speed.train(run, tmp_path, "graphs")
    assert trained["shapes"] == 1 and trained["target_tokens_per_second"] > 0
    searched = speed.search(replace(run, model=replace(run.model, norm="post")), tmp_path)
    assert all(each["sentences_per_second"] > 0 for each in searched.values())


def test_a_pass_that_cannot_be_recorded_names_the_cure(run, tmp_path, monkeypatch):
    def refuse(*_):
        raise RuntimeError("operation not permitted when stream is capturing\nSearch for it")

    monkeypatch.setattr(torch.cuda, "graph", refuse)
    with pytest.raises(AnaphorError, match=r"is capturing\).*execution: eager"):
        checks._gradient(run, "cuda", "graphs", tmp_path)
    monkeypatch.undo()


def test_a_shape_that_does_not_fit_is_tried_once_and_done_in_halves(run, tmp_path, monkeypatch):
    run, encode, tried = run.changed(precision="fp32"), Transformer.encode, []
    expected = checks._gradient(run, "cpu", "eager", tmp_path)

    def cramped(model, batch):
        if len(batch.src) > 2:
            tried.append(batch.src.shape)
            raise torch.cuda.OutOfMemoryError
        return encode(model, batch)

    monkeypatch.setattr(Transformer, "encode", cramped)
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: None)
    assert checks._gap(checks._gradient(run, "cuda", "graphs", tmp_path), expected) < 1e-4
    assert len(tried) == len({*tried}) > 0
