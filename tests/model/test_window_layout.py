from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.decoding.beam_search import beam_search
from anaphor.decoding.scoring import score_references
from anaphor.engines.native.likelihood import sentence_log_probs
from anaphor.model.architecture import Architecture
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import copy_weights, set_weights
from anaphor.model.window_layout import SentenceBias
from tests.decoding.plain import SHORT, plain_search
from tests.toys import DEVICES, VOCABULARY, toy_documents, toy_model, toy_windows, whole_batch

WINDOW_SYSTEMS = ["base-doc", "trans-coref", "g-transformer", "hybrid-context", "codonmt"]


def biases(model):
    return [each for each in model.modules() if isinstance(each, SentenceBias)]


@torch.no_grad()
def gap_to_sentence_model(sentence, model):
    set_weights(model, copy_weights(sentence), partly=True)
    alone = sentence_log_probs(sentence, toy_windows(size=1))
    return np.abs(sentence_log_probs(model, toy_windows(size=3)) - alone).mean()


@pytest.mark.parametrize(
    "architecture",
    [
        Architecture(),
        Architecture(positions="learned", max_positions=64, tgt_prefix=(7,)),
        Architecture(positions="marian", tgt_prefix=(1, 7)),
        Architecture(positions="relative", tgt_prefix=(0,)),
    ],
)
def test_with_its_biases_shut_it_is_the_sentence_model(architecture):
    shape = ModelSettings(2, 2, 16, 2, 24, dropout=0)
    plain = Blueprint(VOCABULARY, VOCABULARY, shape, CoreferenceSettings(), 3, (), architecture)
    torch.manual_seed(0)
    sentence, model = Transformer(plain), Transformer(replace(plain, sentence_aware=True))
    for bias in biases(model):
        bias.start = -1e4
    # A frame's first token has read the first source sentence, and all later ones read it.
    exact = len(architecture.tgt_prefix) == 1
    assert gap_to_sentence_model(sentence, model) < (1e-4 if exact else 0.1)


def test_it_starts_far_nearer_to_the_sentence_model_than_the_papers_windows_do():
    sentence = toy_model("base-sent", seed=1)
    aware, running = (toy_model("base-doc", sentence_aware=each) for each in (True, False))
    assert gap_to_sentence_model(sentence, aware) < gap_to_sentence_model(sentence, running) / 10


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("system", WINDOW_SYSTEMS)
def test_its_search_and_its_trees_equal_the_plain_ones(system, device):
    model = toy_model(system, sentence_aware=True).to(device)
    for bias in biases(model):
        bias.start = 0.0
        torch.nn.init.normal_(bias.steps, std=0.02)
    windows, settings = toy_windows(toy_documents(count=2, longest=3)), replace(SHORT, beam=2)
    batch = whole_batch(windows).to(device)
    for number, found in enumerate(beam_search(model, batch, settings)):
        plain = plain_search(model, windows.batch(np.array([number])).to(device), settings)
        assert [each.ids for each in found] == [ids for _, ids in plain]
        assert [each.score for each in found] == pytest.approx([s for s, _ in plain], abs=1e-4)
    expected = model.translation_log_prob(batch).tolist()
    assert score_references(model, windows, None) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("system", WINDOW_SYSTEMS)
def test_every_parameter_of_its_layout_learns(system):
    model = toy_model(system, sentence_aware=True).train()
    model.losses(whole_batch(toy_windows()), 0.1).objective.backward()
    assert all(each.grad.abs().sum() > 0 for each in model.layout.parameters())
    assert bool(biases(model)) == (system not in ("g-transformer", "hybrid-context"))
