import shutil
import socket
import sys
from types import SimpleNamespace

import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.evaluation import METRICS, bartscore
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Segments
from tests.toys import DEVICES

transformers = pytest.importorskip("transformers")
sentencepiece = pytest.importorskip("sentencepiece")

LIMIT = 40
HYPOTHESES = ["Der Hund lief weg.", "", "Sie sah ihn.", "Er", ""]
REFERENCES = ["Der Hund ist weg.", "Sie lief.", "Sie sah ihn.", "", ""]


@pytest.fixture(scope="module")
def mbart(tmp_path_factory):
    """A random mBART-50 in the files of the real one, which has no tokenizer.json."""
    folder = tmp_path_factory.mktemp("mbart")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(filter(None, HYPOTHESES + REFERENCES)),
        model_prefix=str(folder / "sentencepiece.bpe"),
        vocab_size=25,
        minloglevel=2,
    )
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    config = transformers.MBartConfig(
        vocab_size=25 + 54,
        d_model=16,
        max_position_embeddings=LIMIT,
        init_std=0.5,
        tokenizer_class="MBart50Tokenizer",
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    transformers.MBartForConditionalGeneration(config).save_pretrained(folder)
    return folder


def count(model, hypotheses=HYPOTHESES, references=REFERENCES, lang="de", **settings):
    segments = Segments(hypotheses, references, lang, model=str(model), **settings)
    return count_segments("bartscore", segments)


def plain_mbart_score(folder, code, hypothesis, reference):
    """One pair at a time, with the format of mBART-50's paper written out."""
    model = transformers.MBartForConditionalGeneration.from_pretrained(folder)
    tokenizer = transformers.MBart50Tokenizer.from_pretrained(folder)
    language, end = tokenizer.convert_tokens_to_ids([code, "</s>"])

    def one_way(*texts):
        source, target = (tokenizer.encode(t, add_special_tokens=False)[: LIMIT - 2] for t in texts)
        logits = model(
            input_ids=torch.tensor([[language, *source, end]]),
            decoder_input_ids=torch.tensor([[end, language, *target]]),
        ).logits[0, 1:]
        return logits.log_softmax(-1)[range(len(logits)), [*target, end]].mean().item()

    return (one_way(hypothesis, reference) + one_way(reference, hypothesis)) / 2


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("lang", "code"), [("de", "de_DE"), ("pt-BR", "pt_XX")])
def test_batches_score_as_single_pairs_with_language_codes(mbart, monkeypatch, device, lang, code):
    monkeypatch.setattr(bartscore, "BATCH_SUBWORDS", 50)
    counted = count(mbart, lang=lang, device=str(device))
    pairs = zip(HYPOTHESES, REFERENCES, strict=True)
    expected = [plain_mbart_score(mbart, code, *pair) for pair in pairs]
    assert counted.counts[:, 0] == pytest.approx(expected, abs=1e-4)
    assert METRICS["bartscore"].value(counted) == pytest.approx(sum(expected) / 5, abs=1e-4)
    assert counted.signature.endswith(f"lang:{code}|direction:both|case:mixed|truncated:0")


def test_long_segments_are_cut_counted_and_reported(mbart, caplog):
    long = "Der Hund lief weg. " * 20
    counted = count(mbart, [long, "Er", long, "Er"], ["Er", long, long, "Er"])
    assert counted.signature.endswith("truncated:3")
    assert f"3 of 4 segments are over BARTScore's limit of {LIMIT}" in caplog.text
    assert counted.counts[0, 0] == pytest.approx(plain_mbart_score(mbart, "de_DE", long, "Er"))


def test_case_is_ignored_on_request(mbart):
    lowered = count(mbart, ["der hund"], ["sie lief"]).counts
    assert (count(mbart, ["Der Hund"], ["Sie lief"], lowercase=True).counts == lowered).all()
    assert (count(mbart, ["Der Hund"], ["Sie lief"]).counts != lowered).any()


def prepare(model, lang="de"):
    METRICS["bartscore"].prepare(SimpleNamespace(model=str(model), lang=lang), None)


def test_a_language_that_mbart_lacks_is_refused(mbart):
    with pytest.raises(AnaphorError, match=r"does not know the language 'da'.* de, en"):
        prepare(mbart, "da")


@pytest.mark.parametrize("lost", ["config.json", "sentencepiece.bpe.model", "model.safetensors"])
def test_a_model_with_a_file_missing_is_refused_before_training(mbart, tmp_path, lost):
    copy = shutil.copytree(mbart, tmp_path / "copy", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(AnaphorError, match="cannot be loaded"):
        prepare(copy)


def test_another_kind_of_model_is_refused(tmp_path):
    transformers.BertConfig().save_pretrained(tmp_path)
    with pytest.raises(AnaphorError, match="'bert', not BART"):
        prepare(tmp_path)


def test_without_transformers_it_names_the_extra(mbart, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(AnaphorError, match=r"\[bartscore\]"):
        prepare(mbart)


@pytest.mark.slow
def test_once_prepared_bart_gives_its_own_loss_with_no_network(monkeypatch):
    name = "facebook/bart-large-cnn"
    reference = "The dog ran into the garden."
    hypotheses = [reference, "A dog went to the yard.", "Prices fell sharply in March.", ""]
    prepare(name, "en")
    model = transformers.BartForConditionalGeneration.from_pretrained(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)

    @torch.no_grad()
    def loss(source, target):
        return model(**tokenizer(source, text_target=target, return_tensors="pt")).loss.item()

    expected = [-(loss(text, reference) + loss(reference, text)) / 2 for text in hypotheses]
    monkeypatch.setattr(socket.socket, "send", lambda *_: pytest.fail("it used the network"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    counted = count(name, hypotheses, [reference] * 4, "en")
    assert counted.counts[:, 0] == pytest.approx(expected, abs=1e-4)
    assert expected[0] > expected[1] > expected[2]
    assert counted.signature.startswith(f"model:{name}|lang:none")
