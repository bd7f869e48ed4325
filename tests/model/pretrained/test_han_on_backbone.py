"""HAN on backbones with a prompt before the source (T5), a code after it (mBART), and neither."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.symbols import EOS
from anaphor.decoding.beam_search import beam_search
from anaphor.decoding.inference import translate_windows
from anaphor.decoding.scoring import score_references
from anaphor.engines.native.load_model import open_pretrained
from anaphor.model.weights import copy_weights, set_weights
from anaphor.systems.networks import build_model
from tests.systems.test_han import BOTH, DOCUMENTS, SHORT, han_windows
from tests.toys import toy_windows, whole_batch


@pytest.fixture(params=["t5", "mbart", "marian"])
def backbone_and_han(request, checkpoint):
    folder = checkpoint(request.param)[0]
    card, vocabulary, backbone = open_pretrained(folder, "en", "de", torch.device("cpu"))
    han = build_model(replace(card.recipe, system="han-both", offsets=BOTH), vocabulary).eval()
    set_weights(han, copy_weights(backbone), partly=True)
    return backbone, han


def test_it_starts_as_the_backbone(backbone_and_han):
    backbone, han = backbone_and_han
    expected = score_references(backbone, toy_windows(DOCUMENTS, size=1), None)
    scores = score_references(han, han_windows(DOCUMENTS, BOTH), None)
    assert scores == pytest.approx(expected, rel=1e-5)


def test_once_it_reads_its_context_decoding_equals_training(backbone_and_han):
    _, han = backbone_and_han
    windows = han_windows(DOCUMENTS, BOTH)
    before = score_references(han, windows, None)
    torch.nn.init.normal_(han.context_layer.output.weight)
    scores = score_references(han, windows, None)
    assert scores[0] != pytest.approx(before[0], rel=1e-4)
    assert scores[-1] == pytest.approx(before[-1], rel=1e-5)  # a document of one sentence
    trained = han.translation_log_prob(whole_batch(windows)).tolist()
    assert trained == pytest.approx(scores, rel=1e-4)

    found = translate_windows(han, windows, SHORT, list, explain=False)[1]
    (plain,) = beam_search(han, windows.batch(np.array([1])), SHORT)
    assert [candidate.text for candidate in found] == [best.sentence for best in plain]


@torch.no_grad()
def test_the_attention_map_leaves_out_the_prompt(backbone_and_han):
    _, han = backbone_and_han
    weights = han.context_attention(torch.tensor([4, 5, EOS]), torch.tensor([6, 7, 8, EOS]))
    assert weights.shape[1:] == (3, 4)
