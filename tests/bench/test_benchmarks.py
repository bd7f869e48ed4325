"""Whole benchmarks at a tiny size: that the sides do the same work, not how fast they are."""

import pytest

from anaphor.bench.decode import benchmark_decode
from anaphor.bench.rerank import benchmark_rerank
from anaphor.bench.train import benchmark_coref, benchmark_train


def test_the_peer_trains_the_same_model_on_the_same_batches(setup, peer):
    name, python = peer
    result = benchmark_train(setup, python)
    tiny = result["sizes"]["tiny"]
    assert tiny["peer"]["name"].startswith(name)
    assert tiny["ours"]["last_loss"] == pytest.approx(tiny["peer"]["last_loss"], abs=2e-3)
    assert len(tiny["ours"]["seconds"]) == len(tiny["peer"]["seconds"]) == setup.repeats
    assert tiny["ratio_spread"][0] <= result["ratio"] <= tiny["ratio_spread"][1]


def test_the_peer_finds_our_translations_in_as_many_steps(setup, peer):
    _, python = peer
    result = benchmark_decode(setup, python)
    tiny = result["sizes"]["tiny"]
    assert tiny["windows"] > 1
    assert tiny["largest_score_gap"] < 1e-4
    assert tiny["sentences"] == 7 + 6
    assert result["prefix_ratio"] == tiny["prefix_ratio"]
    if "ctranslate2_int8" in tiny:
        assert tiny["steps"] * 0.8 < tiny["ctranslate2_int8"]["steps"] <= tiny["steps"]


@pytest.mark.slow
def test_coref_times_the_head_on_the_same_translation_model(setup):
    tiny = benchmark_coref(setup)["sizes"]["tiny"]
    assert [tiny[side]["name"] for side in ("ours", "peer")] == [
        "anaphor trans-coref",
        "anaphor base-doc",
    ]
    assert tiny["ours"]["last_loss"] == pytest.approx(tiny["peer"]["last_loss"], abs=0.05)
    assert len(tiny["target_tokens"]) == 4


def test_sacrebleu_chooses_our_beta(setup):
    result = benchmark_rerank(setup.text.documents(), "fr", repeats=1, sentences=20, n_best=6)
    assert result["ours"]["beta"] == result["peer"]["beta"] != 0
    assert (result["sentences"], result["sampled_points"]) == (20, 10)
