"""An experiment's cases: the marks on its training set, what they weigh, and its suite."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
import yaml

from anaphor import AnaphorError, Document, read_results
from anaphor.analysis.cases import CorpusCases
from anaphor.core.settings import CaseSettings, SubwordSettings
from anaphor.core.symbols import RESERVED
from anaphor.corpus.stored import write_documents
from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.data.arrays import read_arrays, write_arrays
from anaphor.data.negatives import MOST_SUBWORDS
from anaphor.experiment.run_name import Run
from anaphor.experiment.run_resolver import RunResolver
from anaphor.experiment.schema import Settings
from anaphor.stages.cases import Finder, case_suite, mark_cases
from anaphor.stages.encode import encode_split, learn_subwords
from anaphor.stages.tokenize import tokenize_side
from anaphor.stages.train import train_run
from anaphor.systems.datasets import training_sets
from anaphor.text.subwords import Vocabulary
from anaphor.training.context_emphasis import discount_context
from tests.stages.toy_runs import toy_files, toy_recipe
from tests.toys import toy_model, whole_batch
from tests.workflow.tiny import TINY

FIND = Finder("en", "de", CaseSettings().kinds)
DOCUMENTS = [*generate_documents("de", "train", 60, 1)]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """So few merges leave most pronouns in several subwords."""
    folder = tmp_path_factory.mktemp("cases")
    documents, en, de, subwords, text, cases = (str(folder / name) for name in "abcdef")
    write_documents(documents, DOCUMENTS)
    tokenize_side(documents, "src", "en", "spacy", en)
    tokenize_side(documents, "tgt", "de", "spacy", de)
    learn_subwords(en, de, SubwordSettings(5, casing="truecase"), subwords)
    encode_split(en, de, subwords, "train", text)
    mark_cases(documents, de, subwords, FIND, cases)
    return {"subwords": subwords, "train_text": text, "valid_text": text, "train_cases": cases}


@pytest.fixture(scope="module")
def words():
    """The case words of each sentence, as `anaphor cases` lists them."""
    found = [[] for document in DOCUMENTS for _ in document.src]
    for case in sorted(CorpusCases(DOCUMENTS, "en", "de").cases, key=lambda c: c.word.target.start):
        found[case.word.line].append(case.word.target.text.lower())
    assert sum(map(len, found)) > 20
    return found


def with_cases(system, **settings):
    return replace(toy_recipe(system), cases=CaseSettings(**settings))


@pytest.mark.parametrize("system", ["base-sent", "base-doc", "multi-resolution", "han-prev"])
def test_the_weight_falls_on_exactly_the_subwords_of_the_cases(files, words, system):
    train, valid = training_sets(with_cases(system, weight=3), files)
    batch, target = whole_batch(train), Vocabulary.load(files["subwords"]).tgt
    assert batch.tgt_weights.unique().tolist() == [1, 3]
    starts = train.first if train.whole_target else train.current
    ends = train.last if train.whole_target else train.current
    for ids, weights, start, end in zip(batch.tgt, batch.tgt_weights, starts, ends, strict=True):
        expected = [word for sentence in words[start : end + 1] for word in sentence]
        assert target.decode(ids[weights == 3].tolist()).lower().split() == expected
    assert whole_batch(valid).tgt_weights is None


def test_a_case_in_the_context_is_discounted_like_its_sentence(files):
    train, _ = training_sets(with_cases("base-doc", weight=3), files)
    batch = discount_context(whole_batch(train), train.slots(np.arange(len(train))), 0.25)
    assert batch.tgt_weights.unique().tolist() == [0.25, 0.75, 1, 3]


def test_just_the_windows_that_translate_a_case_are_repeated(files, words):
    train, valid = training_sets(with_cases("base-doc", repeat=4), files)
    assert np.bincount(train.current).tolist() == [4 if found else 1 for found in words]
    assert len(valid) == len(words)


@pytest.fixture
def toy(tmp_path):
    """Every subword with the first id is a case."""
    own = toy_files(tmp_path)
    marks = read_arrays(own["text"])["tgt_ids"] == RESERVED
    write_arrays(tmp_path / "cases", [{"tgt_cases": marks}])
    splits = {f"{s}_{kind}": own[kind] for s in ("train", "valid") for kind in ("text", "mentions")}
    return splits | {"subwords": own["subwords"], "train_cases": str(tmp_path / "cases")}


@pytest.mark.parametrize("system", ["base-doc", "trans-coref", "g-transformer", "hybrid-context"])
def test_the_loss_counts_a_case_as_often_as_its_weight_says(toy, system):
    batch, model = (
        whole_batch(training_sets(with_cases(system, weight=3), toy)[0]),
        toy_model(system),
    )
    log_probs = model.token_log_probs(batch, model.decode(batch, model.encode(batch)))
    expected = -log_probs.sum() - 2 * log_probs[batch.tgt == RESERVED].sum()
    assert model.losses(batch, 0).terms["translation"].item() == pytest.approx(expected.item())


def test_cases_are_weighed_and_repeated_beside_negatives_and_their_extra_text(toy, tmp_path):
    sentences = len(read_arrays(toy["train_text"])["scored"])
    negatives = {
        "swaps": np.array([[0, 1, 0, 1], [0, 1, 1, 0]]),
        "words": np.full((2, MOST_SUBWORDS), RESERVED) * (np.arange(MOST_SUBWORDS) < 1),
        "counts": np.array([1, 1] + [0] * (sentences - 2)),
        "pronouns": np.array([RESERVED]),
    }
    write_arrays(folder := str(tmp_path / "negatives"), [negatives])
    files = toy | {f"{split}_negatives": folder for split in ("train", "valid", "extra_train")}
    files |= {f"extra_train_{kind}": toy[f"train_{kind}"] for kind in ("text", "mentions")}
    train, _ = training_sets(with_cases("base-doc-negatives", weight=3, repeat=2), files)
    plain, _ = training_sets(with_cases("base-doc", repeat=2), toy)
    assert train.current[: len(plain)].tolist() == plain.current.tolist()
    batch, is_own = whole_batch(train), torch.tensor(train.current < sentences)
    assert not is_own.all()
    assert torch.equal(batch.tgt_weights == 3, (batch.tgt == RESERVED) & is_own[:, None])


def test_a_weight_of_one_trains_the_model_that_no_weighing_does(toy, tmp_path):
    def trained(name, recipe, inputs):
        weights = tmp_path / name / "weights.safetensors"
        train_run(recipe, inputs, str(weights), torch.device("cpu"))
        return weights.read_bytes()

    without = {name: path for name, path in toy.items() if name != "train_cases"}
    plain = trained("plain", toy_recipe("base-doc"), without)
    assert trained("one", with_cases("base-doc", weight=1), toy) == plain
    assert trained("three", with_cases("base-doc", weight=3), toy) != plain


def test_settings_that_change_nothing_make_no_other_run():
    settings = Settings(cases=CaseSettings(("gender",)), warm_start=Settings().training)
    runs = RunResolver({"a-en-de": settings})
    plain, weighed = (runs.named("a-en-de", f"base-doc+cases.weight={n}") for n in (1, 2))
    assert plain.name == "base-doc" and "cases" not in runs.recipe(plain).record()
    assert runs.recipe(weighed).record()["cases"]["weight"] == 2
    assert runs.start(weighed) == runs.start(plain)
    with pytest.raises(AnaphorError, match="fairseq engine does not have `cases`"):
        runs.plainest(Run.parse("a-en-de", "base-doc+cases.repeat=2+engine=fairseq"))


def test_a_test_set_without_cases_is_refused(tmp_path):
    path = str(tmp_path / "documents")
    write_documents(path, [Document("a", ["The lamp is old."], ["Die Lampe ist alt."])])
    with pytest.raises(AnaphorError, match="the test set has no case"):
        case_suite(path, FIND)


@pytest.mark.slow
def test_an_experiment_weighs_its_cases_and_is_scored_on_those_of_its_test_set(tmp_path, command):
    sizes = {"train": 60, "valid": 3, "test": 60, "pronouns": 1}
    experiment = {key: TINY[key] for key in ("subwords", "model", "training")} | {
        "corpora": {"tiny-en-de": {"synthetic": sizes}},
        "systems": ["base-doc", "base-doc+cases.weight=5+cases.repeat=2"],
        "metrics": ["case-accuracy"],
        "cases": {"kinds": "gender"},
    }
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(experiment))
    done = command(tmp_path, "run", "table3", "--experiment", "tiny.yaml")
    assert done.returncode == 0, done.stderr
    results = tmp_path / "results/tiny"
    examples = CorpusCases([*generate_documents("de", "test", 60, 1)], "en", "de").examples()
    count = sum(example.id.startswith("gender") for example in examples)
    assert [*read_results(results, "table3").cases] == [count, count]
    logs = sorted(results.glob("runs/*/*/metrics.jsonl"))
    plain, weighed = (json.loads(log.read_text().splitlines()[-1]) for log in logs)
    assert weighed["train"]["translation"] > plain["train"]["translation"]
