from dataclasses import astuple

import pytest
import torch

from anaphor.decoding import scoring
from tests.decoding.plain import plain_coreference
from tests.toys import DEVICES, toy_model, toy_windows, whole_batch

CONTEXT = [3, 4, 3], [5, 6]
TRANSLATIONS = [[7, 8, 9], [7, 9, 9], [7, 8], [7, 8, 9], [4], []]
CANDIDATES = [[CONTEXT, (src, tgt)] for src in ([4, 5, 3], [6], [5, 5, 3]) for tgt in TRANSLATIONS]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "system", ["trans-coref", "trans-c-embedding", "g-transformer", "hybrid-context", "codonmt"]
)
def test_scoring_as_trees_equals_scoring_each_translation_apart(system, device, monkeypatch):
    monkeypatch.setattr(scoring, "_NODES_AT_ONCE", 30)
    model, windows = toy_model(system).to(device), toy_windows(CANDIDATES, size=2)
    batch, explain = whole_batch(windows).to(device), system == "trans-coref"
    terms = scoring.score_terms(model, windows, explain=explain)
    translation, length, coreference, _ = map(list, zip(*map(astuple, terms), strict=True))
    with torch.no_grad():
        assert translation == pytest.approx(model.translation_log_prob(batch).tolist(), abs=1e-4)
        if explain:
            assert coreference == pytest.approx(plain_coreference(model, batch).tolist(), abs=1e-4)
    assert length == batch.tgt_real.sum(1).tolist()


def test_sentences_of_no_subword_are_scored_too():
    model, windows = toy_model("base-sent"), toy_windows([[([4], [])]], size=1)
    expected = model.translation_log_prob(whole_batch(windows)).tolist()
    assert scoring.score_references(model, windows, None) == pytest.approx(expected, abs=1e-5)


def test_reranking_with_a_beta_of_0_scores_as_the_translator_does():
    model, windows = toy_model(), toy_windows(CANDIDATES, size=2)
    plain, reranked = (scoring.score_references(model, windows, beta) for beta in (None, 0.0))
    assert len({*whole_batch(windows).tgt_real.sum(1).tolist()}) > 1
    assert reranked.tolist() == plain.tolist()
