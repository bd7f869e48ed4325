import json

import pytest

import anaphor as library

SOURCES = "Hello.\nI bought a lamp.\nIt is old.\n\nThe tree is tall.\nI planted it.\n"
TARGETS = "Hallo.\nIch kaufte eine Lampe.\nSie ist alt.\n\nDer Baum ist hoch.\nIch pflanzte ihn.\n"
CASES = "cases", "a.en", "a.de", "--src", "en", "--tgt", "de"


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.en").write_text(SOURCES)
    (tmp_path / "a.de").write_text(TARGETS)


def test_the_command_and_python_give_the_same_records(anaphor):
    records = [*map(json.loads, anaphor(*CASES, "--json").out.splitlines())]
    assert records[1] == {
        "sentence": 5,
        "document": "2",
        "kind": "gender",
        "source_word": "it",
        "word": "ihn",
        "cue_sentence": 4,
        "cue_source": "tree",
        "cue_target": "Baum",
    }
    frame = library.cases(library.read_corpus("a.en", "a.de", src="en", tgt="de"))
    assert frame.to_dict("records") == records and len(records) == 2


def test_it_says_how_dense_they_are(anaphor):
    rows = [line.split()[:3] for line in anaphor(*CASES).out.splitlines()]
    assert ["gender", "2", "400.0"] in rows and ["register", "0", "0.0"] in rows


def test_contrast_scores_the_suite_in_both_ways(anaphor, tmp_path):
    assert anaphor(*CASES, "--out", "suite.jsonl").code == 0
    examples = [*map(json.loads, (tmp_path / "suite.jsonl").read_text().splitlines())][1:]
    assert [[candidate[-1] for candidate in example["candidates"]] for example in examples] == [
        ["Sie ist alt.", "Er ist alt.", "Es ist alt."],
        ["Ich pflanzte ihn.", "Ich pflanzte es.", "Ich pflanzte sie."],
    ]
    (tmp_path / "scores").write_text("1\n2\n3\n3\n2\n1\n")
    (tmp_path / "hyp").write_text("Sie ist betagt.\nIch habe es gepflanzt.\n")
    for given in (("--scores", "scores"), ("--hyp", "hyp", "--tgt", "de")):
        done = anaphor("contrast", "--suite", "suite.jsonl", *given, "--json")
        assert json.loads(done.out)["accuracy"] == 50


def test_a_text_without_cases_gives_no_suite(anaphor, tmp_path):
    (tmp_path / "a.en").write_text(SOURCES.replace("It", "That").replace("it.", "that."))
    done = anaphor(*CASES, "--out", "suite.jsonl")
    assert done.code == 2 and "no suite was written" in done.err
    assert not (tmp_path / "suite.jsonl").exists()


def test_a_language_without_words_is_refused(anaphor):
    done = anaphor(*CASES[:-1], "nl")
    assert done.code == 2 and "no kind of case is known for en-nl" in done.err
