import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from pydantic import TypeAdapter, ValidationError

from anaphor.annotators import ANNOTATORS
from anaphor.annotators.conll.documents import read_conll
from anaphor.annotators.conll.metrics import coreference_counts, coreference_scores
from anaphor.annotators.s2e.head import CHUNK_WORDS
from anaphor.annotators.s2e.model import S2EModel
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.annotators.s2e.training import train_s2e
from anaphor.core.documents import Passage
from anaphor.core.errors import AnaphorError
from tests.annotators.s2e.toys import VOCABULARY, save_tiny_encoder, story, transformers


def tiny_config(family):
    if family == "distilbert":
        return transformers.DistilBertConfig(dim=32, n_layers=2, n_heads=2, hidden_dim=32)
    return transformers.AutoConfig.for_model(
        family, hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=32
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("stories"), random.Random(0)
    for name, stories in (("train", 40), ("valid", 8), ("test", 30)):
        (folder / name).write_text("".join(story(chance) for _ in range(stories)))
    return folder


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"), tiny_config("bert"))


@pytest.fixture(scope="module")
def trained(corpus):
    """A model whose original encoder is gone."""
    settings = replace(save_tiny_encoder(corpus / "encoder", tiny_config("bert")), epochs=4)
    train_s2e(settings, corpus / "train", corpus / "valid", corpus / "model", "cpu")
    shutil.rmtree(corpus / "encoder")
    return corpus / "model"


@pytest.fixture(scope="module")
def annotator(trained):
    return ANNOTATORS["s2e"]("en-GB", str(trained), "cpu")


def conll_f1(annotator, path):
    documents = list(read_conll(path))
    found = annotator.annotate([document.passage for document in documents])
    return coreference_scores(map(coreference_counts, [d.clusters for d in documents], found)).conll


def test_it_learns_a_toy_task(annotator, corpus):
    assert conll_f1(annotator, corpus / "test") > 95


def test_batching_changes_no_cluster(annotator, corpus):
    passages = [document.passage for document in read_conll(corpus / "test")]
    passages[3:3] = [Passage("empty", []), Passage("long", [p.tokens for p in passages[:9]])]
    assert annotator.annotate(passages) == [annotator.annotate([p])[0] for p in passages]


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_padding_changes_no_score(tmp_path, family):
    model = S2EModel.untrained(save_tiny_encoder(tmp_path, tiny_config(family))).eval()
    short = ["Annie", "met", "old", "Dan", ".", "then", "she", "left", "him", "."]
    texts = [short, random.Random(0).choices(short, k=150)]
    with torch.no_grad():
        alone = model.head([short], model.encoder([short]))
        padded = model.head(texts, model.encoder(texts))
    spans = alone.scores.size(1)
    torch.testing.assert_close(padded.band[0, :10], alone.band[0], atol=1e-4, rtol=0)
    torch.testing.assert_close(
        padded.scores[0, :spans, : spans + 1], alone.scores[0], atol=1e-4, rtol=0
    )


def test_a_word_is_the_mean_of_its_subwords(settings):
    encoder = S2EModel.untrained(settings).encoder.eval()
    ids = [VOCABULARY.index(token) for token in ("[CLS]", "Ann", "##ie", "left", "[SEP]")]
    states = encoder.transformer(torch.tensor([ids])).last_hidden_state[0]
    expected = torch.stack([states[1:3].mean(0), states[3]])
    torch.testing.assert_close(encoder([["Annie", "left"]])[0], expected)


def test_a_sentence_longer_than_a_chunk_is_annotated_to_its_end(annotator, corpus):
    words = next(read_conll(corpus / "test")).passage.tokens
    words *= CHUNK_WORDS // len(words) + 20
    (clusters,) = annotator.annotate([Passage("long", [words])])
    assert CHUNK_WORDS < max(end for cluster in clusters for _, end in cluster) <= len(words)


@pytest.mark.parametrize("sentences", [[], [[]], [["Ann"]], [["", "\u200b"]], [["." * 100_000]]])
def test_next_to_nothing_has_no_clusters(annotator, sentences):
    assert annotator.annotate([Passage("odd", sentences)]) == [[]]


@pytest.mark.parametrize("rate", [0.0, 1e-3])
def test_training_repeats_and_changes_the_encoder_only_if_asked(settings, corpus, tmp_path, rate):
    settings = replace(settings, encoder_learning_rate=rate, epochs=1)
    (tmp_path / "tiny").write_text("#begin document\nAnn\t-\n#begin document\n")
    files = [corpus / "valid", tmp_path / "tiny"]
    weights = []
    for _ in range(2):
        score = train_s2e(settings, files, corpus / "valid", tmp_path / "model", "cpu")
        weights.append(S2EModel.load(tmp_path / "model").state_dict())
    torch.testing.assert_close(*weights, atol=0, rtol=0)
    name = "encoder.transformer.embeddings.word_embeddings.weight"
    assert torch.equal(weights[0][name], S2EModel.untrained(settings).state_dict()[name]) != bool(
        rate
    )
    saved = ANNOTATORS["s2e"]("en", str(tmp_path / "model"), "cpu")
    assert conll_f1(saved, corpus / "valid") == pytest.approx(score)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"encoder_layers": 3}, "encoder_layers is 3, but"),
        ({"encoder": "./no/such/folder"}, "cannot be loaded"),
        ({"learning_rate": 1e30}, "the loss is"),
        ({"width": 7}, "width is 7"),
    ],
)
def test_settings_that_cannot_work_stop_training(settings, corpus, tmp_path, change, cause):
    with pytest.raises(AnaphorError, match=cause):
        train_s2e(replace(settings, **change), corpus / "test", corpus / "valid", tmp_path, "cpu")
    assert not any(tmp_path.iterdir())


def test_training_needs_links_and_replaces_no_stranger(settings, corpus, tmp_path):
    (tmp_path / "bare").write_text("Ann\t(1)\nleft\t-\n")
    with pytest.raises(AnaphorError, match="hold no coreference link"):
        train_s2e(settings, tmp_path / "bare", corpus / "valid", tmp_path / "model", "cpu")
    with pytest.raises(AnaphorError, match="is not an s2e model"):
        train_s2e(settings, corpus / "train", corpus / "valid", tmp_path, "cpu")
    assert (tmp_path / "bare").exists()


def test_another_language_is_refused(trained):
    with pytest.raises(AnaphorError, match="trained on 'en', and the text is in 'de'"):
        ANNOTATORS["s2e"]("de", str(trained), "cpu")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("s2e.json", json.dumps({"format": "anaphor-s2e-model", "version": 99}), "version is 99"),
        ("head.safetensors", "cut", "weights cannot be read"),
        ("encoder/model.safetensors", "cut", "cannot be loaded"),
    ],
)
def test_a_damaged_folder_is_refused(trained, tmp_path, file, content, cause):
    shutil.copytree(trained, tmp_path / "copy")
    (tmp_path / "copy" / file).write_text(content)
    with pytest.raises(AnaphorError, match=cause):
        ANNOTATORS["s2e"]("en", str(tmp_path / "copy"), "cpu")


def test_the_weights_are_no_more_private_than_the_settings(trained):
    modes = [path.stat().st_mode for path in trained.rglob("*.safetensors")]
    assert modes == [(trained / "s2e.json").stat().st_mode] * 2


def test_an_encoder_without_its_tokenizer_is_refused(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "copy", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(AnaphorError, match=r"has no tokenizer|cannot be loaded"):
        ANNOTATORS["s2e"]("en", str(tmp_path / "copy"), "cpu")


def test_settings_refuse_unknown_keys_and_need_no_torch():
    with pytest.raises(ValidationError, match="epoch"):
        TypeAdapter(S2ESettings).validate_python({"epoch": 3})
    code = "import sys, anaphor.annotators.s2e.settings; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
