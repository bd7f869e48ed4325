"""What must hold of a search on a GPU."""

from dataclasses import replace

import numpy as np
import pytest

from anaphor.bench.workload import DECODING
from anaphor.decoding.inference import translate_windows
from anaphor.model.weights import set_weights
from gpu_node import speed


@pytest.fixture
def trained(run, where, tmp_path):
    """The model on the device under test, the same on the CPU, and some windows."""
    updates = 15 * (run.training.updates if where == "card" else 1)  # for the best to stand out
    run = replace(run, system="trans-coref", sentence_aware=True)
    trainer = run.changed(updates=updates, validate_every=updates).trainer(
        run.device, "graphs", tmp_path
    )
    on_cpu = run.network("cpu")
    set_weights(on_cpu, trainer.run("search"))
    return trainer.model, on_cpu, trainer.valid


def test_in_fp32_it_finds_what_the_cpus_does(trained, where, record_property):
    on_gpu, on_cpu, windows = trained
    shares = {}
    for mode, beta in (("window", None), ("prefix", None), ("window", 0.1)):
        given = windows, replace(DECODING, mode=mode), str
        expected, found = (
            translate_windows(model, *given, explain=True, beta=beta, precision="fp32")
            for model in (on_cpu, on_gpu)
        )
        same = [
            one.text == other.text and np.isclose(one.score(1), other.score(1), 1e-3, 1e-2)
            for (one, *_), (other, *_) in zip(found, expected, strict=True)
        ]
        shares[f"{mode}{', rescored' if beta else ''}"] = float(np.mean(same))
    record_property("same best", shares)
    # A card's rounding can decide a near tie.
    assert min(shares.values()) >= (0.9 if where == "card" else 1), shares


def test_it_waits_less_than_once_a_step(count_syncs, trained, record_property):
    (model, _, windows), steps = trained, []
    model.decoder_norm.register_forward_hook(lambda *_: steps.append(1))
    syncs = count_syncs(lambda: translate_windows(model, windows, DECODING, str, explain=True))
    record_property("syncs and steps", (syncs, len(steps)))
    assert syncs < len(steps)


def test_the_benchmark_times_every_precision(pretended, tmp_path):
    run = replace(pretended, model=replace(pretended.model, norm="post")).changed(updates=1)
    assert all(side["sentences_per_second"] > 0 for side in speed.search(run, tmp_path).values())
