"""What people type in an experiment file is read as meant, or refused in plain words."""

import pytest

from anaphor import AnaphorError
from anaphor.report.targets import load_plan

CORPUS = "corpora: {a-en-de: {synthetic: {train: 9, valid: 2, test: 2, pronouns: 2}}}\n"


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    def load(text, corpus=CORPUS):
        (tmp_path / "a.yaml").write_text(corpus + text)
        return load_plan({"experiment": "a.yaml"}).experiment

    monkeypatch.chdir(tmp_path)
    return load


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("seeds: 1,2,3", "seeds: [1, 2, 3]"),
        ("seeds: 4 5", "seeds: [4, 5]"),
        ("seeds: 2", "seeds: [2]"),
        ("systems: trans-coref", "systems: [trans-coref]"),
        ("metrics: bleu, ter", "metrics: [bleu, ter]"),
        ("systems: han-prev+han.offsets=-1,-2", "systems: ['han-prev+han.offsets=-1,-2']"),
        ("training: {clip_norm: none}", "training: {clip_norm: null}"),
        ("warm_start: None", "warm_start:"),
        ("model: {tie_embeddings: none}", "model: {tie_embeddings: 'none'}"),
        ("training: {updates: 1e4}", "training: {updates: 10000}"),
        ("training: {updates: 0200}", "training: {updates: 200}"),
        ("coreference: {keep_gold: yes}", "coreference: {keep_gold: true}"),
        ("backbone: google-t5/t5-small", "backbone: {name: google-t5/t5-small}"),
    ],
)
def test_it_is_read_as_meant(experiment, typed, meant):
    assert experiment(typed) == experiment(meant)


def test_no_is_norwegian(experiment):
    corpus = "corpora: {a-en-no: {train: a.csv, valid: a.csv, test: a.csv}}\n"
    assert experiment("tokenizers: {no: spacy}", corpus).tokenizers == {"no": "spacy"}


def test_a_split_may_be_just_its_files(experiment):
    corpus = "corpora: {a-en-de: {train: a.csv, valid: [b.en, b.de], test: {files: c.csv}}}"
    found = experiment("", corpus).corpora["a-en-de"]
    assert [e.files for e in (found.train, found.valid, found.test)] == [
        ("a.csv",),
        ("b.en", "b.de"),
        ("c.csv",),
    ]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("training: {updates: yes}", "a.yaml:2: training.updates: 'yes' is .*Give a whole number"),
        ("training: {updates: true}", "training.updates: true is not allowed here. Give a number"),
        ("training: {updates: 1:30}", "Give a whole number"),
        ("training: {updates: 2.5}", "Give a whole number"),
        ("training: 100", "Give keys"),
        ("seeds: 1, two", "seeds.1: 'two'"),
        ("model: {norm: before}", "Choose from: 'p"),
        ("seed: -1", "Give a number from 0 on"),
        ("x: " + "[" * 600 + "]" * 600, "a.yaml:2: .*over the limit of 50"),
        ("x: " + "{a: " * 600 + "}" * 600, "over the limit of 50"),
        ("x:\n" + "- " * 600, "over the limit of 50"),
    ],
    ids=range(11),
)
def test_it_is_refused_in_plain_words(experiment, typed, message):
    with pytest.raises(AnaphorError, match=message):
        experiment(typed)
