import json
import re
import runpy
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import torch

from anaphor.analysis import contrast as library
from anaphor.analysis.probe import probe_model
from anaphor.analysis.probe_verdict import Evidence, Findings
from anaphor.analysis.translator import Translator
from anaphor.annotators.loading import load_annotator
from anaphor.annotators.windows import CLUSTERS, annotate_windows
from anaphor.cli.contrast import contrast
from anaphor.core.documents import ContrastiveExample, Document
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import CoreferenceSettings, ModelSettings, SubwordSettings
from anaphor.corpus.stored import write_documents
from anaphor.corpus.suites.stored import write_suite
from anaphor.corpus.synthetic.suite import generate_suite
from anaphor.engines.engine import windows
from anaphor.engines.model_folder import ModelCard, write_model_folder
from anaphor.engines.options import Options
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Settings
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.systems.networks import build_model
from anaphor.systems.registry import SYSTEMS
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import TOKENS, TokenizedDocument
from anaphor.text.tokenizers.registry import load_tokenizer

SCRIPTS = Path(__file__).parents[2] / "workflow_scripts"
SETTINGS = Settings(
    model=ModelSettings(encoder_layers=2, decoder_layers=2, width=16, heads=2, feed_forward=16),
    coreference=CoreferenceSettings(hidden=8),
)
SUITE = [
    *generate_suite("de", 1, seed=0)[:3],
    *generate_suite("de", 1, seed=0, suite="cataphors")[:2],
    ContrastiveExample("empty", ["", "It ran."], [["", "Er lief."], ["", ""]], 0),
]


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    """Return a function that writes a system's model folder, with random weights."""
    folder = tmp_path_factory.mktemp("models")
    text = [sentence for each in SUITE for sentence in (*each.src, *each.candidates[0])]
    sentences = load_tokenizer("en", SETTINGS.tokenizer("en")).tokenize(text)
    vocabulary = Vocabulary.learn(SubwordSettings(200), lambda: sentences, lambda: sentences)
    vocabulary.save(folder / "subwords")

    def write(system):
        run = Run("x-en-de", system)
        recipe = recipe_of(run.trained, SETTINGS)
        torch.manual_seed(0)
        save_tensors(folder / "weights", WEIGHTS, copy_weights(build_model(recipe, vocabulary)), {})
        beta = 0.5 if run.entry.reranks else None
        card = ModelCard(
            run.corpus,
            synthetic=True,
            src="en",
            tgt="de",
            tokenizer=SETTINGS.tokenizer("en"),
            recipe=recipe,
            decoding=SETTINGS.decoding,
            annotation=SETTINGS.annotation,
            beta=beta,
        )
        write_model_folder(folder / system, card, folder / "weights", folder / "subwords", [])
        return folder / system

    return write


def summary(translator, examples, rerank=False):
    engine = translator.engine.with_options(Options(translator.options.model, rerank=rerank))
    return library.ContrastiveSuite(examples).judge_engine(engine).summary


@pytest.mark.parametrize("system", [name for name in SYSTEMS if SYSTEMS[name].trains])
def test_every_system_is_right_where_its_true_candidate_scores_best(untrained, monkeypatch, system):
    monkeypatch.setattr(library, "CHUNK_CANDIDATES", 7)
    translator, rerank = Translator(untrained(system), device="cpu"), bool(SYSTEMS[system].reranks)
    favourites = []
    for example in SUITE:
        scores = [translator.score([each], rerank=rerank).item() for each in example.documents]
        favourites.append(replace(example, correct=scores.index(max(scores)), distance=1))
    others = [replace(each, correct=int(not each.correct), distance=2) for each in favourites]
    whole = summary(translator, favourites + others, rerank)
    assert [each["accuracy"] for each in (whole, *whole["by_distance"].values())] == [50, 100, 0]


def test_a_true_translation_that_is_listed_twice_is_never_right(untrained, monkeypatch):
    monkeypatch.setattr(library, "CHUNK_CANDIDATES", 3)  # the copies get different padding
    twins = [
        replace(example, candidates=[candidate] * 2, correct=correct)
        for correct in (0, 1)
        for example in SUITE
        for candidate in example.candidates[:1]
    ]
    assert summary(Translator(untrained("base-doc")), twins)["accuracy"] == 0


def test_the_command_prints_json_or_a_table(untrained, tmp_path, capsys):
    model, path = untrained("base-doc"), tmp_path / "suite.jsonl"
    either = [replace(SUITE[-1], correct=correct, distance=3) for correct in (0, 1)]
    write_suite(path, either)
    contrast(model=str(model), suite=[path], as_json=True)
    found = json.loads(capsys.readouterr().out)
    for part in (found, found["by_distance"]["3"]):
        assert (part["accuracy"], part["examples"], part["chance"]) == (50, 2, 50)
        assert part["low"] is part["high"] is None
    contrast(model=str(model), suite=[path] * 10)
    row = capsys.readouterr().out.splitlines()[1]
    assert re.fullmatch(r"all +50.0 +(25|30).0–(70|75).0 +20 +50.0", row)  # binomial: 30 to 70
    with pytest.raises(AnaphorError, match="cannot rerank"):
        contrast(model=str(model), suite=[path], rerank=True)


def test_a_trained_model_can_be_given_less_context_and_be_probed(untrained):
    example, folder = SUITE[0].documents[0], untrained("base-doc")
    (alone,) = windows([example], 0)
    limited = Translator(folder, context=0).score([example])
    assert limited == Translator(folder).score([alone]) != Translator(folder).score([example])
    engine = Translator(untrained("base-sent")).engine
    assert [*engine.mean_log_probs([example])] == [*engine.mean_log_probs([alone])]


def probe_as_a_job(folder, model, documents, **inputs):
    """Return the counts that the workflow's rule leaves."""
    write_documents(folder / "documents", documents)
    files = Files(model=str(model), documents=folder / "documents", **inputs)
    params = SimpleNamespace(options={"src": "en", "tgt": "de", "beam": 1, "trust": ["allennlp"]})
    job = SimpleNamespace(
        input=files, params=params, output=[folder / "probe"], config={"device": "cpu"}, threads=1
    )
    with patch("anaphor.stages.job.job", nullcontext):
        runpy.run_path(str(SCRIPTS / "probe_context.py"), {"snakemake": job})
    return Evidence.load(folder / "probe")


class Files(SimpleNamespace):
    def get(self, name):
        return getattr(self, name, None)


DOCUMENTS = [Document(example.id, example.src, example.candidates[0]) for example in SUITE[:5]]


def test_the_table_of_context_use_and_the_probe_count_alike(untrained, tmp_path):
    model = untrained("base-doc")
    table = probe_as_a_job(tmp_path, model, DOCUMENTS)
    probed = probe_model(Options(str(model), "en", "de", beam=1), DOCUMENTS, None)
    for measure, counted in probed.evidence.counted.items():
        for condition, theirs in counted.items():
            assert table.counted[measure][condition].counts == pytest.approx(theirs.counts)
    assert abs(table.counted["cxmi"]["swapped"].counts[:, 0]).max() > 0.01
    assert Findings([table]).verdict() == probed.verdict


def test_a_run_is_probed_on_its_stored_clusters_with_no_annotator(untrained, tmp_path):
    model, tokenizer = (
        untrained("trans-c-embedding"),
        load_tokenizer("en", SETTINGS.tokenizer("en")),
    )
    annotated = probe_model(Options(str(model), "en", "de", beam=1), DOCUMENTS, None).cxmi["true"]
    card = json.loads((model / "model.json").read_text())
    card["annotation"] |= {"annotator": "allennlp", "path": "gone"}
    (model / "model.json").write_text(json.dumps(card))

    tokens = [TokenizedDocument(d.id, tokenizer.tokenize(d.src)) for d in DOCUMENTS]
    sentences = ([[s.text, [*sum(s.offsets, ())]] for s in d.sentences] for d in tokens)
    records = ({"id": "", "sentences": rows, "context": 0} for rows in sentences)
    TOKENS.write_lines(tmp_path / "tokens", records)
    rules = load_annotator("rules", "en", None, "cpu")
    clusters = annotate_windows(rules, tokens, SETTINGS.window, "window")

    def cxmi(by_document):
        CLUSTERS.write_lines(tmp_path / "shard", ({"windows": found} for found in by_document))
        inputs = {"tokens": tmp_path / "tokens", "shards": [tmp_path / "shard"]}
        return probe_as_a_job(tmp_path, model, DOCUMENTS, **inputs).counted["cxmi"]["true"].counts

    assert cxmi(clusters) == pytest.approx(annotated.counts, abs=1e-4)
    assert cxmi([[]] * len(found) for found in clusters) != pytest.approx(
        annotated.counts, abs=1e-4
    )


def test_a_sentence_model_is_said_to_read_no_context(untrained, anaphor, tmp_path, caplog):
    for side, lang in (("src", "en"), ("tgt", "de")):
        texts = ("\n".join(getattr(document, side)) for document in DOCUMENTS)
        (tmp_path / f"a.{lang}").write_text("\n\n".join(texts), "utf-8")
    corpus = [tmp_path / "a.en", tmp_path / "a.de", "--src", "en", "--tgt", "de"]
    for more in ([], ["--context", 0], ["--context", 2]):
        model = ["--model", untrained("base-sent"), "--beam", 1, *more]
        done = anaphor("probe", *corpus, *model, "--out", tmp_path / "o")
        assert done.code == 0 and "The system reads no context." in done.out
        assert "--context" not in done.out + done.err + caplog.text
        verdict = json.loads((tmp_path / "o/verdict.json").read_text())
        assert verdict == {"uses_context": False, "helps": False}
