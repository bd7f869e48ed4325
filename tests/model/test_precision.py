from dataclasses import replace

import pytest
import torch

from anaphor.model import precision
from anaphor.model.speed.linear import packed_weights, projection
from anaphor.training.loop import learning_rate
from tests.pretend_gpu import pretend_gpu
from tests.toys import toy_model
from tests.training.runs import QUICK, same_weights, trainer


@torch.no_grad()
def test_a_product_in_bf16_is_near_the_plain_one_in_rows_of_any_size():
    torch.manual_seed(0)
    layer = projection(256, 300)
    layer.bias.normal_()
    states = torch.randn(4, 3, 256) * torch.tensor([0.1, 1, 1000])[:, None]
    expected = layer(states)
    with packed_weights(layer, "bf16"):
        gaps = (layer(states) - expected).norm(dim=-1) / expected.norm(dim=-1)
    assert gaps.min() > 1e-4 and gaps.max() < 1e-2


@pytest.mark.parametrize(("has_bf16", "taken"), [(True, "bf16"), (False, "fp32")])
def test_int8_says_that_it_needs_an_export_and_what_is_used(monkeypatch, caplog, has_bf16, taken):
    monkeypatch.setattr(precision, "has_bf16", lambda _: has_bf16)
    precision._warn_once.cache_clear()
    assert precision.search_precision("int8", torch.device("cpu")) == taken
    assert f"`anaphor export` can run in int8, so {taken} is used" in caplog.text


def test_a_cpu_without_bf16_says_so_and_searches_in_fp32(monkeypatch, caplog):
    monkeypatch.setattr(precision, "has_bf16", lambda _: False)
    precision._warn_once.cache_clear()
    model, states = toy_model("base-sent", feed_forward=4096), torch.randn(2, 16)
    with torch.no_grad(), precision.searching(model, "bf16"):
        found = model.encoder[0].feed_forward(states)
    torch.testing.assert_close(found, model.encoder[0].feed_forward(states))
    assert "no instructions for bf16" in caplog.text


@pytest.mark.parametrize(
    ("card", "expected"), [((6, 1), "fp32"), ((7, 5), "fp16"), ((9, 0), "bf16")]
)
def test_training_takes_the_fastest_format_of_its_card(monkeypatch, card, expected):
    with pretend_gpu(), monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "get_device_capability", lambda _: card)
        assert precision.training_precision("auto", toy_model().to("cuda")) == expected


def test_a_gpu_gets_tf32_and_no_cudnn_attention_only_meanwhile():
    def flags():
        return torch.backends.cuda.matmul.allow_tf32, torch.backends.cuda.cudnn_sdp_enabled()

    with pretend_gpu():
        model, before = toy_model().to("cuda"), flags()
        for asked, tf32 in ((None, True), ("fp32", False)):
            with precision.searching(model, asked):
                assert flags() == (tf32, False)
        assert flags() == before


def test_fp16_skips_updates_that_overflow_and_resumes_with_its_scale(tmp_path):
    settings = replace(QUICK, precision="fp16", updates=6)

    def start(name):
        run = trainer(tmp_path / name, settings)
        if not run.progress.updates:
            run.passes.scaler.load_state_dict(run.passes.scaler.state_dict() | {"scale": 2.0**20})
        return run

    unbroken = start("unbroken")
    best = unbroken.run("toy")
    assert 2.0**14 < unbroken.passes.scaler.get_scale() < 2.0**20
    broken = start("broken")
    updates = broken._remaining_updates()
    for number in range(1, 3):
        broken.update(next(updates), learning_rate(settings, number, 6))
    broken.read_losses()
    broken._save()
    assert same_weights(start("broken").run("toy"), best)
