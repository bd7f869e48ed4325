import json
from dataclasses import replace

import pytest
import torch

from anaphor.analysis import contrast as library
from anaphor.analysis.translator import Translator
from anaphor.cli.contrast import contrast
from anaphor.core.documents import ContrastiveExample, Document
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import CoreferenceSettings, ModelSettings, SubwordSettings
from anaphor.corpus.stored import write_documents
from anaphor.corpus.suites import write_suite
from anaphor.corpus.synthetic import generate_cataphora_suite, generate_suite
from anaphor.data.arrays import write_arrays
from anaphor.decoding.nbest import read_nbest
from anaphor.engines.engine import windows
from anaphor.engines.model_folder import ModelCard, write_model_folder
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.evaluation.metric import Counted
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run import Run
from anaphor.experiment.schema import Settings
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.stages.context_use import probe_context
from anaphor.stages.own_engine import probe_with
from anaphor.systems import SYSTEMS
from anaphor.systems.networks import build_model
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenizers import load_tokenizer

SETTINGS = Settings(
    model=ModelSettings(encoder_layers=2, decoder_layers=2, width=16, heads=2, feed_forward=16),
    coreference=CoreferenceSettings(hidden=8),
)
SUITE = [
    *generate_suite("de", 1, seed=0)[:3],
    *generate_cataphora_suite("de", 1, seed=0)[:2],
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
        assert (part["low"], part["high"]) == pytest.approx((9.45, 90.55), abs=0.01)
    contrast(model=str(model), suite=[path, path])
    assert capsys.readouterr().out.splitlines()[1].split() == [
        "all",
        "50.0",
        "15.0–85.0",
        "4",
        "50.0",
    ]
    with pytest.raises(AnaphorError, match="cannot rerank"):
        contrast(model=str(model), suite=[path], rerank=True)


def test_a_trained_model_can_be_given_less_context_and_be_probed(untrained):
    example, folder = SUITE[0].documents[0], untrained("base-doc")
    (alone,) = windows([example], 0)
    limited = Translator(folder, context=0).score([example])
    assert limited == Translator(folder).score([alone]) != Translator(folder).score([example])
    engine = Translator(untrained("base-sent")).engine
    assert [*engine.mean_log_probs([example])] == [*engine.mean_log_probs([alone])]


def test_the_table_of_context_use_and_the_probe_count_alike(untrained, tmp_path):
    """The table reads a trained run's prepared windows, and the probe reads text."""
    engine = open_engine(Options(str(untrained("base-doc")), beam=1))
    documents = [Document(each.id, each.src, each.candidates[0]) for each in SUITE[:5]]
    write_documents(tmp_path / "documents", documents)
    write_arrays(
        tmp_path / "text",
        [engine.preprocessor.windows(documents, rerank=False, with_targets=True).text],
    )
    inputs = {
        "text": tmp_path / "text",
        "weights": f"{engine.options.model}/weights.safetensors",
        "subwords": f"{engine.options.model}/subwords.json",
    }
    table, probe = (
        {e: tmp_path / f"{n}{e}" for e in ("cxmi", "swapped_cxmi", "nbest")} for n in "ab"
    )
    probe_context(engine.card.recipe, engine.settings, inputs, table, torch.device("cpu"))
    probe_with(engine, engine.options, tmp_path / "documents", probe)
    for name in ("cxmi", "swapped_cxmi"):
        ours, theirs = (Counted.load(each[name]).counts for each in (table, probe))
        assert ours == pytest.approx(theirs, abs=1e-4) and abs(ours[:, 0]).max() > 0.01
    ours, theirs = ([e[0].text for e in read_nbest(each["nbest"])] for each in (table, probe))
    assert ours == theirs
