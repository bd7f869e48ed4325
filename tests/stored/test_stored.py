"""Files that earlier code wrote, from the synthetic corpus. Every later release must open them.

One state of the code wrote each folder `setN`, and noted in `recorded.json` what it got from them.
The later sets build on the text and subwords of the first. Add a set; never change one.
"""

import ast
import json
import logging
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors import safe_open

import anaphor
from anaphor import AnaphorError, Translator
from anaphor.annotators.loading import load_annotator
from anaphor.annotators.s2e.model import S2EModel
from anaphor.annotators.windows import read_shards
from anaphor.core.formats import Format
from anaphor.core.resumable import in_parts
from anaphor.core.settings import (
    CoreferenceSettings,
    DecodingSettings,
    ModelSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download
from anaphor.corpus.stored import read_documents, scored_sentences
from anaphor.corpus.suites.contrastive import read_suite
from anaphor.corpus.suites.stored import ANSWERS
from anaphor.data.arrays import read_arrays
from anaphor.decoding.beta import read_beta
from anaphor.decoding.nbest import Candidate, read_nbest
from anaphor.engines.fairseq import training as fairseq
from anaphor.evaluation import METRICS
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.pronouns.cataphora import describe_suite, read_subsets
from anaphor.evaluation.pronouns.resolution import Pronoun, read_pronouns
from anaphor.stages.contrast import contrast_suite
from anaphor.stages.fetch import FETCHED
from anaphor.stages.score import next_attempt, why_unprepared
from anaphor.stages.train import train_run
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import read_tokens
from anaphor.training.history import METRICS_LOG
from tests.conftest import ROOT
from tests.toys import DEVICES

STORED = Path(__file__).parent
CPU = torch.device("cpu")

# The run that the checkpoints and the fairseq job belong to.
RECIPE = Recipe(
    "trans-coref",
    seed=1,
    window=WindowSettings(size=2),
    model=ModelSettings(1, 1, width=4, heads=2, feed_forward=4, dropout=0, tie_embeddings="all"),
    coreference=CoreferenceSettings(1, hidden=2, dropout=0, mention_weight=0, keep_gold=False),
    max_span=10,
    training=TrainingSettings(9, batch_tokens=300, learning_rate=0.03, warmup=2, validate_every=3),
)
INPUTS = {
    "subwords": "set1/model/subwords.json",
    "train_text": "set1/text",
    "valid_text": "set1/text",
    "train_mentions": "set1/mentions",
    "valid_mentions": "set1/mentions",
}
FIRST_DOCUMENT_CLUSTERS = [
    [(17, 19), (21, 22), (40, 42), (56, 57)],
    [(29, 30), (34, 36)],
    [(43, 44), (48, 49)],
    [(45, 47), (51, 52)],
]


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    """Resuming writes, and a reader may delete what it cannot open."""
    for folder in STORED.glob("set*"):
        shutil.copytree(folder, tmp_path / folder.name)
    monkeypatch.chdir(tmp_path)


def formats_in_source():
    folders = Path(anaphor.__file__).parent, ROOT / "gpu_node"
    for path in (path for folder in folders for path in folder.rglob("*.py")):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "Format(" in source else ():
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "Format":
                named = {each.arg: ast.literal_eval(each.value) for each in node.keywords}
                yield Format(*map(ast.literal_eval, node.args), **named)


def stored_formats():
    for path in STORED.glob("set*/**/*"):
        if path.suffix == ".safetensors":
            with safe_open(path, "np") as file:
                header = json.loads((file.metadata() or {}).get("anaphor", "{}"))
        elif path.suffix in (".json", ".jsonl"):
            header, _ = json.JSONDecoder().raw_decode(path.read_text("utf-8"))
        else:
            continue
        if "format" in header:
            yield Format(header["format"].removeprefix("anaphor-"), header["version"])


def recorded(folder):
    return json.loads(Path(folder, "recorded.json").read_bytes())


def first_passage():
    return next(read_tokens("set1/src.tokens.jsonl")).passage()


def count_into_english(metric, old, new):
    """Count the first document's English, with one word replaced, against itself."""
    document, prepared = next(read_documents("set1/documents.jsonl")), Path("set2/metrics", metric)
    hypotheses = [sentence.replace(old, new) for sentence in document.src]
    return count_segments(
        metric,
        Segments(hypotheses, document.src, "en", document.tgt, src_lang="de", prepared=prepared),
    )


def test_every_version_of_every_format_has_a_fixture():
    readable = {
        Format(each.name, version)
        for each in formats_in_source()
        for version in range(1, each.version + 1)
    }
    stored = set(stored_formats())
    assert not readable - stored, (
        f"No fixture of {readable - stored}. Add one to a new folder tests/stored/setN, with a "
        "test that opens it. Never change an old fixture: users have files like it."
    )
    assert not stored - readable, f"Users have files of {stored - readable}. Keep reading them."


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("folder", ["set1", "set2"])
def test_a_model_folder_translates_and_reranks_as_it_did(folder, device, monkeypatch):
    """set1 is recorded with a beam of 1, as its code ended wider searches by another rule.

    Both were recorded with three faults of the search, which are put back here: it ended on a
    count, its lists repeated sentences, and each hypothesis pruned the head's spans for itself.
    """
    translator, known = Translator(f"{folder}/model", device=device), recorded(folder)
    engine, scorer = translator.engine, translator.engine.model.head.scorer
    engine.card = replace(engine.card, decoding=replace(engine.card.decoding, early_stopping=True))
    monkeypatch.setattr("anaphor.decoding.beam_search._varied", lambda found, *_: found)
    scorer.register_forward_pre_hook(lambda _, states, spans: (states, {}), with_kwargs=True)
    for name, rerank in (("translated", False), ("reranked", True)):
        documents = translator.translate(known["documents"], beam=known.get("beam"), rerank=rerank)
        found = [each for document in documents for each in document]
        assert [each.text for each in found] == known[name]["texts"]
        assert [each.score for each in found] == pytest.approx(known[name]["scores"], abs=1e-4)


@pytest.mark.parametrize(("folder", "update"), [("set1", 3), ("set2", 5)])
def test_a_checkpoint_resumes_and_ends_as_the_unbroken_run_did(folder, update, caplog):
    (before,) = METRICS_LOG.read_lines(f"{folder}/run/metrics.jsonl")
    with caplog.at_level(logging.INFO):
        train_run(RECIPE, INPUTS, f"{folder}/run/weights.safetensors", CPU)
    assert f"resuming after update {update}" in caplog.text
    history = list(METRICS_LOG.read_lines(f"{folder}/run/metrics.jsonl"))
    assert history[0] == before  # a run that started afresh would have other seconds
    assert [each["update"] for each in history] == [3, 6, 9]
    found, expected = history[-1]["valid"], recorded(folder)["final_losses"]
    assert found["translation"] == pytest.approx(expected["translation"], abs=1e-5)
    # A norm over two units passes on almost no gradient, and Adam magnifies its rounding errors.
    assert found["coreference"] == pytest.approx(expected["coreference"], abs=1e-2)


def test_a_fairseq_job_opens_and_keeps_its_folder(monkeypatch):
    def stop(recipe, updates, *_):
        assert (updates, recipe.training) == (9, RECIPE.training)
        raise InterruptedError

    checkpoint = Path("set2/run/fairseq/checkpoint_last.pt")
    checkpoint.touch()
    monkeypatch.setattr(fairseq, "fairseq_train", stop)
    with pytest.raises(InterruptedError):
        train_run(replace(RECIPE, engine="fairseq"), INPUTS, "set2/run/weights.safetensors", CPU)
    assert checkpoint.exists()


def test_an_s2e_model_annotates():
    pytest.importorskip("transformers")
    annotator = load_annotator("s2e", "en", "set2/s2e", "cpu")
    assert annotator.annotate([first_passage()]) == [FIRST_DOCUMENT_CLUSTERS]


def test_the_annotation_cache_answers_without_its_model(monkeypatch):
    monkeypatch.setattr(S2EModel, "load", lambda _: pytest.fail("the cache was missed"))
    annotator = load_annotator("s2e", "en", "set2/s2e", "cpu", "set2/annotations")
    assert annotator.annotate([first_passage()]) == [FIRST_DOCUMENT_CLUSTERS]


def test_documents_and_their_tokens():
    documents = list(read_documents("set1/documents.jsonl"))
    assert [each.scored for each in documents] == [range(9), range(6), range(8)]
    assert (documents[1].id, documents[1].tgt[0]) == (
        "synthetic-train-2",
        "Frau Smith, ich brauche das Telefon.",
    )
    for document, tokens in zip(documents, read_tokens("set1/src.tokens.jsonl"), strict=True):
        assert (tokens.id, tokens.scored) == (document.id, document.scored)
        assert [sentence.text for sentence in tokens.sentences] == document.src
    assert first_passage().sentences[0] == ["The", "shoes", "are", "very", "dirty", "."]


def test_subwords_turn_the_arrays_back_into_the_text():
    vocabulary, text = Vocabulary.load(INPUTS["subwords"]), read_arrays("set1/text")
    for side, lines in zip(("src", "tgt"), scored_sentences("set1/documents.jsonl"), strict=True):
        ids, lengths = text[f"{side}_ids"].tolist(), text[f"{side}_lengths"]
        sentences = (ids[end - n : end] for end, n in zip(lengths.cumsum(), lengths, strict=True))
        assert [*map(getattr(vocabulary, side).decode, sentences)] == lines


def test_clusters_and_their_mentions():
    _, second, _ = read_shards(["set1/clusters.0.jsonl"])
    assert second == [[], [], [], [], [[[4, 5], [6, 8]]], [[[0, 2], [8, 9]]]]
    mentions = read_arrays("set1/mentions")
    assert mentions["counts"][:6].tolist() == [0, 0, 0, 0, 2, 1]
    assert mentions["spans"][:2].tolist() == [[1, 6, 10, 0], [0, 6, 7, 0]]


def test_nbest_lists_with_their_beta_and_counts():
    lists = read_nbest("set1/nbest.jsonl")
    assert [each[0].text for each in lists] == scored_sentences("set1/documents.jsonl")[1]
    assert lists[4][1] == Candidate(
        "Und hier ist er endlich::", -0.28184635408463016, -1.773071527481079, cut=False
    )
    assert read_beta("set1/beta.json") == 0
    counted = Counted.load("set1/bleu.counts.jsonl")
    assert counted.counts[0].tolist() == [6, 6, 6, 5, 4, 3, 6, 5, 4, 3]
    assert METRICS["bleu"].value(counted) == pytest.approx(100)


def test_a_suite_and_the_answers_to_one():
    back, ahead = read_suite(["set2/suite.jsonl"])
    assert back.candidates[back.correct][-1] == "Können Sie es bitte kaufen?"
    assert (back.distance, ahead.distance, ahead.lookahead) == (1, -1, 1)
    first, *others = ANSWERS.read_lines("set1/answers.jsonl")
    assert (first, len(others)) == ({"candidates": 3, "correct": 2, "distance": 1}, 8)


def test_the_terms_of_a_suite_are_reranked_without_the_model():
    inputs = {"terms": "set5/terms.jsonl", "answers": "set5/answers.jsonl"}
    outputs, accuracies = {"terms": "terms", "counts": "counts"}, []
    for beta in ({}, {"beta": "set5/beta.json"}):
        contrast_suite(RECIPE, DecodingSettings(), inputs | beta, outputs, CPU)
        accuracies.append(METRICS["pronoun-accuracy"].value(Counted.load("counts")))
    assert accuracies == [0, 100]


def test_pronouns_and_cataphora_subsets():
    assert read_pronouns("set2/pronouns.jsonl")[1] == Pronoun(7, "it", -1, ["the", "bed"], 5)
    assert not any(pronoun.is_cataphor for pronoun in read_pronouns("set2/pronouns.jsonl"))
    assert [p.is_cataphor for p in read_pronouns("set14/pronouns.jsonl")] == [True, False]
    subsets = {"DET": [0, 3, 4, 5], "PROPN": [1], "NOUN": [0, 1, 2, 3, 4, 5]}
    assert read_subsets("set2/subsets.json") == subsets
    assert describe_suite("set2/subsets.json").startswith("6 examples")


def test_a_prepared_truecaser():
    folder = "set2/metrics/tokenized-bleu"
    assert (why_unprepared(folder), next_attempt(folder)) == (None, 1)
    counted = count_into_english("tokenized-bleu", "The ", "the ")
    assert METRICS["tokenized-bleu"].value(counted) == pytest.approx(100)


def test_prepared_aligner_priors():
    """eflomal takes no seed, so only what no alignment can change is checked."""
    pytest.importorskip("eflomal")
    counted = count_into_english("apt", " it ", " she ")
    assert counted.signature.endswith("priors:23|repaired")
    assert counted.counts.sum(1).tolist() == [0, 0, 0, 1, 1, 0, 1, 2, 1]


def test_a_prepared_crc_ranker():
    pytest.importorskip("transformers")
    counted = count_into_english("crc", " it ", " them ")
    assert "pairs:55" in counted.signature
    assert counted.counts[:, 0].tolist() == [0, 0, 0.5, 0.5, 0, 0, 0.5, 0, 0.5]


def test_a_finished_part_is_not_done_again():
    with in_parts("set2/output.jsonl", {"job": "stored"}, "ab", lambda x: [{"text": x}]) as records:
        assert [each["text"] for each in records] == ["The shoes are very dirty.", "b"]


def test_a_recorded_checksum_tells_its_file_from_another():
    download = Download("https://example.invalid/documents.jsonl", "documents.jsonl")
    original, copy = Path("set1/documents.jsonl"), Path("set2/documents.jsonl")
    fetch(download, copy, mirror=original.parent)
    copy.unlink()
    original.write_bytes(original.read_bytes() + b"\n")
    with pytest.raises(AnaphorError, match=r"4413e4b6\w+ was recorded on first use"):
        fetch(download, copy, mirror=original.parent)


def test_the_mark_of_a_fetched_tool():
    assert FETCHED.read("set2/fetched.json") == {"tool": "spacy", "model": None}
