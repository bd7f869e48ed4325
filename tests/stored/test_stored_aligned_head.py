"""The seventh set: a model with sentence-aware windows and an aligned head, and what it wrote."""

import json
from pathlib import Path

import pytest

from anaphor import Translator
from anaphor.decoding.coreference_scores import explain_wordings
from anaphor.decoding.nbest import pick, read_nbest
from anaphor.decoding.suite_terms import read_terms
from anaphor.training.aligned_head import head_margins, read_pairs

SET = Path(__file__).parent / "set7"
RECORDED = json.loads((SET / "recorded.json").read_bytes())


@pytest.fixture(scope="module")
def translator():
    return Translator(SET / "model", device="cpu")


def test_the_model_reranks_as_it_did(translator):
    (found,) = translator.translate([RECORDED["source"]], rerank=True)
    found = [{"text": each.text, "score": each.score} for each in found]
    assert found == [pytest.approx(each, abs=1e-3) for each in RECORDED["reranked"]]


def test_the_lists_give_the_same_winners(translator):
    beta = translator.engine.card.beta
    winners = [pick(each, beta) for each in read_nbest(SET / "nbest.jsonl")]
    found = [{"text": each.text, "score": each.score(beta)} for each in winners]
    assert found == [pytest.approx(each, abs=1e-3) for each in RECORDED["reranked"]]


def test_the_head_reads_the_wordings_of_terms_and_pairs_as_it_did(translator):
    right, wrong = read_terms(SET / "terms.jsonl")
    scores = explain_wordings(translator.engine.model, [right.wording, wrong.wording])
    assert scores == pytest.approx([right.coreference, wrong.coreference], abs=1e-4)
    margin = pytest.approx(right.coreference - wrong.coreference, abs=1e-5)
    assert (
        head_margins(translator.engine.model, read_pairs(SET / "pairs.jsonl")).item() == margin != 0
    )
