"""What all the baselines of Vu et al. must do."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import CoreferenceSettings, DecodingSettings, ModelSettings
from anaphor.core.symbols import EOS, RESERVED, SEPARATOR
from anaphor.decoding.beam_search import beam_search
from anaphor.decoding.stepping import search_step, start_search
from anaphor.model.transformer import Blueprint
from anaphor.model.weights import copy_weights, set_weights
from anaphor.systems.registry import SYSTEMS
from tests.systems.baseline_toys import stirred_model
from tests.toys import DEVICES, toy_documents, toy_model, toy_windows, whole_batch

ARCHITECTURES = ["g-transformer", "hybrid-context", "codonmt"]
SHAPES = pytest.mark.parametrize(
    ("norm", "layers", "ahead"), [("pre", 1, 0), ("post", 3, 1)], ids=["shallow", "deep"]
)


def model_and_windows(system, norm, layers, ahead):
    model = stirred_model(system, norm=norm, encoder_layers=layers, decoder_layers=layers)
    return model, toy_windows(toy_documents(count=2, longest=4), ahead=ahead)


@pytest.mark.parametrize(
    ("system", "added"),
    [
        ("g-transformer", 9_452_544),
        ("multi-resolution", 0),
        ("codonmt", 0),
        ("hybrid-context", 1_608_752),
    ],
)
def test_parameters_over_base_doc_at_base_size(system, added):
    def parameters(name):
        with torch.device("meta"):
            blueprint = Blueprint(32_000, 32_000, ModelSettings(), CoreferenceSettings(), 10)
            return sum(each.numel() for each in SYSTEMS[name].build(blueprint).parameters())

    assert parameters(system) - parameters("base-doc") == added


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("system", ARCHITECTURES)
@SHAPES
def test_padding_changes_no_score(system, norm, layers, ahead, device):
    model, windows = model_and_windows(system, norm, layers, ahead)
    score = model.to(device).translation_log_prob
    assert len(set(windows.lengths)) > 2
    alone = [score(windows.batch(np.array([n])).to(device)) for n in range(len(windows))]
    together = score(whole_batch(windows).to(device))
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=1e-5)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("system", ARCHITECTURES)
@pytest.mark.parametrize("beam", [3, 15])  # 15 is wider than the vocabulary
@SHAPES
def test_cached_search_scores_as_full_recomputation_does(system, norm, layers, ahead, beam, device):
    model, windows = model_and_windows(system, norm, layers, ahead)
    settings = DecodingSettings(beam, length_penalty=0, max_length_ratio=1, max_length_extra=1)
    lists = beam_search(model.to(device), whole_batch(windows).to(device), settings)
    for number, found in enumerate(lists):
        tgt = torch.nn.utils.rnn.pad_sequence([torch.tensor(each.ids) for each in found], True)
        batch = replace(windows.batch(np.full(len(found), number)), tgt=tgt).to(device)
        expected = model.translation_log_prob(batch).tolist()
        assert [each.score for each in found] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("system", ["g-transformer", "hybrid-context"])
def test_a_beam_that_runs_past_the_last_sentence_still_has_finite_scores(system):
    model, batch = stirred_model(system), toy_windows([[([4], [4])]], size=1).batch(np.array([0]))
    with torch.no_grad():
        cache, _ = start_search(model, batch, model.encode(batch))
        for token in [EOS, SEPARATOR, SEPARATOR, RESERVED]:
            assert search_step(model, torch.tensor([[token]]), cache).isfinite().all()
            cache.follow(torch.tensor([[0]]))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("system", ARCHITECTURES)
def test_mixed_precision_stays_near_fp32_and_trains_every_parameter(system, device):
    model, batch = stirred_model(system).to(device), whole_batch(toy_windows()).to(device)
    with torch.autocast(device, torch.bfloat16):
        mixed = model.losses(batch, 0.1).objective
    mixed.backward()
    assert mixed.dtype == torch.float32
    assert mixed.item() == pytest.approx(model.losses(batch, 0.1).objective.item(), rel=0.05)
    assert all(each.grad.isfinite().all() and each.grad.any() for each in model.parameters())


@pytest.mark.parametrize("system", ARCHITECTURES)
@pytest.mark.parametrize("norm", ["pre", "post"])
def test_a_sentence_models_weights_give_nearly_its_states(system, norm):
    sentence, model = toy_model("base-sent", seed=1, norm=norm), toy_model(system, norm=norm)
    set_weights(model, copy_weights(sentence), partly=True)
    batch = whole_batch(toy_windows(size=1))
    before, after = (each.decode(batch, each.encode(batch)) for each in (sentence, model))
    assert torch.cosine_similarity(before, after, dim=-1).mean() > 0.97
