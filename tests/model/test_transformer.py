from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.core.symbols import RESERVED
from anaphor.model.attention import padding_mask
from anaphor.model.span_scorer import cluster_log_prob
from anaphor.model.speed.dropout import Dropout
from anaphor.model.transformer import Blueprint
from anaphor.model.weights import copy_weights, set_weights
from anaphor.systems.registry import SYSTEMS
from tests.decoding.plain import plain_coreference
from tests.toys import DEVICES, toy_model, toy_windows, whole_batch


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("system", ["base-doc", "trans-c-embedding", "trans-enc", "trans-coref"])
@pytest.mark.parametrize("norm", ["pre", "post"])
def test_padding_changes_no_score(system, norm, device):
    model, windows = toy_model(system, norm=norm).to(device), toy_windows()
    assert len(set(windows.lengths)) > 3
    scorers = [model.translation_log_prob]
    if SYSTEMS[system].explains_clusters:
        scorers.append(partial(plain_coreference, model))
    for score in scorers:
        alone = [score(windows.batch(np.array([n])).to(device)) for n in range(len(windows))]
        together = score(whole_batch(windows).to(device))
        torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=1e-5)


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_decoder_layer_and_its_attention_weights_equal_torchs(norm):
    layer = toy_model(norm=norm).decoder[0]
    theirs = torch.nn.TransformerDecoderLayer(16, 2, 24, batch_first=True, norm_first=norm == "pre")
    cross = layer.cross_attention
    weights = {}
    for part in ("weight", "bias"):
        ours = {
            "self_attn.in_proj_": layer.self_attention.queries_keys_values,
            "self_attn.out_proj.": layer.self_attention.output,
            "multihead_attn.out_proj.": cross.output,
            "linear1.": layer.feed_forward[0],
            "linear2.": layer.feed_forward[3],
            "norm1.": layer.around_self.norm,
            "norm2.": layer.around_cross.norm,
            "norm3.": layer.around_feed_forward.norm,
        }
        weights |= {name + part: getattr(module, part) for name, module in ours.items()}
        projections = [getattr(module, part) for module in (cross.queries, cross.keys_values)]
        weights[f"multihead_attn.in_proj_{part}"] = torch.cat(projections)
    theirs.eval().load_state_dict(weights)
    states, memory = torch.randn(2, 5, 16), torch.randn(2, 5, 16)
    real = torch.tensor([[True] * 5, [True] * 3 + [False] * 2])
    future = torch.ones(5, 5, dtype=torch.bool).triu(1)

    expected = theirs(states, memory, tgt_mask=future, memory_key_padding_mask=~real)
    attended = layer.attend_to_self(states, None)
    found = layer.attend_to_memory(attended, cross.read(memory), padding_mask(real))
    torch.testing.assert_close(found, expected)
    entered = layer.around_self.enter(states)
    _, attention = theirs.self_attn(entered, entered, entered, ~real, average_attn_weights=False)
    torch.testing.assert_close(layer.self_attention_weights(states, padding_mask(real)), attention)


@pytest.mark.parametrize("device", DEVICES)
def test_bf16_gives_nearly_the_loss_and_gradient_of_fp32(device):
    model, batch = toy_model("base-doc").to(device), whole_batch(toy_windows()).to(device)

    def loss_and_gradient(bf16):
        with torch.autocast(device, torch.bfloat16, enabled=bf16):
            loss = model.losses(batch, 0.1).objective
        gradients = torch.autograd.grad(loss, list(model.parameters()))
        return loss.item(), torch.cat([each.flatten() for each in gradients])

    (loss, gradient), (rough_loss, rough_gradient) = map(loss_and_gradient, (False, True))
    assert rough_loss == pytest.approx(loss, rel=0.01)
    assert 0 < (rough_gradient - gradient).norm() < 0.1 * gradient.norm()


def test_at_base_size_the_head_adds_what_table_11_says():
    def parameters(system):
        with torch.device("meta"):
            blueprint = Blueprint(32_000, 32_000, ModelSettings(), CoreferenceSettings(), 10)
            return sum(each.numel() for each in SYSTEMS[system].build(blueprint).parameters())

    assert 6.5e6 <= parameters("trans-coref") - parameters("base-doc") <= 6.6e6
    assert parameters("trans-c-embedding") == parameters("base-doc") == parameters("base-sent")


@pytest.mark.parametrize(("system", "reads"), [("trans-coref", True), ("trans-enc", False)])
def test_only_the_head_of_trans_coref_reads_the_translation(system, reads):
    model, batch = toy_model(system), whole_batch(toy_windows())
    other = replace(batch, tgt=batch.tgt.masked_fill(batch.tgt > RESERVED, RESERVED))
    same = torch.equal(plain_coreference(model, batch), plain_coreference(model, other))
    assert same != reads


def test_trans_enc_finds_its_links_without_running_the_decoder():
    model, batch = toy_model("trans-enc"), whole_batch(toy_windows())
    encoded = model.encode(batch)
    expected = model.links(batch, encoded, model.decode(batch, encoded))
    model.decoder_norm.register_forward_hook(lambda *_: pytest.fail("the decoder ran"))
    assert torch.equal(model.predict_links(batch).scores, expected.scores)


def test_the_heads_self_attention_is_not_causal():
    model = toy_model()
    encoded, decoded = torch.randn(1, 9, 16), torch.randn(1, 4, 16)
    changed = torch.cat([encoded[:, :-1], torch.randn(1, 1, 16)], dim=1)
    masks = torch.ones(1, 9, dtype=torch.bool), torch.ones(1, 4, dtype=torch.bool)
    first = [
        model.head(each, masks[0], decoded, masks[1]).band[0, 0, 0] for each in (encoded, changed)
    ]
    assert first[0] != first[1]


def test_the_objective_is_equation_12():
    model, batch = toy_model(), whole_batch(toy_windows())
    encoded = model.encode(batch)
    links = model.links(batch, encoded, model.decode(batch, encoded))
    expected = -(model.translation_log_prob(batch) + 2 * cluster_log_prob(links, batch.mentions))
    torch.testing.assert_close(model.losses(batch, label_smoothing=0.0).objective, expected.sum())


@pytest.mark.parametrize("device", DEVICES)
def test_mixed_precision_stays_near_fp32(device):
    model, batch = toy_model().to(device), whole_batch(toy_windows()).to(device)
    with torch.autocast(device, torch.bfloat16):
        mixed = model.losses(batch, 0.1)
    mixed.objective.backward()
    assert mixed.objective.dtype == torch.float32
    assert mixed.objective.item() == pytest.approx(
        model.losses(batch, 0.1).objective.item(), rel=0.05
    )
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


@pytest.mark.parametrize("rate", [0.1, 0.7])
def test_dropout_drops_at_its_rate_in_every_lane_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = Dropout(rate)(torch.ones(200_001))
    lanes = (dropped[:-1] == 0).view(-1, 4).float().mean(0)
    assert lanes.tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.02)


def test_a_sentence_models_weights_start_a_model_with_a_head_but_do_not_pass_for_one():
    sentence, full = toy_model("base-sent", seed=1), toy_model("trans-coref", seed=2)
    batch = whole_batch(toy_windows())
    with pytest.raises(AnaphorError, match="do not fit"):
        set_weights(full, copy_weights(sentence))
    set_weights(full, copy_weights(sentence), partly=True)
    assert torch.equal(full.translation_log_prob(batch), sentence.translation_log_prob(batch))
