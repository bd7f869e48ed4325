import sys
from types import SimpleNamespace

import pytest

from anaphor.annotators.loading import load_annotator
from anaphor.core.documents import Passage
from anaphor.core.errors import AnaphorError

SENTENCE = ["Anna", "saw", "the", "lamp", "and", "she", "liked", "it", "."]


def test_transformers_5_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(__version__="5.0.0"))
    with pytest.raises(AnaphorError, match=r"transformers 5.*\.\[fastcoref\]"):
        load_annotator("fastcoref", "en", None, "cpu")


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """A folder with the layout of F-coref's, a tiny encoder and random weights."""
    fastcoref = pytest.importorskip("fastcoref", reason="the fastcoref extra is not installed")
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaConfig

    folder = tmp_path_factory.mktemp("f-coref")
    pieces = ByteLevelBPETokenizer(add_prefix_space=True)
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator(SENTENCE * 2, 275, special_tokens=special, show_progress=False)
    pieces.save_model(str(folder))
    config = RobertaConfig(
        vocab_size=pieces.get_vocab_size(),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=16,
        max_position_embeddings=514,
        coref_head={
            "max_span_length": 5,
            "top_lambda": 0.25,
            "ffnn_size": 16,
            "dropout_prob": 0.0,
            "max_segment_len": 512,
        },
    )
    torch.manual_seed(0)
    fastcoref.modeling.FCorefModel(config).save_pretrained(folder)
    return str(folder)


def test_spans_cover_the_words_that_fastcoref_names(tiny_model):
    import spacy
    from fastcoref import FCoref

    passage = Passage("1", [SENTENCE] * 3)
    [clusters] = load_annotator("fastcoref", "en", tiny_model, "cpu").annotate([passage])
    theirs = FCoref(tiny_model, "cpu", spacy.blank("en")).predict(" ".join(passage.tokens))
    ours = {" ".join(passage.tokens[start:end]) for cluster in clusters for start, end in cluster}
    assert ours
    assert ours == {mention for cluster in theirs.get_clusters() for mention in cluster}


def test_passages_of_any_length(tiny_model):
    annotator = load_annotator("fastcoref", "en", tiny_model, "cpu")
    for sentences in ([], [["."]], [[".", "."]], [[".", ".", "."]]):
        assert annotator.annotate([Passage("1", sentences)]) == [[]]
    long, empty = annotator.annotate([Passage("1", [SENTENCE] * 150), Passage("2", [])])
    assert 1200 < max(end for cluster in long for _, end in cluster) <= 1350
    assert empty == []
